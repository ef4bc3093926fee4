//! What can be wrong with a database's file.

use std::io;
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

use crate::Day;

/// A database that cannot be used, copied or restored.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// The file is left as it was.
    #[error("{}: {cause}", path.display())]
    Refused {
        /// The file.
        path: PathBuf,
        /// Why.
        cause: Cause,
    },
    /// A file cannot be made there.
    #[error(transparent)]
    Destination(io::Error),
    /// A write failed, as on a full disk.
    #[error(transparent)]
    Write(#[from] io::Error),
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("there is no such file")]
    Missing,
    #[error("it is not a database of `g2048 serve`")]
    Foreign,
    #[error("its schema has version {found}, and this release reads up to {known}: upgrade g2048")]
    Newer { found: u32, known: usize },
    #[error("the database is damaged ({0}): restore a backup")]
    Damaged(String),
    #[error("the -wal file beside it is the log of another database: restore the backup again")]
    StaleLog,
    #[error("a server, or another program, has it open")]
    InUse,
    #[error("it is a server's database, and no backup")]
    Served,
    #[error("it has counts of {0} that the new backup lacks: choose another name, or delete it")]
    WouldLose(Day),
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error(transparent)]
    Sqlite(rusqlite::Error),
}

impl From<rusqlite::Error> for Cause {
    fn from(error: rusqlite::Error) -> Cause {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt) => Cause::Damaged(error.to_string()),
            _ => Cause::Sqlite(error),
        }
    }
}

impl Cause {
    pub fn at(self, path: &Path) -> StoreError {
        StoreError::Refused { path: path.to_owned(), cause: self }
    }

    /// Whether the file lacks SQLite's header: it is of another kind, or its first page is lost.
    pub fn is_headless(&self) -> bool {
        let Cause::Sqlite(error) = self else { return false };
        error.sqlite_error_code() == Some(ErrorCode::NotADatabase)
    }
}
