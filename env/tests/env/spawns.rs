//! Spawn tables: how they are written, what is refused, and the tiles that they give.

use g2048_env::{Direction, Env, Grid, Rules, Size, SpawnTable, tile_of};
use proptest::prelude::*;
use proptest::test_runner::Config;

use crate::seeded;

fn table(text: &str) -> SpawnTable {
    text.parse().unwrap()
}

/// The boards of a game in which the four moves take turns.
fn game(rules: Rules, number: u64) -> (Env, Vec<Grid>) {
    let mut env = Env::new(rules, number).with_max_moves(500);
    let mut boards = vec![*env.board()];
    for direction in Direction::ALL.into_iter().cycle() {
        let step = env.step(direction);
        boards.extend(step.legal.then_some(step.board));
        if step.terminated || step.truncated {
            break;
        }
    }
    (env, boards)
}

#[test]
fn a_table_of_twos_and_fours_is_its_chance_of_a_four() {
    let cases = [
        ("2:0.9,4:0.1", 0.1),
        (" 4 = .1 , 2 = .9, 8:0, ", 0.1),
        ("2:0.3,4:0.7", 0.7),
        ("4:1", 1.0),
        ("2:1", 0.0),
    ];
    for (text, four) in cases {
        let rules = Rules::default().with_spawn_table(table(text));
        assert_eq!(Ok(rules), Rules::default().with_four_probability(four), "{text}");
        assert_eq!(rules.version(), 1);
    }
    assert_eq!(table("2:0.3,4:0.7").to_string(), "2:0.3,4:0.7");
}

#[test]
fn another_size_keeps_the_table_and_another_chance_of_a_four_replaces_it() {
    let rules = Rules::default().with_spawn_table(table("2:0.8,4:0.15,8:0.05"));
    assert_eq!((rules.four_probability(), rules.version()), (0.15, 2));
    let resized = rules.with_size(Size::new(3, 3).unwrap());
    assert_eq!(resized.spawn_table(), rules.spawn_table());
    assert_eq!(rules.with_new_tiles(Some(0.1), None), Ok(Rules::default()));
}

#[test]
fn bad_tables_are_refused_by_name() {
    let cases = [
        ("2:1.1,4:-0.1", "tile 4 is negative: -0.1"),
        ("2:0.8,4:0.1", "sum to 1, not 0.9"),
        ("2:0.7,4:0.2,8:0.2", "sum to 1, not 1.1"),
        ("2:90,4:10", "tile 2 must be from 0 to 1, not 90"),
        ("2:nan,4:1", "tile 2 must be from 0 to 1, not NaN"),
        ("2:0.9,6:0.1", "`6` cannot spawn: a new tile is a power of two"),
        ("0:1", "`0` cannot spawn"),
        ("1:1", "`1` cannot spawn"),
        ("-2:1", "`-2` cannot spawn"),
        ("4096:1", "from 2 to 2048"),
        ("2:0.5,2:0.5", "tile 2 is listed twice"),
        ("2:0,9,4:0,1", "`9` is not TILE:CHANCE"),
        ("2:90%", "`2:90%` is not TILE:CHANCE"),
        ("", "sum to 1, not 0"),
    ];
    for (text, cause) in cases {
        let message = text.parse::<SpawnTable>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
    let message = serde_json::from_str::<SpawnTable>(r#"{"3": 1}"#).unwrap_err().to_string();
    assert!(message.contains("`3` cannot spawn"), "{message}");
}

fn tables() -> impl Strategy<Value = SpawnTable> {
    prop::collection::btree_map(1..=11u8, 1..20u32, 1..6).prop_map(|shares| {
        let total = f64::from(shares.values().sum::<u32>());
        let entry = |(&rank, &share): (&u8, &u32)| (tile_of(rank), f64::from(share) / total);
        SpawnTable::new(shares.iter().map(entry)).unwrap()
    })
}

proptest! {
    #![proptest_config(Config { cases: 100, ..seeded() })]

    #[test]
    fn a_table_comes_back_from_text_and_from_json(spawns in tables()) {
        prop_assert_eq!(table(&spawns.to_string()), spawns);
        for json in [serde_json::json!(spawns), spawns.to_string().into()] {
            prop_assert_eq!(serde_json::from_value::<SpawnTable>(json).unwrap(), spawns);
        }
    }

    #[test]
    fn tiles_appear_as_often_as_the_table_says(spawns in tables()) {
        let rules = Rules::default().with_spawn_table(spawns);
        let mut tiles = Vec::new();
        for number in 0..40 {
            let boards = game(rules, number).1;
            tiles.extend(boards.windows(2).map(|pair| pair[1].tile_sum() - pair[0].tile_sum()));
        }
        let draws = tiles.len() as f64;
        for tile in (1..=12).map(tile_of) {
            let found = tiles.iter().filter(|&&new| new == tile).count() as f64;
            let chance = spawns.chance(tile);
            let error = (draws * chance * (1.0 - chance)).sqrt();
            prop_assert!((found - draws * chance).abs() <= 4.5 * error, "{tile}: {found} of {draws}");
        }
        let listed = rules.spawns(&Grid::empty(rules.size()));
        prop_assert_eq!(listed.len(), 16 * spawns.ranks().count());
        prop_assert!((listed.iter().map(|spawn| spawn.probability).sum::<f64>() - 1.0).abs() < 1e-9);
    }

    #[test]
    fn a_game_that_is_undone_brings_the_same_tiles_again(spawns in tables(), number: u64) {
        let (mut env, boards) = game(Rules::default().with_spawn_table(spawns), number);
        let score = env.score();
        while env.undo() {}
        prop_assert_eq!((*env.board(), env.score(), env.moves()), (boards[0], 0, 0));
        for direction in Direction::ALL.into_iter().cycle().take(4 * boards.len()) {
            prop_assert_eq!(env.step(direction).board, boards[env.moves() as usize]);
        }
        prop_assert_eq!(env.score(), score);
    }
}
