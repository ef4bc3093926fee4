//! The plain board: any size, simple code, and the oracle for the packed boards.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Direction, Legal, Size, SizeError};

/// The largest rank accepted from outside. Play may merge beyond it: 64 such tiles still leave
/// tiles and scores far inside a `u64`.
pub const MAX_RANK: u8 = 40;

/// The tile of a rank; 0 for an empty cell.
#[inline]
pub fn tile_of(rank: u8) -> u64 {
    (1 << rank) & !1
}

/// The rank of a tile (0 for 0), if it is a power of two from 2 to 2^40.
pub fn rank_of(tile: u64) -> Option<u8> {
    (0..=MAX_RANK).find(|&rank| tile_of(rank) == tile)
}

/// A board of any size. Cells are numbered row by row from the top left.
///
/// ```
/// use g2048_env::{Direction, Grid};
///
/// let board: Grid = "2 2 4/0 0 0".parse()?;
/// let slide = board.slide(Direction::Left).expect("the move is legal");
/// assert_eq!((slide.afterstate.to_line().as_str(), slide.reward), ("4 4 0/0 0 0", 4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Grid {
    /// Cells beyond the size are always 0.
    pub(crate) ranks: [u8; 64],
    pub(crate) size: Size,
}

/// The result of a legal move, before the new tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slide {
    /// The board after sliding.
    pub afterstate: Grid,
    /// The sum of the tiles that merges made.
    pub reward: u64,
}

/// Numbers that make no board. Rows and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum GridError {
    #[error(transparent)]
    Size(#[from] SizeError),
    #[error("wrong cell count: a {size} board has {} cells, not {found}", size.cells())]
    CellCount { size: Size, found: usize },
    #[error("the board is {found}, but {expected} was expected")]
    OtherSize { found: Size, expected: Size },
    #[error("row {row} has {found} cells, but row 1 has {expected}")]
    Ragged { row: usize, found: usize, expected: usize },
    #[error("{tile} at row {row}, column {column} is not a tile (a power of two, 2 to 2^40)")]
    Tile { tile: u64, row: usize, column: usize },
    #[error("rank {0} is above the limit of 40")]
    Rank(u8),
}

/// The cells of the lines that slide one way: cell `k` of line `l`, counted from the wall that
/// tiles move towards, is `first + l * across + k * along`.
#[derive(Clone, Copy)]
pub(crate) struct Lines {
    pub count: usize,
    pub length: usize,
    first: isize,
    across: isize,
    along: isize,
}

impl Lines {
    #[inline(always)]
    pub fn new(size: Size, direction: Direction) -> Lines {
        let (rows, columns) = (size.rows(), size.columns());
        let width = columns as isize;
        let (count, length, first, across, along) = match direction {
            Direction::Up => (columns, rows, 0, 1, width),
            Direction::Right => (rows, columns, width - 1, width, -1),
            Direction::Down => (columns, rows, size.cells() as isize - width, 1, -width),
            Direction::Left => (rows, columns, 0, width, 1),
        };
        Lines { count, length, first, across, along }
    }

    #[inline(always)]
    pub fn cell(self, line: usize, k: usize) -> usize {
        // The mask changes no cell of the board; it spares the callers a bounds check.
        (self.first + line as isize * self.across + k as isize * self.along) as usize & 63
    }
}

impl Grid {
    /// A board with no tiles.
    #[inline]
    pub fn empty(size: Size) -> Grid {
        Grid { ranks: [0; 64], size }
    }

    /// A board from its ranks, row by row.
    pub fn from_ranks(size: Size, ranks: &[u8]) -> Result<Grid, GridError> {
        if ranks.len() != size.cells() {
            return Err(GridError::CellCount { size, found: ranks.len() });
        }
        if let Some(&rank) = ranks.iter().find(|&&rank| rank > MAX_RANK) {
            return Err(GridError::Rank(rank));
        }
        let mut grid = Grid::empty(size);
        grid.ranks[..ranks.len()].copy_from_slice(ranks);
        Ok(grid)
    }

    /// A board from rows of tiles, with 0 for an empty cell.
    pub fn from_rows<R: AsRef<[u64]>>(rows: &[R]) -> Result<Grid, GridError> {
        let expected = rows.first().map_or(0, |row| row.as_ref().len());
        let mut ranks = Vec::new();
        for (row, tiles) in (1..).zip(rows) {
            let found = tiles.as_ref().len();
            if found != expected {
                return Err(GridError::Ragged { row, found, expected });
            }
            for (column, &tile) in (1..).zip(tiles.as_ref()) {
                ranks.push(rank_of(tile).ok_or(GridError::Tile { tile, row, column })?);
            }
        }
        Grid::from_ranks(Size::new(rows.len(), expected)?, &ranks)
    }

    /// The board's size.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// The ranks, row by row.
    #[inline]
    pub fn ranks(&self) -> &[u8] {
        &self.ranks[..self.size.cells()]
    }

    /// Rows of tiles, with 0 for an empty cell.
    pub fn rows(&self) -> Vec<Vec<u64>> {
        let tiles = |row: &[u8]| row.iter().copied().map(tile_of).collect();
        self.ranks().chunks(self.size.columns()).map(tiles).collect()
    }

    /// The largest tile; 0 on an empty board.
    pub fn max_tile(&self) -> u64 {
        tile_of(self.ranks.iter().copied().max().unwrap_or(0))
    }

    /// The tile to play for: the [goal tile](Size::goal_tile), and after it the next that is larger than
    /// any on the board.
    pub fn next_tile(&self) -> u64 {
        self.size().goal_tile().max(2 * self.max_tile())
    }

    /// The sum of all tiles.
    pub fn tile_sum(&self) -> u64 {
        self.ranks().iter().fold(0, |sum, &rank| sum.wrapping_add(tile_of(rank)))
    }

    /// The points that make its tiles out of 2s. Unlike a score, a board that was set up has them.
    #[inline]
    pub fn points(&self) -> u64 {
        self.ranks().iter().map(|&rank| u64::from(rank.saturating_sub(1)) << rank).sum()
    }

    /// The numbers of the empty cells, in order.
    pub fn empty_cells(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.size.cells()).filter(|&cell| self.ranks[cell] == 0)
    }

    /// This board with one cell set.
    ///
    /// # Panics
    /// If the cell is not on the board, or the rank is above [`MAX_RANK`].
    #[must_use]
    #[inline]
    pub fn with_rank(mut self, cell: usize, rank: u8) -> Grid {
        assert!(cell < self.size.cells() && rank <= MAX_RANK, "no such cell or rank");
        self.ranks[cell] = rank;
        self
    }

    /// The afterstate and reward of a move, or `None` if it changes nothing.
    pub fn slide(&self, direction: Direction) -> Option<Slide> {
        let (afterstate, reward) = self.slid(direction);
        (afterstate != *self).then_some(Slide { afterstate, reward })
    }

    #[inline(always)]
    pub(crate) fn slid(&self, direction: Direction) -> (Grid, u64) {
        let lines = Lines::new(self.size, direction);
        let mut after = Grid::empty(self.size);
        let mut reward = 0;
        for line in 0..lines.count {
            // Branch-free, since whether a cell is empty or merges cannot be predicted.
            let mut filled = 0;
            let mut open = u8::MAX; // the last rank laid down, while it may still merge
            for k in 0..lines.length {
                let rank = self.ranks[lines.cell(line, k)];
                let merges = rank == open;
                filled -= usize::from(merges);
                after.ranks[lines.cell(line, filled)] = rank + u8::from(merges);
                reward += u64::from(merges) << (rank + 1);
                filled += usize::from(rank != 0);
                let laid = if merges { u8::MAX } else { rank };
                open = if rank == 0 { open } else { laid };
            }
        }
        (after, reward)
    }

    /// The moves that change the board.
    pub fn legal(&self) -> Legal {
        let bit =
            |direction: Direction| u8::from(self.slide(direction).is_some()) << direction.index();
        Legal(Direction::ALL.into_iter().map(bit).sum())
    }

    /// The board on one line, such as `2 0/0 4`.
    pub fn to_line(&self) -> String {
        let row = |row: &Vec<u64>| row.iter().map(u64::to_string).collect::<Vec<_>>().join(" ");
        self.rows().iter().map(row).collect::<Vec<_>>().join("/")
    }
}

/// Aligned rows with dots for empty cells, which [`crate::notation::parse`] reads back.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.max_tile().to_string().len() + 2;
        let cell = |&tile: &u64| match tile {
            0 => format!("{:>width$}", "."),
            _ => format!("{tile:>width$}"),
        };
        let rows: Vec<String> =
            self.rows().iter().map(|row| row.iter().map(cell).collect()).collect();
        f.write_str(&rows.join("\n"))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid({})", self.to_line())
    }
}

/// As rows of tiles.
impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.rows().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Grid, D::Error> {
        Grid::from_rows(&Vec::<Vec<u64>>::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
