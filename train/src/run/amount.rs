//! Amounts of training, and points in a run.

use g2048_files::config::Fault;
use serde::{Deserialize, Serialize};

/// How much a run has trained.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Amount {
    /// Episodes that have ended.
    pub episodes: u64,
    /// Moves made.
    pub moves: u64,
    /// Wall time, without loading, saving or evaluation.
    pub seconds: f64,
}

/// A point in a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Episodes(u64),
    Moves(u64),
    Minutes(f64),
}

impl Mark {
    /// The point given by just one of the keys `episodes`, `moves` and `minutes` after `prefix`.
    pub fn one_of(
        prefix: &str,
        episodes: Option<u64>,
        moves: Option<u64>,
        minutes: Option<f64>,
    ) -> Result<Mark, Fault> {
        let (unit, mark) = match (episodes, moves, minutes) {
            (Some(episodes), None, None) => ("episodes", Mark::Episodes(episodes)),
            (None, Some(moves), None) => ("moves", Mark::Moves(moves)),
            (None, None, Some(minutes)) => ("minutes", Mark::Minutes(minutes)),
            _ => {
                let key =
                    format!("{prefix}{}", if minutes.is_some() { "minutes" } else { "moves" });
                return Err(Fault::new(key, "give exactly one of episodes, moves and minutes"));
            }
        };
        let point = mark.point();
        Fault::unless(
            point > 0.0 && point.is_finite(),
            format!("{prefix}{unit}"),
            "must be above 0",
        )?;
        Ok(mark)
    }

    pub fn point(self) -> f64 {
        match self {
            Mark::Episodes(count) | Mark::Moves(count) => count as f64,
            Mark::Minutes(minutes) => minutes,
        }
    }

    /// An amount in this mark's unit.
    pub fn measure(self, done: &Amount) -> f64 {
        match self {
            Mark::Episodes(_) => done.episodes as f64,
            Mark::Moves(_) => done.moves as f64,
            Mark::Minutes(_) => done.seconds / 60.0,
        }
    }

    /// Whether it has the other's unit, and comes no earlier.
    pub fn is_at_least(self, other: Mark) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
            && self.point() >= other.point()
    }

    pub fn is_reached(self, done: &Amount) -> bool {
        self.measure(done) >= self.point()
    }

    /// How much of the way from an earlier point to this one is done.
    pub fn share_after(self, earlier: f64, done: &Amount) -> f64 {
        (self.measure(done) - earlier) / (self.point() - earlier)
    }

    pub fn fraction(self, done: &Amount) -> f64 {
        (self.measure(done) / self.point()).min(1.0)
    }

    /// One of `parts` equal steps to this point.
    pub fn part(self, parts: u64) -> Mark {
        match self {
            Mark::Episodes(count) => Mark::Episodes(count.div_ceil(parts)),
            Mark::Moves(count) => Mark::Moves(count.div_ceil(parts)),
            Mark::Minutes(minutes) => Mark::Minutes(minutes / parts as f64),
        }
    }

    pub fn times(self, factor: u64) -> Mark {
        match self {
            Mark::Episodes(count) => Mark::Episodes(count.saturating_mul(factor)),
            Mark::Moves(count) => Mark::Moves(count.saturating_mul(factor)),
            Mark::Minutes(minutes) => Mark::Minutes(minutes * factor as f64),
        }
    }

    /// The first multiple of this step that lies ahead.
    pub fn next_after(self, done: &Amount) -> Mark {
        self.times(((self.measure(done) / self.point()) as u64).saturating_add(1))
    }
}
