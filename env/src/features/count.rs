//! Counts over a whole board, which a network may read beside its tuples.

use serde::{Deserialize, Serialize};

use crate::Size;

/// A number that describes a board. It indexes a table of [`Count::ENTRIES`] weights.
///
/// ```
/// use g2048_env::{Count, Grid};
///
/// let board: Grid = "2 2 0/2 16 0".parse()?;
/// let count = |count: Count| count.of(board.size(), board.ranks());
/// assert_eq!([Count::Empty, Count::Distinct, Count::Mergeable, Count::Largest].map(count), [2, 2, 2, 4]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Count {
    /// The empty cells.
    Empty,
    /// The different tiles.
    Distinct,
    /// The pairs of equal tiles that touch.
    Mergeable,
    /// The rank of the largest tile.
    Largest,
}

impl Count {
    /// As many as a tuple of two cells has, and more than any count.
    pub const ENTRIES: u64 = 256;

    /// Its name in configs and files.
    pub fn name(self) -> &'static str {
        ["empty", "distinct", "mergeable", "largest"][self as usize]
    }

    /// Its value for a board's ranks, row by row. Anything after the last cell is ignored.
    pub fn of(self, size: Size, ranks: &[u8]) -> u8 {
        let (ranks, columns) = (&ranks[..size.cells()], size.columns());
        let touching = |ranks: &[u8], distance: usize| {
            ranks.iter().zip(&ranks[distance..]).filter(|&(a, b)| a == b && *a != 0).count()
        };
        match self {
            Count::Empty => ranks.iter().filter(|&&rank| rank == 0).count() as u8,
            Count::Distinct => {
                let present = ranks.iter().fold(0u64, |present, rank| present | 1 << rank);
                (present >> 1).count_ones() as u8
            }
            Count::Mergeable => {
                let in_rows: usize = ranks.chunks(columns).map(|row| touching(row, 1)).sum();
                (in_rows + touching(ranks, columns)) as u8
            }
            Count::Largest => ranks.iter().copied().max().unwrap_or(0),
        }
    }
}
