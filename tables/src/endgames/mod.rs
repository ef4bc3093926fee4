//! The tables that a player consults: those built in a folder, or those distilled into one small file.

mod choice;
mod distilled;
#[cfg(not(target_family = "wasm"))]
mod folder;
#[cfg(not(target_family = "wasm"))]
mod sets;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use g2048_env::{Grid, Rules};

pub use self::choice::{Outlook, Route};
#[cfg(not(target_family = "wasm"))]
pub use self::{
    distilled::DistilError,
    folder::{Folder, FolderError, State},
    sets::Set,
};
use crate::{PatternTable, TableError};

/// Pattern tables for one game. Each board goes to the one that serves it best.
#[derive(Clone, Debug, Default)]
pub struct Endgames {
    tables: Vec<Arc<Source>>,
    /// Those that no other supersedes.
    playing: Vec<Arc<Source>>,
}

#[derive(Debug)]
struct Source {
    table: PatternTable,
    /// Its endgame, as a table that leads into it names it.
    words: String,
    /// What a message calls it.
    name: String,
    remedy: String,
    is_distilled: bool,
    is_verified: AtomicBool,
}

/// A table that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{name}: {cause}{remedy}")]
pub struct Unsound {
    name: String,
    cause: TableError,
    remedy: String,
}

impl Source {
    fn new(table: PatternTable, name: String, remedy: String) -> Source {
        let words = table.endgame().to_string();
        Source { table, words, name, remedy, is_distilled: false, is_verified: false.into() }
    }

    fn verify(&self) -> Result<(), Unsound> {
        if !self.is_verified.load(Ordering::Relaxed) {
            self.table.verify().map_err(|cause| self.blame(cause))?;
            self.is_verified.store(true, Ordering::Relaxed);
        }
        Ok(())
    }

    fn blame(&self, cause: TableError) -> Unsound {
        Unsound { name: self.name.clone(), cause, remedy: self.remedy.clone() }
    }
}

impl Endgames {
    fn new(tables: Vec<Arc<Source>>) -> Endgames {
        let plays = |one: &&Arc<Source>| !tables.iter().any(|other| other.supersedes(one));
        Endgames { playing: tables.iter().filter(plays).cloned().collect(), tables }
    }

    /// A single table, under the name that messages give it.
    pub fn of(table: PatternTable, name: &str) -> Endgames {
        Endgames::new(vec![
            Source::new(table, name.to_owned(), "; solve it again".to_owned()).into(),
        ])
    }

    /// These tables and then the `others`, unless they are for different games.
    pub fn and(mut self, others: Endgames) -> Option<Endgames> {
        let is_alike = self.rules().zip(others.rules()).is_none_or(|(one, other)| one == other);
        self.tables.extend(others.tables);
        is_alike.then(|| Endgames::new(self.tables))
    }

    /// Whether a game has come to where a network needs its distilled tables: a 4096, or four tiles of
    /// 256 or more, or three on up to 12 cells, or on up to 9 a 128. A page downloads them then.
    pub fn is_near(board: &Grid) -> bool {
        let (needed, least) = match board.size().cells() {
            ..=9 => (1, 7),
            10..=12 => (3, 8),
            _ => (4, 8),
        };
        board.ranks().iter().filter(|&&rank| rank >= least).count() >= needed
            || board.max_tile() >= 4096
    }

    /// The tables.
    pub fn tables(&self) -> impl Iterator<Item = &PatternTable> {
        self.tables.iter().map(|source| &source.table)
    }

    /// The files that they were read from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.tables.iter().map(|source| Path::new(&source.name)).filter(|path| path.is_file())
    }

    /// The same tables under the name that messages give them.
    #[must_use]
    pub fn named(mut self, name: &str) -> Endgames {
        self.playing.clear();
        self.tables.iter_mut().filter_map(Arc::get_mut).for_each(|one| one.name = name.to_owned());
        Endgames::new(self.tables)
    }

    /// Whether all the tables hold only the most visited boards, so that most look-ups miss.
    pub fn is_distilled(&self) -> bool {
        self.tables.iter().all(|source| source.is_distilled)
    }

    /// The game that they were solved for; `None` if there is no table.
    pub fn rules(&self) -> Option<Rules> {
        self.tables().next().map(|table| table.endgame().rules())
    }

    /// [`Endgames::verify`], and that each table that another leads into is here. After that, no look-up fails.
    pub fn verify_for_play(&self) -> Result<(), Unsound> {
        self.playing().try_for_each(|source| self.next_of(source).and_then(|_| source.verify()))
    }

    /// Reads every table but the drafts and extracts of others, once, and tests its checksums.
    pub fn verify(&self) -> Result<(), Unsound> {
        self.playing().try_for_each(|source| source.verify())
    }
}
