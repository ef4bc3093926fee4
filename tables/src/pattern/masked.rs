//! An endgame's boards, with the large tiles masked.
//!
//! On a *masked* board, large tiles have ranks that differ within each row and column, so they slide
//! and never merge.

use g2048_env::fast::Board;
use g2048_env::{Grid, Size, Symmetry, tile_of};

use super::keys::Keys;
use super::{Endgame, Pattern};
use crate::space::{Dynamics, Fate};

/// The lowest rank of a masked tile. Goals lie below it.
pub const MASKED: u8 = 16;

pub struct Masked {
    pub endgame: Endgame,
    pub dynamics: Dynamics,
    keys: Keys,
    pub layers: usize,
    /// The number of `X` cells.
    pub large: u32,
    shapes: Vec<Shape>,
    /// Each way in which a real board can fit: its shape, and the symmetry that lays it on a pattern.
    readings: Vec<(Shape, Symmetry, usize)>,
}

/// Bit `n` of each mask stands for cell `n`.
#[derive(Clone, Copy)]
struct Shape {
    large: u64,
    link: u64,
    /// The masked board with no free tile.
    bare: Grid,
}

/// A real board as one of an endgame's.
pub struct Reading {
    /// It lays the board on a pattern.
    pub symmetry: Symmetry,
    pub masked: Grid,
    pub layer: usize,
}

impl Masked {
    pub fn new(endgame: &Endgame, keys: Keys) -> Masked {
        let shape = |pattern: Pattern| Shape::new(pattern, endgame.goal_rank);
        let shapes: Vec<Shape> = endgame.patterns().map(shape).collect();
        let (mut readings, mut seen) = (Vec::new(), Vec::<Vec<Pattern>>::new());
        for symmetry in Symmetry::all(endgame.rules().size()) {
            let images: Vec<Pattern> = endgame.patterns().map(|one| one.image(symmetry)).collect();
            // Symmetries that give the same shapes give the same chances.
            if !seen.iter().any(|earlier| images.iter().all(|image| earlier.contains(image))) {
                readings
                    .extend(images.iter().zip(0..).map(|(&one, at)| (shape(one), symmetry, at)));
                seen.push(images);
            }
        }
        let (dynamics, large) = (Dynamics::new(endgame.rules()), shapes[0].large.count_ones());
        let (layers, endgame) = (endgame.layers(), endgame.clone());
        Masked { endgame, dynamics, keys, layers, large, shapes, readings }
    }

    /// With the keys that new files have.
    pub fn latest(endgame: &Endgame) -> Masked {
        let keys = Keys::ranked(endgame).or_else(|| Keys::positional(endgame));
        Masked::new(endgame, keys.expect("an endgame has keys"))
    }

    /// Every way in which a real board is one of this endgame's.
    pub fn readings(&self, board: &Grid) -> impl Iterator<Item = Reading> {
        let rank = self.endgame.goal_rank;
        let (high, linked) = (board.mask_from(rank), board.mask_from(rank - 1));
        let may_fit =
            high.count_ones() == self.large && board.size() == self.endgame.rules().size();
        let readings = self.readings.iter().take_while(move |_| may_fit);
        readings.filter(move |one| one.0.fits(high, linked)).filter_map(
            move |(shape, turn, own)| {
                let (mut masked, mut sum) = (self.shapes[*own].bare, 0);
                for (cell, &rank) in board.ranks().iter().enumerate() {
                    if rank > 0 && (shape.large | shape.link) >> cell & 1 == 0 {
                        (masked, sum) =
                            (masked.place(turn.cell(cell) as u32, rank), sum + tile_of(rank));
                    }
                }
                let layer = sum as usize / 2;
                (layer < self.layers).then_some(Reading { symmetry: *turn, masked, layer })
            },
        )
    }

    /// A real board that a masked one stands for. Its large tiles all differ, and the last has `rank`.
    #[inline(always)]
    pub fn unmasked<B: Board>(&self, board: B, mut rank: u8) -> Grid {
        let (mut grid, mut large) = (board.to_grid(&self.dynamics.shape), board.mask_from(MASKED));
        while let Some(cell) = large.checked_ilog2() {
            grid = grid.with_rank(cell as usize, rank.min(g2048_env::MAX_RANK));
            (rank, large) = (rank + 1, large ^ 1 << cell);
        }
        grid
    }

    /// A function that tells where a masked board stands.
    #[inline(always)]
    pub fn judge<B: Board>(&self) -> impl Fn(B) -> Fate {
        let (rank, count, shapes) = (self.endgame.goal_rank, self.large, &self.shapes[..]);
        let (Shape { large, link, .. }, others) = (shapes[0], &shapes[1..]);
        #[inline(always)]
        move |board| {
            let (high, linked) = (board.mask_from(rank), board.mask_from(rank - 1));
            let mut is_open = (high == large) & (linked & link == link);
            for shape in others {
                is_open |= shape.fits(high, linked);
            }
            let is_won = high.count_ones() > count && is_kept(shapes, board.mask_from(MASKED));
            Fate { is_open, is_won }
        }
    }

    /// Writes the keys of open boards.
    #[inline(always)]
    pub fn keys<B: Board>(&self, boards: &[B], keys: &mut [u64]) {
        self.keys.write(boards, keys, |board| {
            let rank = self.endgame.goal_rank;
            let (high, linked) = (board.mask_from(rank), board.mask_from(rank - 1));
            self.shapes.iter().position(|shape| shape.fits(high, linked)).unwrap_or(0)
        });
    }

    /// The key of one open board.
    #[inline(always)]
    pub fn key<B: Board>(&self, board: B) -> u64 {
        let mut key = [0];
        self.keys(&[board], &mut key);
        key[0]
    }

    /// Appends the masked boards that keys were made from.
    #[cfg(not(target_family = "wasm"))]
    #[inline(always)]
    pub fn boards<B: Board>(&self, layer: usize, keys: &[u64], boards: &mut Vec<B>) {
        self.keys.read(
            layer,
            keys,
            boards,
            #[inline(always)]
            |shape| B::from_grid(&self.shapes[shape].bare),
        );
    }

    /// The same board with the masks that its shape starts with. Those that have moved might merge.
    pub fn masked_anew<B: Board>(&self, board: B) -> B {
        let (large, grid) = (board.mask_from(MASKED), board.to_grid(&self.dynamics.shape));
        let cells = (0..grid.size().cells()).filter(|cell| large >> cell & 1 == 1);
        B::from_grid(&cells.fold(grid, |grid, cell| grid.with_rank(cell, mask(grid.size(), cell))))
    }

    /// In each shape, appends the key of the board with these ranks in its free cells.
    #[cfg(not(target_family = "wasm"))]
    pub fn keys_of<B: Board>(&self, free: &[u8], keys: &mut Vec<u64>) {
        B::tuned(
            #[inline(always)]
            || {
                for shape in &self.shapes {
                    let (mut board, mut cells) =
                        (B::from_grid(&shape.bare), !(shape.large | shape.link));
                    for &rank in free {
                        board = board.place(cells.trailing_zeros(), rank);
                        cells &= cells - 1;
                    }
                    keys.push(self.key(board));
                }
            },
        );
    }
}

#[cold]
fn is_kept(shapes: &[Shape], large: u64) -> bool {
    shapes.iter().any(|shape| shape.large == large)
}

/// The rank of a large tile in a cell.
fn mask(size: Size, cell: usize) -> u8 {
    MASKED + ((cell / size.columns() + cell % size.columns()) % 8) as u8
}

impl Shape {
    fn new(pattern: Pattern, goal_rank: u8) -> Shape {
        let mut bare = Grid::empty(pattern.size());
        for cell in pattern.held_cells() {
            let rank =
                if pattern.link == Some(cell) { goal_rank - 1 } else { mask(bare.size(), cell) };
            bare = bare.with_rank(cell, rank);
        }
        Shape { large: pattern.large, link: pattern.link.map_or(0, |cell| 1 << cell), bare }
    }

    /// Given the cells with the goal tile or more, and those with half of it or more.
    #[inline(always)]
    fn fits(&self, high: u64, linked: u64) -> bool {
        (high == self.large) & (linked & self.link == self.link)
    }
}
