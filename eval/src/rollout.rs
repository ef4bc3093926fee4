//! Playing a game on from a move.

use std::ops::ControlFlow;

use g2048_agents::{Agent, Turn};
use g2048_env::{Direction, Env, Grid, Rules};

/// Where rollouts start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rollout {
    pub rules: Rules,
    pub board: Grid,
    pub first: Direction,
}

impl Rollout {
    /// Makes the first move, and lets the agent play on with the new tiles of this game number. `watch`
    /// sees each later board, with the moves so far, and may break off. Returns whether it did.
    pub fn play(
        &self,
        agent: &mut dyn Agent,
        game: u64,
        mut watch: impl FnMut(&Grid, u64) -> ControlFlow<()>,
    ) -> bool {
        let mut env = Env::new(self.rules, game).with_undo_limit(0);
        env.reset_to(self.board, game).expect("the board has the size of the rules");
        agent.reset();
        let mut direction = self.first;
        while env.step(direction).legal {
            if watch(env.board(), env.moves()).is_break() {
                return true;
            }
            let Some(turn) = Turn::new(*env.board(), game, env.moves()) else { break };
            direction = agent.choose(&turn);
        }
        false
    }
}

/// Breaks off if the condition holds.
pub(crate) fn until(condition: bool) -> ControlFlow<()> {
    if condition { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
