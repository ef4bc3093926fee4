//! A 32-bit name for a board and its mirror images, unique within a layer.
//!
//! A board's code holds the rank of cell `n` in bits `4n` to `4n + 3`, for all but the last cell,
//! which follows from the layer's tile sum. Its key is the smallest code among its images.

use g2048_env::{Size, Symmetry, tile_of};

/// Eight cells fill a key, and the tile sum gives a ninth.
pub const MAX_CELLS: usize = 9;

/// The ranks that four bits hold. With 2s and 4s, nine cells reach rank 10 at most.
pub const RANKS: usize = 16;

/// The number of a board's layer: half its tile sum. So a spawn of rank `r` leads `r` layers on.
#[inline(always)]
pub fn layer_of(ranks: &[u8]) -> usize {
    (ranks.iter().map(|&rank| tile_of(rank)).sum::<u64>() / 2) as usize
}

/// Makes keys for one size.
pub struct Keys {
    /// By cell and rank, the bits set in the code of each image. Eight images fill one vector
    /// register; a board with four symmetries lists them twice.
    bits: [[[u32; 8]; RANKS]; MAX_CELLS],
}

impl Keys {
    /// For a size of at most [`MAX_CELLS`].
    pub fn new(size: Size) -> Keys {
        let mut bits = [[[0; 8]; RANKS]; MAX_CELLS];
        for (cell, by_rank) in bits.iter_mut().enumerate().take(size.cells()) {
            for (rank, images) in (0..).zip(by_rank) {
                for (image, symmetry) in images.iter_mut().zip(Symmetry::all(size).cycle()) {
                    let target = symmetry.cell(cell);
                    if target + 1 < size.cells() {
                        *image = rank << (4 * target);
                    }
                }
            }
        }
        Keys { bits }
    }

    /// The key of a board whose ranks are all below [`RANKS`].
    #[inline(always)]
    pub fn of(&self, ranks: &[u8]) -> u32 {
        let mut codes = [0; 8];
        for (by_rank, &rank) in self.bits.iter().zip(ranks) {
            for (code, bits) in codes.iter_mut().zip(&by_rank[usize::from(rank) % RANKS]) {
                *code |= bits;
            }
        }
        codes.into_iter().fold(u32::MAX, u32::min)
    }
}
