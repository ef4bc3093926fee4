//! The top of a search: which board is searched, and what becomes of its moves' values.

use g2048_env::fast::{Afterstates, Board, Shape};
use g2048_env::{Direction, Grid, Legal, Rules};

use super::{Downgrading, Settings};
use crate::evaluator::{BoardEvaluator, best_move};
use crate::{Advice, Scoring, Unit};

pub(crate) struct Root {
    pub scoring: Scoring,
    pub shape: Shape,
    downgrading: Downgrading,
}

impl Root {
    pub fn new(scoring: Scoring, rules: &Rules, settings: &Settings) -> Root {
        let threshold = settings.downgrading.threshold.filter(|_| scoring.goal().is_none());
        let downgrading = settings.downgrading.under(rules, threshold);
        Root { scoring, shape: Shape::new(rules.size()), downgrading }
    }

    /// The board that is searched in place of `grid`.
    #[inline(always)]
    pub fn board<B: Board>(&self, grid: &Grid) -> B {
        assert!(grid.size() == self.shape.size(), "the agent was made for another board size");
        self.downgrading.apply(B::from_grid(grid))
    }

    /// With foresight, a search can see a collapse through to boards that training would have
    /// downgraded. Left as they are, they look worthless, and the merge is put off until it is lost.
    #[inline(always)]
    pub fn downgrade_leaves<B: Board>(&self, leaves: &mut [B]) {
        if self.downgrading.foresight {
            for leaf in leaves {
                *leaf = self.downgrading.apply(*leaf);
            }
        }
    }

    /// The moves of [`Root::board`].
    #[inline(always)]
    pub fn moves<B: Board>(&self, grid: &Grid) -> Afterstates<B> {
        self.moves_of(self.board::<B>(grid))
    }

    /// A board's moves, with the rewards that the evaluator counts.
    #[inline(always)]
    pub fn moves_of<B: Board>(&self, board: B) -> Afterstates<B> {
        self.scoring.paid(board, board.afterstates(&self.shape), &self.shape)
    }

    /// The value of every move, given its afterstate's. A win comes before any estimate, even one
    /// above 1.
    #[inline(always)]
    pub fn values<B: Board>(
        &self,
        moves: &Afterstates<B>,
        afterstate: impl Fn(usize) -> f32,
    ) -> [f32; 4] {
        let mut values = self.scoring.move_values(moves, afterstate);
        if self.scoring.goal().is_some() {
            for way in moves.legal.iter().map(Direction::index) {
                if self.scoring.has_won(moves.boards[way]) {
                    values[way] = f32::MAX;
                }
            }
        }
        values
    }

    pub fn advice(&self, legal: Legal, values: [f32; 4]) -> Advice {
        let shown =
            if self.scoring.goal().is_some() { values.map(|v| v.clamp(0.0, 1.0)) } else { values };
        let value = |way: Direction| legal.contains(way).then_some(shown[way.index()].into());
        Advice { direction: best_move(legal, values), values: Direction::ALL.map(value) }
    }

    /// The same, without the values of the afterstates that an evaluator does not know.
    pub fn known_advice<B: Board>(
        &self,
        evaluator: &mut dyn BoardEvaluator<B>,
        moves: &Afterstates<B>,
        values: [f32; 4],
    ) -> Advice {
        let mut advice = self.advice(moves.legal, values);
        for (value, afterstate) in advice.values.iter_mut().zip(moves.boards) {
            value.take_if(|_| !self.scoring.has_won(afterstate) && !evaluator.knows(afterstate));
        }
        advice
    }

    pub fn unit(&self, grid: &Grid) -> Unit {
        match (self.scoring.unit(), self.board::<Grid>(grid)) {
            (Unit::Points, board) if board != *grid => Unit::DowngradedPoints { board },
            (unit, _) => unit,
        }
    }
}
