//! The share of play that meets each afterstate of a pruned table, from one layer to the next.

use std::ops::Range;

use g2048_env::Grid;
use g2048_env::fast::Board;
use rayon::prelude::*;

use crate::solver::{Moves, PARENTS, STATES, Spawns};
use crate::space::{ByKey, NewTile, Space};

/// The place that stands for a move that is illegal or loses.
pub const NO_MOVE: usize = 0;
/// The leading bits of a share that is stored as 0, which is about 2^-32.
const LEAST_SHARE: u32 = (1.0f32.to_bits() >> 20) - 255;

/// A layer's afterstates, by rising key, each with the share of play that meets it.
pub struct Met {
    pub keys: Vec<u64>,
    /// As a file stores them: the exponent and three more bits of an `f32`. Empty in a whole table.
    pub shares: Vec<u8>,
}

fn stored(share: f32) -> u8 {
    ((share.to_bits() + (1 << 19)) >> 20).saturating_sub(LEAST_SHARE).min(255) as u8
}

fn share(stored: u8) -> f32 {
    f32::from_bits((u32::from(stored) + LEAST_SHARE) << 20)
}

impl Met {
    /// Adds up the shares of equal keys, keeps the `limit` largest, and makes them sum to 1.
    pub fn most(mut met: Vec<(u64, f32)>, limit: usize) -> Met {
        met.par_sort_by_key(|one| one.0);
        met.dedup_by(|later, first| {
            first.1 += if later.0 == first.0 { later.1 } else { 0.0 };
            later.0 == first.0
        });
        if met.len() > limit {
            let rank = |one: &(u64, f32)| (!one.1.to_bits(), one.0);
            let mut ranks: Vec<_> = met.iter().map(rank).collect();
            let first_dropped = *ranks.select_nth_unstable(limit).1;
            met.retain(|one| rank(one) < first_dropped);
        }
        let total = met.iter().map(|one| f64::from(one.1)).sum::<f64>() as f32;
        let (keys, shares) =
            met.into_iter().map(|(key, share)| (key, stored(share / total))).unzip();
        Met { keys, shares }
    }

    /// Its least share, or far less if it has room for many more afterstates.
    pub fn least_kept(&self, limit: usize) -> f32 {
        let filled = (self.keys.len() as f32 / limit as f32).min(1.0);
        self.shares.iter().min().map_or(0.0, |&least| share(least) * filled * filled * filled)
    }

    /// The afterstates in a range of keys that have at least some share.
    pub fn part(&self, keys: Range<u64>, least: f32) -> Met {
        let place = |bound: u64| self.keys.partition_point(|&key| key < bound);
        let (places, least) = (place(keys.start)..place(keys.end), stored(least));
        let kept = places.filter(|&place| self.shares[place] >= least);
        let (keys, shares) = kept.map(|place| (self.keys[place], self.shares[place])).unzip();
        Met { keys, shares }
    }
}

/// The moves of some states, with each afterstate listed once.
pub struct Step<B> {
    /// Each state's share of play, and by direction the places of its afterstates.
    pub states: Vec<(f32, [u32; 4])>,
    pub boards: Vec<B>,
    pub keys: Vec<u64>,
    places: ByKey<u32>,
    moves: Moves<B>,
    /// A win that leads into another endgame may be worth less than waiting.
    takes_wins: bool,
}

impl<B: Board> Step<B> {
    pub fn new(space: &impl Space, afterstates: usize, takes_wins: bool) -> Step<B> {
        Step {
            states: Vec::new(),
            boards: vec![B::from_grid(&Grid::empty(space.dynamics().shape.size()))],
            keys: vec![u64::MAX],
            places: ByKey::with_capacity_and_hasher(afterstates, Default::default()),
            moves: Moves::new(space, STATES),
            takes_wins,
        }
    }

    /// States that share all play equally.
    #[inline(always)]
    pub fn add_starts(&mut self, space: &impl Space, layer: usize, starts: &[u64]) {
        for keys in starts.chunks(STATES) {
            let mut states = Vec::new();
            space.boards(layer, keys, &mut states);
            self.states.extend(keys.iter().map(|_| (1.0 / starts.len() as f32, [0; 4])));
            self.add_moves(space, &states);
        }
    }

    /// The states that a new tile makes of a layer's afterstates.
    #[inline(always)]
    pub fn add_spawns(&mut self, space: &impl Space, layer: usize, tile: NewTile, met: &Met) {
        let mut spawns = Spawns::new();
        for (keys, shares) in met.keys.chunks(PARENTS).zip(met.shares.chunks(PARENTS)) {
            spawns.list(space, layer, keys);
            let own = |parent: usize| {
                share(shares[parent]) * (tile.chance * spawns.shares[parent]) as f32
            };
            self.states.extend(spawns.parents().map(|parent| (own(parent), [0; 4])));
            self.add_moves(space, spawns.states(tile.rank));
        }
    }

    /// Of the states that were added last.
    #[inline(always)]
    fn add_moves(&mut self, space: &impl Space, states: &[B]) {
        self.moves.list(space, states);
        let first = self.states.len() - states.len();
        let (states, moves) = (&mut self.states[first..], &self.moves);
        for ((&key, &board), &number) in
            moves.keys().iter().zip(moves.boards()).zip(moves.numbers())
        {
            let place = self.places.get(&key).copied().unwrap_or_else(|| {
                self.places.insert(key, self.keys.len() as u32);
                self.boards.push(board);
                self.keys.push(key);
                self.keys.len() as u32 - 1
            });
            states[number as usize / 4].1[number as usize % 4] = place;
        }
        for (number, _) in moves.wins.iter().filter(|_| self.takes_wins) {
            states[*number as usize / 4].0 = 0.0;
        }
    }
}
