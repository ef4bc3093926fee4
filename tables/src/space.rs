//! A game as the solver sees it: boards by layer and key.

use g2048_env::fast::{Board, Shape};
use g2048_env::{Rules, tile_of};

/// Where a board stands in a game. One that is neither is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fate {
    /// Play goes on.
    pub is_open: bool,
    pub is_won: bool,
}

/// How boards slide, and what appears on them.
#[derive(Clone, Debug)]
pub struct Dynamics {
    pub shape: Shape,
    pub spawns: Vec<NewTile>,
}

/// A tile that can spawn.
#[derive(Clone, Copy, Debug)]
pub struct NewTile {
    pub rank: u8,
    /// Never 0.
    pub chance: f64,
    /// How many layers on it leads.
    pub step: usize,
}

impl Dynamics {
    pub fn new(rules: Rules) -> Dynamics {
        let new_tile = |(rank, chance)| NewTile { rank, chance, step: tile_of(rank) as usize / 2 };
        let spawns = rules.spawn_table().ranks().map(new_tile).collect();
        Dynamics { shape: Shape::new(rules.size()), spawns }
    }

    /// The most layers that one spawn leads on.
    #[cfg(not(target_family = "wasm"))]
    pub fn reach(&self) -> usize {
        self.spawns.iter().map(|tile| tile.step).max().unwrap_or(1)
    }

    /// Each board that can follow an afterstate, with its new tile and its probability.
    #[inline(always)]
    pub fn spawned<B: Board>(&self, afterstate: B) -> Spawned<'_, B> {
        let empty = afterstate.empty_mask(&self.shape);
        let share = 1.0 / f64::from(empty.count_ones());
        Spawned { afterstate, empty, share, tiles: &self.spawns, next: 0 }
    }
}

/// Written out, since a chain of adapters would not be inlined into [`Board::tuned`].
pub struct Spawned<'a, B> {
    afterstate: B,
    empty: u64,
    share: f64,
    tiles: &'a [NewTile],
    next: usize,
}

impl<B: Board> Iterator for Spawned<'_, B> {
    type Item = (B, NewTile, f64);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.empty == 0 {
            return None;
        }
        let (cell, tile) = (self.empty.trailing_zeros(), self.tiles[self.next]);
        self.next += 1;
        if self.next == self.tiles.len() {
            (self.next, self.empty) = (0, self.empty & (self.empty - 1));
        }
        Some((self.afterstate.place(cell, tile.rank), tile, self.share * tile.chance))
    }
}

/// What the solver has to know of a game. Implementations are `#[inline(always)]`: see [`Board`].
#[cfg(not(target_family = "wasm"))]
pub trait Space: Sync {
    fn dynamics(&self) -> &Dynamics;

    /// A function that tells where a board stands. It holds what it needs, so a loop keeps that at hand.
    fn judge<B: Board>(&self) -> impl Fn(B) -> Fate;

    /// Writes the keys of open boards. A key names a board within its layer.
    fn keys<B: Board>(&self, boards: &[B], keys: &mut [u64]);

    /// Appends the boards that keys were made from.
    fn boards<B: Board>(&self, layer: usize, keys: &[u64], boards: &mut Vec<B>);

    /// The keys of a layer's states that need no earlier move to be listed.
    fn starts<B: Board>(&self, layer: usize) -> Vec<u64>;

    /// What an afterstate that wins is worth.
    fn prize<B: Board>(&self, _afterstate: B) -> f64 {
        1.0
    }

    /// A new tile may lead to a state that has moves, all of them pruned. Such a state counts as this share
    /// of what the afterstate's other states add up to.
    fn trust(&self, _layer: usize) -> f64 {
        0.0
    }

    /// What a point of reward is worth.
    fn gain(&self) -> f64;

    /// Whether a state is worth 1, although play goes on from it.
    fn is_success<B: Board>(&self, state: B) -> bool;
}

/// A map from keys. They never come from outside, so the default hash's defences are not needed.
pub type ByKey<T> = rustc_hash::FxHashMap<u64, T>;
