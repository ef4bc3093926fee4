//! What one move, and the tile after it, did to a game.

use g2048_env::{Direction, Grid, Ply};

use super::Grade;
use crate::{Answer, Unit};

/// Values are `f32` inside a search, so those of symmetric moves can differ by this share.
const ROUNDING: f64 = 1e-6;

/// A change in a game's worth.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setback {
    /// The worth before less the worth after, in the move's unit. A lucky tile's is negative.
    pub loss: f64,
    /// The worth after over the worth before. With points, worth counts those already made.
    pub ratio: f64,
}

/// One judged move.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// From 1.
    pub number: u64,
    /// The move, with its board and its new tile.
    pub ply: Ply,
    /// What the agent made of the board.
    pub answer: Answer,
    /// The unit of the values.
    pub unit: Unit,
    /// The best move: the one played, if none is better.
    pub best: Direction,
    /// The best move's value.
    pub value: f64,
    /// What the move cost, against the best.
    pub choice: Setback,
    /// What its new tile cost, against the mean of all that could have come. `None` for a
    /// heuristic, for a tile that the record does not give, and where the next board is judged on
    /// another scale.
    pub luck: Option<Setback>,
}

/// The board that the values are about.
fn judged(board: Grid, unit: Unit) -> Grid {
    if let Unit::DowngradedPoints { board } = unit { board } else { board }
}

impl Setback {
    fn between(before: f64, after: f64, board: Grid, unit: Unit) -> Setback {
        let worth = match unit {
            Unit::Points | Unit::DowngradedPoints { .. } => {
                judged(board, unit).points() as f64 + before.abs()
            }
            Unit::Heuristic => before.abs().max(after.abs()),
            Unit::Chance { .. } | Unit::ChanceAtLeast { .. } => before,
        };
        match before - after {
            loss if loss.abs() <= ROUNDING * before.abs() || worth == 0.0 => {
                Setback { loss: 0.0, ratio: 1.0 }
            }
            loss => Setback { loss, ratio: (1.0 - loss / worth).max(0.0) },
        }
    }
}

impl Verdict {
    /// `None` if the agent has no value for the move.
    pub(super) fn new(number: u64, ply: Ply, answer: Answer) -> Option<Verdict> {
        let (played, advised) = (answer.value(ply.direction)?, answer.advice?.direction);
        let unit = answer.unit.unwrap_or(Unit::Heuristic);
        let value = answer.value(advised)?.max(played);
        let choice = Setback::between(value, played, ply.board, unit);
        let best = if choice.loss > 0.0 { advised } else { ply.direction };
        Some(Verdict { number, ply, answer, unit, best, value, choice, luck: None })
    }

    /// Learns what the board after the new tile is worth.
    pub(super) fn follow_with(&mut self, next: &Answer) {
        self.luck = self.worth_after(next).map(|after| {
            Setback::between(self.value - self.choice.loss, after, self.ply.board, self.unit)
        });
    }

    fn worth_after(&self, next: &Answer) -> Option<f64> {
        let board = judged(self.ply.board, self.unit);
        let reward = board.slide(self.ply.direction)?.reward as f64;
        let to_come = next.advice.map_or(Some(0.0), |advice| next.value(advice.direction))?;
        let next_unit = next.unit.unwrap_or(self.unit);
        match (self.unit, self.unit.goal()) {
            (Unit::Heuristic, _) => None,
            // A move that makes the goal is worth 1, whatever comes.
            (_, Some(_)) if self.value - self.choice.loss >= 1.0 => Some(1.0),
            (_, Some(goal)) => (next_unit.goal() == Some(goal)).then_some(to_come),
            (_, None) => {
                let sum = judged(next.board, next_unit).tile_sum();
                let is_as_low = sum == board.tile_sum() + self.ply.new_tile.tile;
                let is_comparable =
                    is_as_low && next_unit.goal().is_none() && next.model == self.answer.model;
                (next.advice.is_none() || is_comparable).then_some(reward + to_come)
            }
        }
    }

    /// Whether no other move was legal.
    pub fn is_forced(&self) -> bool {
        self.ply.board.legal().len() == 1
    }

    /// The grade of the move.
    pub fn grade(&self) -> Grade {
        Grade::of(self.choice.ratio)
    }
}
