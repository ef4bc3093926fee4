//! What a database's files show without SQLite: <https://sqlite.org/fileformat.html>.
//!
//! Closing a file drops all of this process's locks on it, so a running server calls none of this.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::error::Cause;

/// The endings of the files that SQLite keeps beside a database.
pub const COMPANIONS: [&str; 3] = ["-wal", "-shm", "-journal"];
pub const PAGE_BYTES: u64 = 4096;

/// The bytes of the header that say whether changes go through a `-wal` file. A server's do, and a
/// backup's do not.
const JOURNAL_MODE: Range<usize> = 18..20;
const WITHOUT_LOG: [u8; 2] = [1, 1];
const WITH_LOG: [u8; 2] = [2, 2];

/// A database's file, or with an ending one of its companions. They lie where a link leads.
pub fn part(database: &Path, ending: &str) -> PathBuf {
    let mut name = database.canonicalize().unwrap_or(database.to_owned()).into_os_string();
    name.push(ending);
    name.into()
}

/// Every file that belongs to a database, whether it exists or not.
pub fn database_files(database: &Path) -> impl Iterator<Item = PathBuf> {
    COMPANIONS.into_iter().chain([""]).map(|ending| part(database, ending))
}

/// 0 for all but a regular file.
pub fn length(path: &Path) -> u64 {
    path.metadata().ok().filter(|file| file.is_file()).map_or(0, |file| file.len())
}

/// Whether the one file holds everything, and no server has it open.
pub fn is_at_rest(database: &Path) -> bool {
    COMPANIONS.iter().all(|ending| !part(database, ending).exists())
}

pub fn has_log(database: &Path) -> bool {
    length(&part(database, "-wal")) > 0
}

fn journal_mode(database: &Path) -> Option<[u8; 2]> {
    let mut header = [0; JOURNAL_MODE.end];
    database.is_file().then(|| File::open(database))?.ok()?.read_exact(&mut header).ok()?;
    header[JOURNAL_MODE].try_into().ok()
}

pub fn is_served(database: &Path) -> bool {
    journal_mode(database) == Some(WITH_LOG)
}

/// Makes the bytes of a database a file that stands alone.
pub fn mark_as_backup(bytes: &mut [u8]) {
    bytes[JOURNAL_MODE].copy_from_slice(&WITHOUT_LOG);
}

/// A backup has no log. SQLite would still write the pages of one that lies beside it into it.
pub fn refuse_stale_log(database: &Path) -> Result<(), Cause> {
    let is_stale = has_log(database) && journal_mode(database) == Some(WITHOUT_LOG);
    if is_stale { Err(Cause::StaleLog) } else { Ok(()) }
}

/// A server holds a lock on its database for as long as it runs, even on one that SQLite can no
/// longer open.
#[cfg(unix)]
pub fn refuse_in_use(database: &Path) -> Result<(), Cause> {
    use rustix::fs::{FlockOperation, fcntl_lock};
    use rustix::io::Errno;

    let file = File::options().write(true).open(database)?;
    match fcntl_lock(file, FlockOperation::NonBlockingLockExclusive) {
        Err(Errno::AGAIN | Errno::ACCESS) => Err(Cause::InUse),
        // On a file system without locks, no server can run.
        _ => Ok(()),
    }
}

/// Windows itself refuses to move or replace a file that SQLite has open.
#[cfg(not(unix))]
pub fn refuse_in_use(_database: &Path) -> Result<(), Cause> {
    Ok(())
}
