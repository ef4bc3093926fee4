//! The database. One thread owns it, and commits together all the work that has queued up, so that
//! one write to the disk acknowledges many results.

mod archive;
pub mod ranking;
mod retention;
mod schema;
pub mod statistics;

use std::io::Write;
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use rusqlite::{Connection, TransactionBehavior};
use tokio::sync::oneshot;

pub use self::archive::{Archive, DailyTotals, EventCount};
pub use self::ranking::Standing;
pub use self::retention::RANKING_DAYS;
pub use self::schema::StoreError;
use crate::refusal::Refusal;
use crate::{Clock, Day};

/// More work than this is refused, and does not wait.
const QUEUE: usize = 4096;
const BATCH: usize = 512;
/// How often an idle server looks for old data, and a failing one complains.
const MINUTE: Duration = Duration::from_secs(60);

/// Does its work, and returns what passes the answer on once that work is committed.
type Job = Box<dyn FnOnce(&Connection) -> rusqlite::Result<Box<dyn FnOnce()>> + Send>;

pub struct Store(SyncSender<Job>);

/// The thread that owns the database.
pub struct Keeper(JoinHandle<()>);

impl Store {
    pub fn open(path: Option<&Path>, clock: Clock) -> Result<(Store, Keeper), StoreError> {
        let database = schema::open(path)?;
        let (jobs, queue) = sync_channel(QUEUE);
        Ok((Store(jobs), Keeper(thread::spawn(move || keep(database, &queue, &clock)))))
    }

    /// Answers once the work is on the disk.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let unavailable = |cause| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, cause);
        let (reply, answer) = oneshot::channel();
        let job: Job = Box::new(move |database| {
            let value = work(database)?;
            Ok(Box::new(move || drop(reply.send(value))))
        });
        self.0.try_send(job).map_err(|_| unavailable("the server is too busy: try again later"))?;
        answer.await.map_err(|_| unavailable("the database has failed: try again later"))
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
