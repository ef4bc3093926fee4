//! The built-in player on boards of up to eight cells, which are solved on the spot.

use std::sync::Mutex;

use g2048_env::{Direction, Rules};
use g2048_tables::{OnDemand, Perfect};

use super::{Findings, Prospect};
use crate::endgames::best_of;
use crate::{Advice, Agent, Answer, Turn, Unit};

/// It plays for the score. The rules have to [suit](OnDemand::suits) the solver.
pub(crate) struct Solved(pub Rules);

impl Solved {
    fn moves(&self, turn: &Turn) -> (Advice, [Option<Perfect>; 4]) {
        /// 2x4 takes seconds, so all agents share the latest game's work.
        static SOLVER: Mutex<Option<OnDemand>> = Mutex::new(None);
        let mut latest = SOLVER.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if latest.as_ref().is_none_or(|solver| solver.rules() != self.0) {
            *latest = OnDemand::new(self.0);
        }
        let moves = latest.as_mut().expect("the game is small enough").moves(&turn.board);
        let values = moves.map(|one| Some(one?.points));
        (Advice { direction: best_of(values).map_or(Direction::Up, |best| best.0), values }, moves)
    }
}

impl Agent for Solved {
    fn choose(&mut self, turn: &Turn) -> Direction {
        self.advise(turn).direction
    }

    fn advise(&mut self, turn: &Turn) -> Advice {
        self.moves(turn).0
    }

    fn unit(&mut self, _turn: &Turn) -> Option<Unit> {
        Some(Unit::Points)
    }

    fn examine(&mut self, turn: &Turn) -> Findings {
        let (advice, moves) = self.moves(turn);
        let answer = Answer {
            chances: moves.map(|one| Some(Prospect::new(one?.chance, true))),
            has_real_points: true,
            ..Answer::of(turn.board, advice, Some(Unit::Points), None)
        };
        Findings { answer, grounds: None }
    }
}
