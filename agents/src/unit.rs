//! What values measure.

use std::fmt;

use g2048_env::Grid;

/// What the values of one turn's moves measure. All four always share a unit.
///
/// ```
/// use g2048_agents::Unit;
///
/// let unit = Unit::Chance { tile: 512 };
/// assert_eq!(format!("{unit}: {}", unit.format(0.25)), "chance of 512: 0.250000");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// The move's reward plus the points that are expected after it.
    Points,
    /// The chance of making a tile, from 0 to 1.
    Chance {
        /// The goal.
        tile: u64,
    },
    /// A lower bound on that chance, from a table that lacks some of the boards to come.
    ChanceAtLeast {
        /// The goal.
        tile: u64,
    },
    /// Larger is better, and that is all.
    Heuristic,
    /// The points of another board, whose large tiles were halved so that the model knows its kind.
    /// They rank the real board's moves, and cannot be set against its rewards.
    DowngradedPoints {
        /// The board that was judged.
        board: Grid,
    },
}

impl Unit {
    /// `points`, `chance` or `heuristic`. Another board's points are only a heuristic for this one.
    pub fn name(self) -> &'static str {
        match self {
            Unit::Points => "points",
            Unit::Chance { .. } | Unit::ChanceAtLeast { .. } => "chance",
            Unit::Heuristic | Unit::DowngradedPoints { .. } => "heuristic",
        }
    }

    /// What arrays call each kind of unit, by its [code](Unit::code).
    pub const KINDS: [&str; 6] =
        ["", "points", "chance", "chance_at_least", "heuristic", "downgraded_points"];

    /// Its place among the [`Unit::KINDS`]. 0 is left for a row that has no values.
    pub fn code(self) -> u8 {
        match self {
            Unit::Points => 1,
            Unit::Chance { .. } => 2,
            Unit::ChanceAtLeast { .. } => 3,
            Unit::Heuristic => 4,
            Unit::DowngradedPoints { .. } => 5,
        }
    }

    /// The tile that values are the chance of, if they are chances.
    pub fn goal(self) -> Option<u64> {
        match self {
            Unit::Chance { tile } | Unit::ChanceAtLeast { tile } => Some(tile),
            _ => None,
        }
    }

    /// The board that values in this unit are about, when `board` was asked about.
    pub(crate) fn seen(self, board: &Grid) -> Grid {
        if let Unit::DowngradedPoints { board } = self { board } else { *board }
    }

    /// A value as a plain number of at most 12 characters, with the digits that this unit needs.
    pub fn format(self, value: f64) -> String {
        match (self, value.abs()) {
            (Unit::Chance { .. } | Unit::ChanceAtLeast { .. }, _) | (Unit::Heuristic, ..=1.0) => {
                format!("{value:.6}")
            }
            (_, ..100.0) => format!("{value:.2}"),
            (_, ..1e9) => format!("{value:.1}"),
            _ => format!("{value:.5e}"),
        }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Unit::Points | Unit::Heuristic => f.pad(self.name()),
            Unit::Chance { tile } => f.pad(&format!("chance of {tile}")),
            Unit::ChanceAtLeast { tile } => f.pad(&format!("chance of {tile}, at least")),
            Unit::DowngradedPoints { .. } => f.pad("downgraded points"),
        }
    }
}
