//! A game as the solver sees it: boards by layer and key.

use g2048_env::fast::{Board, Shape};
use g2048_env::{Rules, tile_of};

/// Where a board stands in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Lost,
    Won,
    /// Play goes on. The key names the board within its layer.
    Open(u64),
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

    fn standing<B: Board>(&self, board: B) -> Standing;

    /// The board that a key was made from.
    fn board<B: Board>(&self, layer: usize, key: u64) -> B;

    /// The keys of a layer's states that need no earlier move to be listed.
    fn starts(&self, layer: usize) -> Vec<u64>;

    /// What a point of reward is worth.
    fn gain(&self) -> f64;

    /// Whether a state is worth 1, although play goes on from it.
    fn is_success<B: Board>(&self, state: B) -> bool;
}

/// A map from keys. They never come from outside, so the default hash's defences are not needed.
pub type ByKey<T> = rustc_hash::FxHashMap<u64, T>;
