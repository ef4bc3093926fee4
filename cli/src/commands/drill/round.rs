//! One position, from its first move to its goal.

use g2048_agents::review::{self, Reviewer, Verdict};
use g2048_env::{Direction, Grid, Record, Rules};

use super::progress::{Miss, Tally};
use crate::failure::{Failure, Outcome};

pub struct Round {
    pub record: Record,
    pub goal: u64,
    /// The miss that has come back, if this is one. It asks only for one good move.
    pub asked: Option<Miss>,
    /// Each move's verdict, but for those on a board whose best move had been shown.
    pub first_tries: Vec<Verdict>,
    /// The last verdict, until its move is taken back.
    pub latest: Option<Verdict>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Open,
    /// The goal tile was made, or the good move found.
    Done,
    Lost,
}

impl Round {
    pub fn new(rules: Rules, game: u64, board: Grid, asked: Option<Miss>) -> Outcome<Round> {
        let record = Record::from_board(rules, game, board).map_err(Failure::input)?;
        Ok(Round { record, goal: board.next_tile(), asked, first_tries: Vec::new(), latest: None })
    }

    pub fn board(&self) -> &Grid {
        self.record.env().board()
    }

    pub fn standing(&self) -> Standing {
        let is_answered = self.asked.is_some() && !self.record.moves().is_empty();
        if is_answered || self.board().max_tile() >= self.goal {
            Standing::Done
        } else if self.record.env().terminated() {
            Standing::Lost
        } else {
            Standing::Open
        }
    }

    /// Makes a move and judges it. `None` if it cannot be made.
    pub fn play(&mut self, way: Direction, reviewer: &mut Reviewer) -> Outcome<Option<Verdict>> {
        if self.standing() != Standing::Open || self.record.step(way).is_err() {
            return Ok(None);
        }
        let ply = self.record.plies().last().expect("a move was just made");
        let verdict = reviewer.verdict(self.record.env().moves(), ply).map_err(Failure::input)?;
        if !self.misses().any(|miss| miss.ply.board == ply.board) {
            self.first_tries.push(verdict);
        }
        if self.asked.is_some() && verdict.is_miss() {
            self.record.undo();
        }
        self.latest = Some(verdict);
        Ok(self.latest)
    }

    pub fn misses(&self) -> impl Iterator<Item = &Verdict> {
        self.first_tries.iter().filter(|verdict| verdict.is_miss())
    }

    /// Goes back to the last board on the way here that was missed, if there is one.
    pub fn retry(&mut self) -> bool {
        let was_missed = |board: Grid| self.misses().any(|miss| miss.ply.board == board);
        let last = self.record.plies().enumerate().filter(|(_, ply)| was_missed(ply.board)).last();
        let Some((moves, _)) = last.filter(|_| self.asked.is_none()) else { return false };
        (self.record, self.latest) = (self.record.until(moves), None);
        true
    }

    /// Whether a miss that came back was played right at the first try.
    pub fn is_mended(&self) -> bool {
        let is_right = |verdict: &Verdict| verdict.grade().is_some() && !verdict.is_miss();
        self.asked.is_some() && self.first_tries.first().is_some_and(is_right)
    }

    /// `None` until a move has a grade.
    pub fn tally(&self, set: &str) -> Option<Tally> {
        Some(Tally {
            set: set.to_owned(),
            moves: self.first_tries.len(),
            misses: self.misses().count(),
            accuracy: review::accuracy(&self.first_tries)?,
            reached: if self.asked.is_some() {
                self.is_mended()
            } else {
                self.standing() == Standing::Done
            },
        })
    }
}
