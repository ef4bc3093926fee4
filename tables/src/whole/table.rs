//! A solved game: the value of every afterstate that play can reach.

use std::fmt;

use g2048_env::fast::Board;
use g2048_env::{Direction, Grid, Rules};

use super::keys::{Keys, RANKS, layer_of};
use crate::Goal;

/// The afterstates of one tile sum.
pub(super) struct Layer {
    /// Strictly rising.
    pub keys: Vec<u32>,
    /// One for each key.
    pub values: Vec<f32>,
}

/// The values of perfect play for one set of rules and one goal.
pub struct ExactTable {
    rules: Rules,
    goal: Goal,
    value: f64,
    states: u64,
    keys: Box<Keys>,
    /// By layer number.
    pub(super) layers: Vec<Layer>,
}

impl ExactTable {
    pub(super) fn new(
        rules: Rules,
        goal: Goal,
        value: f64,
        states: u64,
        layers: Vec<Layer>,
    ) -> ExactTable {
        ExactTable { rules, goal, value, states, keys: Box::new(Keys::new(rules.size())), layers }
    }

    /// The rules that were solved.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// What the values measure.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// The boards that a player can face, up to symmetry, dead ones included. The goal does not
    /// change this count, since a game goes on after its goal.
    pub fn states(&self) -> u64 {
        self.states
    }

    /// The boards that a move can leave, up to symmetry.
    pub fn afterstates(&self) -> u64 {
        self.layers.iter().map(|layer| layer.keys.len() as u64).sum()
    }

    /// The value of a fresh game: the best mean score, or the best chance of the tile.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// By direction number, the move's reward plus the mean score that follows, or for a tile goal
    /// the chance of the tile, which is 1 once the board holds it. Illegal moves are `None`.
    ///
    /// The answer is `None` if no game under the table's rules reaches the board.
    pub fn move_values(&self, board: &Grid) -> Option<[Option<f64>; 4]> {
        if !self.reaches(board) {
            return None;
        }
        let mut values = [None; 4];
        for direction in Direction::ALL {
            if let Some(slide) = board.slide(direction) {
                let future = f64::from(self.afterstate_value(slide.afterstate)?);
                values[direction.index()] = Some(self.goal.gain() * slide.reward as f64 + future);
            }
        }
        Some(values)
    }

    /// States are not stored: a board is one if it is an opening, or a spawn on an afterstate.
    fn reaches(&self, board: &Grid) -> bool {
        if board.size() != self.rules.size() {
            return false;
        }
        let spawns = |rank: u8| self.rules.spawn_table().ranks().any(|spawn| spawn.0 == rank);
        let ranks = board.ranks();
        let mut tiles = ranks.iter().copied().filter(|&rank| rank != 0);
        if tiles.clone().count() == 2 && tiles.all(spawns) {
            return true;
        }
        (0..ranks.len())
            .filter(|&cell| spawns(ranks[cell]))
            .any(|cell| self.afterstate_value(board.with_rank(cell, 0)).is_some())
    }

    /// The value of an afterstate of the table's size, if a game reaches it.
    #[inline(always)]
    pub fn afterstate_value(&self, afterstate: impl Board) -> Option<f32> {
        let ranks = afterstate.bytes();
        if ranks.iter().any(|&rank| usize::from(rank) >= RANKS) {
            return None;
        }
        let layer = self.layers.get(layer_of(ranks))?;
        let place = layer.keys.binary_search(&self.keys.of(ranks)).ok()?;
        Some(layer.values[place])
    }
}

/// Leaves out the millions of entries.
impl fmt::Debug for ExactTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ExactTable")
            .field("rules", &self.rules)
            .field("goal", &self.goal)
            .field("value", &self.value)
            .finish_non_exhaustive()
    }
}
