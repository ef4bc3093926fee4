//! What every reader is given besides its text.

use super::{NewTile, Record, RecordError};
use crate::notation::Options;
use crate::{Grid, Rules, Size, SpawnTable};

/// What a text may leave open.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub notation: &'a Options,
    pub spawns: Option<SpawnTable>,
    /// Which of several games is meant, from 1.
    pub pick: Option<usize>,
    /// Every game of a log is kept, and not only the one that is meant.
    pub keeps_all: bool,
}

impl Context<'_> {
    pub fn rules(self, size: Size) -> Rules {
        Rules::new(size).with_spawn_table(self.spawns.unwrap_or_default())
    }

    /// Checks that it is clear which of so many games is meant.
    pub fn check_pick(self, games: usize) -> Result<(), RecordError> {
        match self.pick {
            None if games > 1 => Err(RecordError::Several(games)),
            Some(wanted) if !(1..=games).contains(&wanted) => {
                Err(RecordError::NoSuchGame { wanted, games })
            }
            _ => Ok(()),
        }
    }

    /// The start of a game from another program. `None` if a tile has no cell of its own.
    pub fn opening(self, size: Size, tiles: &[NewTile]) -> Option<Record> {
        let board = tiles.iter().try_fold(Grid::empty(size), |board, new| new.placed_on(board))?;
        Record::from_board(self.rules(size), 0, board).ok()
    }
}
