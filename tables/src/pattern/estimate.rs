//! Counting an endgame's boards, before any is listed.

use g2048_env::tile_of;

use super::Endgame;
use super::crowding::limit;
use crate::space::Dynamics;

/// A layer of up to this many boards is listed whole.
const WHOLE_LAYER: f64 = 300_000.0;

/// What building a table will take. The figures err on the high side.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The boards in the table.
    pub afterstates: u64,
    /// Peak memory in bytes.
    pub memory: u64,
    /// The file's size in bytes.
    pub disk: u64,
}

impl Estimate {
    /// In a large layer, play reaches under this share of the boards as afterstates.
    const REACHED: f64 = 0.2;
    const DISK_PER_AFTERSTATE: f64 = 2.7;
    const DISK_PER_PRUNED_AFTERSTATE: f64 = 5.0;
    /// For each afterstate of the largest layer, besides the layers that are kept.
    const WORKING_BYTES: f64 = 150.0;
    const BYTES_PER_KEPT_LAYER: f64 = 30.0;

    /// The estimate for an endgame.
    pub fn of(endgame: &Endgame) -> Estimate {
        let layers = afterstates_by_layer(endgame);
        let (total, largest) = (layers.iter().sum::<f64>(), layers.into_iter().fold(0.0, f64::max));
        let kept = Estimate::BYTES_PER_KEPT_LAYER * Dynamics::new(endgame.rules()).reach() as f64;
        let per_afterstate = match endgame.keep {
            Some(_) => Estimate::DISK_PER_PRUNED_AFTERSTATE,
            None => Estimate::DISK_PER_AFTERSTATE,
        };
        Estimate {
            afterstates: total as u64,
            memory: (2e7 + largest * (Estimate::WORKING_BYTES + kept)) as u64,
            disk: (1e3 + total * per_afterstate) as u64 + 64 * endgame.layers() as u64,
        }
    }
}

/// Each layer's estimated afterstates.
pub(super) fn afterstates_by_layer(endgame: &Endgame) -> Vec<f64> {
    let reached = |boards: f64| boards.min(WHOLE_LAYER).max(Estimate::REACHED * boards);
    let shapes = endgame.patterns().len() as f64;
    let counts = Counts::new(endgame);
    let size = |layer| (shapes * reached(counts.boards(layer))).min(limit(endgame, layer));
    (0..endgame.layers()).map(size).collect()
}

/// By number of cells and then by layer, the ways to fill that many cells.
pub(super) struct Counts {
    ways: Vec<Vec<f64>>,
    ranks: u8,
}

impl Counts {
    pub fn new(endgame: &Endgame) -> Counts {
        let ranks = endgame.goal().ilog2() as u8;
        let mut ways = vec![vec![0.0; endgame.layers()]; endgame.free_count() + 1];
        ways[0][0] = 1.0;
        for cells in 1..ways.len() {
            for layer in 0..endgame.layers() {
                let rest = (0..ranks).filter_map(|rank| layer.checked_sub(step(rank)));
                ways[cells][layer] = rest.map(|rest| ways[cells - 1][rest]).sum();
            }
        }
        Counts { ways, ranks }
    }

    fn boards(&self, layer: usize) -> f64 {
        self.ways[self.ways.len() - 1][layer]
    }

    /// If a layer is small, visits the free cells' ranks on each of its boards.
    pub fn each_board_if_few(&self, layer: usize, visit: &mut impl FnMut(&[u8])) {
        if self.boards(layer) <= WHOLE_LAYER {
            self.fill(&mut Vec::new(), layer, visit);
        }
    }

    fn fill(&self, filled: &mut Vec<u8>, left: usize, visit: &mut impl FnMut(&[u8])) {
        let open = self.ways.len() - 1 - filled.len();
        if self.ways[open][left] == 0.0 {
            return;
        }
        if open == 0 {
            return visit(filled);
        }
        for rank in (0..self.ranks).take_while(|&rank| step(rank) <= left) {
            filled.push(rank);
            self.fill(filled, left - step(rank), visit);
            filled.pop();
        }
    }
}

/// The layers that a tile adds.
fn step(rank: u8) -> usize {
    tile_of(rank) as usize / 2
}
