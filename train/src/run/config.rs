//! The one config tree: the sections that every run has, around those of its method.
//! `docs/config.md` has a line for each key.

use std::path::PathBuf;

use g2048_env::{Rules, Size, SpawnTable, rank_of};
use g2048_eval::{GameRange, MAX_THREADS, Plan};
use g2048_files::config::{ConfigError, ConfigFile, Fault};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Mark;
use super::history::History;

const DEFAULT_EPISODES: u64 = 40_000;

/// Unless the config gives intervals, a run logs this often, and evaluates at every tenth line.
const LOG_LINES: u64 = 50;
const LINES_AN_EVALUATION: u64 = 10;
/// In a long run, it does so at least this often.
const LONGEST_LOG: Mark = Mark::Moves(5_000_000);
const LONGEST_EVALUATION: Mark = Mark::Moves(100_000_000);

/// A run's settings: a config file, as types. `M` is a struct of the method's own sections.
///
/// ```
/// use g2048_train::ntuple::{NTupleSettings, NTupleTrainer, Rule, TupleChoice};
/// use g2048_train::{Config, Run};
///
/// let mut config = Config::<NTupleSettings>::default();
/// config.method.agent.tuples = TupleChoice::Preset("5x4".to_owned());
/// config.method.learning.rule = Rule::Td;
/// config.run.episodes = Some(20);
/// config.evaluation.games = 5;
///
/// let folder = tempfile::tempdir()?;
/// let outcome = Run::start::<NTupleTrainer>(config, folder.path())?.train(&())?;
/// assert_eq!(outcome.episodes, 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Config<M> {
    /// `[game]`.
    pub game: GameSection,
    /// The method's sections. `[agent]` describes the model, so a resumed run may not change it.
    #[serde(flatten)]
    pub method: M,
    /// `[run]`.
    pub run: RunSection,
    /// `[evaluation]`.
    pub evaluation: EvaluationSection,
    #[serde(skip)]
    pub(super) history: History,
}

/// The game that is learned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GameSection {
    /// The board.
    pub size: Size,
    /// The chance that a new tile is a 4, where the others are 2s; by default 0.1.
    pub four_probability: Option<f64>,
    /// In its place, the chance of each new tile.
    pub spawns: Option<SpawnTable>,
    /// An episode is cut short here.
    pub max_moves: u64,
}

impl Default for GameSection {
    fn default() -> GameSection {
        let (size, max_moves) = (Size::CLASSIC, Plan::MAX_MOVES);
        GameSection { size, four_probability: None, spawns: None, max_moves }
    }
}

impl GameSection {
    /// The rules that it describes.
    pub fn rules(&self) -> Result<Rules, Fault> {
        let key = if self.spawns.is_some() { "game.spawns" } else { "game.four_probability" };
        let rules = Rules::new(self.size).with_new_tiles(self.four_probability, self.spawns);
        rules.map_err(|error| Fault::new(key, error))
    }
}

/// How long a run is, and what it writes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RunSection {
    /// The budget in episodes. With none of the three budgets, it is 40,000.
    pub episodes: Option<u64>,
    /// The budget in moves.
    pub moves: Option<u64>,
    /// The budget in time.
    pub minutes: Option<f64>,
    /// It decides the training games.
    pub seed: u64,
    /// 0 is one a core.
    pub threads: usize,
    /// A model to start from.
    pub init: Option<PathBuf>,
    /// Time between saves.
    pub checkpoint_minutes: f64,
    /// Moves between lines of the log; by default it follows the budget.
    pub log_moves: Option<u64>,
    /// The large files that stay.
    pub keep: Keep,
}

impl Default for RunSection {
    fn default() -> RunSection {
        RunSection {
            episodes: None,
            moves: None,
            minutes: None,
            seed: 1,
            threads: 0,
            init: None,
            checkpoint_minutes: 5.0,
            log_moves: None,
            keep: Keep::All,
        }
    }
}

/// What a run that has finished leaves in its folder. Until then it always has a checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Keep {
    /// The last model, the best one and the checkpoint.
    All,
    /// The last model and the best one.
    Best,
    /// The last model.
    Model,
}

/// Play on held-out games, during training and at its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EvaluationSection {
    /// Moves between evaluations; by default it follows the budget.
    pub every_moves: Option<u64>,
    /// 0 turns evaluation off.
    pub games: u64,
    /// Games stop at this tile, and its rate is what counts; 0 takes the method's goal.
    pub stop_at: u64,
}

impl Default for EvaluationSection {
    fn default() -> EvaluationSection {
        EvaluationSection { every_moves: None, games: 200, stop_at: 0 }
    }
}

impl Config<()> {
    /// The sections that every run has. The others are not looked at.
    pub(crate) fn read_shared(file: &ConfigFile) -> Result<Config<()>, ConfigError> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Shared {
            game: GameSection,
            run: RunSection,
            evaluation: EvaluationSection,
            history: History,
        }
        let Shared { game, run, evaluation, mut history } = file.typed()?;
        file.overridden().for_each(|key| history.forget(key));
        Ok(Config { game, method: (), run, evaluation, history })
    }
}

impl<M: DeserializeOwned> Config<M> {
    /// Reads a TOML config. A sweep's section is left alone.
    pub fn read(file: &ConfigFile) -> Result<Config<M>, ConfigError> {
        let method = file.typed_without(&["game", "run", "evaluation", "history", "sweep"])?;
        Ok(Config::read_shared(file)?.with(method))
    }
}

impl<M> Config<M> {
    /// The same shared sections, around another method's.
    pub(crate) fn with<Other>(&self, method: Other) -> Config<Other> {
        let (game, run) = (self.game.clone(), self.run.clone());
        Config {
            game,
            method,
            run,
            evaluation: self.evaluation.clone(),
            history: self.history.clone(),
        }
    }

    /// Checks the shared sections, and spells them so that equal runs store equal configs.
    pub(crate) fn settle(&mut self) -> Result<(), Fault> {
        let Config { game, run, evaluation, history, .. } = self;
        Fault::unless(
            history.is_in_order(),
            "history",
            "its entries come in the order of their `moves`",
        )?;
        let rules = game.rules()?;
        let is_usual = rules.spawn_table().is_twos_and_fours();
        game.four_probability = is_usual.then(|| rules.four_probability());
        game.spawns = game.spawns.filter(|_| !is_usual);
        if (run.episodes, run.moves, run.minutes) == (None, None, None) {
            run.episodes = Some(DEFAULT_EPISODES);
        }

        let counts = [
            ("game.max_moves", Some(game.max_moves)),
            ("run.log_moves", run.log_moves),
            ("evaluation.every_moves", evaluation.every_moves),
        ];
        for (key, count) in counts {
            Fault::unless(count != Some(0), key, "must be at least 1")?;
        }
        let cause = format!("must be at most {MAX_THREADS}");
        Fault::unless(run.threads <= MAX_THREADS, "run.threads", cause)?;
        let is_a_wait = run.checkpoint_minutes > 0.0 && run.checkpoint_minutes <= 1e6;
        Fault::unless(is_a_wait, "run.checkpoint_minutes", "must be above 0, up to 1e6")?;
        Fault::unless(evaluation.games < 1 << 32, "evaluation.games", "must be below 2^32")?;
        let is_tile = rank_of(evaluation.stop_at).is_some();
        Fault::unless(is_tile, "evaluation.stop_at", "must be a tile, or 0 for none")?;
        Mark::one_of("run.", run.episodes, run.moves, run.minutes).map(drop)
    }

    pub(crate) fn budget(&self) -> Mark {
        let RunSection { episodes, moves, minutes, .. } = self.run;
        Mark::one_of("run.", episodes, moves, minutes).expect("the config is settled")
    }

    /// The steps at whose multiples a run logs, and those at whose multiples it evaluates.
    pub(crate) fn intervals(&self) -> [Vec<Mark>; 2] {
        let line = self.budget().part(LOG_LINES);
        let steps = |given: Option<u64>, usual: [Mark; 2]| {
            given.map_or(usual.to_vec(), |moves| vec![Mark::Moves(moves)])
        };
        let usual = [line.times(LINES_AN_EVALUATION), LONGEST_EVALUATION];
        [steps(self.run.log_moves, [line, LONGEST_LOG]), steps(self.evaluation.every_moves, usual)]
    }

    /// An evaluation within its own limits, of a method with this goal.
    pub(crate) fn plan(&self, goal: Option<u64>, games: GameRange) -> Plan {
        let mut plan = Plan::new(self.game.rules().expect("the config is settled"), games);
        plan.threads = self.run.threads;
        plan.max_moves = self.game.max_moves;
        plan.stop_at = unless_zero(self.evaluation.stop_at).or(goal);
        plan
    }
}

/// A threshold for which 0 means none.
pub fn unless_zero<T: Default + PartialEq>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
}
