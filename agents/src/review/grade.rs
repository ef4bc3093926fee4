//! The grades of moves.

use std::fmt;

/// How much of the best move's worth a move kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// All of it.
    Best,
    /// 99.9% or more.
    Excellent,
    /// 99% or more.
    Good,
    /// 97.5% or more.
    Inaccuracy,
    /// 90% or more.
    Mistake,
    /// Less.
    Blunder,
}

/// By grade: its name, its least ratio and its credit.
const SCALE: [(&str, f64, f64); 6] = [
    ("best", 1.0, 1.0),
    ("excellent", 0.999, 0.9),
    ("good", 0.99, 0.6),
    ("inaccuracy", 0.975, 0.3),
    ("mistake", 0.9, 0.1),
    ("blunder", 0.0, 0.0),
];

impl Grade {
    /// From the best to the worst.
    pub const ALL: [Grade; 6] =
        [Self::Best, Self::Excellent, Self::Good, Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// The grade of a move that kept this share.
    pub fn of(ratio: f64) -> Grade {
        let earned = Grade::ALL.into_iter().find(|&grade| ratio >= SCALE[grade as usize].1);
        earned.unwrap_or(Grade::Blunder)
    }

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        SCALE[self as usize].0
    }

    /// What it adds to a game's accuracy, from 0 to 1.
    pub fn credit(self) -> f64 {
        SCALE[self as usize].2
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
