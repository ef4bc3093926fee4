//! The grades of moves.

use std::fmt;

/// How little a move [cost](super::Setback::cost).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// No move is better.
    Best,
    /// At most 0.001.
    Excellent,
    /// At most 0.01.
    Good,
    /// At most 0.025.
    Inaccuracy,
    /// At most 0.1.
    Mistake,
    /// More.
    Blunder,
}

/// By grade: its name, its largest cost and its credit.
const SCALE: [(&str, f64, f64); 6] = [
    ("best", 0.0, 1.0),
    ("excellent", 0.001, 0.9),
    ("good", 0.01, 0.6),
    ("inaccuracy", 0.025, 0.3),
    ("mistake", 0.1, 0.1),
    ("blunder", 1.0, 0.0),
];

impl Grade {
    /// From the best to the worst.
    pub const ALL: [Grade; 6] =
        [Self::Best, Self::Excellent, Self::Good, Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// The grade of a move that is not the best, and has this cost.
    pub fn of(cost: f64) -> Grade {
        let earned = Grade::ALL[1..].iter().find(|&&grade| cost <= SCALE[grade as usize].1);
        *earned.unwrap_or(&Grade::Blunder)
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
