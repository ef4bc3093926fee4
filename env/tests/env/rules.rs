use g2048_env::{Direction, Env, Grid, Rules, Size, Symmetry, tile_of};
use proptest::prelude::*;

use crate::{board, boards, cases, grid, seeded};

#[test]
fn slides_match_the_original_game() {
    for case in cases(include_str!("../data/slides.jsonl")) {
        let before = grid(&case["board"]);
        for direction in Direction::ALL {
            let recorded = &case["moves"][direction.name()];
            let expected =
                recorded["reward"].as_u64().map(|reward| (grid(&recorded["afterstate"]), reward));
            let slide = before.slide(direction).map(|slide| (slide.afterstate, slide.reward));
            assert_eq!(slide, expected, "{before:?} {direction}");
            assert_eq!(before.legal().contains(direction), expected.is_some());
        }
    }
}

#[test]
fn whole_games_match_the_original_game() {
    for case in cases(include_str!("../data/games.jsonl")) {
        let rules = Rules::new(case["size"].as_str().unwrap().parse().unwrap());
        let mut env = Env::new(rules, case["game"].as_str().unwrap().parse().unwrap());
        assert_eq!(*env.board(), grid(&case["start"]));
        for letter in case["moves"].as_str().unwrap().chars() {
            assert!(env.step(Direction::from_letter(letter).unwrap()).legal);
        }
        assert_eq!(*env.board(), grid(&case["board"]));
        assert_eq!(env.score(), case["score"]);
        assert_eq!(env.terminated(), case["over"]);
    }
}

#[test]
fn large_merges_pay_in_full() {
    for tile in [128, 32768, 65536, 1 << 31, 1 << 40] {
        let slide =
            Grid::from_rows(&[[tile, tile], [0, 0]]).unwrap().slide(Direction::Left).unwrap();
        assert_eq!((slide.reward, slide.afterstate.max_tile()), (2 * tile, 2 * tile));
    }
}

#[test]
fn a_column_against_the_wall_cannot_move_into_it() {
    let legal = board("16 4 0 0/16 0 0 0/16 0 0 0/16 0 0 0").legal();
    assert_eq!(legal.mask(), [true, true, true, false]);
}

#[test]
fn spawns_follow_the_configured_chance() {
    let rules = Rules::default().with_four_probability(0.25).unwrap();
    let spawns = rules.spawns(&board("2 0/0 4"));
    let listed: Vec<_> =
        spawns.iter().map(|spawn| (spawn.cell, spawn.rank, spawn.probability)).collect();
    assert_eq!(listed, [(1, 1, 0.375), (1, 2, 0.125), (2, 1, 0.375), (2, 2, 0.125)]);
    for (chance, sum) in [(0.0, 4), (1.0, 8)] {
        let rules = rules.with_four_probability(chance).unwrap();
        assert!((0..200).all(|game| Env::new(rules, game).board().tile_sum() == sum));
    }
    assert!(
        rules.with_four_probability(1.5).is_err() && rules.with_four_probability(f64::NAN).is_err()
    );
}

#[test]
fn on_every_size_the_score_follows_from_the_tiles() {
    for size in Size::all() {
        let mut env = Env::new(Rules::new(size), 7).with_max_moves(3000);
        let mut fours = (env.board().tile_sum() - 4) / 2;
        for direction in Direction::ALL.into_iter().cycle() {
            let sum = env.board().tile_sum();
            let step = env.step(direction);
            let added = step.board.tile_sum() - sum;
            assert!(if step.legal { added == 2 || added == 4 } else { added == 0 });
            fours += added / 4;
            if step.terminated || step.truncated {
                break;
            }
        }
        let worth = |&rank: &u8| tile_of(rank) * u64::from(rank.saturating_sub(1));
        assert_eq!(
            env.score(),
            env.board().ranks().iter().map(worth).sum::<u64>() - 4 * fours,
            "{size}"
        );
    }
}

#[test]
fn sizes_are_read_leniently_and_checked() {
    for text in ["4x4", "4X4", "4", " 4 × 4 "] {
        assert_eq!(text.parse(), Ok(Size::CLASSIC));
    }
    for text in ["", "1x4", "9", "4x", "4x4x4", "260x4"] {
        assert!(text.parse::<Size>().is_err(), "{text}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn moves_commute_with_symmetries(before in boards(8)) {
        let square = before.size().rows() == before.size().columns();
        prop_assert_eq!(Symmetry::all(before.size()).len(), if square { 8 } else { 4 });
        for symmetry in Symmetry::all(before.size()) {
            for direction in Direction::ALL {
                let moved = before.slide(direction).map(|slide| (symmetry.apply(&slide.afterstate), slide.reward));
                let turned = symmetry.apply(&before).slide(symmetry.direction(direction));
                prop_assert_eq!(moved, turned.map(|slide| (slide.afterstate, slide.reward)));
            }
        }
    }
}
