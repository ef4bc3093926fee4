//! Stretches of the tile sum, in each of which play makes one more 256.
//!
//! What play has to do in a stretch depends on how many large tiles there are, and on how many of them
//! merge with the new 256. It hardly depends on the sizes of the others. So one stretch can stand for
//! all that are like it.

use g2048_env::Grid;
use g2048_env::fast::Board;

/// The rank of 256.
const RANK: u8 = 8;
/// Large tiles have merged once the sum is about this far past what they add up to.
pub const LAG: u64 = 64;

/// Bit `n` is set if its boards hold the tile `256 << n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch(pub u64);

impl Stretch {
    pub fn of_layer(layer: usize) -> Stretch {
        Stretch((2 * layer as u64).saturating_sub(LAG) >> RANK)
    }

    /// The missing tiles that part large ones, but for the least, in which the merges end.
    fn spare_gaps(self) -> u64 {
        let gaps = !self.0 & ((self.0 + 1).next_power_of_two() - 1);
        gaps & gaps.wrapping_sub(1)
    }

    /// The first stretch that is like this one.
    #[cfg(not(target_family = "wasm"))]
    pub fn first_alike(self) -> Stretch {
        let merging = self.0.trailing_ones();
        let others = (1 << (self.0.count_ones() - merging)) - 1;
        Stretch(others << (merging + 1) | ((1 << merging) - 1))
    }

    /// A board of this stretch as one of the first that is like it. Tiles of `goal` or more stay as large.
    pub fn fold(self, board: &Grid, goal: u8) -> Grid {
        let (mut folded, mut gaps) = (*board, self.spare_gaps());
        while let Some(gap) = gaps.checked_ilog2() {
            (folded, gaps) = (folded.halve_above(RANK + gap as u8), gaps ^ 1 << gap);
        }
        let large = board.ranks().iter().enumerate().filter(|one| *one.1 >= goal);
        large.fold(folded, |folded, (cell, &rank)| folded.with_rank(cell, rank))
    }

    /// Whether a board lacks the tiles that folding counts on being absent.
    pub fn folds(self, board: &Grid) -> bool {
        board.tiles_present() >> RANK & self.spare_gaps() == 0
    }
}

#[test]
fn a_folded_board_lies_in_the_first_stretch_that_is_alike() {
    let blank = Grid::empty(Default::default()).with_rank(0, 14).with_rank(15, 7);
    for bits in 0..64 {
        let ranks = (0..6).filter(|bit| bits >> bit & 1 == 1).map(|bit| RANK + bit);
        let board = (1..).zip(ranks).fold(blank, |board, (cell, rank)| board.with_rank(cell, rank));
        let stretch = |board: &Grid| Stretch::of_layer((board.tile_sum() - 16384) as usize / 2);
        let (own, folded) = (stretch(&board), stretch(&board).fold(&board, 14));
        assert!(own.folds(&board) && own.first_alike().0 <= bits);
        assert_eq!(stretch(&folded), own.first_alike());
    }
}
