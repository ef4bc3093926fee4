//! What the user asked for, and the config that it comes to.

use std::path::{Path, PathBuf};

use g2048_eval::numbers::grouped;
use g2048_files::config::{ConfigError, ConfigFile};
use g2048_tables::ensure_memory;
use serde::Serialize;

use crate::run::folder::{self, CONFIG, Folder};
use crate::run::{Difference, RunSection};
use crate::setup::{Settings, Setup};
use crate::{Amount, Checkpoint, Keep, Run, TrainError};

pub const BUDGET_KEYS: [&str; 3] = ["run.episodes", "run.moves", "run.minutes"];

/// Ways of saying the same thing, of which a config has one.
const ALTERNATIVES: [&[&str]; 2] = [&BUDGET_KEYS, &["game.four_probability", "game.spawns"]];

fn key_of(assignment: &str) -> &str {
    assignment.split('=').next().unwrap_or_default().trim()
}

/// Overrides a value, and its alternatives: a budget replaces the config's, whatever its unit.
pub fn assign(file: &mut ConfigFile, assignment: &str) -> Result<(), ConfigError> {
    let replaced = ALTERNATIVES.into_iter().find(|keys| keys.contains(&key_of(assignment)));
    for (section, key) in replaced.unwrap_or_default().iter().filter_map(|key| key.split_once('.'))
    {
        file.unset(section, key);
    }
    file.set(assignment)
}

/// A request to train: the arguments of `g2048 train`. [`Run::open`] starts it.
///
/// ```
/// let mut job = g2048_train::Job::new("quick");
/// job.set = vec!["agent.tuples=5x4".to_owned()];
/// assert_eq!(job.dry_run()?.weights, 5 << 16);
/// # Ok::<(), g2048_train::TrainError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Job {
    /// A TOML file, the name of a shipped config, or the folder of the run to resume.
    pub config: String,
    /// The config itself, in place of a file. `config` is then only its name.
    pub table: Option<toml::Table>,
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
    /// The most that the finished run's models and checkpoint take on disk.
    pub disk_bytes: u64,
}

impl Job {
    /// A job that runs a config as it is.
    pub fn new(config: impl Into<String>) -> Job {
        Job { config: config.into(), ..Job::default() }
    }

    /// The run folder.
    pub fn folder(&self) -> PathBuf {
        let named =
            || Path::new("runs").join(Path::new(&self.config).file_stem().unwrap_or_default());
        self.out.clone().or_else(|| self.named_run()).unwrap_or_else(named)
    }

    /// The run to resume, if `config` names its folder or its stored config.
    fn named_run(&self) -> Option<PathBuf> {
        let path = Some(Path::new(&self.config)).filter(|_| self.resume)?;
        if path.join(CONFIG).is_file() {
            return Some(path.to_owned());
        }
        let around = path.parent().filter(|_| path.ends_with(CONFIG))?;
        let around = if around == Path::new("") { Path::new(".") } else { around };
        folder::holds_a_run(around).then(|| around.to_owned())
    }

    /// Checks the job and estimates its memory and its files, writing nothing.
    pub fn dry_run(&self) -> Result<DryRun, TrainError> {
        let given = self.given()?;
        let (config, setup) = if self.resume {
            let setup = self.resumed(&given)?.setup;
            (setup.resolved().settings(), setup)
        } else {
            given.check_inputs()?;
            (given.resolved().to_string(), given)
        };
        Ok(DryRun {
            config,
            out: self.folder().display().to_string(),
            weights: setup.weights,
            memory_bytes: setup.memory,
            fits: ensure_memory(setup.memory).is_ok(),
            disk_bytes: setup.disk_bytes(setup.config.run.keep),
        })
    }

    /// The named config under the overrides.
    fn given(&self) -> Result<Setup, TrainError> {
        let file = match (&self.table, self.named_run()) {
            (Some(table), _) => ConfigFile::of_table(&self.config, table)?,
            (None, Some(run)) => ConfigFile::read(&run.join(CONFIG))?,
            (None, None) => ConfigFile::find(&self.config, g2048_configs::TRAINING)?,
        };
        Ok(Setup::after_its_model(self.overriding(file)?)?)
    }

    fn overriding(&self, mut file: ConfigFile) -> Result<ConfigFile, ConfigError> {
        // A stored config spells out the step size that came with its rule. Another brings its own.
        let sets_rule = self.set.iter().any(|assignment| key_of(assignment) == "learning.rule");
        if self.resume && sets_rule && Setup::new(&file).is_ok_and(|old| old.has_usual_alpha()) {
            file.unset("learning", "alpha");
        }
        let quoted = |path: &PathBuf| toml::Value::from(path.display().to_string());
        let flags = [
            self.seed.map(|seed| format!("run.seed={seed}")),
            self.threads.map(|threads| format!("run.threads={threads}")),
            self.episodes.map(|episodes| format!("run.episodes={episodes}")),
            self.minutes.map(|minutes| format!("run.minutes={minutes:?}")),
            self.init.as_ref().map(|path| format!("run.init={}", quoted(path))),
        ];
        for assignment in self.set.iter().chain(flags.iter().flatten()) {
            assign(&mut file, assignment)?;
        }
        Ok(file)
    }

    /// The folder's own config under the overrides, so that flags need not be repeated. A run that
    /// has spent its budget takes that of the named config.
    fn resumed(&self, given: &Setup) -> Result<Resumed, TrainError> {
        let folder = self.folder();
        let file = ConfigFile::read(&Folder::stored_config(&folder)?)?;
        let stored = Setup::new(&file)?;
        stored.admit(given, &folder)?;
        let mut setup = Setup::new(&self.overriding(file)?)?;
        let done = match folder::checkpoint(&folder)? {
            Some(checkpoint) => Checkpoint::at(&checkpoint).amount()?,
            None => Amount::default(),
        };
        if setup.config.run.init != stored.config.run.init && done.moves > 0 {
            return Err(TrainError::InitOnResume(folder));
        }
        if setup.config.budget().is_reached(&done) && !given.config.budget().is_reached(&done) {
            let RunSection { episodes, moves, minutes, .. } = given.config.run;
            setup.config.run = RunSection { episodes, moves, minutes, ..setup.config.run };
        }
        let differences = setup.resolved().differences(&given.resolved());
        let mut notices: Vec<String> = differences.into_iter().filter_map(kept).collect();
        notices.extend(self.overrule_phases(&stored, &mut setup, &done));
        Ok(Resumed { stored, setup, notices })
    }

    /// Lets overrides of `[learning]` take effect where a phase has set their keys, and says so.
    fn overrule_phases(&self, stored: &Setup, setup: &mut Setup, done: &Amount) -> Vec<String> {
        let (Settings::NTuple(old), Settings::NTuple(new)) =
            (&stored.config.method, &mut setup.config.method)
        else {
            return Vec::new();
        };
        let keys = self.set.iter().filter_map(|one| key_of(one).strip_prefix("learning."));
        // The command that began a run, given again, must end as if the run had not been stopped.
        let (changed, repeated): (Vec<&str>, Vec<&str>) = (new
            .replaced(&keys.collect::<Vec<_>>(), done))
        .into_iter()
        .partition(|key| self.named_run().is_some() || new.differs_in(old, key));
        if !changed.is_empty() {
            new.reinstate(&changed, done);
        }
        let changed = changed.iter().map(|key| {
            format!("a phase had set `learning.{key}`, so a new one sets it from here on")
        });
        let repeated = repeated.iter().map(|key| {
            format!(
                "`learning.{key}` is given as the run began with it, so its phases still hold; \
                 to go back to that value, give the run's folder as the config"
            )
        });
        changed.chain(repeated).collect()
    }
}

/// A run's config as it was, and as it goes on.
struct Resumed {
    stored: Setup,
    setup: Setup,
    notices: Vec<String>,
}

impl Run {
    /// Checks the job, takes the folder, and loads what the run starts from.
    pub fn open(job: &Job) -> Result<Run, TrainError> {
        let (path, given) = (job.folder(), job.given()?);
        if !job.resume {
            // A run that this build or this machine cannot do leaves no folder behind.
            given.check_inputs()?;
            let mut run = given.make()?.place(Folder::create(&path)?, None)?;
            run.notices.extend(given.repeats().into_iter().chain(footprint(&given)));
            return Ok(run);
        }
        // A job that is refused leaves no lock file, and what is read under the lock counts.
        job.resumed(&given)?;
        let folder = Folder::reopen(&path)?;
        let Resumed { stored, setup, notices } = job.resumed(&given)?;
        let mut run = setup.make()?.place(folder, Some(&stored.settled()))?;
        run.notices.extend(notices.into_iter().chain(footprint(&setup)));
        Ok(run)
    }
}

/// A run's own setting, where the named config asks for another.
fn kept(Difference { key, ours, theirs }: Difference) -> Option<String> {
    theirs?;
    let value = match ours {
        None if BUDGET_KEYS.contains(&key.as_str()) => return None,
        None => if key == "phase" { "[]" } else { "none" }.to_owned(),
        Some(value) => value,
    };
    Some(format!("the run keeps its own {key} = {value}; the setting `set` changes it"))
}

/// What a run will leave on disk, unless that is next to nothing.
fn footprint(setup: &Setup) -> Option<String> {
    let [kept, least] =
        [setup.config.run.keep, Keep::Model].map(|keep| setup.disk_bytes(keep) as f64 / 1e6);
    let less = format!("; with `run.keep` = \"model\", {} MB", grouped(least));
    let less = if least < kept { &less } else { "" };
    (kept >= 1.0)
        .then(|| format!("the finished run leaves up to {} MB on disk{less}", grouped(kept)))
}
