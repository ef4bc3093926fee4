//! Tile downgrading (Guei, Chen and Wu 2021).

use g2048_env::Rules;
use g2048_env::fast::Board;

/// A missing 2 or 4 is no gap, since the next spawn may bring it.
pub const SMALLEST_GAP: u64 = 8;

/// Nor is any other tile that spawns under these rules.
pub(crate) fn gap_under(rules: &Rules, gap: u64) -> u64 {
    gap.min(1 << 63).next_power_of_two().max(2 * rules.spawn_table().largest_tile())
}

/// While the distinct tiles sum to `threshold` or more, halves every tile above the largest missing
/// one, if that is the tile `gap` or larger. Equal tiles stay equal and others stay apart, so the same moves
/// are legal, and a network sees a board of the kind that it was trained on.
///
/// With `foresight`, a tile that the smaller ones add up to is not missing. So a chain that is about to
/// collapse is shown to stop where it really will.
#[inline(always)]
pub fn downgraded<B: Board>(mut board: B, threshold: Option<u64>, gap: u64, foresight: bool) -> B {
    let Some(threshold) = threshold else { return board };
    let mut present = board.tiles_present();
    // In binary, the tiles' sum lists the tiles that are left once all have merged.
    let mut coming = 0u64;
    if foresight && present >= threshold {
        coming = board.tile_sum();
    }
    while present >= threshold.max(1) {
        let below_top = (1 << present.ilog2()) - 1;
        let gaps = !(present | coming) & below_top & !(gap - 1);
        let Some(missing) = gaps.checked_ilog2() else { break };
        board = board.halve_above(missing as u8);
        let lower = (1 << missing) - 1;
        [present, coming] = [present, coming].map(|tiles| (tiles & !lower) >> 1 | tiles & lower);
    }
    board
}
