//! Opens a database, and knows it from other files.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags, TransactionBehavior};

/// "2048" in ASCII.
const APPLICATION: i32 = 0x3230_3438;
/// Entry `n` takes the schema from version `n` to the next.
const MIGRATIONS: [&str; 1] = [include_str!("schema.sql")];
const CACHE_KIB: i32 = 48 << 10;

/// A database that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct StoreError {
    path: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("there is no such file")]
    Missing,
    #[error("it is not a database of `g2048 serve`")]
    Foreign,
    #[error("its schema has version {0}, and this release reads up to {max}: upgrade g2048", max = MIGRATIONS.len())]
    Newer(u32),
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
}

impl StoreError {
    pub(super) fn new(path: &Path, cause: impl Into<Cause>) -> StoreError {
        StoreError { path: path.to_owned(), cause: cause.into() }
    }
}

/// SQLite gives a meaning of its own to some relative names, such as `:memory:` and `file:a`.
fn plain_name(path: &Path) -> PathBuf {
    Path::new(".").join(path)
}

/// 0 for an empty database.
fn version(database: &Connection) -> Result<usize, Cause> {
    let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                 FROM pragma_application_id, pragma_user_version";
    match database.query_row(query, [], |row| <(i32, u32, u32)>::try_from(row))? {
        (0, 0, 0) => Ok(0),
        (APPLICATION, version, _) if version as usize > MIGRATIONS.len() => {
            Err(Cause::Newer(version))
        }
        (APPLICATION, version, _) => Ok(version as usize),
        _ => Err(Cause::Foreign),
    }
}

/// The database for a server, made or brought up to date. A file that is refused is left as it was.
pub fn open(path: Option<&Path>) -> Result<Connection, StoreError> {
    let opened =
        path.map_or_else(Connection::open_in_memory, |path| Connection::open(plain_name(path)));
    let prepared = opened.map_err(Cause::from).and_then(prepare);
    prepared.map_err(|cause| StoreError::new(path.unwrap_or(Path::new("memory")), cause))
}

fn prepare(mut database: Connection) -> Result<Connection, Cause> {
    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for migration in &MIGRATIONS[version(&transaction)?..] {
        transaction.execute_batch(migration)?;
    }
    transaction.pragma_update(None, "application_id", APPLICATION)?;
    transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    transaction.commit()?;
    database.pragma_update(None, "journal_mode", "WAL")?;
    // A commit then survives a power cut too, and deleted rows are overwritten.
    database.pragma_update(None, "synchronous", "FULL")?;
    database.pragma_update(None, "secure_delete", true)?;
    database.pragma_update(None, "cache_size", -CACHE_KIB)?;
    Ok(database)
}

/// A database that exists, to be read beside a running server.
pub fn open_to_read(path: &Path) -> Result<Connection, Cause> {
    if !path.exists() {
        return Err(Cause::Missing);
    }
    let database = Connection::open_with_flags(plain_name(path), OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    if version(&database)? == 0 { Err(Cause::Foreign) } else { Ok(database) }
}
