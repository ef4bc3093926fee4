//! Tile downgrading (Guei, Chen and Wu 2021).

use g2048_env::Rules;
use g2048_env::fast::Board;

/// Shows a network boards of the kind that it was trained on, by halving every tile above the largest
/// missing one. Equal tiles stay equal and others stay apart, so the same moves are legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Downgrading {
    /// It goes on while the distinct tiles sum to this or more.
    pub threshold: Option<u64>,
    /// The smallest missing tile that it closes up.
    pub gap: u64,
    /// Whether a tile that the smaller ones add up to counts as present. A chain that is about to
    /// collapse is then shown to stop where it really will.
    pub foresight: bool,
}

impl Downgrading {
    /// A missing 2 or 4 is no gap, since the next spawn may bring it.
    pub const OFF: Downgrading = Downgrading { threshold: None, gap: 8, foresight: false };

    /// The same from another threshold, and for rules under which larger tiles may spawn.
    pub(crate) fn under(self, rules: &Rules, threshold: Option<u64>) -> Downgrading {
        let gap = self.gap.min(1 << 63).next_power_of_two();
        Downgrading { threshold, gap: gap.max(2 * rules.spawn_table().largest_tile()), ..self }
    }

    /// The board that is shown in place of this one.
    #[inline(always)]
    pub fn apply<B: Board>(&self, mut board: B) -> B {
        let Some(threshold) = self.threshold else { return board };
        let mut present = board.tiles_present();
        // In binary, the tiles' sum lists the tiles that are left once all have merged.
        let mut coming = if self.foresight && present >= threshold { board.tile_sum() } else { 0 };
        while present >= threshold.max(1) {
            let below_top = (1 << present.ilog2()) - 1;
            let gaps = !(present | coming) & below_top & !(self.gap - 1);
            let Some(missing) = gaps.checked_ilog2() else { break };
            board = board.halve_above(missing as u8);
            let lower = (1 << missing) - 1;
            [present, coming] = [present, coming].map(|set| (set & !lower) >> 1 | set & lower);
        }
        board
    }
}
