//! Who grades a move: a quick judge, and a thorough one before any blame.

use g2048_env::{Grid, Ply};

use super::{ReviewError, Verdict};
use crate::Answer;
use crate::chances::Judge;

/// The judges of a [`Review`](super::Review). [`Player::reviewer`](crate::Player::reviewer) makes one.
pub struct Reviewer {
    quick: Judge,
    thorough: Option<Judge>,
}

impl Reviewer {
    /// The `thorough` judge looks again at each move that the `quick` one calls a mistake or a blunder.
    pub fn new(quick: Judge, thorough: Option<Judge>) -> Reviewer {
        Reviewer { quick, thorough }
    }

    /// The verdict that a review gives a move with this number, but for its luck.
    pub fn verdict(&mut self, number: u64, ply: Ply) -> Result<Verdict, ReviewError> {
        self.first_look(number, ply).map(|verdict| self.check(verdict, None))
    }

    pub(super) fn glance(&mut self, board: Grid) -> Answer {
        self.quick.answer(board, 0)
    }

    pub(super) fn first_look(&mut self, number: u64, ply: Ply) -> Result<Verdict, ReviewError> {
        let verdict = Verdict::new(number, ply, self.glance(ply.board), &self.quick.rules());
        verdict.ok_or(ReviewError::NoValues { number, board: ply.board })
    }

    /// A first verdict's final form. `next` is the quick answer on the board after its new tile.
    pub(super) fn check(&mut self, first: Verdict, next: Option<&Answer>) -> Verdict {
        let (Verdict { number, ply, .. }, rules) = (first, self.quick.rules());
        let thorough = self.thorough.as_mut().filter(|_| first.is_miss());
        let second =
            thorough.and_then(|it| Verdict::new(number, ply, it.answer(ply.board, 0), &rules));
        let verdict = second.unwrap_or(first);
        let luck = next.and_then(|next| verdict.luck_of(next, &rules, |board| self.glance(board)));
        Verdict { luck, ..verdict }
    }
}
