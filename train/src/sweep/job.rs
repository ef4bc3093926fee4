//! What the user asked a sweep for, and the checks before it takes its folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use g2048_files::OverwriteGuard;
use g2048_files::config::ConfigFile;
use g2048_tables::ensure_memory;
use serde::Serialize;

use super::{FILES, LOCK, Sweep, Trial, grid};
use crate::job::assign;
use crate::run::folder::{Folder, keep_off};
use crate::{JobError, TrainError, guard_model};

/// A request for a sweep: the arguments of `g2048 sweep`.
///
/// ```
/// let mut job = g2048_train::SweepJob::new("sweep-rule");
/// job.set = vec!["sweep.seeds=[1, 2]".to_owned()];
/// assert_eq!(job.dry_run()?.runs.len(), 4);
/// # Ok::<(), g2048_train::JobError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SweepJob {
    /// A TOML file, or the name of a shipped sweep.
    pub config: String,
    /// The config itself, in place of a file. `config` is then only its name.
    pub table: Option<toml::Table>,
    /// The folder; by default `runs/` and the config's name.
    pub out: Option<PathBuf>,
    /// Overrides, each `section.key=value`.
    pub set: Vec<String>,
    /// Carry on the sweep in the folder.
    pub resume: bool,
}

/// What a sweep would do.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SweepPlan {
    /// Its folder.
    pub out: String,
    /// Its runs, in the order of the grid.
    pub runs: Vec<PlannedRun>,
    /// The memory that its largest run takes.
    pub memory_bytes: u64,
    /// Whether that much is free here.
    pub fits: bool,
    /// The most that the finished runs take on disk.
    pub disk_bytes: u64,
}

/// One run of a [`SweepPlan`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlannedRun {
    /// What reports call its setting.
    pub name: String,
    /// Its values of the grid's keys.
    pub settings: toml::Table,
    /// Its seed.
    pub seed: u64,
    /// Its config with every default filled in, as TOML.
    pub config: String,
    /// The memory that it takes.
    pub memory_bytes: u64,
    /// Whether the folder has its result already.
    pub done: bool,
}

impl SweepJob {
    /// A job that runs a config as it is.
    pub fn new(config: impl Into<String>) -> SweepJob {
        SweepJob { config: config.into(), ..SweepJob::default() }
    }

    fn folder(&self) -> PathBuf {
        let named =
            || Path::new("runs").join(Path::new(&self.config).file_stem().unwrap_or_default());
        self.out.clone().unwrap_or_else(named)
    }

    fn trials(&self) -> Result<Vec<Trial>, TrainError> {
        let mut file = match &self.table {
            Some(table) => ConfigFile::of_table(&self.config, table)?,
            None => ConfigFile::find(&self.config, g2048_configs::SWEEPS)?,
        };
        self.set.iter().try_for_each(|assignment| assign(&mut file, assignment))?;
        let trials = grid::expand(&file)?;
        // Seeds read the same files, and a run that has begun reads no model to start from.
        let is_new = |trial: &&Trial| !(self.resume && self.folder().join(&trial.name).exists());
        for trial in trials.iter().filter(|trial| trial.seed == trials[0].seed).filter(is_new) {
            trial.setup()?.check_inputs()?;
        }
        Ok(trials)
    }

    /// Checks every run and estimates memory and files, writing nothing.
    pub fn dry_run(&self) -> Result<SweepPlan, JobError> {
        let (trials, folder) = (self.trials()?, self.folder());
        let (mut runs, mut disk_bytes) = (Vec::new(), 0);
        for trial in &trials {
            let place = folder.join(&trial.name);
            if self.resume {
                trial.check_folder(&place)?;
            }
            let setup = trial.setup()?;
            disk_bytes += setup.disk_bytes(setup.config.run.keep);
            runs.push(PlannedRun {
                name: grid::label(&trial.settings),
                settings: trial.settings.clone(),
                seed: trial.seed,
                config: trial.config.clone(),
                memory_bytes: setup.memory,
                done: self.resume && trial.result(&place).is_some(),
            });
        }
        let memory_bytes = runs.iter().map(|run| run.memory_bytes).max().unwrap_or(0);
        Ok(SweepPlan {
            out: folder.display().to_string(),
            runs,
            memory_bytes,
            fits: ensure_memory(memory_bytes).is_ok(),
            disk_bytes,
        })
    }

    /// Checks every run, and takes the folder.
    pub fn open(&self) -> Result<Sweep, JobError> {
        let (trials, folder) = (self.trials()?, self.folder());
        let has = |name: &str| folder.join(name).exists();
        if !self.resume
            && (trials.iter().any(|trial| has(&trial.name)) || FILES.into_iter().any(has))
        {
            let advice = "carry it on with the setting `resume=true`, or choose another folder with the setting `out`";
            return Err(JobError::Refused(format!(
                "{} already holds a sweep: {advice}",
                folder.display()
            )));
        }
        if self.resume && !has(LOCK) {
            return Err(JobError::Refused(format!(
                "there is no sweep to resume in {}",
                folder.display()
            )));
        }
        let mut guard = OverwriteGuard::default();
        guard.read("the config", &self.config);
        let inits: BTreeSet<PathBuf> = trials.iter().filter_map(Trial::init).collect();
        inits.iter().for_each(|model| guard_model(&mut guard, model));
        for name in FILES {
            guard.write("the report", folder.join(name))?;
        }
        let folder = Folder::lock(&folder, LOCK)?;
        let stored = || trials.iter().filter(|trial| folder.file(&trial.name).exists());
        for trial in stored() {
            keep_off(&guard, &folder.file(&trial.name))?;
            trial.check_folder(&folder.file(&trial.name))?;
        }
        stored().for_each(|trial| guard_model(&mut guard, &folder.file(&trial.name)));
        Ok(Sweep { folder, trials, guard })
    }
}
