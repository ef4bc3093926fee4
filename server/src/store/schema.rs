//! Opens a database, and knows it from other files and from a damaged one.

use std::path::Path;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use super::disk;
use super::error::Cause;

/// "2048" in ASCII.
const APPLICATION: i32 = 0x3230_3438;
/// Entry `n` takes the schema from version `n` to the next.
const MIGRATIONS: [&str; 2] = [include_str!("schema.sql"), include_str!("schema-2.sql")];
const CACHE_KIB: i32 = 48 << 10;

/// SQLite gives a meaning of its own to some plain names, such as `:memory:` and `file:a`.
fn uri(path: &Path) -> String {
    let path = Path::new(".").join(path);
    format!("file:{}", percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC))
}

/// 0 for an empty database.
fn version(database: &Connection) -> Result<usize, Cause> {
    let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                 FROM pragma_application_id, pragma_user_version";
    match database.query_row(query, [], |row| <(i32, u32, u32)>::try_from(row))? {
        (0, 0, 0) => Ok(0),
        (APPLICATION, found, _) if found as usize > MIGRATIONS.len() => {
            Err(Cause::Newer { found, known: MIGRATIONS.len() })
        }
        (APPLICATION, version, _) => Ok(version as usize),
        _ => Err(Cause::Foreign),
    }
}

/// Reads every page.
pub fn verify(database: &Connection) -> Result<(), Cause> {
    let report: String = database.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    match report.lines().last().unwrap_or_default() {
        "ok" => Ok(()),
        fault => Err(Cause::Damaged(fault.to_owned())),
    }
}

pub fn migrate(database: &mut Connection) -> Result<(), Cause> {
    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for migration in &MIGRATIONS[version(&transaction)?..] {
        transaction.execute_batch(migration)?;
    }
    transaction.pragma_update(None, "application_id", APPLICATION)?;
    transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    Ok(transaction.commit()?)
}

/// The database for a server, made or brought up to date. A file that is refused is left as it was.
pub fn open(path: Option<&Path>) -> Result<Connection, Cause> {
    let mut database = match path {
        Some(path) => open_sound(path)?,
        None => Connection::open_in_memory()?,
    };
    migrate(&mut database)?;
    database.pragma_update(None, "journal_mode", "WAL")?;
    // A commit then survives a power cut too, and deleted rows are overwritten.
    database.pragma_update(None, "synchronous", "FULL")?;
    database.pragma_update(None, "secure_delete", true)?;
    database.pragma_update(None, "cache_size", -CACHE_KIB)?;
    Ok(database)
}

fn open_sound(path: &Path) -> Result<Connection, Cause> {
    disk::refuse_stale_log(path)?;
    let database = Connection::open(uri(path))?;
    // Closing would write the log into a file that is refused.
    database.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, disk::has_log(path))?;
    version(&database)?;
    verify(&database)?;
    database.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    Ok(database)
}

/// A database that exists, to be read. One that is `at_rest` needs no locks, and so no files beside
/// it, which a read-only disk would refuse.
pub fn open_to_read(path: &Path, at_rest: bool) -> Result<Connection, Cause> {
    if !path.is_file() {
        return Err(if path.exists() { Cause::Foreign } else { Cause::Missing });
    }
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let uri = format!("{}?immutable={at_rest}", uri(path));
    let database = Connection::open_with_flags(uri, flags)?;
    if version(&database)? == 0 { Err(Cause::Foreign) } else { Ok(database) }
}
