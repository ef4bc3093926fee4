//! A cost on keeping large tiles outside a formation.
//!
//! Left alone, a network settles early on a row of large tiles, and never finds a better shape.

use g2048_env::Symmetry;
use g2048_env::fast::Board;
use g2048_tables::Pattern;

/// Tiles below this rank, 128, go where they like.
const LARGE: u8 = 7;

/// Makes each move cost some points while the largest tiles are out of formation.
///
/// A move never costs more than its future is worth. So a network that expects little learns that
/// leaving the formation is the end, and one that expects much hardly feels the cost.
///
/// ```
/// use g2048_agents::ntuple::Steering;
/// use g2048_env::Grid;
///
/// let steering = Steering::new(&"XX./XX./...".parse()?, 100.0);
/// assert!(steering.is_kept("2 4 8/0 128 256/0 2 512".parse::<Grid>()?));
/// assert!(!steering.is_kept("2 4 8/0 0 2/128 256 512".parse::<Grid>()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Steering {
    /// By cell, a bit for each symmetry in which the formation covers it.
    covers: [u8; 64],
    cells: usize,
    points: f32,
}

impl Steering {
    /// The formation is the pattern's cells that are not free, in any symmetry.
    pub fn new(formation: &Pattern, points: f32) -> Steering {
        let mut covers = [0; 64];
        for (number, symmetry) in Symmetry::all(formation.size()).enumerate() {
            formation.held_cells().for_each(|cell| covers[symmetry.cell(cell)] |= 1 << number);
        }
        Steering { covers, cells: formation.held_cells().count(), points }
    }

    /// Whether one image of the formation has a copy of each of the largest tiles, as many as it has
    /// cells.
    #[inline(always)]
    pub fn is_kept<B: Board>(&self, board: B) -> bool {
        let mut by_rank = [0u8; 64];
        for (&rank, &cover) in board.bytes().iter().zip(&self.covers) {
            by_rank[usize::from(rank) % 64] |= cover;
        }
        let (mut large, mut images) = (board.tiles_present() >> LARGE << LARGE, u8::MAX);
        for _ in 0..self.cells {
            let Some(rank) = large.checked_ilog2() else { break };
            images &= by_rank[rank as usize];
            large ^= 1 << rank;
        }
        images != 0
    }

    /// What a move from `board` costs, given its afterstate's value.
    #[inline(always)]
    pub(super) fn cost<B: Board>(&self, board: B, value: f32) -> f32 {
        if self.is_kept(board) { 0.0 } else { self.points.min(value.max(0.0)) }
    }
}
