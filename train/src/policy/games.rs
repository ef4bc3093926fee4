//! The games that a policy trains on, and the count of what has been played.

use g2048_env::fast::mix;
use g2048_env::{Direction, VecEnv, VecStep};
use rand_pcg::Pcg32;

use super::Checked;
use crate::schedule::Amount;
use crate::trainee::Window;

pub struct Games {
    pub envs: VecEnv,
    pub done: Amount,
    pub window: Window,
    /// The network plays the slots below this one, and only their scores are logged.
    pub own: usize,
    seed: u64,
    goal: u64,
}

impl Games {
    pub fn new(Checked { config, design, .. }: &Checked) -> Games {
        // The top bit keeps these games from those that anyone evaluates on.
        let first_game = 1 << 63 | mix(config.run.seed) >> 2;
        let count = config.learning.games;
        let share = config.distill.as_ref().map_or(1.0, |distill| distill.student_share);
        Games {
            envs: VecEnv::new(design.rules, count, first_game)
                .with_max_moves(config.game.max_moves),
            done: Amount::default(),
            window: Window::default(),
            own: (share * count as f64).round() as usize,
            seed: config.run.seed,
            goal: design.rules.size().goal_tile(),
        }
    }

    /// Random numbers that follow from the seed and the moves so far, so none have to be stored.
    pub fn random(&self) -> Pcg32 {
        Pcg32::new(mix(mix(self.seed) ^ self.done.moves), 3)
    }

    /// Makes one move in every game.
    pub fn step(&mut self, directions: &[Direction]) -> Vec<VecStep> {
        let results = self.envs.step(directions).expect("every game has a move");
        self.done.moves += results.len() as u64;
        for (slot, VecStep { step, score, .. }) in results.iter().enumerate() {
            if step.terminated || step.truncated {
                self.done.episodes += 1;
                if slot < self.own {
                    self.window.games += 1;
                    self.window.score += score;
                    self.window.wins += u64::from(step.board.max_tile() >= self.goal);
                }
            }
        }
        results
    }
}
