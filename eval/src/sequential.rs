//! A test of two agents that may be looked at after any game.
//!
//! An ordinary 95% interval, looked at again and again, excludes the truth sooner or later. A confidence
//! sequence is wider, and holds it at all looks together. This is the normal mixture of Robbins (1970),
//! with the differences' mean square in place of their variance, which few games would understate.

use serde::Serialize;

use crate::{Estimate, Merit};

/// The chance that the interval ever misses the true lead.
const ERROR: f64 = 0.05;
/// The sequence is at its narrowest, relative to an ordinary interval, at about eight times as many games.
const TUNING: f64 = 50.0;
/// No look comes sooner after the last, or after the start.
pub(crate) const FEWEST_GAMES: u64 = 32;
/// Agents that differ only in rare games show no variance at first. So it counts this many further
/// games, each of which differs by the largest result.
const UNSEEN_GAMES: f64 = 2.0;
/// Scores have no bound. Agents are level only after so many games that a kind of game which scores
/// this many times the best so far, and is common enough to make up the margin, would have been seen.
const UNSEEN_SCORE: f64 = 10.0;

/// What a sequential test came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Finding {
    /// One agent is better.
    Ahead,
    /// They differ by less than the margin.
    Level,
    /// The games ran out first.
    Undecided,
}

/// Where a sequential test stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Decision {
    /// What it found.
    pub verdict: Finding,
    /// The agent that is ahead, from 0.
    pub ahead: Option<usize>,
    /// The games that each has played.
    pub games: u64,
    /// The margin: a difference of rates, or a share of the mean score.
    pub margin: f64,
    /// The first agent less the second, with an interval that holds at every look.
    pub lead: Estimate,
}

/// Two agents' results, game by game.
///
/// ```
/// use g2048_eval::{Finding, Merit, SequentialTest};
///
/// let mut test = SequentialTest::new(Merit::Score, 0.02);
/// (0..100).for_each(|game| test.add([1200.0 + f64::from(game % 7), 600.0]));
/// assert_eq!((test.decision().verdict, test.decision().ahead), (Finding::Ahead, Some(0)));
/// ```
#[derive(Clone, Debug)]
pub struct SequentialTest {
    merit: Merit,
    margin: f64,
    games: u64,
    /// The sums of the differences, of their squares, and of both agents' results.
    lead: f64,
    squares: f64,
    total: f64,
    largest: f64,
}

impl SequentialTest {
    /// The margin unless another is given.
    pub const MARGIN: f64 = 0.02;

    /// A test of scores, or of a rate, whose results are 0 or 1.
    pub fn new(merit: Merit, margin: f64) -> SequentialTest {
        SequentialTest {
            merit,
            margin,
            games: 0,
            lead: 0.0,
            squares: 0.0,
            total: 0.0,
            largest: 1.0,
        }
    }

    /// Adds the two results of a game.
    pub fn add(&mut self, [first, second]: [f64; 2]) {
        self.games += 1;
        self.lead += first - second;
        self.squares += (first - second).powi(2);
        self.total += first + second;
        self.largest = self.largest.max(first).max(second);
    }

    /// The lead, half the width of its interval, and the margin in their unit.
    fn standing(&self) -> (f64, f64, f64) {
        let games = self.games as f64;
        let variance = (self.squares + UNSEEN_GAMES * self.largest.powi(2)) / games;
        let spread = (games + TUNING) * ((games + TUNING) / (TUNING * ERROR * ERROR)).ln();
        let scale = if self.merit == Merit::Score { self.total / (2.0 * games) } else { 1.0 };
        (self.lead / games, (variance * spread).sqrt() / games, self.margin * scale)
    }

    fn games_for_level(&self, margin: f64) -> f64 {
        let unseen = if self.merit == Merit::Score { UNSEEN_SCORE * self.largest } else { 1.0 };
        (2.0 / ERROR).ln() * unseen / margin
    }

    /// What the games so far allow one to say.
    pub fn decision(&self) -> Decision {
        let (games, (mean, half, margin)) = (self.games, self.standing());
        let verdict = match mean.abs() {
            _ if games < FEWEST_GAMES => Finding::Undecided,
            lead if lead > half => Finding::Ahead,
            lead if lead + half < margin && games as f64 >= self.games_for_level(margin) => {
                Finding::Level
            }
            _ => Finding::Undecided,
        };
        let ahead = (verdict == Finding::Ahead).then_some(usize::from(mean < 0.0));
        let half = if games < FEWEST_GAMES { f64::NAN } else { half };
        let most = if self.merit == Merit::Score { f64::INFINITY } else { 1.0 };
        let lead =
            Estimate::new(mean, [mean - half, mean + half].map(|end| end.clamp(-most, most)));
        Decision { verdict, ahead, games, margin: self.margin, lead }
    }

    /// The games that a decision would take if the lead stayed as it is.
    pub(crate) fn expected_games(&self) -> u64 {
        let (mean, half, margin) = self.standing();
        let to_narrow = |width: f64| self.games as f64 * (half / width.max(0.0)).powi(2);
        let to_level = to_narrow(margin - mean.abs()).max(self.games_for_level(margin));
        to_narrow(mean.abs()).min(to_level) as u64
    }
}
