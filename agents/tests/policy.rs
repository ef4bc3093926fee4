//! The policy network: its moves, its values and its files.

use std::io::Cursor;

use burn::tensor::Device;
use g2048_agents::formats::{FormatError, PolicyFile, Resume, Training};
use g2048_agents::policy::{Design, Head, Network, Question, Weights};
use g2048_agents::{Agent, Player, Turn};
use g2048_env::{Direction, Grid, MAX_RANK, Rules, Size, Symmetry};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use safetensors::SafeTensors;

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/policy-2x3-v1.safetensors");

fn untrained(size: Size, head: Head, discount: f32, seed: u64) -> Weights {
    let mut design = Design::new(Rules::new(size), vec![12]);
    (design.head, design.discount) = (head, discount);
    (design.ranks, design.value_scale) = (12, 1000.0);
    design.neighbours = !seed.is_multiple_of(3);
    design.convolutions = vec![6; (seed % size.rows().min(size.columns()) as u64).min(2) as usize];
    design.check().unwrap();
    Weights::random(design, seed, 5000.0)
}

fn agent(weights: &Weights, options: &str) -> Box<dyn Agent> {
    Player::from_policy(weights.clone(), options).unwrap().agent(weights.design.rules).unwrap()
}

/// An untrained network of any shape, and boards for it that have a move. Most are crowded.
fn cases(highest_rank: u8) -> impl Strategy<Value = (Weights, Vec<Turn>)> {
    let heads = prop::sample::select(vec![Head::Afterstates, Head::Moves]);
    let discounts = prop::sample::select(vec![0.9, 1.0]);
    let rank = prop_oneof![1 => Just(0), 6 => 1..=5u8, 2 => 1..=highest_rank];
    let boards = prop::collection::vec(prop::collection::vec(rank, 64), 1..6);
    let sizes = prop::sample::select(Size::all().collect::<Vec<_>>());
    (sizes, heads, discounts, any::<u64>(), boards).prop_map(
        |(size, head, discount, seed, boards)| {
            let turn = |ranks: &Vec<u8>| {
                Turn::new(Grid::from_ranks(size, &ranks[..size.cells()]).unwrap(), 0, 0)
            };
            (untrained(size, head, discount, seed), boards.iter().filter_map(turn).collect())
        },
    )
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() }
}

fn close(one: f64, other: f64) -> bool {
    (one - other).abs() <= 1e-4 * one.abs().max(1000.0)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn an_untrained_network_plays_only_legal_moves((weights, turns) in cases(MAX_RANK)) {
        let mut agent = agent(&weights, "");
        let directions = agent.choose_batch(&turns);
        prop_assert_eq!(directions.len(), turns.len());
        let network = Network::new(&weights, &Device::flex());
        for (turn, direction) in turns.iter().zip(directions) {
            prop_assert!(turn.legal.contains(direction));
            let values = agent.advise(turn).values;
            prop_assert_eq!(values.map(|value| value.is_some_and(f64::is_finite)), turn.legal.mask());
            let opinion = network.forward(&[turn.board]).opinions()[0];
            prop_assert_eq!(opinion.log_probabilities.map(|log| log.exp() > 0.0), turn.legal.mask());
        }
    }

    #[test]
    fn a_board_is_judged_alike_in_any_batch_and_any_symmetry((weights, turns) in cases(13)) {
        let network = Network::new(&weights, &Device::flex());
        for Turn { board, .. } in turns {
            let symmetries: Vec<Symmetry> = Symmetry::all(board.size()).collect();
            let images: Vec<Grid> = symmetries.iter().map(|each| each.apply(&board)).collect();
            // Which of two mirrored moves is which is open on a board that is its own image.
            if weights.design.head == Head::Moves && images[1..].contains(&board) {
                continue;
            }
            let alone = network.forward(&[board]).opinions()[0];
            for (symmetry, image) in symmetries.iter().zip(network.forward(&images).opinions()) {
                for direction in board.legal().iter() {
                    let (way, turned) = (direction.index(), symmetry.direction(direction).index());
                    prop_assert!(close(alone.values[way].into(), image.values[turned].into()));
                    let gap = alone.log_probabilities[way] - image.log_probabilities[turned];
                    prop_assert!(gap.abs() < 1e-5);
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_network_without_a_policy_plays_its_best_value((mut weights, turns) in cases(13)) {
        weights.design.by_value = true;
        let mut agent = agent(&weights, "");
        for turn in turns {
            let advice = agent.advise(&turn);
            let best = advice.values.into_iter().flatten().fold(f64::MIN, f64::max);
            prop_assert!(close(advice.values[advice.direction.index()].unwrap(), best));
        }
    }

    #[test]
    fn a_move_asked_about_alone_has_the_same_value((weights, turns) in cases(13)) {
        let network = Network::new(&weights, &Device::flex());
        for Turn { board, legal, .. } in turns {
            let (all, way) = (network.forward(&[board]).opinions()[0], legal.iter().last().unwrap());
            let question = [Question { board, only: Some(way) }].into_iter();
            let (_, alone) = network.gradients(question, |outputs| {
                (outputs.values.clone().sum(), outputs.opinions()[0])
            });
            prop_assert!(close(alone.values[way.index()].into(), all.values[way.index()].into()));
            prop_assert_eq!(alone.log_probabilities[way.index()], 0.0);
        }
    }
}

#[test]
fn a_network_plays_on_the_boards_that_it_learned_on() {
    let mut weights = untrained("2x3".parse().unwrap(), Head::Afterstates, 1.0, 2);
    (weights.design.downgrading.threshold, weights.design.downgrading.gap) = (Some(128), 16);
    let board: Grid = "256 128 8/2 0 2".parse().unwrap();
    let view = weights.design.view(board);
    assert_eq!(view, "64 32 8/2 0 2".parse().unwrap());
    let advice = |options, board| agent(&weights, options).advise(&Turn::new(board, 0, 0).unwrap());
    assert_eq!(advice("", board), advice("downgrade=off", view));
    assert_ne!(advice("", board), advice("downgrade=off", board));
}

#[test]
fn search_backs_up_the_value_head() {
    let board: Grid = "2 2 8/4 32 16/64 4 0".parse().unwrap();
    let turn = Turn::new(board, 0, 0).unwrap();
    for (head, discount, plies) in
        [(Head::Afterstates, 1.0, 1), (Head::Afterstates, 0.9, 1), (Head::Moves, 0.9, 2)]
    {
        let weights = untrained(board.size(), head, discount, 1);
        let (mut greedy, rules) = (agent(&weights, ""), weights.design.rules);
        let found = agent(&weights, "depth=2,cutoff=0").advise(&turn).values;
        for direction in turn.legal.iter() {
            let expected = backed_up(&mut *greedy, rules, discount, board, direction, plies);
            let found = found[direction.index()].unwrap();
            // Search adds a point a move for staying alive.
            assert!((found - expected).abs() <= 1.01, "{head:?} {direction}: {found}, {expected}");
        }
    }
}

#[test]
fn search_leaves_a_move_that_the_policy_rules_out() {
    let turn = Turn::new("2 0 8/4 32 16/64 4 0".parse().unwrap(), 0, 0).unwrap();
    let mut overruled = 0;
    for seed in 0..8 {
        let mut weights = untrained(turn.board.size(), Head::Afterstates, 1.0, seed);
        // The heads' weight has a logit and a value for each unit. This policy is certain of its move.
        let heads = weights.tensors.len() - 2;
        let gains = [1e8, 10.0].into_iter().cycle();
        weights.tensors[heads].iter_mut().zip(gains).for_each(|(weight, gain)| *weight *= gain);
        let advice = agent(&weights, "depth=2").advise(&turn);
        assert_eq!(advice.direction, agent(&weights, "").choose(&turn));
        overruled += usize::from(
            advice.values.iter().any(|&it| it > advice.values[advice.direction.index()]),
        );
    }
    assert!(overruled > 0);
}

/// A move's value by plain expectimax, with an agent's own values after `plies` more moves.
fn backed_up(
    agent: &mut dyn Agent,
    rules: Rules,
    discount: f32,
    board: Grid,
    direction: Direction,
    plies: u32,
) -> f64 {
    if plies == 0 {
        return agent.advise(&Turn::new(board, 0, 0).unwrap()).values[direction.index()].unwrap();
    }
    let slide = board.slide(direction).unwrap();
    let mut mean = 0.0;
    for spawn in rules.spawns(&slide.afterstate) {
        let next = slide.afterstate.with_rank(spawn.cell, spawn.rank);
        let values =
            next.legal().iter().map(|way| backed_up(agent, rules, discount, next, way, plies - 1));
        mean += spawn.probability * values.fold(0.0, f64::max);
    }
    slide.reward as f64 + f64::from(discount) * mean
}

fn checkpoint() -> (PolicyFile, Vec<u8>) {
    let weights = untrained("2x2".parse().unwrap(), Head::Moves, 0.9, 1);
    let moments = [2, 3].map(|seed| Weights::random(weights.design.clone(), seed, 0.0).tensors);
    let file = PolicyFile {
        weights,
        training: Training { episodes: 3, moves: 40, config: "[agent]\n".to_owned() },
        resume: Some(Resume { moments, state: "{}".to_owned() }),
    };
    let bytes = written(&file);
    (file, bytes)
}

fn written(file: &PolicyFile) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    file.write(&mut bytes).unwrap();
    bytes.into_inner()
}

fn read(bytes: &[u8]) -> Result<PolicyFile, FormatError> {
    PolicyFile::read(bytes, bytes.len() as u64)
}

#[test]
fn a_file_keeps_everything_and_other_programs_open_it() {
    let (file, bytes) = checkpoint();
    assert_eq!(read(&bytes).unwrap(), file);
    let opened = SafeTensors::deserialize(&bytes).unwrap();
    for ((name, shape), numbers) in file.weights.design.tensors().iter().zip(&file.weights.tensors)
    {
        let tensor = opened.tensor(name).unwrap();
        let stored = tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        assert_eq!((tensor.shape(), &stored.collect::<Vec<_>>()), (&shape[..], numbers));
    }
}

#[test]
fn the_keys_of_the_second_version_survive_the_file() {
    let changes: [fn(&mut Design); 4] = [
        |design| design.by_value = true,
        |design| design.downgrading.threshold = Some(64),
        |design| design.downgrading.gap = 32,
        |design| design.downgrading.foresight = true,
    ];
    let version = |bytes: &[u8]| {
        SafeTensors::read_metadata(bytes).unwrap().1.metadata().as_ref().unwrap()["version"].clone()
    };
    for change in changes {
        let (mut file, _) = checkpoint();
        change(&mut file.weights.design);
        let bytes = written(&file);
        assert_eq!(version(&bytes), "2");
        assert_eq!(read(&bytes).unwrap(), file);
    }
}

#[test]
fn damaged_files_are_refused_with_their_cause() {
    let (mut file, bytes) = checkpoint();
    for place in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[place] ^= 1 << (place % 8);
        assert!(read(&flipped).is_err(), "a flip in byte {place}");
        assert!(matches!(read(&bytes[..place]), Err(FormatError::CutShort)), "a cut at {place}");
    }
    let changed = |from: &str, to: &str| {
        let place = bytes.windows(from.len()).position(|part| part == from.as_bytes()).unwrap();
        let mut bytes = bytes.clone();
        bytes[place..place + to.len()].copy_from_slice(to.as_bytes());
        read(&bytes).unwrap_err().to_string()
    };
    assert!(changed(r#""version":"2""#, r#""version":"3""#).contains("upgrade g2048"));
    assert!(
        changed(r#""layers":"[12]""#, r#""layers":"[99]""#).contains("do not match its layers")
    );
    file.weights.tensors[0][0] = f32::NAN;
    assert!(read(&written(&file)).unwrap_err().to_string().contains("not finite"));
}

/// The values are those that the NumPy code in `docs/policy.md` works out from these files. The
/// second sees its 32 as a 16.
#[test]
fn a_file_of_each_version_still_means_the_same() {
    let second = STORED.replace("-v1.", "-v2.");
    let cases = [
        (STORED, "2 0 2/4 16 8", [356.476, 399.435, 405.096], Direction::Left),
        (&second, "2 0 2/4 32 8", [32.989, 48.069, 24.001], Direction::Right),
    ];
    for (file, board, [up, right, left], direction) in cases {
        let player = Player::open(file).unwrap();
        let turn = Turn::new(board.parse().unwrap(), 0, 0).unwrap();
        let advice = player.agent(player.rules().unwrap()).unwrap().advise(&turn);
        let expected = [Some(up), Some(right), None, Some(left)];
        for (found, expected) in advice.values.into_iter().zip(expected) {
            assert_eq!(found.is_some(), expected.is_some());
            assert!(close(found.unwrap_or(0.0), expected.unwrap_or(0.0)), "{file}: {advice:?}");
        }
        assert_eq!(advice.direction, direction);
    }
}
