//! What the rules allow after a move.

use g2048_env::{Grid, Rules};

fn successors(afterstate: &Grid) -> impl Iterator<Item = Grid> {
    let spawns = Rules::new(afterstate.size()).spawns(afterstate);
    spawns.into_iter().map(|spawn| afterstate.with_rank(spawn.cell, spawn.rank))
}

/// Whether `board` is the afterstate with one new tile.
pub fn follows(board: &Grid, afterstate: &Grid) -> bool {
    successors(afterstate).any(|successor| successor == *board)
}

/// Whether the new tile on `board` could be the one that lay there before the move. A tile may start
/// to slide a frame late, and hide the true new tile until then.
pub fn may_linger(board: &Grid, from: &Grid, afterstate: &Grid) -> bool {
    let mut cells = board.ranks().iter().zip(from.ranks()).zip(afterstate.ranks());
    cells.any(|((seen, old), predicted)| seen != predicted && seen == old)
}

/// Whether some new tile would leave no move.
pub fn can_die(afterstate: &Grid) -> bool {
    successors(afterstate).any(|board| board.legal().is_empty())
}
