//! Advice from tables, with nothing behind them.

use std::sync::Arc;

use g2048_env::Direction;
use g2048_tables::{Endgames, Outlook};

use super::ladder::route;
use super::{Chances, best_of, outlook};
use crate::chances::Findings;
use crate::{Advice, Agent, Answer, Turn, Unit};

/// On a board outside its tables it has no values, and makes the first legal move.
pub(crate) struct Alone(pub Arc<Endgames>);

impl Alone {
    fn chances(&self, turn: &Turn) -> Option<Chances> {
        let pruned = || route(&self.0, &turn.board, None).unwrap_or_else(|fault| panic!("{fault}"));
        outlook(&self.0, &turn.board, Outlook::DISTILLED_PATIENCE)
            .map(Chances::of)
            .or_else(|| Some(Chances { unit: Unit::Heuristic, ..Chances::of(pruned()?.outlook) }))
    }
}

impl Agent for Alone {
    fn choose(&mut self, turn: &Turn) -> Direction {
        self.advise(turn).direction
    }

    fn advise(&mut self, turn: &Turn) -> Advice {
        let values = self.chances(turn).map_or([None; 4], |chances| chances.values);
        let best = best_of(values).map(|best| best.0).or(turn.legal.iter().next());
        Advice { direction: best.unwrap_or(Direction::Up), values }
    }

    fn unit(&mut self, turn: &Turn) -> Option<Unit> {
        self.chances(turn).map(|chances| chances.unit)
    }

    fn examine(&mut self, turn: &Turn) -> Findings {
        let (advice, chances) = (self.advise(turn), self.chances(turn));
        let bounded = chances.filter(|chances| chances.unit != Unit::Heuristic);
        let advice = bounded.map_or(advice, |chances| chances.settled(advice));
        let answer = Answer::of(turn.board, advice, chances.map(|chances| chances.unit), None);
        Findings { answer, grounds: None }
    }
}
