//! Grades the moves of a game by an agent's values. `docs/review.md` has the method.
//!
//! ```
//! use g2048_agents::Player;
//! use g2048_agents::review::{Grade, Review};
//! use g2048_env::Record;
//!
//! let record: Record = "?size=3x3&game=1#moves=RLRL".parse()?;
//! let mut agent = Player::open("expectimax")?.reviewer(&record)?;
//! let mut review = Review::new(&record, None)?;
//! while review.next_board().is_some() {
//!     review.judge_next(agent.as_mut())?;
//! }
//! assert_eq!(review.moves().len(), 4);
//! assert!(review.moves().iter().any(|verdict| verdict.grade() == Grade::Best));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod grade;
mod json;
mod story;
mod verdict;

use std::collections::VecDeque;

use g2048_env::{Grid, Ply, Record};

pub use self::grade::Grade;
pub use self::verdict::{Setback, Verdict};
use crate::{Agent, Answer};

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

/// A game's review, made a move at a time so that its caller can show progress, or stop.
#[derive(Clone, Debug)]
pub struct Review {
    record: Record,
    waiting: VecDeque<Ply>,
    moves: Vec<Verdict>,
    is_done: bool,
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
                is_done: false,
            }),
        }
    }

    /// The board that [`Review::judge_next`] asks about; `None` once the review is whole. The game's
    /// last board is one too, since it tells how lucky the last tile was.
    pub fn next_board(&self) -> Option<Grid> {
        let board = self.waiting.front().map_or(*self.record.env().board(), |ply| ply.board);
        (!self.is_done).then_some(board)
    }

    /// Asks an agent about the next board.
    pub fn judge_next(&mut self, agent: &mut dyn Agent) -> Result<(), ReviewError> {
        let Some(board) = self.next_board() else { return Ok(()) };
        let made = self.record.env().moves() - self.waiting.len() as u64;
        let answer = Answer::new(agent, board, made);
        let is_made_up = self.record.made_up_tile() == Some(made);
        if let Some(before) = self.moves.last_mut().filter(|_| !is_made_up) {
            before.follow_with(&answer);
        }
        let Some(&ply) = self.waiting.front() else {
            self.is_done = true;
            return Ok(());
        };
        let number = made + 1;
        self.moves.push(
            Verdict::new(number, ply, answer).ok_or(ReviewError::NoValues { number, board })?,
        );
        self.waiting.pop_front();
        Ok(())
    }

    /// The share of the work that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.moves.len() as f64 / (self.moves.len() + self.waiting.len()) as f64
    }

    /// The game.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The moves that have been judged, in order.
    pub fn moves(&self) -> &[Verdict] {
        &self.moves
    }

    /// From 0 to 1: the mean [`Grade::credit`] of the moves that were not forced.
    pub fn accuracy(&self) -> f64 {
        let chosen = self.moves.iter().filter(|verdict| !verdict.is_forced());
        let credits: Vec<f64> = chosen.map(|verdict| verdict.grade().credit()).collect();
        if credits.is_empty() { 1.0 } else { credits.iter().sum::<f64>() / credits.len() as f64 }
    }

    /// The product of the moves' ratios, which players of endgame tables call the goodness of fit.
    pub fn fit(&self) -> f64 {
        self.moves.iter().map(|verdict| verdict.choice.ratio).product()
    }

    /// How many moves got a grade.
    pub fn count(&self, grade: Grade) -> usize {
        self.moves.iter().filter(|verdict| verdict.grade() == grade).count()
    }
}
