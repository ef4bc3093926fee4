//! The tables that a player consults: those built in a folder, or those distilled into one small file.

mod distilled;
#[cfg(not(target_family = "wasm"))]
mod folder;
#[cfg(not(target_family = "wasm"))]
mod sets;

use std::sync::atomic::{AtomicBool, Ordering};

use g2048_env::{Grid, Rules};

#[cfg(not(target_family = "wasm"))]
pub use self::{
    distilled::DistilError,
    folder::{Folder, FolderError, State},
    sets::Set,
};
use crate::{Chance, PatternTable, TableError};

/// Pattern tables for one game. A board is looked up in the first that it fits.
#[derive(Debug, Default)]
pub struct Endgames {
    tables: Vec<Source>,
    is_distilled: bool,
    is_verified: AtomicBool,
}

#[derive(Debug)]
struct Source {
    table: PatternTable,
    /// What a message calls it.
    name: String,
    remedy: String,
}

/// A table that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{name}: {cause}{remedy}")]
pub struct Unsound {
    name: String,
    cause: TableError,
    remedy: String,
}

/// What a table says of a board.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outlook {
    /// The tile that the chances are of.
    pub goal: u64,
    /// By direction number; `None` for an illegal move.
    pub chances: [Option<Chance>; 4],
}

impl Source {
    fn blame(&self, cause: TableError) -> Unsound {
        Unsound { name: self.name.clone(), cause, remedy: self.remedy.clone() }
    }
}

impl Endgames {
    /// A single table, under the name that messages give it.
    pub fn of(table: PatternTable, name: &str) -> Endgames {
        let remedy = "; solve it again".to_owned();
        Endgames {
            tables: vec![Source { table, name: name.to_owned(), remedy }],
            ..Endgames::default()
        }
    }

    /// These tables and then the `others`, unless they are for different games.
    pub fn and(mut self, others: Endgames) -> Option<Endgames> {
        let is_alike = self.rules().zip(others.rules()).is_none_or(|(one, other)| one == other);
        self.tables.extend(others.tables);
        let is_distilled = self.is_distilled || others.is_distilled;
        is_alike.then(|| Endgames { tables: self.tables, is_distilled, ..Endgames::default() })
    }

    /// Whether a game has come to where a network is joined to tables: four tiles of 256 or more, or
    /// three on up to 12 cells, or on up to 9 a 128. A page downloads its tables then.
    pub fn is_near(board: &Grid) -> bool {
        let (needed, least) = match board.size().cells() {
            ..=9 => (1, 7),
            10..=12 => (3, 8),
            _ => (4, 8),
        };
        board.ranks().iter().filter(|&&rank| rank >= least).count() >= needed
    }

    /// The tables, in the order in which they are consulted.
    pub fn tables(&self) -> impl Iterator<Item = &PatternTable> {
        self.tables.iter().map(|source| &source.table)
    }

    /// Whether the tables hold only the most visited boards, so that most look-ups miss.
    pub fn is_distilled(&self) -> bool {
        self.is_distilled
    }

    /// The game that they were solved for; `None` if there is no table.
    pub fn rules(&self) -> Option<Rules> {
        self.tables().next().map(|table| table.endgame().rules())
    }

    /// Reads every table whole, once, and tests its checksums. After that, no look-up fails.
    pub fn verify(&self) -> Result<(), Unsound> {
        for source in self.tables.iter().filter(|_| !self.is_verified.load(Ordering::Relaxed)) {
            source.table.verify().map_err(|cause| source.blame(cause))?;
        }
        self.is_verified.store(true, Ordering::Relaxed);
        Ok(())
    }

    /// [`PatternTable::chances`], from the first table that the board fits.
    pub fn outlook(&self, board: &Grid, nodes: u64) -> Result<Option<Outlook>, Unsound> {
        for source in &self.tables {
            let chances =
                source.table.chances(board, nodes).map_err(|cause| source.blame(cause))?;
            if let Some(chances) = chances {
                return Ok(Some(Outlook { goal: source.table.endgame().goal(), chances }));
            }
        }
        Ok(None)
    }
}
