//! Grades the moves of a game. `docs/review.md` has the method.
//!
//! ```
//! use g2048_agents::Player;
//! use g2048_agents::review::{Grade, Review};
//! use g2048_env::Record;
//!
//! let record: Record = "?size=2x3&game=1#moves=RLRL".parse()?;
//! let mut reviewer = Player::open("builtin")?.reviewer(*record.env().rules())?;
//! let mut review = Review::new(&record, None)?;
//! while !review.is_done() {
//!     review.advance(&mut reviewer)?;
//! }
//! assert_eq!(review.moves().len(), 4);
//! assert!(review.moves().iter().any(|verdict| verdict.grade() == Some(Grade::Best)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod grade;
mod json;
mod reason;
mod reviewer;
mod story;
mod verdict;

use std::collections::VecDeque;

use g2048_env::{Grid, Ply, Record};

pub use self::grade::Grade;
pub use self::reason::Reason;
pub use self::reviewer::Reviewer;
pub use self::verdict::{Scale, Setback, Verdict};

/// The most moves that one review holds.
pub const MAX_MOVES: usize = 200_000;

/// A game that cannot be reviewed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum ReviewError {
    #[error("the game has no moves to review")]
    NoMoves,
    #[error("a review holds at most {MAX_MOVES} moves, not {0}: ask for the last ones only")]
    TooLong(usize),
    #[error("the agent has no values for move {number}, on {}", board.to_line())]
    NoValues { number: u64, board: Grid },
}

/// From 0 to 1: the mean [`Grade::credit`] of the moves that were not forced. `None` if no move has a
/// grade.
pub fn accuracy(moves: &[Verdict]) -> Option<f64> {
    moves.iter().find_map(Verdict::grade)?;
    let chosen = moves.iter().filter(|verdict| !verdict.is_forced());
    let credits: Vec<f64> = chosen.filter_map(Verdict::grade).map(Grade::credit).collect();
    Some(if credits.is_empty() { 1.0 } else { credits.iter().sum::<f64>() / credits.len() as f64 })
}

/// A game's review, made a move at a time so that its caller can show progress, or stop. A quick pass
/// grades every move. A second looks again at the misses, and works out the luck.
#[derive(Clone, Debug)]
pub struct Review {
    record: Record,
    waiting: VecDeque<Ply>,
    moves: Vec<Verdict>,
    /// The moves that the second pass has been over.
    checked: usize,
}

impl Review {
    /// Starts on all of a game's moves, or on the `last` so many.
    pub fn new(record: &Record, last: Option<usize>) -> Result<Review, ReviewError> {
        let all = record.moves().len();
        match last.unwrap_or(all).min(all) {
            0 => Err(ReviewError::NoMoves),
            count if count > MAX_MOVES => Err(ReviewError::TooLong(count)),
            count => Ok(Review {
                record: record.clone(),
                waiting: record.plies().skip(all - count).collect(),
                moves: Vec::with_capacity(count),
                checked: 0,
            }),
        }
    }

    /// Whether every move has a first grade.
    pub fn has_first_result(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Whether it is whole.
    pub fn is_done(&self) -> bool {
        self.has_first_result() && self.checked == self.moves.len()
    }

    /// Takes one move through one pass.
    pub fn advance(&mut self, reviewer: &mut Reviewer) -> Result<(), ReviewError> {
        if let Some(&ply) = self.waiting.front() {
            let number = self.record.env().moves() - self.waiting.len() as u64 + 1;
            self.moves.push(reviewer.first_look(number, ply)?);
            self.waiting.pop_front();
        } else if let Some(&verdict) = self.moves.get(self.checked) {
            let next = self.moves.get(self.checked + 1).map(|next| next.answer);
            let next = next.unwrap_or_else(|| reviewer.glance(*self.record.env().board()));
            let is_given = self.record.made_up_tile() != Some(verdict.number);
            self.moves[self.checked] = reviewer.check(verdict, is_given.then_some(&next));
            self.checked += 1;
        }
        Ok(())
    }

    /// The share of the work that is done, from 0 to 1. The second pass is most of it.
    pub fn progress(&self) -> f64 {
        let all = self.moves.len() + self.waiting.len();
        (self.moves.len() + 4 * self.checked) as f64 / (5 * all) as f64
    }

    /// The game.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The moves that have been judged, in order.
    pub fn moves(&self) -> &[Verdict] {
        &self.moves
    }

    /// The [`accuracy`] of its moves.
    pub fn accuracy(&self) -> Option<f64> {
        accuracy(&self.moves)
    }

    /// The product of the moves' ratios, which players of endgame tables call the goodness of fit.
    pub fn fit(&self) -> Option<f64> {
        let ratios = self.moves.iter().filter_map(|verdict| Some(verdict.choice?.ratio));
        ratios.reduce(|product, ratio| product * ratio)
    }

    /// How many moves got a grade.
    pub fn count(&self, grade: Grade) -> usize {
        self.moves.iter().filter(|verdict| verdict.grade() == Some(grade)).count()
    }
}
