//! One set, trained in memory for a given time and then played.

use std::time::Instant;

use g2048_agents::Player;
use g2048_agents::ntuple::lies_within;
use g2048_eval::{Entrant, EvalError, GameRange, Monitor, evaluate};
use serde::{Deserialize, Serialize};

use super::changes::Set;
use crate::ntuple::{NTupleSettings, NTupleTrainer, Phase, TupleChoice};
use crate::{Config, JobError, Method, Round, TrainError};

/// A trial's games take this share of its training time on top.
pub const PLAY_SHARE: f64 = 0.25;
/// The games between two looks at the clock.
const GAMES_AT_ONCE: u64 = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub tuples: Set,
    pub milliseconds: u64,
    pub seed: u64,
}

/// The config with other tuples, and the redundant ones that still lie within those.
pub fn with_tuples(config: &Config<NTupleSettings>, tuples: &Set) -> Config<NTupleSettings> {
    let mut config = config.clone();
    config.method.agent.tuples = TupleChoice::Cells(tuples.clone());
    let size = config.game.size;
    config
        .method
        .agent
        .redundant
        .retain(|small| tuples.iter().any(|large| lies_within(size, small, large)));
    config
}

impl Trial {
    /// The config's own phases are for a longer run. In their place the step size falls over the second
    /// half, which takes the noise out of the comparison.
    fn config(&self, given: &Config<NTupleSettings>) -> Config<NTupleSettings> {
        let (mut config, minutes) =
            (with_tuples(given, &self.tuples), self.milliseconds as f64 / 6e4);
        let alpha = config.method.learning.alpha.map(|alpha| alpha / 20.0);
        config.method.phase = vec![
            Phase { after_minutes: Some(minutes / 2.0), ..Phase::default() },
            Phase { after_minutes: Some(minutes), alpha, ramp: true, ..Phase::default() },
        ];
        let run = &mut config.run;
        (run.episodes, run.moves, run.minutes) = (None, None, Some(minutes));
        (run.seed, run.threads) = (self.seed, 1);
        config
    }

    /// The mean score of greedy play, or the rate of the tile at which the config's games stop. It is 0
    /// if learning diverges.
    pub fn run(
        &self,
        given: &Config<NTupleSettings>,
        monitor: &dyn Monitor,
    ) -> Result<f64, JobError> {
        let mut config = self.config(given);
        let mut trainer = NTupleTrainer::new(&mut config)?;
        trainer.start(None)?;
        match Round::whole(&config)?.watch(|round| trainer.train(round), |_| !monitor.stopped()) {
            Err(TrainError::Diverged { .. }) => return Ok(0.0),
            trained => trained?,
        }
        let player = Player::from_network(trainer.network().clone(), "");
        let entrant =
            player.and_then(|player| Entrant::player(player, trainer.network().design().rules));
        let entrants = [entrant.map_err(JobError::refused)?];
        let (start, mut merits) = (Instant::now(), Vec::new());
        while merits.is_empty()
            || start.elapsed().as_secs_f64() < PLAY_SHARE * self.milliseconds as f64 / 1e3
        {
            // As in a run's own evaluations, these are games that nobody reports.
            let first = g2048_env::FIRST_TRAINING_GAME
                + ((self.seed % 1024) << 20)
                + GAMES_AT_ONCE * merits.len() as u64;
            let games =
                GameRange::new(first, first + GAMES_AT_ONCE - 1).map_err(JobError::refused)?;
            let plan = config.plan(trainer.goal(), games);
            let summary = evaluate(&plan, &entrants, &|| monitor.stopped())?.agents.remove(0);
            merits.push(plan.stop_at.map_or(summary.score.mean, |tile| summary.rate(tile)));
        }
        if monitor.stopped() {
            return Err(EvalError::Interrupted.into());
        }
        Ok(merits.iter().sum::<f64>() / merits.len() as f64)
    }
}
