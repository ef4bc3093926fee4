//! A whole game on a small board, as the solver sees it.

use g2048_env::fast::Board;
use g2048_env::{Grid, Rules, tile_of};

use super::keys::{Keys, layer_of};
use crate::Goal;
use crate::space::{Dynamics, Fate, Space};

/// One way for a game to start.
pub struct Opening {
    pub layer: usize,
    pub key: u64,
    pub probability: f64,
}

pub struct WholeGame {
    pub openings: Vec<Opening>,
    goal: Goal,
    dynamics: Dynamics,
    keys: Keys,
    blank: Grid,
}

impl WholeGame {
    pub fn new(rules: Rules, goal: Goal) -> WholeGame {
        let (keys, blank) = (Keys::new(rules.size()), Grid::empty(rules.size()));
        let dynamics = Dynamics::new(rules);
        let mut openings = Vec::new();
        for (one_tile, _, first) in dynamics.spawned(blank) {
            for (board, _, second) in dynamics.spawned(one_tile) {
                let (layer, key) = (layer_of(board.ranks()), keys.of(board.ranks()).into());
                openings.push(Opening { layer, key, probability: first * second });
            }
        }
        WholeGame { openings, goal, dynamics, keys, blank }
    }

    pub fn openings_in(&self, layer: usize) -> impl Iterator<Item = &Opening> {
        self.openings.iter().filter(move |opening| opening.layer == layer)
    }
}

impl Space for WholeGame {
    #[inline(always)]
    fn dynamics(&self) -> &Dynamics {
        &self.dynamics
    }

    /// A game goes on after its goal.
    #[inline(always)]
    fn judge<B: Board>(&self) -> impl Fn(B) -> Fate {
        |_| Fate { is_open: true, is_won: false }
    }

    #[inline(always)]
    fn keys<B: Board>(&self, boards: &[B], keys: &mut [u64]) {
        for (key, board) in keys.iter_mut().zip(boards) {
            *key = self.keys.of(board.bytes()).into();
        }
    }

    #[inline(always)]
    fn boards<B: Board>(&self, layer: usize, keys: &[u64], boards: &mut Vec<B>) {
        for key in keys {
            let mut board = B::from_grid(&self.blank);
            let mut last_tile = 2 * layer as u64;
            // Cells that a smaller board lacks have rank 0, and placing that changes nothing.
            for cell in 0..u32::BITS / 4 {
                let rank = (key >> (4 * cell) & 0xF) as u8;
                board = board.place(cell, rank);
                last_tile -= tile_of(rank);
            }
            let last_cell = self.blank.size().cells() as u32 - 1;
            boards.push(board.place(last_cell, (last_tile | 1).ilog2() as u8));
        }
    }

    fn starts<B: Board>(&self, layer: usize) -> Vec<u64> {
        self.openings_in(layer).map(|opening| opening.key).collect()
    }

    #[inline(always)]
    fn gain(&self) -> f64 {
        self.goal.gain()
    }

    #[inline(always)]
    fn is_success<B: Board>(&self, state: B) -> bool {
        // Distinct tiles below the goal sum to less than it.
        matches!(self.goal, Goal::Tile(tile) if state.tiles_present() >= tile)
    }
}
