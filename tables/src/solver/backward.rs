//! The backward pass: values, from the last layer to the first.
//!
//! ```text
//! afterstate(x) = 1 if x wins, 0 if it loses, else the mean over spawns of state(x + tile)
//! state(s)      = 1 if s is a success, else 0 with no legal move,
//!                 else the largest gain(r) + afterstate(x)
//! ```

use std::collections::VecDeque;

use g2048_env::fast::Board;
use rayon::prelude::*;

use super::CHUNK;
use crate::space::{ByKey, Space, Standing};

/// One layer's afterstate values by key.
pub struct Values {
    /// For 64 neighbouring keys, which of them have a value, and the place of the first.
    words: ByKey<(u64, usize)>,
    values: Vec<f64>,
}

impl Values {
    /// `keys` are rising.
    pub fn new(keys: &[u64], values: Vec<f64>) -> Values {
        let runs = || keys.chunk_by(|a, b| a / 64 == b / 64);
        let mut words = ByKey::with_capacity_and_hasher(runs().count(), Default::default());
        let mut first = 0;
        for run in runs() {
            let bits = run.iter().fold(0, |bits, key| bits | 1 << (key % 64));
            words.insert(run[0] / 64, (bits, first));
            first += run.len();
        }
        Values { words, values }
    }

    /// The forward pass listed every successor, so no look-up misses.
    #[inline(always)]
    fn get(&self, key: u64) -> f64 {
        let (bits, first) = self.words[&(key / 64)];
        self.values[first + (bits & ((1 << (key % 64)) - 1)).count_ones() as usize]
    }
}

/// The layers that one spawn can lead to, the nearest first. Those past the last layer are absent.
#[derive(Default)]
pub struct Ahead(VecDeque<Values>);

impl Ahead {
    /// Steps back a layer.
    pub fn push(&mut self, space: &impl Space, values: Values) {
        self.0.push_front(values);
        self.0.truncate(space.dynamics().reach());
    }
}

/// The values of a layer's afterstates, worked out in parallel.
pub fn value_layer<B: Board>(
    space: &impl Space,
    layer: usize,
    keys: &[u64],
    ahead: &Ahead,
) -> Vec<f64> {
    let mut values = vec![0.0; keys.len()];
    values.par_chunks_mut(CHUNK).zip(keys.par_chunks(CHUNK)).for_each(|(values, keys)| {
        B::tuned(
            #[inline(always)]
            || {
                for (value, &key) in values.iter_mut().zip(keys) {
                    let afterstate: B = space.board(layer, key);
                    for (state, tile, probability) in space.dynamics().spawned(afterstate) {
                        *value += probability * best_move(space, state, ahead.0.get(tile.step - 1));
                    }
                }
            },
        );
    });
    values
}

/// The value of a state. Past the last layer, where there are no values, only a win counts.
#[inline(always)]
pub fn best_move<B: Board>(space: &impl Space, state: B, after: Option<&Values>) -> f64 {
    if space.is_success(state) {
        return 1.0;
    }
    let moves = state.afterstates(&space.dynamics().shape);
    let mut best = 0.0;
    for way in moves.legal.iter().map(|direction| direction.index()) {
        let future = match (space.standing(moves.boards[way]), after) {
            (Standing::Won, _) => 1.0,
            (Standing::Open(key), Some(after)) => after.get(key),
            _ => 0.0,
        };
        best = f64::max(best, space.gain() * moves.rewards[way] as f64 + future);
    }
    best
}
