//! Whether the database would keep a result.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use rusqlite::Connection;
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

use super::error::Cause;
use super::schema;

/// A verdict stands for this many times as long as it took, so checks use 1% of a core at most.
const REST: u32 = 100;

/// Writes as many pages as a result can, and leaves nothing.
pub fn trial_write(database: &Connection) -> rusqlite::Result<()> {
    database.execute_batch(
        "INSERT INTO events VALUES (0, hex(zeroblob(16384)), 0); DELETE FROM events WHERE day = 0",
    )
}

/// Reads the file as it is on the disk. The server's own connection would answer from its cache.
pub struct DamageCheck {
    path: PathBuf,
    next: Arc<Mutex<Instant>>,
    is_damaged: AtomicBool,
}

impl DamageCheck {
    pub fn new(path: &Path) -> Arc<DamageCheck> {
        let next = Arc::new(Mutex::new(Instant::now()));
        Arc::new(DamageCheck { path: path.to_owned(), next, is_damaged: false.into() })
    }

    pub fn has_found_damage(&self) -> bool {
        self.is_damaged.load(Relaxed)
    }

    /// Looks again, if that is due.
    pub async fn update(self: Arc<Self>) {
        // The thread keeps the lock, even if the client that asked goes away.
        let mut next = self.next.clone().lock_owned().await;
        let start = Instant::now();
        if start >= *next {
            let check = spawn_blocking(move || {
                self.look();
                *next = start + start.elapsed() * REST;
            });
            check.await.expect("the check does not panic");
        }
    }

    fn look(&self) {
        match schema::open_to_read(&self.path, false).and_then(|file| schema::verify(&file)) {
            Ok(()) => self.is_damaged.store(false, Relaxed),
            // A busy database, or a lack of descriptors, says nothing of the file.
            Err(cause @ Cause::Sqlite(_)) if !cause.is_headless() => {}
            Err(cause) => {
                if !self.is_damaged.swap(true, Relaxed) {
                    let _ = writeln!(std::io::stderr(), "error: {}", cause.at(&self.path));
                }
            }
        }
    }
}
