//! Each move's chance of the [next tile](Grid::next_tile): the one scale of hints and reviews.
//! `docs/chances.md` has the method.
//!
//! ```
//! use g2048_agents::Player;
//! use g2048_env::{Direction, Rules};
//!
//! let mut judge = Player::open("builtin")?.judge(Rules::new("2x2".parse()?))?;
//! let answer = judge.answer("8 4/4 0".parse()?, 0);
//! let right = answer.chance(Direction::Right).expect("the move is legal");
//! assert!(answer.next_tile() == 16 && right.is_exact && right.chance == 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bounds;
mod calibration;
mod evidence;
#[cfg(not(target_family = "wasm"))]
mod fit;
mod solved;

use std::sync::Arc;

use g2048_env::{Direction, Grid, Rules};

pub(crate) use self::bounds::risk;
pub use self::calibration::Calibration;
pub use self::evidence::{Evidence, Findings};
pub(crate) use self::evidence::{Grounds, TableBounds};
#[cfg(not(target_family = "wasm"))]
pub use self::fit::Trial;
pub(crate) use self::solved::Solved;
use crate::{Agent, Answer, Turn, Unit};

/// One move's chance of the next tile.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prospect {
    /// From 0 to 1. Only an exact one is 0 or 1.
    pub chance: f64,
    /// Whether it is that of perfect play in the real game.
    pub is_exact: bool,
}

/// What a [`Judge`] knows of its agent's values.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Trust {
    /// What turns them into chances.
    pub calibration: Option<Arc<Calibration>>,
    /// Whether they come from a table of the whole game.
    pub is_exact: bool,
    /// Whether values in points are the points to come: neither discounted, nor learned on downgraded
    /// boards.
    pub has_real_points: bool,
}

/// An agent whose answers come with chances, where it can give them.
pub struct Judge {
    agent: Box<dyn Agent>,
    rules: Rules,
    trust: Trust,
}

impl Judge {
    /// The agent has to be one for these rules.
    pub fn new(agent: Box<dyn Agent>, rules: Rules, trust: Trust) -> Judge {
        Judge { agent, rules, trust }
    }

    /// The game that it judges.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Its answer on a board. Rule-based agents go by the number of `moves` made so far.
    pub fn answer(&mut self, board: Grid, moves: u64) -> Answer {
        Turn::new(board, 0, moves).map_or(Answer::none(board), |turn| self.answer_turn(&turn))
    }

    /// Its answer on a turn of a game.
    pub fn answer_turn(&mut self, turn: &Turn) -> Answer {
        let (Findings { mut answer, grounds }, board) = (self.agent.examine(turn), turn.board);
        answer.has_real_points |= self.trust.has_real_points && answer.unit == Some(Unit::Points);
        match (&self.trust.calibration, grounds, answer.advice) {
            (Some(calibration), Some(grounds), Some(advice)) => {
                let evidence = grounds.evidence(&board, &self.rules);
                answer.chances = calibration.chances(&evidence, advice.direction);
            }
            // An endgame table's game, in which the large tiles stand still, is not the real one.
            (_, Some(Grounds { table: None, .. }), Some(advice))
                if answer.unit == Some(Unit::Chance { tile: board.next_tile() }) =>
            {
                let is_exact = self.trust.is_exact;
                answer.chances = advice.values.map(|value| Some(Prospect::new(value?, is_exact)));
            }
            _ => {}
        }
        answer
    }

    /// The best move, and what a calibration goes by for each.
    pub fn evidence(&mut self, turn: &Turn) -> Option<(Direction, [Option<Evidence>; 4])> {
        let Findings { answer, grounds } = self.agent.examine(turn);
        Some((answer.advice?.direction, grounds?.evidence(&turn.board, &self.rules)))
    }
}

impl Prospect {
    /// No estimate is surer than this.
    const DOUBT: f64 = 1e-6;

    pub(crate) fn new(chance: f64, is_exact: bool) -> Prospect {
        let doubt = if is_exact { 0.0 } else { Prospect::DOUBT };
        Prospect { chance: chance.clamp(doubt, 1.0 - doubt), is_exact }
    }
}
