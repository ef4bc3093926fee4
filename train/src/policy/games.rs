//! The games that a policy trains on.

use g2048_env::fast::mix;
use g2048_env::{Direction, Rules, VecEnv, VecStep};
use g2048_files::config::Fault;
use rand_pcg::Pcg32;

use super::PolicySettings;
use crate::{Config, Round, starts};

pub struct Games {
    pub envs: VecEnv,
    /// The network plays the slots below this one, and only the scores of their whole games are logged.
    pub own: usize,
    seed: u64,
}

impl Games {
    pub fn new(config: &Config<PolicySettings>, rules: Rules) -> Result<Games, Fault> {
        // The top bit keeps these games from those that anyone evaluates on.
        let first_game = 1 << 63 | mix(config.run.seed) >> 2;
        let count = config.method.learning.games;
        let share = config.method.distill.as_ref().map_or(1.0, |distill| distill.student_share);
        let mut envs = VecEnv::new(rules, count, first_game).with_max_moves(config.game.max_moves);
        let learning = &config.method.learning;
        if let Some((starts, share)) =
            starts::read(learning.starts.as_deref(), learning.starts_share, rules.size())?
        {
            envs = envs.with_starts(starts, share).expect("the set was read for this size");
        }
        Ok(Games { envs, own: (share * count as f64).round() as usize, seed: config.run.seed })
    }

    /// Random numbers that follow from the seed and the moves so far, so none have to be stored.
    pub fn random(&self, moves: u64) -> Pcg32 {
        Pcg32::new(mix(mix(self.seed) ^ moves), 3)
    }

    /// Makes one move in every game, and counts it.
    pub fn step(&mut self, directions: &[Direction], round: &Round) -> Vec<VecStep> {
        let results = self.envs.step(directions).expect("every game has a move");
        let has_ended = |result: &&VecStep| result.step.terminated || result.step.truncated;
        round.count(results.iter().filter(has_ended).count() as u64, results.len() as u64);
        let is_whole =
            |result: &&VecStep| has_ended(result) && self.envs.start_of(result.game).is_none();
        for VecStep { step, score, .. } in results.iter().take(self.own).filter(is_whole) {
            round.score(*score, step.board.max_tile());
        }
        results
    }
}
