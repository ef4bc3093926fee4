//! Building, reading and updating a network from outside.

use std::sync::Arc;

use g2048_agents::Evaluator;
use g2048_agents::ntuple::{Design, Network, NetworkEvaluator, UpdateRule, learner, preset};
use g2048_env::fast::{Board, BoardJob, CodePath, mix};
use g2048_env::{Grid, RankMap, Rules, Size, Tuples, features};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn pairs() -> Design {
    Design::new(Tuples::new("2x2".parse().unwrap(), vec![vec![0, 1]]).unwrap())
}

fn board(text: &str) -> Grid {
    text.parse().unwrap()
}

#[test]
fn a_stage_opens_with_a_copy_or_with_a_value_of_its_own() {
    let network = Arc::new(Network::new(Design { stages: vec![16, 64], ..pairs() }).unwrap());
    let mut reader = NetworkEvaluator::new(network.clone());
    let mut values = || ["2 4/0 0", "16 4/0 0", "64 4/0 0"].map(|text| reader.value(board(text)));
    network.fill(8.0);
    network.promote();
    assert_eq!(values(), [8.0; 3]);
    network.promote_to(320_000.0);
    assert_eq!(values(), [8.0, 8.0, 320_000.0]);
}

#[test]
fn a_won_board_is_worth_one_and_teaches_nothing() {
    let network = Network::new(Design { goal: Some(16), ..pairs() }).unwrap();
    let mut network = NetworkEvaluator::new(network.into());
    assert_eq!(network.update(board("16 2/2 2"), 0.0, 1.0), -1.0);
    assert_eq!(["16 2/2 2", "2 2/2 2"].map(|text| network.value(board(text))), [1.0, 0.0]);
}

#[test]
fn tuples_for_another_board_are_no_design() {
    let design = Design { rules: Rules::default(), ..pairs() };
    assert_eq!(design.check().unwrap_err().field, "tuples");
}

#[test]
fn training_plays_with_the_spawns_of_the_design() {
    let rules = pairs().rules.with_spawn_table("16:1".parse().unwrap());
    let network = Network::new(Design { rules, ..pairs() }).unwrap();
    let mut learner = learner(CodePath::current(), &network, None);
    for game in 0..20 {
        let episode = learner.play(None, game, UpdateRule::td(0.1), u64::MAX).unwrap();
        assert_eq!(episode.last.tile_sum(), 16 * (episode.moves + 2));
    }
}

/// Teaches a network boards of every stage, and asks for them in one call.
struct Together(Design);

impl BoardJob for Together {
    type Output = ();

    fn run<B: Board>(self) {
        let size = self.0.rules.size();
        let network = Network::new(self.0).unwrap();
        network.design().stages.iter().for_each(|_| network.promote());
        let mut network = NetworkEvaluator::new(network.into());
        let board = |number: u64| {
            let rank = |cell| (mix(64 * number + cell) % (4 + mix(number) % 6)) as u8;
            let ranks: Vec<u8> = (0..size.cells() as u64).map(rank).collect();
            B::from_grid(&Grid::from_ranks(size, &ranks).unwrap())
        };
        let boards: Vec<B> = (0..70).map(board).collect();
        for (target, &board) in (2..).zip(&boards) {
            network.update(board, target as f32, 0.5);
        }
        let alone: Vec<f32> = boards.iter().map(|&board| network.value(board)).collect();
        assert!(alone.contains(&1.0) && alone.iter().any(|&value| value > 10.0));
        let mut together = vec![0.0; boards.len()];
        network.values(&boards, &mut together);
        assert_eq!(together, alone);
    }
}

#[test]
fn boards_are_worth_the_same_together_as_alone() {
    let cells = vec![vec![0, 1, 2], vec![0, 1, 4, 5], vec![1, 2], vec![4, 5], vec![6]];
    let mut all = vec![preset("4x6", Size::CLASSIC).unwrap()];
    for size in ["3x3", "5x5", "6x6"].map(|size| size.parse().unwrap()) {
        all.push(Tuples::new(size, cells.clone()).unwrap());
        all.push(Tuples::without_symmetry(size, cells.clone()).unwrap());
    }
    for tuples in all {
        let design = Design { stages: vec![32], goal: Some(256), ..Design::new(tuples) };
        for path in CodePath::available() {
            path.run(design.rules.size(), Together(design.clone()));
        }
    }
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(2048),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn an_update_adds_its_share_once_for_each_look_up(
        cells in prop::sample::subsequence(Vec::from_iter(0..9usize), 1..=3).prop_shuffle(),
        ranks in prop::collection::vec(prop::collection::vec(0..3u8, 9), 2),
    ) {
        let size = Size::new(3, 3).unwrap();
        let tuples = Tuples::new(size, vec![cells]).unwrap();
        let [taught, asked] = [0, 1].map(|board| Grid::from_ranks(size, &ranks[board]).unwrap());
        let indices = |board| features::tuple_indices(board, &tuples, &RankMap::default());
        let touched = indices(&taught);
        let shared = |index: &u32| touched.iter().filter(|&other| other == index).count();
        let expected: usize = indices(&asked).iter().map(shared).sum();

        let network = Network::new(Design::new(tuples.clone())).unwrap();
        let mut network = NetworkEvaluator::new(network.into());
        prop_assert_eq!(network.update(taught, 16.0, 0.5), 16.0);
        prop_assert_eq!(network.value(asked), expected as f32);
    }
}
