//! A learning method of your own in the run loop, which logs, evaluates, saves and resumes it.
//! This one is TD(0) on a plain table of the 2x3 board's afterstates.
//!
//! ```text
//! cargo run --release -p g2048-train --example own_method -- runs/table
//! ```

use std::collections::BTreeMap;
use std::path::Path;

use g2048_agents::{Agent, FormatError, LoadError, Turn};
use g2048_env::{Direction, Env, Grid, Rules};
use g2048_train::{
    Amount, Checkpoint, Config, Diverged, Method, Outcome, Round, Run, Saving, TrainError,
};
use serde::{Deserialize, Serialize};

/// The method's own part of `config.toml`.
#[derive(Default, Serialize, Deserialize)]
struct Settings {
    step: f64,
}

struct Table {
    rules: Rules,
    step: f64,
    values: BTreeMap<Vec<u8>, f64>,
}

impl Table {
    /// The best move, its afterstate, and its reward plus what follows it.
    fn best(&self, board: &Grid) -> Option<(Direction, Grid, f64)> {
        let judge = |direction| {
            let slide = board.slide(direction)?;
            let value = self.values.get(slide.afterstate.ranks()).unwrap_or(&0.0);
            Some((direction, slide.afterstate, slide.reward as f64 + value))
        };
        Direction::ALL.into_iter().filter_map(judge).max_by(|a, b| a.2.total_cmp(&b.2))
    }
}

impl Agent for &Table {
    fn choose(&mut self, turn: &Turn) -> Direction {
        self.best(&turn.board).expect("a turn has a move").0
    }
}

impl Method for Table {
    type Settings = Settings;

    fn new(config: &mut Config<Settings>) -> Result<Table, TrainError> {
        Ok(Table { rules: config.game.rules()?, step: config.method.step, values: BTreeMap::new() })
    }

    fn train(&mut self, round: &Round) -> Result<(), Diverged> {
        while let Some(next) = round.next_episode() {
            let mut env = Env::new(self.rules, next.game);
            while let Some((direction, afterstate, _)) = self.best(env.board()) {
                env.step(direction);
                let target = self.best(env.board()).map_or(0.0, |(.., value)| value);
                let value = self.values.entry(afterstate.ranks().to_vec()).or_default();
                *value += self.step * (target - *value);
            }
            round.count(1, env.moves());
            round.score(env.score(), env.board().max_tile());
        }
        Ok(())
    }

    fn agent(&self) -> Box<dyn Agent + '_> {
        Box::new(self)
    }

    fn save(&self, to: Saving) -> Result<(), FormatError> {
        to.state(&self.values)
    }

    fn restore(&mut self, from: Checkpoint) -> Result<Amount, LoadError> {
        from.state(&mut self.values)
    }
}

/// Trains until the run in `folder` has this many episodes, starting it if need be.
fn train(folder: &Path, episodes: u64) -> Result<Outcome, TrainError> {
    let mut config = Config::<Settings>::default();
    config.game.size = "2x3".parse().expect("it is a size");
    config.method.step = 0.2;
    config.run.episodes = Some(episodes);
    let open = if folder.exists() { Run::resume::<Table> } else { Run::start::<Table> };
    open(config, folder)?.train(&())
}

fn main() -> Result<(), TrainError> {
    let folder = std::env::args().nth(1).unwrap_or_else(|| "runs/table".to_owned());
    let outcome = train(Path::new(&folder), 200_000)?;
    let score = outcome.evaluation.expect("evaluation is on").score.mean;
    println!("{} episodes, mean score {score:.0}; the log is in {folder}", outcome.episodes);
    Ok(())
}

#[test]
fn it_learns_and_is_logged_and_a_resumed_run_ends_as_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let [broken, whole] = ["broken", "whole"].map(|name| folder.path().join(name));
    let early = train(&broken, 10).unwrap();
    let [resumed, unbroken] = [&broken, &whole].map(|folder| train(folder, 5000).unwrap());
    let score = |outcome: &Outcome| outcome.evaluation.as_ref().unwrap().score.mean;
    assert!(score(&resumed) > 1.2 * score(&early), "{early:?}, {resumed:?}");
    assert_eq!((resumed.moves, score(&resumed)), (unbroken.moves, score(&unbroken)));
    let rows = g2048_train::read_metrics(&whole).unwrap();
    assert_eq!((rows.len(), rows[49].eval_score), (50, Some(score(&unbroken))));
}
