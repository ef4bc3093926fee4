//! The backward pass: values, from the last layer to the first.
//!
//! ```text
//! afterstate(x) = its prize if x wins, 0 if it loses, else the mean over spawns of state(x + tile)
//! state(s)      = 1 if s is a success, else 0 with no legal move,
//!                 else the largest gain(r) + afterstate(x)
//! ```

use std::collections::VecDeque;

use std::hint::select_unpredictable;

use g2048_env::fast::Board;
use rayon::prelude::*;

use super::{CHUNK, Moves, PARENTS, STATES, Spawns};
use crate::space::{ByKey, Space};

/// Stands for a move that is illegal or loses. Values are never negative.
const NO_MOVE: f64 = -2.0;
/// Stands for a move to an afterstate that was pruned, or lies past the last layer.
const PRUNED: f64 = -1.0;

/// One layer's afterstate values by key.
pub struct Values {
    /// For 64 neighbouring keys, which of them have a value, and the place of the first.
    words: ByKey<(u64, usize)>,
    /// The last is for any other key.
    values: Vec<f64>,
}

impl Values {
    /// `keys` are rising.
    pub fn new(keys: &[u64], mut values: Vec<f64>) -> Values {
        let runs = || keys.chunk_by(|a, b| a / 64 == b / 64);
        let mut words = ByKey::with_capacity_and_hasher(runs().count(), Default::default());
        let mut first = 0;
        for run in runs() {
            let bits = run.iter().fold(0, |bits, key| bits | 1 << (key % 64));
            words.insert(run[0] / 64, (bits, first));
            first += run.len();
        }
        values.reserve_exact(1);
        values.push(PRUNED);
        Values { words, values }
    }

    #[inline(always)]
    fn place(&self, key: u64) -> usize {
        let &(bits, first) = self.words.get(&(key / 64)).unwrap_or(&(0, 0));
        let below = (bits & ((1 << (key % 64)) - 1)).count_ones() as usize;
        select_unpredictable(bits >> (key % 64) & 1 == 1, first + below, self.values.len() - 1)
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<f64> {
        self.values[..self.values.len() - 1].get(self.place(key)).copied()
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
    let (mut values, nothing) = (vec![0.0; keys.len() + 1], Values::new(&[], Vec::new()));
    // The room that is left is for `Values::new`.
    values.pop();
    let trust = space.trust(layer);
    let tasks = values.par_chunks_mut(CHUNK).zip(keys.par_chunks(CHUNK));
    let scratch = || (Spawns::<B>::new(), Choices::new(space, STATES));
    tasks.for_each_init(scratch, |(spawns, choices), (values, keys)| {
        B::tuned(
            #[inline(always)]
            || {
                for (values, keys) in values.chunks_mut(PARENTS).zip(keys.chunks(PARENTS)) {
                    spawns.list(space, layer, keys);
                    let mut unknown = [0.0; PARENTS];
                    for tile in &space.dynamics().spawns {
                        let after = ahead.0.get(tile.step - 1).unwrap_or(&nothing);
                        let by_move = choices.value(space, spawns.states(tile.rank), after);
                        for (parent, four) in spawns.parents().zip(by_move) {
                            let best = largest(*four);
                            values[parent] +=
                                tile.chance * select_unpredictable(best > 0.0, best, 0.0);
                            unknown[parent] +=
                                select_unpredictable(best == PRUNED, tile.chance, 0.0);
                        }
                    }
                    for ((sum, share), unknown) in
                        values.iter_mut().zip(&spawns.shares).zip(unknown)
                    {
                        *sum *= share * (1.0 + trust * share * unknown);
                    }
                }
            },
        );
    });
    values
}

/// The value of one state.
pub fn best_move<B: Board>(space: &impl Space, layer: usize, key: u64, after: &Values) -> f64 {
    let mut state = Vec::<B>::new();
    space.boards(layer, &[key], &mut state);
    largest(Choices::new(space, 1).value(space, &state, after)[0]).max(0.0)
}

/// Room to value the moves of a batch of states.
struct Choices<B> {
    moves: Moves<B>,
    places: Vec<usize>,
    values: Vec<[f64; 4]>,
}

impl<B: Board> Choices<B> {
    fn new(space: &impl Space, states: usize) -> Choices<B> {
        Choices {
            moves: Moves::new(space, states),
            places: vec![0; 4 * states],
            values: vec![[0.0; 4]; states],
        }
    }

    /// For each state, the values of its moves.
    #[inline(always)]
    fn value(&mut self, space: &impl Space, states: &[B], after: &Values) -> &[[f64; 4]] {
        self.moves.list(space, states);
        for (place, &key) in self.places.iter_mut().zip(self.moves.keys()) {
            *place = after.place(key);
        }
        let by_state = &mut self.values[..states.len()];
        by_state.fill([NO_MOVE; 4]);
        let values = by_state.as_flattened_mut();
        for (&number, &place) in self.moves.numbers().iter().zip(&self.places) {
            values[number as usize] = after.values[place];
        }
        for (&number, gain) in self.moves.numbers().iter().zip(self.moves.gains()) {
            values[number as usize] += gain;
        }
        for &(number, afterstate) in &self.moves.wins {
            values[number as usize] = space.prize(afterstate);
        }
        for (four, &state) in by_state.iter_mut().zip(states) {
            if space.is_success(state) {
                *four = [1.0; 4];
            }
        }
        by_state
    }
}

/// Unlike `max`, this is one instruction.
#[inline(always)]
pub fn largest<T: PartialOrd>([a, b, c, d]: [T; 4]) -> T {
    let larger = |one: T, other: T| if one > other { one } else { other };
    larger(larger(a, b), larger(c, d))
}
