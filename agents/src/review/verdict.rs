//! What one move, and the tile after it, did to a game.

use g2048_env::{Direction, Grid, Ply, Rules};

use super::{Grade, Reason};
use crate::{Answer, Unit};

/// Values are `f32` inside a search, so those of symmetric moves can differ by this share.
const ROUNDING: f64 = 1e-6;
/// With less chance than this the next tile is out of reach, and no move could lose much of it.
const IN_REACH: f64 = 0.05;

/// What a move is graded by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// The chance of the next tile.
    Chance,
    /// The agent's own values, where it has no chances or the next tile is out of reach.
    Value,
}

/// A change in a game's worth.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setback {
    /// The worth before less the worth after, on the move's scale. A lucky tile's is negative.
    pub loss: f64,
    /// The worth after over the worth before. With points, worth counts those already made.
    pub ratio: f64,
    /// What grades go by, up to 1: the chance that was lost, or the share of the points.
    pub cost: f64,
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
    /// The best move: the one played, if none is better.
    pub best: Direction,
    /// What it is graded by.
    pub scale: Scale,
    /// What the move cost, against the best. `None` where the agent has no sound values.
    pub choice: Option<Setback>,
    /// Why it is a mistake or a blunder, where that can be shown.
    pub reason: Option<Reason>,
    /// What its new tile cost, against the mean of all that could have come. `None` for a move without
    /// a grade, for a tile that the record does not give, and where those boards have no one scale.
    pub luck: Option<Setback>,
}

impl Setback {
    const NONE: Setback = Setback { loss: 0.0, ratio: 1.0, cost: 0.0 };
}

impl Scale {
    /// A move's worth.
    fn worth(self, answer: &Answer, direction: Direction) -> Option<f64> {
        match (self, answer.unit?) {
            (Scale::Chance, _) => answer.chance(direction).map(|prospect| prospect.chance),
            (Scale::Value, Unit::Heuristic) => None,
            (Scale::Value, _) => answer.value(direction),
        }
    }
}

impl Verdict {
    /// `None` if the agent has no values at all.
    pub(super) fn new(number: u64, ply: Ply, answer: Answer, rules: &Rules) -> Option<Verdict> {
        let (played, advised) = (ply.direction, answer.advice.zip(answer.unit)?.0.direction);
        let worths = |scale: Scale| scale.worth(&answer, advised).zip(scale.worth(&answer, played));
        let (chances, values) = (worths(Scale::Chance), worths(Scale::Value));
        let is_by_chance = chances.is_some_and(|(best, _)| best >= IN_REACH || values.is_none());
        let scale = if is_by_chance { Scale::Chance } else { Scale::Value };
        let (choice, reason, luck) = (None, None, None);
        let mut verdict =
            Verdict { number, ply, answer, best: advised, scale, choice, reason, luck };
        verdict.choice = worths(scale).map(|(best, own)| {
            let setback = verdict.setback(best, own.min(best));
            // However small the chance is, a move that keeps it has done no harm.
            let most = chances.filter(|it| it.0 > 0.0).map_or(1.0, |(best, own)| 1.0 - own / best);
            Setback { cost: setback.cost.min(most.max(0.0)), ..setback }
        });
        let values = answer.value(advised).zip(answer.value(played));
        let is_as_good = values.is_some_and(|(best, own)| best - own <= ROUNDING * best.abs());
        if is_as_good && verdict.choice.is_none_or(|choice| choice.cost == 0.0) {
            verdict.best = played;
        }
        if verdict.is_miss() {
            verdict.reason = Reason::of(&ply.board, played, advised, rules);
        }
        Some(verdict)
    }

    fn setback(&self, before: f64, after: f64) -> Setback {
        let (loss, unit) = (before - after, self.unit());
        let is_chance = self.scale == Scale::Chance || unit.goal().is_some();
        let worth = if is_chance {
            before
        } else {
            unit.seen(&self.ply.board).points() as f64 + before.abs()
        };
        if loss.abs() <= ROUNDING * before.abs() || worth == 0.0 {
            return Setback::NONE;
        }
        let ratio = (1.0 - loss / worth).max(0.0);
        Setback { loss, ratio, cost: if is_chance { loss } else { 1.0 - ratio } }
    }

    /// What a board that can follow the move is worth on the move's scale, if its answer is on that.
    fn worth_after(&self, next: &Answer) -> Option<f64> {
        let (unit, seen) = (self.unit(), self.unit().seen(&self.ply.board));
        let is_points = self.scale == Scale::Value && unit.goal().is_none();
        let reward = if is_points { seen.slide(self.ply.direction)?.reward as f64 } else { 0.0 };
        let Some(advice) = next.advice else { return Some(reward) };
        let lowered = |board: &Grid, unit: Unit| board.tile_sum() - unit.seen(board).tile_sum();
        let kind = |it: &Answer, unit: Unit| (unit.goal(), it.network, lowered(&it.board, unit));
        let is_alike =
            self.scale == Scale::Chance || kind(next, next.unit?) == kind(&self.answer, unit);
        Some(reward + self.scale.worth(next, advice.direction).filter(|_| is_alike)?)
    }

    /// The luck of the tile that led to `next`. `ask` answers for the other boards that could have come.
    pub(super) fn luck_of(
        &self,
        next: &Answer,
        rules: &Rules,
        mut ask: impl FnMut(Grid) -> Answer,
    ) -> Option<Setback> {
        let expected = self.scale.worth(&self.answer, self.ply.direction)?;
        // A move that makes the tile is worth 1, whatever comes.
        if expected == 1.0 && (self.scale == Scale::Chance || self.unit().goal().is_some()) {
            return Some(Setback::NONE);
        }
        let came = self.worth_after(next)?;
        let change = self.setback(expected, came);
        // Most tiles change nothing, and on a large board there are a hundred others.
        if Grade::of(change.cost.abs()) == Grade::Excellent {
            return Some(change);
        }
        let (afterstate, mut mean) = (self.ply.board.slide(self.ply.direction)?.afterstate, 0.0);
        for spawn in rules.spawns(&afterstate) {
            let board = afterstate.with_rank(spawn.cell, spawn.rank);
            let worth = if board == next.board { came } else { self.worth_after(&ask(board))? };
            mean += spawn.probability * worth;
        }
        Some(self.setback(mean, came))
    }

    /// The unit of the agent's own values.
    pub fn unit(&self) -> Unit {
        self.answer.unit.unwrap_or(Unit::Heuristic)
    }

    /// Whether no other move was legal.
    pub fn is_forced(&self) -> bool {
        self.ply.board.legal().len() == 1
    }

    /// The grade of the move, if it has one.
    pub fn grade(&self) -> Option<Grade> {
        let is_best = self.best == self.ply.direction;
        self.choice.map(|choice| if is_best { Grade::Best } else { Grade::of(choice.cost) })
    }

    /// Whether it is a mistake or a blunder.
    pub fn is_miss(&self) -> bool {
        self.grade() >= Some(Grade::Mistake)
    }
}
