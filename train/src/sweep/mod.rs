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
use std::io;
use std::path::{Path, PathBuf};

use g2048_eval::numbers::grouped;
use g2048_eval::report::ReportFiles;
use g2048_eval::{EvalError, Monitor};
use g2048_files::{AtomicFile, OverwriteGuard};

pub use self::evaluation::SweepEvaluation;
pub use self::index::SweepRun;
pub use self::job::{PlannedRun, SweepJob, SweepPlan};
pub use self::pooling::{Factor, Ranked};
pub use self::report::SweepReport;
pub use self::trial::Trial;
use crate::JobError;
use crate::run::folder::Folder;

/// Its presence marks a sweep's folder.
const LOCK: &str = ".sweep";
/// The files that a report is written to.
const FILES: [&str; 2] = [index::INDEX, "report.html"];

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
/// let (report, _) = job.open()?.run(None, &[], &())?;
/// assert!(report.ranking[0].score.mean >= report.ranking[1].score.mean);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Sweep {
    folder: Folder,
    trials: Vec<Trial>,
    guard: OverwriteGuard,
}

impl Sweep {
    /// The sweep's folder.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The number of runs, finished or not.
    pub fn runs(&self) -> usize {
        self.trials.len()
    }

    /// What the user should be told before it runs.
    pub fn notices(&self) -> Vec<String> {
        let megabytes = self.trials.iter().map(Trial::disk_bytes).sum::<u64>() as f64 / 1e6;
        let size = grouped(megabytes);
        let disk =
            format!("the finished runs leave up to {size} MB on disk, as `run.keep` decides");
        self.folder.notice().into_iter().chain((megabytes >= 1.0).then_some(disk)).collect()
    }

    /// The runs that have no result yet, each with its folder.
    pub fn pending(&self) -> Vec<(&Trial, PathBuf)> {
        let placed = self.trials.iter().map(|trial| (trial, self.folder.file(&trial.name)));
        placed.filter(|(trial, folder)| trial.result(folder).is_none()).collect()
    }

    /// Trains and evaluates the unfinished runs, as many at once as cores (or `jobs`) and memory
    /// allow, and then writes the report. A further file of `tables` that fails costs no report, so its
    /// outcome comes beside it.
    pub fn run(
        &self,
        jobs: Option<usize>,
        tables: &[PathBuf],
        monitor: &dyn Monitor,
    ) -> Result<(SweepReport, io::Result<()>), JobError> {
        let files = ReportFiles::create(None, None, tables, self.guard.clone())?;
        let failures = queue::work_off(&self.pending(), jobs, monitor);
        if monitor.stopped() {
            return Err(EvalError::Interrupted.into());
        }
        let report = self.report(&failures).map_err(JobError::Unwritten)?;
        let written = files.commit(|style| report.tables(style), String::new);
        Ok((report, written))
    }

    /// Ranks the results in the folder, and writes the CSV and HTML files. `failures` has the causes
    /// for runs without a result, by name.
    pub fn report(&self, failures: &BTreeMap<String, String>) -> io::Result<SweepReport> {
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
        let index = index::write(&report.runs)?;
        for (name, contents) in FILES.into_iter().zip([index, report.html().into_bytes()]) {
            AtomicFile::create(&self.folder.file(name))?.commit_with(&contents)?;
        }
        Ok(report)
    }
}
