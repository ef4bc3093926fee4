//! Other subjects, rewards and tuples. One tuple holds the whole of a 2x2 board, so what a network
//! has learned there can be held against its own games.

use std::io::Cursor;
use std::sync::Arc;

use g2048_agents::Reward;
use g2048_agents::formats::{self, Format, NetworkFile, Training};
use g2048_agents::ntuple::{
    Coherence, Design, Network, NetworkEvaluator, UpdateRule, ValueKind, agent, learner, preset,
};
use g2048_agents::search::Settings;
use g2048_agents::{Agent, Answer};
use g2048_env::fast::{CodePath, mix};
use g2048_env::{Count, Direction, Env, Grid, RankMap, Size, Symmetry, Tuples, features};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const SUBJECTS: [ValueKind; 3] = [ValueKind::Afterstate, ValueKind::State, ValueKind::Action];
const COUNTS: [Count; 4] = [Count::Empty, Count::Distinct, Count::Mergeable, Count::Largest];
const GAMES: u64 = 2000;

fn design(tuples: Tuples, value_kind: ValueKind) -> Design {
    Design { value_kind, ..Design::new(tuples.by_move(value_kind == ValueKind::Action)) }
}

fn whole_board(value_kind: ValueKind) -> Design {
    design(
        Tuples::without_symmetry("2x2".parse().unwrap(), vec![vec![0, 1, 2, 3]]).unwrap(),
        value_kind,
    )
}

fn trained(path: CodePath, design: Design, rule: UpdateRule, games: u64) -> Arc<Network> {
    let network = Network::new(design).unwrap();
    let coherence = Coherence::new(&network).unwrap();
    let mut learner = learner(path, &network, Some(&coherence));
    (0..games).for_each(|game| drop(learner.play(None, GAMES + game, rule, u64::MAX).unwrap()));
    drop(learner);
    network.into()
}

/// A third of the moves are random, which must not show in the values.
fn exploring(lambda: f32) -> UpdateRule {
    let mut rule = UpdateRule::td(0.03);
    (rule.epsilon, rule.lambda, rule.segment) = (0.33, lambda, if lambda > 0.0 { 4 } else { 1 });
    rule
}

fn player(network: &Arc<Network>, depth: u8) -> Box<dyn Agent> {
    agent(network.clone(), network.design().rules, Settings::depth(depth))
}

/// The means of what an agent expects at the opening, and of what it is then paid.
fn expected_and_paid(network: &Arc<Network>, depth: u8) -> [f64; 2] {
    let (design, mut agent, mut sums) = (network.design(), player(network, depth), [0.0; 2]);
    for game in 0..GAMES {
        let mut env = Env::new(design.rules, game);
        while let Some(advice) = Answer::new(agent.as_mut(), *env.board(), 0).advice {
            if env.moves() == 0 {
                sums[0] += advice.values[advice.direction.index()].unwrap();
            }
            let before = *env.board();
            let after = before.slide(advice.direction).unwrap().afterstate;
            let points = env.step(advice.direction).reward;
            sums[1] += match design.reward {
                Reward::Score => points as f64,
                Reward::Survival => 1.0,
                Reward::Merges => {
                    (after.empty_cells().count() - before.empty_cells().count()) as f64
                }
                _ => (after.max_tile() - before.max_tile()) as f64,
            };
        }
        sums[1] -= f64::from(design.death_penalty);
    }
    sums.map(|sum| sum / GAMES as f64)
}

#[test]
fn each_method_nears_perfect_play_and_knows_its_worth() {
    for (value_kind, lambda) in
        SUBJECTS.into_iter().flat_map(|value_kind| [(value_kind, 0.0), (value_kind, 0.5)])
    {
        let network =
            trained(CodePath::current(), whole_board(value_kind), exploring(lambda), 60_000);
        let [expected, paid] = expected_and_paid(&network, 1);
        // Perfect play averages 66.96, and the standard error of these games is about 0.7.
        assert!(
            paid > 63.0 && (expected - paid).abs() < 4.0,
            "{value_kind:?}, {lambda}: {expected}, {paid}"
        );
    }
}

#[test]
fn learning_and_search_pay_the_same_rewards() {
    let objectives = [
        (Reward::Survival, 0.0),
        (Reward::Merges, 4.0),
        (Reward::Largest, 0.0),
        (Reward::Score, 30.0),
    ];
    for (value_kind, (reward, death_penalty)) in
        SUBJECTS.into_iter().flat_map(|one| objectives.map(|other| (one, other)))
    {
        let design = Design { reward, death_penalty, ..whole_board(value_kind) };
        let network = trained(CodePath::current(), design, exploring(0.0), 60_000);
        for depth in [1, 3] {
            let [expected, paid] = expected_and_paid(&network, depth);
            let slack = 0.06 * (paid + f64::from(death_penalty));
            assert!(
                (expected - paid).abs() < slack,
                "{value_kind:?}, {reward:?}, {depth}: {expected}, {paid}"
            );
        }
    }
}

#[test]
fn state_tables_judge_a_dead_board_too() {
    let network =
        Network::new(Design { death_penalty: 30.0, ..whole_board(ValueKind::State) }).unwrap();
    let length = network.design().tuples.table_lengths().next().unwrap();
    network.set_weights(0, 0, &vec![100.0; length as usize]);
    // Either new tile ends the game after this move.
    let answer = Answer::new(player(&network.into(), 1).as_mut(), "8 16/0 32".parse().unwrap(), 0);
    assert!((answer.value(Direction::Left).unwrap() - 70.0).abs() < 1e-3);
}

#[test]
fn random_moves_come_at_the_rate_epsilon() {
    // Untrained and never learning, it is paid for survival alone, so it takes the first legal move.
    let network = Network::new(Design {
        reward: Reward::Survival,
        ..Design::new(preset("2x4", Size::CLASSIC).unwrap())
    })
    .unwrap();
    let start: Grid = "0 0 0 0/0 8 0 0/0 0 0 0/0 0 0 0".parse().unwrap();
    let (mut learner, mut rule) =
        (learner(CodePath::current(), &network, None), UpdateRule::td(0.0));
    rule.epsilon = 0.4;
    let went_up =
        |&game: &u64| learner.play(Some(start), game, rule, 1).unwrap().last.ranks()[1] == 3;
    let share = (0..4000).filter(went_up).count() as f64 / 4000.0;
    assert!((share - 0.7).abs() < 0.03, "{share}");
}

#[test]
fn shared_q_values_turn_with_the_board() {
    for board in ["2 4 8/0 2 16/0 0 4", "2 4 8/0 2 2"] {
        let board: Grid = board.parse().unwrap();
        let design = design(preset("lines", board.size()).unwrap(), ValueKind::Action);
        let mut agent = player(&trained(CodePath::current(), design, exploring(0.0), 200), 1);
        let upright = Answer::new(agent.as_mut(), board, 0);
        assert_ne!(upright.value(Direction::Left), upright.value(Direction::Down));
        for symmetry in Symmetry::all(board.size()) {
            let turned = Answer::new(agent.as_mut(), symmetry.apply(&board), 0);
            for way in board.legal().iter() {
                let gap =
                    upright.value(way).unwrap() - turned.value(symmetry.direction(way)).unwrap();
                assert!(gap.abs() < 1e-2, "{symmetry:?}, {way}: {gap}");
            }
        }
    }
}

#[test]
fn every_path_learns_the_same_and_only_safetensors_holds_it() {
    let cells = preset("5x4", Size::CLASSIC).unwrap().cells().to_vec();
    let tuples = Tuples::without_symmetry(Size::CLASSIC, cells).unwrap().with_counts(&COUNTS);
    assert_eq!(tuples.lookups(), 17 + 4);
    for value_kind in SUBJECTS {
        let design = Design {
            reward: Reward::Merges,
            death_penalty: 2.5,
            ..design(tuples.clone(), value_kind)
        };
        let mut rule = exploring(0.5);
        rule.coherent = true;
        let file = |network: &Network, format| {
            let mut file = Cursor::new(Vec::new());
            formats::write(format, network, &Training::default(), &mut file)
                .map(|()| file.into_inner())
        };
        let [fast, plain] = [CodePath::current(), CodePath::available()[0]]
            .map(|path| trained(path, design.clone(), rule, 20));
        let written = file(&fast, Format::Safetensors).unwrap();
        assert!(written == file(&plain, Format::Safetensors).unwrap());
        let read = NetworkFile::open(Cursor::new(&written)).unwrap().load().unwrap();
        assert!(*read.design() == design && written == file(&read, Format::Safetensors).unwrap());
        for format in [Format::Hint, Format::Tdl2048] {
            assert!(file(&fast, format).unwrap_err().to_string().contains("safetensors does"));
        }
    }
}

#[test]
fn tuples_are_read_as_people_write_them() {
    let read = |text| preset(text, Size::CLASSIC).map_err(|error| error.to_string());
    for text in ["0123 4567", " 0123,4567 ", "2x4", "2X4patt"] {
        assert_eq!(read(text).unwrap().cells(), [[0, 1, 2, 3], [4, 5, 6, 7]], "{text}");
    }
    for (text, cause) in [
        ("0, 1, 2, 10", "one tuple or several"),
        ("0120", "repeated"),
        ("01g", "not a tuple preset"),
        ("", "not 0"),
    ] {
        assert!(read(text).unwrap_err().contains(cause), "{text}");
    }
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(2048),
        failure_persistence: None,
        cases: 64,
        ..Config::default()
    })]

    #[test]
    fn a_value_is_the_sum_of_the_plain_entries(
        (rows, columns) in (2..6usize, 2..6usize),
        cells in prop::collection::vec(prop::sample::subsequence(vec![0, 1, 2, 3], 1..=3).prop_shuffle(), 1..4),
        counts in prop::sample::subsequence(COUNTS.to_vec(), 0..=4),
        ranks in prop::collection::vec(prop_oneof![0..3u8, 0..18u8], 25),
        symmetric: bool,
    ) {
        let size = Size::new(rows, columns).unwrap();
        let tuples = if symmetric { Tuples::new(size, cells) } else { Tuples::without_symmetry(size, cells) };
        let (tuples, board) = (tuples.unwrap().with_counts(&counts), Grid::from_ranks(size, &ranks[..size.cells()]).unwrap());
        let network = Network::new(Design::new(tuples.clone())).unwrap();
        let weight = |table: usize, entry: u64| (mix(entry << 8 | table as u64) % 1000) as f32;
        for (table, length) in tuples.table_lengths().enumerate() {
            network.set_weights(0, table, &(0..length).map(|entry| weight(table, entry)).collect::<Vec<_>>());
        }
        let indices = features::tuple_indices(&board, &tuples, &RankMap::default());
        let of_tuples = indices.indexed_iter().map(|((tuple, _), &entry)| weight(tuple, entry.into()));
        let of_count = |(table, count): (usize, &Count)| weight(table, count.of(size, board.ranks()).into());
        let expected: f32 = of_tuples.chain((tuples.cells().len()..).zip(&counts).map(of_count)).sum();
        prop_assert_eq!(NetworkEvaluator::new(network.into()).value(board), expected);
    }
}
