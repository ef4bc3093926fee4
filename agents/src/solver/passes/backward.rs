//! The backward pass: values, from the last layer to the first.
//!
//! ```text
//! afterstate(x) = the mean over spawns of state(x + tile)
//! state(s)      = 1 if s holds the goal tile, else 0 with no legal move,
//!                 else the largest gain(r) + afterstate(x)
//! ```
//!
//! Only finished layers are rounded to `f32`, so rounding does not build up over a game.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::ops::ControlFlow;

use g2048_env::fast::Board;
use rayon::prelude::*;

use super::forward::Positions;
use super::{CHUNK, Pass, Progress, Report, Space};
use crate::solver::table::Layer;
use crate::solver::{ExactTable, Goal};

/// One layer's values by key. The forward pass listed every successor, so no look-up misses.
type Values = HashMap<u32, f64, BuildHasherDefault<KeyHasher>>;

/// Values the layers, freeing each one's states as it goes.
pub fn value<B: Board>(
    space: &Space<B>,
    goal: Goal,
    positions: Vec<Positions>,
    report: Report,
) -> ControlFlow<(), ExactTable> {
    let total = Some(positions.len());
    let state_count = positions.iter().map(|layer| layer.states.len() as u64).sum();
    let mut layers = Vec::with_capacity(positions.len());
    let mut fresh_game = 0.0;
    // The states one and two layers on, where a 2 and a 4 lead.
    let mut ahead = [Values::default(), Values::default()];

    for (layer, Positions { states, afterstates }) in positions.into_iter().enumerate().rev() {
        let means = map_boards(
            space,
            layer,
            &afterstates,
            #[inline(always)]
            |afterstate| mean_over_spawns(space, afterstate, &ahead),
        );
        let after = by_key(&afterstates, &means);
        let bests = map_boards(
            space,
            layer,
            &states,
            #[inline(always)]
            |state| best_move(space, goal, state, &after),
        );
        ahead.swap(0, 1);
        ahead[0] = by_key(&states, &bests);

        for opening in space.openings.iter().filter(|opening| opening.layer == layer) {
            fresh_game += opening.probability * ahead[0][&opening.key];
        }
        let values = means.iter().map(|&mean| mean as f32).collect();
        layers.push(Layer { keys: afterstates, values });
        report(Progress { pass: Pass::Backward, done: layers.len(), total })?;
    }

    layers.reverse();
    if goal != Goal::Score {
        // The chances of the openings can sum to a rounding error above 1.
        fresh_game = f64::min(fresh_game, 1.0);
    }
    ControlFlow::Continue(ExactTable::new(space.rules, goal, fresh_game, state_count, layers))
}

#[inline(always)]
fn mean_over_spawns<B: Board>(space: &Space<B>, afterstate: B, ahead: &[Values; 2]) -> f64 {
    let mut empty = afterstate.empty_mask(&space.shape);
    let cells = f64::from(empty.count_ones());
    let mut sum = 0.0;
    while empty != 0 {
        for &(rank, chance) in &space.spawns {
            let key = space.key(afterstate.place(empty.trailing_zeros(), rank));
            sum += chance * ahead[usize::from(rank) - 1][&key];
        }
        empty &= empty - 1;
    }
    sum / cells
}

#[inline(always)]
fn best_move<B: Board>(space: &Space<B>, goal: Goal, state: B, after: &Values) -> f64 {
    // Distinct tiles below the goal sum to less than it.
    if matches!(goal, Goal::Tile(tile) if state.tiles_present() >= tile) {
        return 1.0;
    }
    let moves = state.afterstates(&space.shape);
    let mut best = 0.0;
    for direction in moves.legal.iter() {
        let future = after[&space.key(moves.boards[direction.index()])];
        best = f64::max(best, goal.gain() * moves.rewards[direction.index()] as f64 + future);
    }
    best
}

/// The value of each key's board, worked out in parallel.
fn map_boards<B: Board>(
    space: &Space<B>,
    layer: usize,
    keys: &[u32],
    value_of: impl Fn(B) -> f64 + Sync,
) -> Vec<f64> {
    let mut values = vec![0.0; keys.len()];
    values.par_chunks_mut(CHUNK).zip(keys.par_chunks(CHUNK)).for_each(|(values, keys)| {
        B::tuned(
            #[inline(always)]
            || {
                for (value, &key) in values.iter_mut().zip(keys) {
                    *value = value_of(space.board(layer, key));
                }
            },
        );
    });
    values
}

fn by_key(keys: &[u32], values: &[f64]) -> Values {
    keys.iter().copied().zip(values.iter().copied()).collect()
}

/// One multiplication. Keys never come from outside, so the default hash's defences are not needed.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    #[inline(always)]
    fn write_u32(&mut self, key: u32) {
        self.0 = (self.0 ^ u64::from(key)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u32(byte.into()));
    }

    /// The map picks a slot by the low bits, and a product is best mixed in its high ones.
    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0 ^ self.0 >> 32
    }
}
