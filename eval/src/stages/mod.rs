//! Survival by stage. A *stage* is a stretch of the tile sum, which every move raises by its new tile.
//! So a game passes through all stages from that of its first board to that of its last.

mod habits;
mod risk;
mod tally;

use g2048_env::{Grid, Size};
use serde::Serialize;

pub use self::habits::{Habits, ReviewedGame, Reviews, StageHabits};
pub(crate) use self::risk::{GameRisks, RiskFollower};
pub use self::risk::{TableRisk, measuring_tables};
pub(crate) use self::tally::{Course, StageTally};
use crate::Estimate;

/// The usual stages in each doubling of the tile sum.
const PARTS: u64 = 4;

/// The tile sums at which stages start.
///
/// ```
/// use g2048_eval::Stages;
///
/// assert_eq!(Stages::usual(Default::default()).around(9000), (8192, Some(10240)));
/// assert_eq!(Stages::cut_at(&[100, 300])?.around(9000), (300, None));
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stages(Vec<u64>);

impl Stages {
    /// The most cuts that [`Stages::cut_at`] takes.
    pub const MAX_CUTS: usize = 1000;

    /// Four equal stages up to the goal tile, and four more in each doubling after it.
    pub fn usual(size: Size) -> Stages {
        let next = |&sum: &u64| sum.checked_add((1 << sum.max(size.goal_tile()).ilog2()) / PARTS);
        Stages(std::iter::successors(Some(0), next).collect())
    }

    /// A stage from 0, and one from each of these sums.
    pub fn cut_at(sums: &[u64]) -> Result<Stages, String> {
        let starts = [&[0], sums.strip_prefix(&[0]).unwrap_or(sums)].concat();
        if sums.len() > Stages::MAX_CUTS || !starts.is_sorted_by(|one, next| one < next) {
            let most = Stages::MAX_CUTS;
            return Err(format!("the setting `stages` takes up to {most} rising tile sums"));
        }
        Ok(Stages(starts))
    }

    /// The first sum of the stage that holds a sum, and that of the next stage if there is one.
    pub fn around(&self, sum: u64) -> (u64, Option<u64>) {
        self.bounds(self.of(sum))
    }

    fn of(&self, sum: u64) -> usize {
        self.0.partition_point(|&start| start <= sum) - 1
    }

    fn bounds(&self, stage: usize) -> (u64, Option<u64>) {
        (self.0[stage], self.0.get(stage + 1).copied())
    }
}

/// How one player's games went in one stage.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stage {
    /// Its first tile sum; for the first stage, the least at which a game started from a position.
    pub from_sum: u64,
    /// The first sum of the next stage, if there is one.
    pub to_sum: Option<u64>,
    /// The games that came to it, or started in it.
    pub entered: u64,
    /// Those of them that were not lost in it.
    pub survived: u64,
    /// Their share.
    pub rate: f64,
    /// Its Wilson interval.
    pub ci95: [f64; 2],
    /// Those of the survivors that were stopped in it, and so enter no later stage.
    pub cut_short: u64,
    /// Up to three typical last boards of the games that were lost in it.
    pub lost_on: Vec<LostBoard>,
    /// What the endgame tables say of it, if they were asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<TableRisk>,
    /// How its moves were graded, in a review.
    #[serde(flatten)]
    pub habits: Option<StageHabits>,
}

impl Stage {
    /// The games that were lost in it.
    pub fn lost(&self) -> u64 {
        self.entered - self.survived
    }

    /// The rate, with its interval.
    pub fn survival(&self) -> Estimate {
        Estimate::new(self.rate, self.ci95)
    }
}

/// The end of a lost game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LostBoard {
    /// The game's number; for a record, its place among the records, from 1.
    #[serde(serialize_with = "as_text")]
    pub game: u64,
    /// Its last board.
    pub board: Grid,
}

fn as_text<S: serde::Serializer>(number: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(number)
}
