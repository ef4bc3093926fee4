//! Position sets: boards that games start from, in place of their openings.

use std::sync::Arc;

use crate::game::mix;
use crate::{Grid, Size};

/// One or more boards of one size, each with a legal move. Clones share the boards.
///
/// ```
/// use g2048_env::{Grid, Starts};
///
/// let boards: Vec<Grid> = vec!["2 0/0 0".parse()?, "4 0/0 0".parse()?];
/// let starts = Starts::new(boards.clone())?;
/// assert_eq!([1, 2, 3].map(|game| starts.of_game(game)), [boards[0], boards[1], boards[0]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Starts(Arc<[Grid]>);

/// Boards that make no position set. A `place` counts from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum StartsError {
    #[error("there is no board to start from")]
    Empty,
    #[error("a position set holds at most {} boards", Starts::MAX_BOARDS)]
    TooMany,
    #[error("no move is legal on the board to start from")]
    Dead { place: usize },
    #[error("the board is {found}, but the first one is {expected}")]
    OtherSize { place: usize, found: Size, expected: Size },
}

impl StartsError {
    /// The board that is at fault, if one is.
    pub fn place(&self) -> Option<usize> {
        match *self {
            StartsError::Dead { place } | StartsError::OtherSize { place, .. } => Some(place),
            StartsError::Empty | StartsError::TooMany => None,
        }
    }
}

impl Starts {
    /// The most boards in a set.
    pub const MAX_BOARDS: usize = 1 << 22;

    /// Checks that games of one size can start from all the boards.
    pub fn new(boards: Vec<Grid>) -> Result<Starts, StartsError> {
        let expected = boards.first().ok_or(StartsError::Empty)?.size();
        if boards.len() > Starts::MAX_BOARDS {
            return Err(StartsError::TooMany);
        }
        for (place, board) in boards.iter().enumerate() {
            if board.size() != expected {
                return Err(StartsError::OtherSize { place, found: board.size(), expected });
            }
            if board.legal().is_empty() {
                return Err(StartsError::Dead { place });
            }
        }
        Ok(Starts(boards.into()))
    }

    /// The boards, in order.
    pub fn boards(&self) -> &[Grid] {
        &self.0
    }

    /// The size of every board.
    pub fn size(&self) -> Size {
        self.0[0].size()
    }

    /// The board that a game number starts from. Game 1 has the first, and the set repeats.
    #[inline]
    pub fn of_game(&self, game: u64) -> Grid {
        let count = self.0.len() as u64;
        self.0[(game.checked_sub(1).unwrap_or(count - 1) % count) as usize]
    }

    /// The same where only a `share` of the games start from the set. The number decides which do.
    pub fn of_share(&self, game: u64, share: f64) -> Option<Grid> {
        // Twice mixed, so that it has nothing to do with the game's tiles.
        let draw = (mix(mix(game)) >> 11) as f64 / (1u64 << 53) as f64;
        (draw < share).then(|| self.of_game(game))
    }
}
