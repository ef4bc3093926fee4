//! The small trait that every algorithm is written over, and its plain implementation.

mod digits;
mod layout;
pub(crate) mod shuffles;

use std::fmt::Debug;

pub use self::digits::DigitCells;
pub(crate) use self::layout::Lengths;
pub use self::layout::{Lanes, LookupLayout};
use self::shuffles::{NO_CELL, Shuffles};
use crate::grid::Lines;
use crate::{Direction, Grid, Legal, Size, tile_of};

/// What a [`Board`] needs to know about its size, worked out once.
#[derive(Clone, Debug)]
#[repr(C, align(32))]
pub struct Shape {
    /// Per direction, the shuffle that lays the lines out as four groups of four bytes, each sliding
    /// towards its first byte. Only for sizes that pack.
    pub(crate) to_lines: [[u8; 16]; 4],
    /// The inverse shuffles.
    pub(crate) from_lines: [[u8; 16]; 4],
    /// The same two for the other sizes, with eight groups of eight bytes.
    pub(crate) to_wide_lines: [[u8; 64]; 4],
    pub(crate) from_wide_lines: [[u8; 64]; 4],
    pub(crate) all_cells: u64,
    pub(crate) size: Size,
}

impl Shape {
    /// The shape of a size.
    pub fn new(size: Size) -> Shape {
        let mut shape = Shape {
            to_lines: [[NO_CELL; 16]; 4],
            from_lines: [[NO_CELL; 16]; 4],
            to_wide_lines: [[NO_CELL; 64]; 4],
            from_wide_lines: [[NO_CELL; 64]; 4],
            all_cells: u64::MAX >> (64 - size.cells()),
            size,
        };
        for direction in Direction::ALL {
            let (lines, way) = (Lines::new(size, direction), direction.index());
            let (to, from, group): (&mut [u8], &mut [u8], _) = if Shape::packs(size) {
                (&mut shape.to_lines[way], &mut shape.from_lines[way], 4)
            } else {
                (&mut shape.to_wide_lines[way], &mut shape.from_wide_lines[way], 8)
            };
            for (line, k) in (0..lines.count).flat_map(|l| (0..lines.length).map(move |k| (l, k))) {
                let (cell, byte) = (lines.cell(line, k), group * line + k);
                (to[byte], from[cell]) = (cell as u8, byte as u8);
            }
        }
        shape
    }

    pub(crate) fn packs(size: Size) -> bool {
        size.rows() <= 4 && size.columns() <= 4
    }

    /// The size that this shape is for.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }
}

/// All four moves of a board, by direction number. An illegal move leaves the board and pays 0.
#[derive(Clone, Copy, Debug)]
pub struct Afterstates<B> {
    /// The boards after sliding.
    pub boards: [B; 4],
    /// The sums of the merges.
    pub rewards: [u64; 4],
    /// The moves that change the board.
    pub legal: Legal,
}

impl<B: Board> Afterstates<B> {
    #[inline(always)]
    pub(crate) fn new(before: B, boards: [B; 4], rewards: [u64; 4]) -> Afterstates<B> {
        let mut legal = 0;
        for (direction, &after) in boards.iter().enumerate() {
            legal |= u8::from(after != before) << direction;
        }
        Afterstates { boards, rewards, legal: Legal(legal) }
    }
}

/// Keeps [`Board`] to this crate's types.
pub trait Sealed {
    /// Writes the board's blocks of table indices, each raised by `base`.
    #[inline(always)]
    fn write_indices(&self, shuffles: &Shuffles, layout: LookupLayout, base: u32, out: &mut [Lanes])
    where
        Self: Board,
    {
        shuffles.write(self.bytes(), layout, base, out);
    }
}

/// A board with one byte a cell. [`CodePath::run`](crate::fast::CodePath::run) picks the fastest type
/// for a size, and a [`Grid`] serves for any.
///
/// Vector instructions are only emitted inside [`Board::tuned`], so everything between that call
/// and these methods has to be `#[inline(always)]`. Code that is not stays correct, but is slow.
///
/// ```
/// use g2048_env::fast::{Board, Shape};
/// use g2048_env::{Direction, Grid};
///
/// let board: Grid = "2 2/4 0".parse()?;
/// let moves = board.afterstates(&Shape::new(board.size()));
/// assert_eq!(moves.rewards[Direction::Left.index()], 4);
/// assert!(!moves.legal.contains(Direction::Up));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Board: Sealed + Copy + Eq + Debug + Send + Sync + 'static {
    /// Runs `work`, compiled for this board's instruction set.
    #[inline(always)]
    fn tuned<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    /// Calls `work` with `layout`. On a vector board the usual layouts are passed as constants, so that
    /// the compiler makes a copy of the work for each, with no loops and no checks.
    #[inline(always)]
    fn unrolled<R>(layout: LookupLayout, work: impl FnOnce(LookupLayout) -> R) -> R {
        work(layout)
    }

    /// The same board in this type, which has to suit its size.
    fn from_grid(grid: &Grid) -> Self;

    /// The ranks row by row, then zeros up to a multiple of 16 bytes.
    fn bytes(&self) -> &[u8];

    /// All four moves at once.
    fn afterstates(self, shape: &Shape) -> Afterstates<Self>;

    /// Fills an empty cell with a rank up to [`MAX_RANK`](crate::MAX_RANK).
    fn place(self, cell: u32, rank: u8) -> Self;

    /// Halves every tile above `rank`.
    fn halve_above(self, rank: u8) -> Self;

    /// The same board as a [`Grid`].
    #[inline(always)]
    fn to_grid(self, shape: &Shape) -> Grid {
        let mut grid = Grid::empty(shape.size);
        self.write_to(&mut grid);
        grid
    }

    /// Overwrites a grid of the same size.
    #[inline(always)]
    fn write_to(self, grid: &mut Grid) {
        grid.ranks[..self.bytes().len()].copy_from_slice(self.bytes());
    }

    /// Bit `n` is set if cell `n` is empty.
    #[inline(always)]
    fn empty_mask(self, shape: &Shape) -> u64 {
        !self.mask_from(1) & shape.all_cells
    }

    /// Bit `n` is set if cell `n` has this rank, which is not 0, or a higher one.
    #[inline(always)]
    fn mask_from(self, rank: u8) -> u64 {
        const LOW_BITS: u64 = 0x0101_0101_0101_0101;
        let (mut mask, lift) = (0, u64::from(128 - rank) * LOW_BITS);
        for (number, word) in self.bytes().as_chunks().0.iter().enumerate() {
            // Ranks are below 128, so the sum sets the top bit of just the bytes that are high enough.
            let high = ((u64::from_le_bytes(*word) + lift) >> 7) & LOW_BITS;
            mask |= (high.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * number);
        }
        mask
    }

    /// The ranks of some cells as hexadecimal digits. A rank above 15 gives 15.
    #[inline(always)]
    fn digits(self, order: &DigitCells) -> u64 {
        let mut digits = 0;
        for &cell in order.cells[..order.count].iter().rev() {
            digits = digits << 4 | u64::from(self.bytes()[usize::from(cell)].min(15));
        }
        digits
    }

    /// The inverse of [`Board::digits`]. A cell that gets a digit other than 0 has to be empty.
    #[inline(always)]
    fn with_digits(mut self, order: &DigitCells, mut digits: u64) -> Self {
        for &cell in &order.cells[..order.count] {
            if !digits.is_multiple_of(16) {
                self = self.place(cell.into(), (digits % 16) as u8);
            }
            digits /= 16;
        }
        self
    }

    /// The sum of the distinct tiles on the board: bit `r` is set if rank `r` is present.
    #[inline(always)]
    fn tiles_present(self) -> u64 {
        let mut tiles = 0;
        for &rank in self.bytes() {
            tiles |= 1 << rank;
        }
        tiles & !1
    }

    /// The sum of all its tiles.
    #[inline(always)]
    fn tile_sum(self) -> u64 {
        self.bytes().iter().fold(0, |sum, &rank| sum.wrapping_add(tile_of(rank)))
    }

    /// The position of the set bit that has `n` set bits below it.
    #[inline(always)]
    fn nth_bit(mut mask: u64, n: u32) -> u32 {
        for _ in 0..n {
            mask &= mask - 1;
        }
        mask.trailing_zeros()
    }

    /// A hash whose high bits are well mixed. It is the same for every type and platform.
    #[inline(always)]
    fn digest(self) -> u64 {
        let mut digest = 0u64;
        for word in self.bytes().as_chunks().0 {
            digest = (digest.rotate_left(29) ^ u64::from_le_bytes(*word))
                .wrapping_mul(0x9E37_79B9_7F4A_7C15);
        }
        digest
    }
}

impl Sealed for Grid {}

impl Board for Grid {
    #[inline(always)]
    fn from_grid(grid: &Grid) -> Grid {
        *grid
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        &self.ranks[..self.size.cells().next_multiple_of(16)]
    }

    fn afterstates(self, _: &Shape) -> Afterstates<Grid> {
        let slides = Direction::ALL.map(|direction| self.slid(direction));
        Afterstates::new(self, slides.map(|slide| slide.0), slides.map(|slide| slide.1))
    }

    #[inline(always)]
    fn place(mut self, cell: u32, rank: u8) -> Grid {
        self.ranks[cell as usize] = rank;
        self
    }

    fn halve_above(mut self, rank: u8) -> Grid {
        self.ranks = self.ranks.map(|cell| cell - u8::from(cell > rank));
        self
    }
}
