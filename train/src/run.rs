//! A run from start to end: training in rounds, with logging, evaluation and saving between them.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use g2048_agents::formats::Training;
use g2048_env::FIRST_TRAINING_GAME;
use g2048_eval::{Entrant, EvalError, GameRange, Observer, Summary, evaluate};
use serde::Serialize;

use crate::folder::{BEST, CHECKPOINT, CONFIG, Folder, MODEL, saved_amount};
use crate::metrics::{Metrics, Row};
use crate::schedule::Amount;
use crate::setup::Setup;
use crate::trainee::{Stretch, Trainee};
use crate::{Job, TrainError};

/// How far a run is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// Episodes so far.
    pub episodes: u64,
    /// Moves so far.
    pub moves: u64,
    /// Training time so far.
    pub seconds: f64,
    /// The share of the budget that is spent.
    pub fraction: f64,
    /// The mean score of the training games in the last logged stretch.
    pub mean_score: Option<f64>,
}

/// Follows a run. `()` ignores it.
pub trait Monitor: Sync {
    /// Called several times a second.
    fn progress(&mut self, _progress: &Progress) {}

    /// A periodic evaluation has finished.
    fn evaluated(&mut self, _progress: &Progress, _summary: &Summary) {}

    /// Whether to save and stop.
    fn stopped(&self) -> bool {
        false
    }
}

impl Monitor for () {}

/// How a run ended. It serialises to the JSON of `g2048 train`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// Episodes in all, those before a resume included.
    pub episodes: u64,
    /// Moves in all.
    pub moves: u64,
    /// Wall time in all, without loading, saving or evaluation.
    pub seconds: f64,
    /// The latest model.
    #[serde(serialize_with = "as_text")]
    pub model: PathBuf,
    /// Whether the monitor stopped it before its budget was spent.
    pub interrupted: bool,
    /// The final model's greedy play on held-out games.
    pub evaluation: Option<Summary>,
}

fn as_text<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

/// Follows an evaluation only to stop it.
pub struct Stops<'a>(pub &'a (dyn Fn() -> bool + Sync));

impl Observer for Stops<'_> {
    fn stopped(&self) -> bool {
        self.0()
    }
}

/// A run that is ready to train. It holds its folder until it is dropped.
pub struct Run {
    setup: Setup,
    trainee: Box<dyn Trainee>,
    folder: Folder,
    metrics: Metrics,
    kept: Vec<String>,
    /// The amount at the last log line, and that line's mean score.
    logged: Amount,
    mean_score: Option<f64>,
}

impl Run {
    /// Checks the job, takes the folder, and loads what the run starts from.
    pub fn open(job: &Job) -> Result<Run, TrainError> {
        let (path, given) = (job.folder(), job.given()?);
        let (setup, kept, reopened, saved) = if job.resume {
            job.resumed(&given, &Amount::default())?;
            let folder = Folder::reopen(&path)?;
            let done = saved_amount(&path)?;
            let (setup, kept) = job.resumed(&given, &done.unwrap_or_default())?;
            (setup, kept, Some(folder), done.is_some())
        } else {
            (given, Vec::new(), None, false)
        };

        // A run that this build or this machine cannot do leaves no folder behind.
        let mut trainee = setup.trainee()?;
        let folder = reopened.map_or_else(|| Folder::create(&path), Ok)?;
        if saved {
            trainee.resume(&folder.file(CHECKPOINT))?;
        } else {
            trainee.start(setup.run().init.as_deref())?;
        }
        folder.save(CONFIG, |file| Ok(file.write_all(setup.to_toml().as_bytes())?))?;
        let metrics = Metrics::open(folder.path())?;
        Ok(Run { logged: trainee.done(), setup, trainee, folder, metrics, kept, mean_score: None })
    }

    /// One line on what is trained, and how.
    pub fn describe(&self) -> String {
        format!(
            "{} board, {}, {:.0} MB, seed {}, in {}",
            self.setup.game().size,
            self.trainee.describe(),
            self.setup.memory() as f64 / 1e6,
            self.setup.run().seed,
            self.folder.path().display(),
        )
    }

    /// Whether [`crate::export`] takes its model.
    #[doc(hidden)]
    pub fn is_exportable(&self) -> bool {
        matches!(self.setup, Setup::NTuple(_))
    }

    /// The settings, as `key = value`, that a resumed run keeps although the job's config differs.
    pub fn kept_settings(&self) -> &[String] {
        &self.kept
    }

    /// Trains until the budget is spent or the monitor says stop, then saves.
    pub fn train(mut self, monitor: &mut dyn Monitor) -> Result<Outcome, TrainError> {
        let (run, budget) = (self.setup.run().clone(), self.setup.budget());
        let mut saved_at = Instant::now();
        let mut evaluation = None;
        let interrupted = loop {
            let moves = self.trainee.done().moves;
            let next = |every: u64| (moves / every + 1).saturating_mul(every);
            let (log_at, evaluate_at) =
                (next(run.log_moves), next(self.setup.evaluation().every_moves));
            let save_is_due =
                |since: Instant| since.elapsed().as_secs_f64() >= 60.0 * run.checkpoint_minutes;
            let mean_score = self.mean_score;
            let round = self.trainee.train(log_at.min(evaluate_at), &mut |done| {
                monitor.progress(&progress(done, budget.fraction(done), mean_score));
                !monitor.stopped() && !save_is_due(saved_at)
            });
            let done = self.trainee.done();
            round.map_err(|_| TrainError::Diverged { episodes: done.episodes })?;

            let finished = budget.is_reached(&done);
            if finished || done.moves >= evaluate_at {
                evaluation = self.evaluate(monitor)?;
            }
            let fresh = evaluation.as_ref().filter(|_| finished || done.moves >= evaluate_at);
            if finished || monitor.stopped() || done.moves >= log_at.min(evaluate_at) {
                self.log(fresh, monitor)?;
            }
            if finished || monitor.stopped() {
                break !finished;
            }
            if save_is_due(saved_at) {
                self.save()?;
                saved_at = Instant::now();
            }
        };
        self.save()?;
        let Amount { episodes, moves, seconds } = self.trainee.done();
        let evaluation = evaluation.filter(|_| !interrupted);
        Ok(Outcome {
            episodes,
            moves,
            seconds,
            model: self.folder.file(MODEL),
            interrupted,
            evaluation,
        })
    }

    /// Greedy play on held-out games. The best network so far is saved.
    fn evaluate(&mut self, monitor: &dyn Monitor) -> Result<Option<Summary>, TrainError> {
        let (setup, evaluation) = (&self.setup, self.setup.evaluation());
        let Ok(games) =
            GameRange::new(FIRST_TRAINING_GAME, FIRST_TRAINING_GAME + evaluation.games - 1)
        else {
            return Ok(None);
        };
        let plan = setup.plan(games);
        let entrant = Entrant::player(self.trainee.player(), plan.rules);
        let summary = match evaluate(
            &plan,
            &[entrant.expect("a network plays its own board")],
            &mut Stops(&|| monitor.stopped()),
        ) {
            Err(EvalError::Interrupted) => return Ok(None),
            report => report?.agents.remove(0),
        };
        // Where games stop at a tile, reaching it is what counts.
        let merit = plan.stop_at.map_or(summary.score.mean, |tile| {
            summary.reach.get(&tile).map_or(0.0, |reach| reach.rate)
        });
        let best =
            (*self.trainee.best()).into_iter().chain(self.metrics.best_merit()).reduce(f64::max);
        if best.is_none_or(|best| merit >= best) {
            self.save_model(BEST)?;
            *self.trainee.best() = Some(merit);
        }
        Ok(Some(summary))
    }

    fn log(
        &mut self,
        evaluation: Option<&Summary>,
        monitor: &mut dyn Monitor,
    ) -> Result<(), TrainError> {
        let done = self.trainee.done();
        let Stretch { window, alpha, losses } = self.trainee.take_stretch();
        let per_game = |total: u64| (window.games > 0).then(|| total as f64 / window.games as f64);
        let goal = self.setup.goal().unwrap_or(self.setup.game().size.goal_tile());
        self.mean_score = per_game(window.score).or(self.mean_score);
        let row = Row {
            episodes: done.episodes,
            moves: done.moves,
            seconds: done.seconds,
            moves_per_second: (done.moves - self.logged.moves) as f64
                / (done.seconds - self.logged.seconds),
            alpha,
            train_score: per_game(window.score),
            train_goal_rate: per_game(window.wins),
            eval_score: evaluation.map(|summary| summary.score.mean),
            eval_goal_rate: evaluation
                .map(|summary| summary.reach.get(&goal).map_or(0.0, |reach| reach.rate)),
            best: *self.trainee.best(),
        };
        self.metrics.log(&row, &losses)?;
        self.logged = done;
        let progress = progress(&done, self.setup.budget().fraction(&done), self.mean_score);
        monitor.progress(&progress);
        evaluation.into_iter().for_each(|summary| monitor.evaluated(&progress, summary));
        Ok(())
    }

    fn training(&self) -> Training {
        let Amount { episodes, moves, .. } = self.trainee.done();
        Training { episodes, moves, config: self.setup.to_toml() }
    }

    fn save_model(&self, name: &str) -> Result<(), TrainError> {
        self.folder.save(name, |file| self.trainee.write_model(self.training(), file))
    }

    fn save(&self) -> Result<(), TrainError> {
        self.folder
            .save(CHECKPOINT, |file| self.trainee.write_checkpoint(self.training(), file))?;
        self.save_model(MODEL)
    }
}

fn progress(done: &Amount, fraction: f64, mean_score: Option<f64>) -> Progress {
    Progress {
        episodes: done.episodes,
        moves: done.moves,
        seconds: done.seconds,
        fraction,
        mean_score,
    }
}
