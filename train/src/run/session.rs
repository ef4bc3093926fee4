//! A run from start to end: training in rounds, with logging, evaluation and saving between them.

use std::time::Instant;

use g2048_agents::FormatError;
use g2048_agents::formats::Training;
use g2048_env::FIRST_TRAINING_GAME;
use g2048_eval::numbers::grouped;
use g2048_eval::{Entrant, EvalError, GameRange, Monitor, Summary, evaluate};
use g2048_files::{AtomicFile, at};

use super::best::Best;
use super::folder::{BEST, CHECKPOINT, MODEL, set_aside};
use super::metrics::Row;
use super::{Amount, Keep, Mark, Outcome, Round, Run, Saving};
use crate::TrainError;

impl Run {
    /// One line on what is trained, and how.
    pub fn describe(&self) -> String {
        let (size, seed) = (self.config.game.size, self.config.run.seed);
        let (method, folder) = (self.method.describe(), self.folder.path().display());
        format!("{size} board, {method}, seed {seed}, in {folder}")
    }

    /// What the user should be told before it trains.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// Trains until the budget is spent or the monitor says stop, then saves.
    pub fn train(mut self, monitor: &dyn Monitor) -> Result<Outcome, TrainError> {
        let (budget, [log_steps, evaluation_steps]) =
            (self.config.budget(), self.config.intervals());
        let wait = 60.0 * self.config.run.checkpoint_minutes;
        let save_is_due = |since: Instant| since.elapsed().as_secs_f64() >= wait;
        let (mut saved_at, mut evaluated_at) = (Instant::now(), self.done.episodes);
        let (interrupted, evaluation) = loop {
            let ahead =
                |steps: &[Mark]| steps.iter().map(|step| step.next_after(&self.done)).collect();
            let (logs, evaluations): (Vec<_>, Vec<_>) =
                (ahead(&log_steps), ahead(&evaluation_steps));
            let ends = [&logs[..], &evaluations, &[budget]].concat();
            let change = self.whole.changes_after(self.done.moves).next().map(Mark::Moves);
            self.round([&ends, change.as_slice()].concat(), monitor, || save_is_due(saved_at))?;
            if change.is_some_and(|change| change.is_reached(&self.done)) {
                self = self.with_next_settings()?;
            }

            let done = self.done;
            let reached = |marks: &[Mark]| marks.iter().any(|mark| mark.is_reached(&done));
            let finished = budget.is_reached(&done);
            // Unasked, a short run does not play more games for evaluation than it trains on.
            let is_worth_it = self.config.evaluation.every_moves.is_some()
                || done.episodes - evaluated_at >= self.measure.games;
            let mut evaluation = None;
            if self.measure.games > 0 && (finished || (reached(&evaluations) && is_worth_it)) {
                (evaluation, evaluated_at) = (self.evaluate(monitor)?, done.episodes);
                // The last line of the log waits for the resume that evaluates the model.
                if finished && evaluation.is_none() {
                    break (true, None);
                }
            }
            let stopped = monitor.stopped();
            if stopped || reached(&ends) {
                self.log(evaluation.as_ref(), monitor)?;
            }
            if finished || stopped {
                break (!finished, evaluation);
            }
            if save_is_due(saved_at) {
                self.save()?;
                saved_at = Instant::now();
            }
        };
        if interrupted || self.config.run.keep == Keep::All {
            self.save()?;
        } else {
            self.save_without_checkpoint()?;
        }
        let Amount { episodes, moves, seconds } = self.done;
        let (model, evaluation) = (self.folder.file(MODEL), evaluation.filter(|_| !interrupted));
        Ok(Outcome { episodes, moves, seconds, model, interrupted, evaluation })
    }

    fn round(
        &mut self,
        ends: Vec<Mark>,
        monitor: &dyn Monitor,
        save_is_due: impl Fn() -> bool,
    ) -> Result<(), TrainError> {
        let goal = self.method.goal().unwrap_or(self.config.game.size.goal_tile());
        let round = Round::new(self.config.run.seed, goal, ends, self.done, self.window);
        let (budget, mean_score) = (self.config.budget(), self.mean_score);
        let go_on = |done: &Amount| {
            show_progress(monitor, done, budget, mean_score);
            !monitor.stopped() && !save_is_due()
        };
        round.watch(|round| self.method.train(round), go_on)?;
        (self.done, self.window) = (round.done(), round.window());
        Ok(())
    }

    /// Play on held-out games, unless the monitor stops it. The best model so far is saved.
    fn evaluate(&mut self, monitor: &dyn Monitor) -> Result<Option<Summary>, TrainError> {
        let last = FIRST_TRAINING_GAME + self.measure.games - 1;
        let games = GameRange::new(FIRST_TRAINING_GAME, last).expect("there is a game");
        let plan = self.config.plan(self.method.goal(), games);
        let entrant = Entrant::boxed("network", || self.method.agent());
        let summary = match evaluate(&plan, &[entrant], &|| monitor.stopped()) {
            Err(EvalError::Interrupted) => return Ok(None),
            report => report?.agents.remove(0),
        };
        let merit = self.measure.merit(&summary);
        if self.config.run.keep != Keep::Model && self.best.is_none_or(|best| merit >= best) {
            if self.best.is_none() && self.folder.file(BEST).exists() {
                set_aside(&self.folder.file(BEST))?;
            }
            self.write(BEST, |to| self.method.save_model(to))?;
            Best { merit, measure: self.measure }.write(self.folder.path())?;
            self.best = Some(merit);
        }
        Ok(Some(summary))
    }

    fn log(
        &mut self,
        evaluation: Option<&Summary>,
        monitor: &dyn Monitor,
    ) -> Result<(), TrainError> {
        let (done, window) = (self.done, std::mem::take(&mut self.window));
        let logged = if self.logged.moves < done.moves { self.logged } else { Amount::default() };
        let per_game = |total: u64| (window.games > 0).then(|| total as f64 / window.games as f64);
        let goal = self.measure.stop_at.unwrap_or(self.config.game.size.goal_tile());
        let row = Row {
            episodes: done.episodes,
            moves: done.moves,
            seconds: done.seconds,
            moves_per_second: (done.moves - logged.moves) as f64 / (done.seconds - logged.seconds),
            alpha: self.method.alpha(&done),
            train_score: per_game(window.score),
            train_goal_rate: per_game(window.wins),
            eval_score: evaluation.map(|summary| summary.score.mean),
            eval_goal_rate: evaluation.map(|summary| summary.rate(goal)),
            best: self.best,
        };
        self.metrics.log(&row, &self.method.take_scalars())?;
        (self.logged, self.mean_score) = (done, row.train_score.or(self.mean_score));
        show_progress(monitor, &done, self.config.budget(), self.mean_score);
        monitor.logged(serde_json::json!(row));
        if let Some(summary) = evaluation {
            monitor.note(&format!(
                "after {} episodes: {}",
                grouped(done.episodes as f64),
                summary.brief()
            ));
        }
        Ok(())
    }

    /// Replaces a file in one step.
    fn write(
        &self,
        name: &str,
        save: impl FnOnce(Saving) -> Result<(), FormatError>,
    ) -> Result<(), TrainError> {
        let Amount { episodes, moves, .. } = self.done;
        let training = Training { episodes, moves, config: self.resolved.settings() };
        let mut file = AtomicFile::create(&self.folder.file(name))?;
        save(Saving { file: &mut file, training, done: self.done })?;
        Ok(file.commit()?)
    }

    pub(super) fn save(&self) -> Result<(), TrainError> {
        self.write(CHECKPOINT, |to| self.method.save(to))?;
        self.write(MODEL, |to| self.method.save_model(to))
    }

    fn save_without_checkpoint(&self) -> Result<(), TrainError> {
        self.write(MODEL, |to| self.method.save_model(to))?;
        let checkpoint = self.folder.file(CHECKPOINT);
        if checkpoint.exists() {
            std::fs::remove_file(&checkpoint).map_err(|error| at(&checkpoint, error))?;
        }
        Ok(())
    }
}

/// `mean_score` is that of the training games in the last logged stretch.
fn show_progress(monitor: &dyn Monitor, done: &Amount, budget: Mark, mean_score: Option<f64>) {
    let score = mean_score.map_or(String::new(), |score| format!(", score {}", grouped(score)));
    let speed = match done.moves as f64 / done.seconds {
        slow @ ..1e5 => grouped(slow),
        fast => format!("{:.1}M", fast / 1e6),
    };
    let episodes = grouped(done.episodes as f64);
    monitor.progress(
        budget.fraction(done),
        &format_args!("{episodes} episodes, {speed} moves/s{score}"),
    );
}
