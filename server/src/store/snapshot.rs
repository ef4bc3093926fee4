//! A database at one moment, and its backups.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use g2048_files::AtomicFile;
use rusqlite::{Connection, MAIN_DB};

use super::error::{Cause, StoreError};
use super::retention::{RANKING_DAYS, STATISTICS_DAYS};
use super::{Archive, disk, restore, schema};
use crate::Day;

/// A sound copy of a database, in memory.
pub struct Snapshot {
    path: PathBuf,
    /// As a file. It keeps its version, so the release that wrote the database can open its backup.
    bytes: Vec<u8>,
    database: Connection,
}

impl Snapshot {
    /// Copies a database, even while a server writes it, and refuses a damaged one.
    pub fn take(path: &Path) -> Result<Snapshot, StoreError> {
        Snapshot::read(path).map_err(|cause| cause.at(path))
    }

    fn read(path: &Path) -> Result<Snapshot, Cause> {
        disk::refuse_stale_log(path)?;
        let copy = |at_rest| -> Result<_, Cause> {
            Ok(schema::open_to_read(path, at_rest)?.serialize(MAIN_DB)?.to_vec())
        };
        // A server that has started in the meantime may have torn a copy that took no locks.
        let quiet = disk::is_at_rest(path).then(|| copy(true)).filter(|_| disk::is_at_rest(path));
        let mut bytes = quiet.unwrap_or_else(|| copy(false))?;
        disk::mark_as_backup(&mut bytes);
        let mut database = Connection::open_in_memory()?;
        database.deserialize_read_exact(MAIN_DB, &bytes[..], bytes.len(), false)?;
        schema::verify(&database)?;
        Ok(Snapshot { path: path.to_owned(), bytes, database })
    }

    /// Writes a backup. It replaces nothing but an earlier backup of the same database.
    pub fn back_up(&self, path: &Path, today: Day) -> Result<(), StoreError> {
        self.may_replace(path, today).map_err(|cause| cause.at(path))?;
        Ok(AtomicFile::create(path).map_err(StoreError::Destination)?.commit_with(&self.bytes)?)
    }

    fn may_replace(&self, path: &Path, today: Day) -> Result<(), Cause> {
        if disk::length(path) == 0 {
            return if disk::has_log(path) { Err(Cause::Served) } else { Ok(()) };
        }
        disk::refuse_in_use(path)?;
        // Backups of version 1 have the header of a server's database, so that alone tells nothing.
        if disk::has_log(path) || (disk::is_served(path) && !disk::is_served(&self.path)) {
            return Err(Cause::Served);
        }
        // Counts only rise until they expire.
        let (earlier, own) = (Snapshot::read(path)?.counts(today)?, self.counts(today)?);
        match earlier.iter().find(|&(key, count)| own.get(key) < Some(count)) {
            Some(((day, _), _)) => Err(Cause::WouldLose(*day)),
            None => Ok(()),
        }
    }

    /// Each day's players and events, as far as a server would still keep them.
    fn counts(&self, today: Day) -> rusqlite::Result<BTreeMap<(Day, String), i64>> {
        let query = "SELECT day, '', players FROM days WHERE day > ?1
                     UNION ALL SELECT day, event, count FROM events WHERE day > ?2";
        let expired = [RANKING_DAYS, STATISTICS_DAYS].map(|days| today.less(days));
        let mut query = self.database.prepare(query)?;
        query.query_map(expired, |row| Ok(((row.get(0)?, row.get(1)?), row.get(2)?)))?.collect()
    }

    /// Makes this the database at `path`. Returns where the one that it replaces is kept.
    pub fn restore(&self, path: &Path) -> Result<Option<PathBuf>, StoreError> {
        restore::replace(path, &self.bytes)
    }

    /// Its counts.
    pub fn into_archive(mut self) -> Result<Archive, StoreError> {
        let migrated = schema::migrate(&mut self.database);
        let archive = migrated.and_then(|()| Ok(Archive::read(&self.database)?));
        archive.map_err(|cause| cause.at(&self.path))
    }
}
