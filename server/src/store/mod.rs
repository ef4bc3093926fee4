//! The database. One thread owns it, and commits together all the work that has queued up, so that
//! one write to the disk acknowledges many results.

mod archive;
mod disk;
mod error;
mod health;
pub mod ranking;
mod restore;
mod retention;
mod schema;
mod snapshot;
pub mod statistics;

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rusqlite::{Connection, TransactionBehavior};
use tokio::sync::oneshot;

pub use self::archive::{Archive, DailyTotals, EventCount};
pub use self::disk::database_files;
pub use self::error::StoreError;
use self::health::DamageCheck;
pub use self::retention::RANKING_DAYS;
pub use self::snapshot::Snapshot;
use crate::refusal::Refusal;
use crate::{Clock, Day};

/// More work than this is refused, and does not wait.
const QUEUE: usize = 4096;
const BATCH: usize = 512;
/// How often an idle server looks for old data, and a failing one complains.
const MINUTE: Duration = Duration::from_secs(60);

/// Does its work, and returns what passes the answer on once that work is committed.
type Job = Box<dyn FnOnce(&Connection) -> rusqlite::Result<Box<dyn FnOnce()>> + Send>;

pub struct Store {
    jobs: SyncSender<Job>,
    /// A database in memory has none.
    damage: Option<Arc<DamageCheck>>,
}

/// The thread that owns the database.
pub struct Keeper(JoinHandle<()>);

impl Store {
    pub fn open(path: Option<&Path>, clock: Clock) -> Result<(Store, Keeper), StoreError> {
        let database =
            schema::open(path).map_err(|cause| cause.at(path.unwrap_or(Path::new("memory"))))?;
        let (jobs, queue) = sync_channel(QUEUE);
        let store = Store { jobs, damage: path.map(DamageCheck::new) };
        Ok((store, Keeper(thread::spawn(move || keep(database, &queue, &clock)))))
    }

    /// Whether the file is sound, and takes a write.
    pub async fn check_health(&self) -> Result<(), Refusal> {
        if let Some(check) = &self.damage {
            check.clone().update().await;
        }
        self.run(health::trial_write).await
    }

    /// Answers once the work is on the disk.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        // A result that is refused comes again, and one in a damaged file is lost with it.
        if self.damage.as_ref().is_some_and(|check| check.has_found_damage()) {
            return Err(Refusal::unavailable("the database is damaged: try again later"));
        }
        let (reply, answer) = oneshot::channel();
        let job: Job = Box::new(move |database| {
            let value = work(database)?;
            Ok(Box::new(move || drop(reply.send(value))))
        });
        self.jobs
            .try_send(job)
            .map_err(|_| Refusal::unavailable("the server is too busy: try again later"))?;
        answer.await.map_err(|_| Refusal::unavailable("the database has failed: try again later"))
    }
}

impl Keeper {
    /// Waits until the [`Store`] is dropped and the database closed.
    pub fn finish(self) {
        self.0.join().expect("the database's thread does not panic");
    }
}

fn keep(mut database: Connection, queue: &Receiver<Job>, clock: &Clock) {
    let mut purged = None;
    let mut last_complaint: Option<Instant> = None;
    let mut complain = |error: rusqlite::Error| {
        if last_complaint.is_none_or(|last| last.elapsed() > MINUTE) {
            last_complaint = Some(Instant::now());
            let _ = writeln!(std::io::stderr(), "error: the database: {error}");
        }
    };
    let mut wait = Duration::ZERO;
    loop {
        let first = match queue.recv_timeout(wait) {
            Err(RecvTimeoutError::Disconnected) => return,
            first => first.ok(),
        };
        let today = Day::at(clock());
        wait = MINUTE;
        if purged != Some(today) {
            match retention::purge_some(&database, today) {
                Ok(true) => purged = Some(today),
                Ok(false) => wait = Duration::ZERO,
                Err(error) => complain(error),
            }
        }
        let jobs = first.into_iter().chain(queue.try_iter().take(BATCH)).collect();
        commit(&mut database, jobs).unwrap_or_else(&mut complain);
    }
}

/// After a failure nothing has changed, and no job is answered.
fn commit(database: &mut Connection, jobs: Vec<Job>) -> rusqlite::Result<()> {
    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let replies = jobs.into_iter().map(|job| job(&transaction));
    let replies = replies.collect::<rusqlite::Result<Vec<_>>>()?;
    transaction.commit()?;
    replies.into_iter().for_each(|reply| reply());
    Ok(())
}
