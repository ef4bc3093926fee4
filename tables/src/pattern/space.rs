//! An endgame as the solver sees it.

use g2048_env::fast::Board;

use super::PatternTable;
use super::crowding::trust;
use super::estimate::Counts;
use super::masked::Masked;
use crate::space::{Dynamics, Fate, Space};

pub struct Game<'a> {
    pub masked: &'a Masked,
    pub counts: Counts,
    /// The table that it leads into, which has been verified.
    pub next: Option<&'a PatternTable>,
}

impl Space for Game<'_> {
    #[inline(always)]
    fn dynamics(&self) -> &Dynamics {
        &self.masked.dynamics
    }

    #[inline(always)]
    fn judge<B: Board>(&self) -> impl Fn(B) -> Fate {
        self.masked.judge()
    }

    #[inline(always)]
    fn keys<B: Board>(&self, boards: &[B], keys: &mut [u64]) {
        self.masked.keys(boards, keys);
    }

    #[inline(always)]
    fn boards<B: Board>(&self, layer: usize, keys: &[u64], boards: &mut Vec<B>) {
        self.masked.boards(layer, keys, boards);
    }

    /// Play can enter an endgame anywhere, so a small layer starts with every board that it has.
    fn starts<B: Board>(&self, layer: usize) -> Vec<u64> {
        let mut keys = Vec::new();
        self.counts.each_board_if_few(layer, &mut |free| self.masked.keys_of::<B>(free, &mut keys));
        keys
    }

    #[inline(never)]
    fn prize<B: Board>(&self, afterstate: B) -> f64 {
        let Some(next) = self.next else { return 1.0 };
        next.prize(self.masked, afterstate).expect("it was verified").least
    }

    fn trust(&self, layer: usize) -> f64 {
        let is_inside = layer + self.masked.dynamics.reach() < self.masked.layers;
        if is_inside { trust(&self.masked.endgame, layer) } else { 0.0 }
    }

    #[inline(always)]
    fn gain(&self) -> f64 {
        0.0
    }

    #[inline(always)]
    fn is_success<B: Board>(&self, _: B) -> bool {
        false
    }
}
