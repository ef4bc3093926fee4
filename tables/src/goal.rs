//! What perfect play makes as large as it can.

use std::{fmt, str::FromStr};

use g2048_env::rank_of;

/// What to solve for. Written `score`, or a tile such as `512`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The mean final score.
    Score,
    /// The chance of reaching this tile or a larger one.
    Tile(u64),
}

/// Text or a number that names no goal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a goal: write `score` or a tile (a power of two, 2 to 2^40), such as 512")]
pub struct GoalError(String);

impl Goal {
    /// The rank of the tile to reach, or `None` for score.
    pub(crate) fn rank(self) -> Result<Option<u8>, GoalError> {
        match self {
            Goal::Score => Ok(None),
            Goal::Tile(tile) => match rank_of(tile) {
                Some(rank @ 1..) => Ok(Some(rank)),
                _ => Err(GoalError(tile.to_string())),
            },
        }
    }

    /// What a point of reward is worth: 1 for the score, and 0 for a tile.
    #[inline(always)]
    pub fn gain(self) -> f64 {
        match self {
            Goal::Score => 1.0,
            Goal::Tile(_) => 0.0,
        }
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Goal::Score => f.pad("score"),
            Goal::Tile(tile) => tile.fmt(f),
        }
    }
}

impl FromStr for Goal {
    type Err = GoalError;

    fn from_str(text: &str) -> Result<Goal, GoalError> {
        if text.trim().eq_ignore_ascii_case("score") {
            return Ok(Goal::Score);
        }
        let goal = Goal::Tile(text.trim().parse().map_err(|_| GoalError(text.to_owned()))?);
        goal.rank().map(|_| goal)
    }
}
