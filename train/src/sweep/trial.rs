//! One run of a sweep: trained in a folder, evaluated, and its result kept there.

use std::path::{Path, PathBuf};

use g2048_agents::Player;
use g2048_eval::config_file::ConfigFile;
use g2048_eval::files::AtomicFile;
use g2048_eval::{Entrant, EvalError, GameRange, evaluate};
use serde::{Deserialize, Serialize};

use super::SweepError;
use crate::folder::{CHECKPOINT, CONFIG};
use crate::job::is_budget_key;
use crate::run::Stops;
use crate::setup::Setup;
use crate::{Job, Monitor, Run, TrainError, learning_curve};

const RESULT: &str = "result.json";
const RESULT_VERSION: u32 = 1;

/// All that it takes to do one run, on this machine or another.
#[doc(hidden)]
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

impl Trial {
    pub(super) fn setup(&self) -> Result<Setup, TrainError> {
        Ok(Setup::new(&ConfigFile::parse(&self.name, &self.config)?)?)
    }

    /// The model that the run starts from.
    pub fn init(&self) -> Option<PathBuf> {
        self.setup().ok()?.run().init.clone()
    }

    /// The folder's result, if it is for this config and these games. Any other is worked out again.
    pub(super) fn result(&self, folder: &Path) -> Option<Measured> {
        let result: Measured =
            serde_json::from_slice(&std::fs::read(folder.join(RESULT)).ok()?).ok()?;
        let wanted = (RESULT_VERSION, &self.config, self.games);
        ((result.version, &result.config, result.games) == wanted).then_some(result)
    }

    /// Refuses a folder whose run could not be carried on to become this one. One whose config
    /// cannot be read fails on its own later.
    pub(super) fn check_folder(&self, folder: &Path) -> Result<(), SweepError> {
        let Ok(stored) = ConfigFile::read(&folder.join(CONFIG)).and_then(|file| Setup::new(&file))
        else {
            return Ok(());
        };
        let given = self.setup()?;
        let (before, now) = (stored.values(), given.values());
        let value = |values: &[(String, String)], key: &str| {
            let found = values.iter().find(|entry| entry.0 == key);
            found.map_or("nothing".to_owned(), |entry| entry.1.clone())
        };
        let raised = given.budget().is_at_least(stored.budget());
        for (key, _) in before.iter().chain(&now) {
            let (stored, given) = (value(&before, key), value(&now, key));
            if stored != given && !(raised && is_budget_key(key)) {
                let (folder, key) = (folder.to_owned(), key.clone());
                return Err(SweepError::Changed { folder, key, stored, given });
            }
        }
        Ok(())
    }

    /// Starts or carries on the run in `folder`, and returns its mean score, or `None` if the monitor
    /// stopped it. `init` is where this machine has the model of [`Trial::init`].
    pub fn run(
        &self,
        folder: &Path,
        init: Option<&Path>,
        monitor: &mut dyn Monitor,
    ) -> Result<Option<f64>, TrainError> {
        let setup = self.setup()?;
        let budget = setup.values().into_iter().filter(|(key, _)| is_budget_key(key));
        let job = Job {
            text: Some(self.config.clone()),
            out: Some(folder.to_owned()),
            set: budget.map(|(key, value)| format!("{key}={value}")).collect(),
            init: init.filter(|_| !folder.join(CHECKPOINT).exists()).map(Path::to_owned),
            resume: folder.join(CONFIG).exists(),
            ..Job::new(&self.name)
        };
        let outcome = Run::open(&job)?.train(monitor)?;
        if outcome.interrupted {
            return Ok(None);
        }

        let plan = setup.plan(self.games);
        let entrant = Entrant::player(Player::open(&outcome.model.to_string_lossy())?, plan.rules)?;
        let summary = match evaluate(&plan, &[entrant], &mut Stops(&|| monitor.stopped())) {
            Err(EvalError::Interrupted) => return Ok(None),
            report => report?.agents.remove(0),
        };
        let goal = plan.stop_at.unwrap_or(plan.rules.size().goal_tile());
        let result = Measured {
            version: RESULT_VERSION,
            config: self.config.clone(),
            games: self.games,
            score: summary.score.mean,
            goal_rate: summary.reach.get(&goal).map_or(0.0, |reach| reach.rate),
            episodes: outcome.episodes,
            moves: outcome.moves,
            seconds: outcome.seconds,
            curve: learning_curve(folder)?,
        };
        let text = serde_json::json!(result).to_string();
        AtomicFile::create(&folder.join(RESULT))?.commit_with(text.as_bytes())?;
        Ok(Some(result.score))
    }
}
