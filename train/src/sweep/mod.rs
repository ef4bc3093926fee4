//! A grid of settings times seeds, as ordinary runs that are judged on the same games.

mod evaluation;
mod grid;
pub(crate) mod index;
mod job;
mod pooling;
mod queue;
mod report;
mod trial;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use g2048_eval::Monitor;
use g2048_files::{AtomicFile, OverwriteGuard};

pub use self::evaluation::SweepEvaluation;
pub use self::index::SweepRun;
pub use self::job::{PlannedRun, SweepJob, SweepPlan};
pub use self::pooling::{Factor, Ranked};
pub use self::report::SweepReport;
pub use self::trial::Trial;
use crate::TrainError;
use crate::run::folder::Folder;

/// Its presence marks a sweep's folder.
const LOCK: &str = ".sweep";
/// The files that a report is written to.
const FILES: [&str; 2] = [index::INDEX, "report.html"];

/// A sweep that was refused, or whose report cannot be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum SweepError {
    #[error("{} already holds a sweep: carry it on with the setting `resume=true`, or choose another folder with the setting `out`", .0.display())]
    Occupied(PathBuf),
    #[error("there is no sweep to resume in {}", .0.display())]
    NoSweep(PathBuf),
    #[error(
        "{} was trained with `{key}` = {stored}, not {given}; a resumed sweep may only add seeds and \
         values, raise the budget, or change its games",
        folder.display()
    )]
    Changed { folder: PathBuf, key: String, stored: String, given: String },
    #[error(transparent)]
    Train(#[from] TrainError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// A checked sweep. It holds its folder until it is dropped.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// let config = folder.path().join("grid.toml");
/// std::fs::write(&config, "game.size = '2x3'
///     run.episodes = 50
///     sweep = { seeds = [1], games = '1-20', grid = { 'learning.lambda' = [0.0, 0.5] } }")?;
///
/// let mut job = g2048_train::SweepJob::new(config.to_string_lossy());
/// job.out = Some(folder.path().to_owned());
/// let report = job.open()?.run(None, &())?.expect("nothing stops it");
/// assert!(report.ranking[0].score.mean >= report.ranking[1].score.mean);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Sweep {
    folder: Folder,
    trials: Vec<Trial>,
    guard: OverwriteGuard,
}

impl Sweep {
    /// The files that it reads and writes, which no further output may replace.
    pub fn guard(&self) -> OverwriteGuard {
        self.guard.clone()
    }

    /// The sweep's folder.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The number of runs, finished or not.
    pub fn runs(&self) -> usize {
        self.trials.len()
    }

    /// The most that the finished runs' models and checkpoints take on disk.
    pub fn disk_bytes(&self) -> u64 {
        self.trials.iter().map(Trial::disk_bytes).sum()
    }

    /// What the user should be told before it runs.
    pub fn notice(&self) -> Option<String> {
        self.folder.notice()
    }

    /// The runs that have no result yet, each with its folder.
    pub fn pending(&self) -> Vec<(&Trial, PathBuf)> {
        let placed = self.trials.iter().map(|trial| (trial, self.folder.file(&trial.name)));
        placed.filter(|(trial, folder)| trial.result(folder).is_none()).collect()
    }

    /// Trains and evaluates the unfinished runs, as many at once as cores (or `jobs`) and memory
    /// allow, and then writes the report. There is none if the monitor stops it.
    pub fn run(
        &self,
        jobs: Option<usize>,
        monitor: &dyn Monitor,
    ) -> Result<Option<SweepReport>, SweepError> {
        let failures = queue::work_off(&self.pending(), jobs, monitor);
        (!monitor.stopped()).then(|| self.report(&failures)).transpose()
    }

    /// Ranks the results in the folder, and writes the CSV and HTML files. `failures` has the causes
    /// for runs without a result, by name.
    pub fn report(&self, failures: &BTreeMap<String, String>) -> Result<SweepReport, SweepError> {
        let run = |trial: &Trial| {
            SweepRun::of(trial, &self.folder.file(&trial.name), failures.get(&trial.name))
        };
        let stops =
            self.trials.iter().filter_map(Trial::tiles).any(|(stop_at, _)| stop_at.is_some());
        let (games, runs) = (self.trials[0].games, self.trials.iter().map(run).collect());
        let report = SweepReport::new(
            format!("Greedy play on games {games}"),
            games,
            stops,
            runs,
            Vec::new(),
        );
        let index = index::write(&report.runs).map_err(std::io::Error::from)?;
        for (name, contents) in FILES.into_iter().zip([index, report.html().into_bytes()]) {
            AtomicFile::create(&self.folder.file(name))?.commit_with(&contents)?;
        }
        Ok(report)
    }
}
