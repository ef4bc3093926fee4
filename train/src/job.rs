//! What the user asked for, and the config that it comes to.

use std::path::{Path, PathBuf};

use g2048_agents::ntuple::ensure_memory;
use g2048_eval::config_file::{ConfigError, ConfigFile};
use serde::Serialize;

use crate::schedule::Amount;
use crate::setup::Setup;
use crate::{TrainError, folder, shipped};

const BUDGET_KEYS: [&str; 3] = ["episodes", "moves", "minutes"];

pub fn is_budget_key(key: &str) -> bool {
    key.strip_prefix("run.").is_some_and(|key| BUDGET_KEYS.contains(&key))
}

/// Overrides a value. A budget replaces the config's, whatever its unit.
pub fn assign(file: &mut ConfigFile, assignment: &str) -> Result<(), ConfigError> {
    if assignment.split('=').next().is_some_and(|key| is_budget_key(key.trim())) {
        BUDGET_KEYS.iter().for_each(|key| file.unset("run", key));
    }
    file.set(assignment)
}

/// A request to train: the arguments of `g2048 train`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Job {
    /// A TOML file, the name of a shipped config, or the folder of the run to resume.
    pub config: String,
    /// The run folder; by default `runs/` and the config's name.
    pub out: Option<PathBuf>,
    /// Overrides, each `section.key=value`.
    pub set: Vec<String>,
    /// Replaces `run.seed`.
    pub seed: Option<u64>,
    /// Replaces `run.threads`.
    pub threads: Option<usize>,
    /// Replaces the budget.
    pub episodes: Option<u64>,
    /// Replaces the budget.
    pub minutes: Option<f64>,
    /// A model whose weights the run starts from.
    pub init: Option<PathBuf>,
    /// Carry on the run in the folder.
    pub resume: bool,
    /// The config itself, where `config` is only its name.
    pub(crate) text: Option<String>,
}

/// What a job would do.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DryRun {
    /// The config with every default filled in, as TOML.
    pub config: String,
    /// The run folder.
    pub out: String,
    /// The number of weights.
    pub weights: u64,
    /// The memory that training takes.
    pub memory_bytes: u64,
    /// Whether that much is free here.
    pub fits: bool,
}

impl Job {
    /// A job that runs a config as it is.
    pub fn new(config: impl Into<String>) -> Job {
        Job { config: config.into(), ..Job::default() }
    }

    /// The config's name. A run's folder stands for its config when the run is resumed.
    fn config_name(&self) -> String {
        let inside = Path::new(&self.config).join(folder::CONFIG);
        if self.resume && inside.is_file() {
            inside.display().to_string()
        } else {
            self.config.clone()
        }
    }

    /// The run folder.
    pub fn folder(&self) -> PathBuf {
        let config = PathBuf::from(self.config_name());
        let own_folder =
            config.parent().filter(|_| self.resume && config.ends_with(folder::CONFIG));
        let own_folder =
            own_folder.map(|folder| if folder == Path::new("") { Path::new(".") } else { folder });
        let named = || Path::new("runs").join(config.file_stem().unwrap_or_default());
        self.out
            .clone()
            .or(own_folder
                .filter(|folder| folder.join(folder::METRICS).exists())
                .map(Path::to_owned))
            .unwrap_or_else(named)
    }

    /// Checks the job and estimates its memory, writing nothing.
    pub fn dry_run(&self) -> Result<DryRun, TrainError> {
        let mut setup = self.given()?;
        if self.resume {
            let done = folder::saved_amount(&self.folder())?.unwrap_or_default();
            setup = self.resumed(&setup, &done)?.0;
        }
        Ok(DryRun {
            config: setup.to_toml(),
            out: self.folder().display().to_string(),
            weights: setup.weights(),
            memory_bytes: setup.memory(),
            fits: ensure_memory(setup.memory()).is_ok(),
        })
    }

    /// The named config under the overrides.
    pub(crate) fn given(&self) -> Result<Setup, TrainError> {
        let file = match &self.text {
            Some(text) => ConfigFile::parse(&self.config, text)?,
            None => shipped::find(&self.config_name(), shipped::TRAINING)?,
        };
        Ok(self.overriding(file)?)
    }

    fn overriding(&self, mut file: ConfigFile) -> Result<Setup, ConfigError> {
        let flags = [
            self.seed.map(|seed| format!("run.seed={seed}")),
            self.threads.map(|threads| format!("run.threads={threads}")),
            self.episodes.map(|episodes| format!("run.episodes={episodes}")),
            self.minutes.map(|minutes| format!("run.minutes={minutes:?}")),
            self.init
                .as_ref()
                .map(|path| format!("run.init={}", toml::Value::from(path.display().to_string()))),
        ];
        for assignment in self.set.iter().chain(flags.iter().flatten()) {
            assign(&mut file, assignment)?;
        }
        Setup::new(&file)
    }

    /// The folder's own config under the overrides, and the keys in which the named config differs.
    /// So flags need not be repeated. A run that has spent its budget takes the named config's.
    pub(crate) fn resumed(
        &self,
        given: &Setup,
        done: &Amount,
    ) -> Result<(Setup, Vec<String>), TrainError> {
        let folder = self.folder();
        if !folder.join(folder::CONFIG).is_file() {
            return Err(TrainError::NoRun(folder));
        }
        let file = ConfigFile::read(&folder.join(folder::CONFIG))?;
        let stored = Setup::new(&file)?;
        let differences = |setup: &Setup| {
            let theirs = given.values();
            let with_given = move |(key, value): (String, String)| {
                let given = theirs.iter().find(|other| other.0 == key)?.1.clone();
                (given != value).then_some((key, value, given))
            };
            setup.values().into_iter().filter_map(with_given)
        };
        if let Some((key, stored, given)) =
            differences(&stored).find(|(key, ..)| stored.rules_out(given, key))
        {
            return Err(TrainError::OtherRun { folder, key, stored, given });
        }
        let mut setup = self.overriding(file)?;
        if setup.run().init != stored.run().init && done.moves > 0 {
            return Err(TrainError::InitOnResume(folder));
        }
        if setup.budget().is_reached(done) && !given.budget().is_reached(done) {
            setup.take_budget_of(given);
        }
        let mut kept: Vec<_> =
            differences(&setup).map(|(key, value, _)| format!("{key} = {value}")).collect();
        if !setup.has_phases() && given.has_phases() {
            kept.push("phase = []".to_owned());
        }
        Ok((setup, kept))
    }
}
