//! What defines a game besides its number.

use crate::{Grid, Size};

/// Stored in models. It covers slides, rewards and the tiles that a game number draws.
pub const RULES_VERSION: u32 = 1;

/// Training and model selection use game numbers from here up, so lower ones stay unseen.
pub const FIRST_TRAINING_GAME: u64 = 1 << 32;

/// The board's size and the chance that a new tile is a 4.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    size: Size,
    four_probability: f64,
}

/// A chance of a 4 that is no probability.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the chance of a 4 must be from 0 to 1, not {0}")]
pub struct RulesError(f64);

/// One tile that may appear on an afterstate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spawn {
    /// The cell that it fills.
    pub cell: usize,
    /// 1 for a 2, and 2 for a 4.
    pub rank: u8,
    /// The chance of this cell and rank together.
    pub probability: f64,
}

impl Rules {
    /// The usual rules: one new tile in ten is a 4.
    pub fn new(size: Size) -> Rules {
        Rules { size, four_probability: 0.1 }
    }

    /// These rules with another chance of a 4.
    pub fn with_four_probability(self, four_probability: f64) -> Result<Rules, RulesError> {
        if (0.0..=1.0).contains(&four_probability) {
            Ok(Rules { four_probability, ..self })
        } else {
            Err(RulesError(four_probability))
        }
    }

    /// These rules with whichever of the two is given.
    pub fn changed(
        self,
        size: Option<Size>,
        four_probability: Option<f64>,
    ) -> Result<Rules, RulesError> {
        Rules::new(size.unwrap_or(self.size))
            .with_four_probability(four_probability.unwrap_or(self.four_probability))
    }

    /// The board's size.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// The chance that a new tile is a 4.
    #[inline]
    pub fn four_probability(&self) -> f64 {
        self.four_probability
    }

    /// Every tile that can appear on an afterstate, with its probability.
    pub fn spawns(&self, afterstate: &Grid) -> Vec<Spawn> {
        let cells = afterstate.empty_cells().count() as f64;
        let chances = [(1, 1.0 - self.four_probability), (2, self.four_probability)];
        afterstate
            .empty_cells()
            .flat_map(|cell| {
                chances.map(|(rank, chance)| Spawn { cell, rank, probability: chance / cells })
            })
            .filter(|spawn| spawn.probability > 0.0)
            .collect()
    }
}

impl Default for Rules {
    fn default() -> Rules {
        Rules::new(Size::CLASSIC)
    }
}
