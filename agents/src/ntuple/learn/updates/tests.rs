//! Worked examples. The network has the one tuple [0] on 2x3, and the boards hold six equal tiles,
//! so each board has a weight of its own, looked up four times. That weight is updated four times
//! too, so a value moves by four times alpha times its error.

use std::collections::HashMap;

use g2048_env::fast::mix;
use g2048_env::{Grid, Size, Tuples, features};

use super::*;
use crate::ntuple::Design;

const TD: UpdateRule = UpdateRule {
    steering: None,
    epsilon: 0.0,
    coherent: false,
    alpha: 0.125,
    lambda: 0.0,
    steps: None,
    segment: 1,
    downgrade: None,
};

fn board(rank: u8) -> Grid {
    Grid::from_ranks(Size::new(2, 3).unwrap(), &[rank; 6]).unwrap()
}

/// Boards 1, 2 and 3 start out worth 8, 16 and 32.
fn network(discount: f32) -> Network {
    let tuples = Tuples::new(board(0).size(), vec![vec![0]]).unwrap();
    let network = Network::new(Design { discount, ..Design::new(tuples) }).unwrap();
    for (rank, weight) in [(1, 2.0), (2, 4.0), (3, 8.0)] {
        network.table(0, 0).set(rank, [weight]);
    }
    network
}

fn value(network: &Network, rank: u8) -> f32 {
    4.0 * network.table(0, 0).get(rank.into())[0]
}

/// Plays boards 1, 2 and 3 for gains of 0, 4 and 8, ends with `future`, and gives their new values.
fn learn(network: &Network, learning: UpdateRule, future: (f32, f32)) -> [f32; 3] {
    let mut updates = Updates::new(network, None, &network.address_buffer(), learning, board(0));
    for (rank, gain) in [(1, 0.0), (2, 4.0), (3, 8.0)] {
        updates.step();
        updates.record(board(rank), gain, value(network, rank));
    }
    updates.step();
    updates.finish(board(0), future.0, future.1);
    [1, 2, 3].map(|rank| value(network, rank))
}

#[test]
fn td0_moves_each_value_towards_the_next_one() {
    // Targets 4 + 16, 8 + 32 and 0; each value goes half of the way.
    assert_eq!(learn(&network(1.0), TD, (0.0, 0.0)), [14.0, 28.0, 16.0]);
}

#[test]
fn a_game_cut_short_is_not_death() {
    assert_eq!(learn(&network(1.0), TD, (2.0, 100.0)), [14.0, 28.0, 67.0]);
}

#[test]
fn the_discount_applies_to_values_and_not_to_the_reward() {
    // Targets 4 + 8, 8 + 16 and 0.
    assert_eq!(learn(&network(0.5), TD, (0.0, 0.0)), [10.0, 20.0, 16.0]);
}

#[test]
fn the_backward_pass_reads_values_after_their_update() {
    // G = 0 makes V3 16; G = 8 + 0 + 8 keeps V2 at 16; G = 4 + 8 + 8 makes V1 14.
    let learning = UpdateRule { lambda: 0.5, segment: 10, ..TD };
    assert_eq!(learn(&network(1.0), learning, (0.0, 0.0)), [14.0, 16.0, 16.0]);
}

#[test]
fn a_segment_starts_from_the_afterstate_after_it() {
    // The first segment has G = 8 + 32, which makes V2 28, then G = 4 + 20 + 14.
    let learning = UpdateRule { lambda: 0.5, segment: 2, ..TD };
    assert_eq!(learn(&network(1.0), learning, (0.0, 0.0)), [23.0, 28.0, 16.0]);
}

#[test]
fn n_step_returns_sum_n_rewards() {
    // Two-step targets: 4 + 8 + 32, then 8 + 0, then 0.
    let learning = UpdateRule { lambda: 1.0, steps: Some(2), ..TD };
    assert_eq!(learn(&network(1.0), learning, (0.0, 0.0)), [26.0, 12.0, 16.0]);
}

#[test]
fn n_step_returns_mix_by_lambda() {
    // The first target is 4 + (8 + 32) / 2 + 16 / 2.
    let learning = UpdateRule { lambda: 0.5, steps: Some(2), ..TD };
    assert_eq!(learn(&network(1.0), learning, (0.0, 0.0))[0], 20.0);
}

#[test]
fn coherence_scales_each_step_before_counting_it() {
    let network = network(1.0);
    let coherence = Coherence::new(&network).unwrap();
    let learn_towards = |target: f32| {
        let learning = UpdateRule { coherent: true, alpha: 0.25, ..TD };
        let mut updates =
            Updates::new(&network, Some(&coherence), &network.address_buffer(), learning, board(0));
        updates.record(board(1), 0.0, 0.0);
        updates.finish(board(0), target, 0.0);
    };
    // An error of 4 at the full rate, four times over.
    learn_towards(12.0);
    assert_eq!((value(&network, 1), coherence.table(&network, 0, 0).get(1)), (12.0, [16.0, 16.0]));
    // An error of -4, at the rates 16/16, 12/20, 8/24 and 4/28.
    learn_towards(8.0);
    let expected = 12.0 - (1.0 + 0.6 + 1.0 / 3.0 + 1.0 / 7.0);
    assert!((value(&network, 1) - expected).abs() < 1e-5);
    assert_eq!(coherence.table(&network, 0, 0).get(1), [0.0, 32.0]);
}

#[test]
fn an_optimistic_start_is_shared_among_the_lookups() {
    let network = network(1.0);
    network.fill(320.0);
    assert_eq!(network.table(0, 0).get(9), [80.0]);
}

#[test]
fn a_stage_reads_the_one_before_until_it_is_promoted_from_it() {
    let design = Design { stages: vec![8], ..network(1.0).design().clone() };
    let network = Network::new(design).unwrap();
    let learn_board_three = || {
        let mut updates = Updates::new(&network, None, &network.address_buffer(), TD, board(0));
        updates.record(board(3), 0.0, 0.0);
        updates.finish(board(0), 64.0, 0.0);
        [0, 1].map(|stage| 4.0 * network.table(stage, 0).get(3)[0])
    };
    assert_eq!(learn_board_three(), [32.0, 0.0]);
    network.promote();
    assert_eq!(learn_board_three(), [32.0, 48.0]);
}

/// Against the rule itself on full tables, for tuples whose twins share an entry.
#[test]
fn mirrored_tuples_learn_as_full_tables_do() {
    let cells = vec![vec![0, 1, 2], vec![0, 1, 3, 4], vec![1, 0]];
    let design = Design::new(Tuples::new(Size::new(3, 3).unwrap(), cells).unwrap());
    for coherent in [false, true] {
        let network = Network::new(design.clone()).unwrap();
        let coherence = Coherence::new(&network).unwrap();
        let mut full = HashMap::<(usize, u32), [f32; 3]>::new();
        for number in 0..200 {
            let ranks: Vec<u8> = (0..9).map(|cell| (mix(9 * number + cell) % 3) as u8).collect();
            let board = Grid::from_ranks(design.rules.size(), &ranks).unwrap();
            let target = (mix(!number) % 100) as f32;
            let mut updates = Updates::new(
                &network,
                Some(&coherence),
                &network.address_buffer(),
                UpdateRule { coherent, ..TD },
                board,
            );
            updates.record(board, 0.0, 0.0);
            updates.finish(board, target, 0.0);

            let indices = features::tuple_indices(&board, &design.tuples, &design.ranks);
            let keys: Vec<_> =
                indices.indexed_iter().map(|((tuple, _), &plain)| (tuple, plain)).collect();
            let error =
                target - keys.iter().map(|&key| full.entry(key).or_default()[0]).sum::<f32>();
            for key in &keys {
                let [weight, errors, sizes] = full[key];
                let rate = if coherent && sizes > 0.0 { errors.abs() / sizes } else { 1.0 };
                full.insert(
                    *key,
                    [weight + rate * TD.alpha * error / 24.0, errors + error, sizes + error.abs()],
                );
            }
        }
        let tables = [0, 1, 2].map(|tuple| network.table(0, tuple));
        for (&(tuple, plain), &[weight, ..]) in &full {
            assert!(
                (tables[tuple].get(plain as usize)[0] - weight).abs() < 1e-3,
                "{tuple} {plain:x}"
            );
        }
    }
}
