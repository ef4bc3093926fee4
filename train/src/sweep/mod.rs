//! A grid of settings times seeds, as ordinary runs that are judged on the same games.

mod grid;
mod queue;
mod ranking;
mod trial;

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use g2048_eval::files::at;

pub use self::ranking::{Ranked, SweepReport, SweepRun};
pub use self::trial::Trial;
use crate::{TrainError, shipped};

/// A sweep that was refused, or whose report cannot be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum SweepError {
    #[error("{} already holds a sweep: carry it on with --resume, or choose another folder with --out", .0.display())]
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

/// Follows a sweep. `()` ignores it.
pub trait SweepMonitor: Sync {
    /// Called several times a second, with the share of the remaining runs' budgets that is spent.
    fn progress(&self, _fraction: f64, _running: usize) {}

    /// A run has ended, with its mean score or the cause of its failure.
    fn ended(&self, _folder: &Path, _score: Result<f64, &str>) {}

    /// Whether to save every run and stop.
    fn stopped(&self) -> bool {
        false
    }
}

impl SweepMonitor for () {}

/// A checked sweep. It holds its folder until it is dropped.
pub struct Sweep {
    folder: PathBuf,
    trials: Vec<Trial>,
    _lock: File,
}

impl Sweep {
    /// Its presence marks a sweep's folder.
    const LOCK: &str = ".sweep";

    /// Checks every run of a config, which is a file or a shipped name, and takes the folder: by
    /// default `runs/` and the config's name.
    pub fn open(config: &str, out: Option<&Path>, resume: bool) -> Result<Sweep, SweepError> {
        let file = shipped::find(config, shipped::SWEEPS).map_err(TrainError::from)?;
        let trials = grid::expand(&file).map_err(TrainError::from)?;
        let named = || Path::new("runs").join(Path::new(config).file_stem().unwrap_or_default());
        let folder = out.map_or_else(named, Path::to_owned);

        let has = |name: &str| folder.join(name).exists();
        if !resume
            && (trials.iter().any(|trial| has(&trial.name)) || ranking::FILES.into_iter().any(has))
        {
            return Err(SweepError::Occupied(folder));
        }
        if resume && !folder.join(Sweep::LOCK).exists() {
            return Err(SweepError::NoSweep(folder));
        }
        let lock =
            fs::create_dir_all(&folder).and_then(|()| File::create(folder.join(Sweep::LOCK)));
        let lock = lock.map_err(|error| at(&folder, error))?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(TrainError::InUse(folder).into()),
            Err(TryLockError::Error(error)) => return Err(at(&folder, error).into()),
        }
        for trial in &trials {
            trial.check_folder(&folder.join(&trial.name))?;
        }
        Ok(Sweep { folder, trials, _lock: lock })
    }

    /// The sweep's folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The number of runs, finished or not.
    pub fn runs(&self) -> usize {
        self.trials.len()
    }

    /// The runs that have no result yet, each with its folder.
    #[doc(hidden)]
    pub fn pending(&self) -> Vec<(&Trial, PathBuf)> {
        let placed = self.trials.iter().map(|trial| (trial, self.folder.join(&trial.name)));
        placed.filter(|(trial, folder)| trial.result(folder).is_none()).collect()
    }

    /// Trains and evaluates the unfinished runs, as many at once as cores (or `jobs`) and memory
    /// allow, and then writes the report. There is none if the monitor stops it.
    pub fn run(
        &self,
        jobs: Option<usize>,
        monitor: &dyn SweepMonitor,
    ) -> Result<Option<SweepReport>, SweepError> {
        let failures = queue::work_off(&self.pending(), jobs, monitor);
        (!monitor.stopped()).then(|| self.report(&failures)).transpose()
    }

    /// Ranks the results in the folder, and writes the CSV and HTML files. `failures` has the causes
    /// for runs without a result, by name.
    #[doc(hidden)]
    pub fn report(&self, failures: &BTreeMap<String, String>) -> Result<SweepReport, SweepError> {
        let report = SweepReport::gather(&self.folder, &self.trials, failures);
        report.save(&self.folder)?;
        Ok(report)
    }
}
