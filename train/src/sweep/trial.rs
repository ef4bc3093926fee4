//! One run of a sweep: trained in a folder, evaluated, and its result kept there.

use std::path::{Path, PathBuf};

use g2048_agents::Player;
use g2048_eval::{Entrant, EvalError, GameRange, Monitor, evaluate};
use g2048_files::AtomicFile;
use g2048_files::config::ConfigFile;
use serde::{Deserialize, Serialize};

use crate::job::BUDGET_KEYS;
use crate::ntuple::is_builtin;
use crate::run::Difference;
use crate::run::folder::{CHECKPOINT, CONFIG, Folder, MODEL};
use crate::setup::Setup;
use crate::{Amount, JobError, Outcome, TrainError, learning_curve, read_metrics};

/// Keys that change what a run writes, and not what it learns.
const IMMATERIAL: [&str; 4] =
    ["run.log_moves", "run.keep", "run.checkpoint_minutes", "evaluation.every_moves"];

const RESULT: &str = "result.json";
const RESULT_VERSION: u32 = 1;

/// All that it takes to do one run, on this machine or another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    /// The name of its folder.
    pub name: String,
    pub(super) settings: toml::Table,
    pub(super) seed: u64,
    /// The resolved config, as TOML.
    pub config: String,
    pub(super) games: GameRange,
}

/// What `result.json` holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Measured {
    version: u32,
    config: String,
    games: GameRange,
    pub score: f64,
    pub goal_rate: f64,
    pub episodes: u64,
    pub moves: u64,
    pub seconds: f64,
    pub curve: Vec<(u64, f64)>,
}

fn stored_setup(folder: &Path) -> Result<Setup, TrainError> {
    Ok(Setup::new(&ConfigFile::read(&folder.join(CONFIG))?)?)
}

fn changes(stored: &Setup, given: &Setup) -> Vec<Difference> {
    let mut changes = stored.resolved().differences(&given.resolved());
    changes.retain(|change| !IMMATERIAL.contains(&change.key.as_str()));
    changes
}

impl Trial {
    pub(super) fn setup(&self) -> Result<Setup, TrainError> {
        Ok(Setup::new(&ConfigFile::parse(&self.name, &self.config)?)?)
    }

    /// The file or folder of the model that the run starts from.
    pub fn init(&self) -> Option<PathBuf> {
        self.setup().ok()?.config.run.init.filter(|model| !is_builtin(model))
    }

    /// The most that it leaves on disk.
    pub(super) fn disk_bytes(&self) -> u64 {
        self.setup().map_or(0, |setup| setup.disk_bytes(setup.config.run.keep))
    }

    /// The tile at which its games stop, if they do, and the one whose rate is measured.
    pub(super) fn tiles(&self) -> Option<(Option<u64>, u64)> {
        let setup = self.setup().ok()?;
        let stop_at = setup.config.plan(setup.goal(), self.games).stop_at;
        Some((stop_at, stop_at.unwrap_or(setup.config.game.size.goal_tile())))
    }

    /// The folder's result, if it is for this config and these games. Any other is worked out again.
    pub(super) fn result(&self, folder: &Path) -> Option<Measured> {
        let result: Measured =
            serde_json::from_slice(&std::fs::read(folder.join(RESULT)).ok()?).ok()?;
        let stored = Setup::new(&ConfigFile::parse(RESULT, &result.config).ok()?).ok()?;
        let is_the_same = changes(&stored, &self.setup().ok()?).is_empty();
        (is_the_same && (result.version, result.games) == (RESULT_VERSION, self.games))
            .then_some(result)
    }

    /// Refuses a folder whose run could not be carried on to become this one. One whose config
    /// cannot be read fails on its own later.
    pub(super) fn check_folder(&self, folder: &Path) -> Result<(), JobError> {
        let Ok(stored) = stored_setup(folder) else { return Ok(()) };
        let given = self.setup()?;
        let raised = given.config.budget().is_at_least(stored.config.budget());
        let is_refused =
            |change: &Difference| !(raised && BUDGET_KEYS.contains(&change.key.as_str()));
        match changes(&stored, &given).into_iter().find(is_refused).map(Difference::words) {
            Some([key, stored, given]) => Err(JobError::Refused(format!(
                "{} was trained with `{key}` = {stored}, not {given}; a resumed sweep may only add \
                 seeds and values, raise the budget, or change its games",
                folder.display()
            ))),
            None => Ok(()),
        }
    }

    /// Brings the run in `folder` to its end, unless the monitor stops it.
    fn train(
        &self,
        folder: &Path,
        init: Option<&Path>,
        monitor: &dyn Monitor,
    ) -> Result<Option<Amount>, TrainError> {
        let setup = self.setup()?;
        let stored = folder.join(CONFIG).exists().then(|| stored_setup(folder)).transpose()?;
        stored.iter().try_for_each(|stored| stored.admit(&setup, folder))?;
        // A finished run that kept no checkpoint has its amount in its log.
        if folder.join(MODEL).exists() && !folder.join(CHECKPOINT).exists() {
            let last = read_metrics(folder)?.pop();
            let done = last.map(|row| Amount {
                episodes: row.episodes,
                moves: row.moves,
                seconds: row.seconds,
            });
            let done = done.filter(|done| setup.config.budget().is_reached(done));
            return done.map(Some).ok_or_else(|| TrainError::NoCheckpoint(folder.join(CHECKPOINT)));
        }
        let mut made = setup.make()?;
        made.settled.config.run.init = init.map(Path::to_owned).or(setup.config.run.init.clone());
        let run = match stored {
            Some(stored) => made.place(Folder::reopen(folder)?, Some(&stored.settled()))?,
            None => made.place(Folder::create(folder)?, None)?,
        };
        let Outcome { episodes, moves, seconds, interrupted, .. } = run.train(monitor)?;
        Ok((!interrupted).then_some(Amount { episodes, moves, seconds }))
    }

    /// Starts or carries on the run in `folder`, and returns its mean score, or `None` if the monitor
    /// stopped it. `init` is where this machine has the model of [`Trial::init`].
    pub fn run(
        &self,
        folder: &Path,
        init: Option<&Path>,
        monitor: &dyn Monitor,
    ) -> Result<Option<f64>, TrainError> {
        let Some(done) = self.train(folder, init, monitor)? else { return Ok(None) };
        let setup = self.setup()?;
        let plan = setup.config.plan(setup.goal(), self.games);
        let entrant =
            Entrant::player(Player::open(&folder.join(MODEL).to_string_lossy())?, plan.rules)?;
        let summary = match evaluate(&plan, &[entrant], &|| monitor.stopped()) {
            Err(EvalError::Interrupted) => return Ok(None),
            report => report?.agents.remove(0),
        };
        let goal = plan.stop_at.unwrap_or(plan.rules.size().goal_tile());
        let result = Measured {
            version: RESULT_VERSION,
            config: self.config.clone(),
            games: self.games,
            score: summary.score.mean,
            goal_rate: summary.rate(goal),
            episodes: done.episodes,
            moves: done.moves,
            seconds: done.seconds,
            curve: learning_curve(folder)?,
        };
        let text = serde_json::json!(result).to_string();
        AtomicFile::create(&folder.join(RESULT))?.commit_with(text.as_bytes())?;
        Ok(Some(result.score))
    }
}
