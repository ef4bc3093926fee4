//! The games that a policy trains on.

use g2048_env::fast::mix;
use g2048_env::{Direction, Rules, VecEnv, VecStep};
use rand_pcg::Pcg32;

use super::PolicySettings;
use crate::{Config, Round};

pub struct Games {
    pub envs: VecEnv,
    /// The network plays the slots below this one, and only their scores are logged.
    pub own: usize,
    seed: u64,
}

impl Games {
    pub fn new(config: &Config<PolicySettings>, rules: Rules) -> Games {
        // The top bit keeps these games from those that anyone evaluates on.
        let first_game = 1 << 63 | mix(config.run.seed) >> 2;
        let count = config.method.learning.games;
        let share = config.method.distill.as_ref().map_or(1.0, |distill| distill.student_share);
        Games {
            envs: VecEnv::new(rules, count, first_game).with_max_moves(config.game.max_moves),
            own: (share * count as f64).round() as usize,
            seed: config.run.seed,
        }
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
        for VecStep { step, score, .. } in results.iter().take(self.own).filter(has_ended) {
            round.score(*score, step.board.max_tile());
        }
        results
    }
}
