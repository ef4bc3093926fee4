//! Looking at each move of a game, whether an agent plays it or a record holds it.

use std::ops::ControlFlow;

use g2048_env::{Direction, Grid, Record};

/// Looks on at one game.
pub(crate) trait Follower {
    /// A board, and the move that is made on it; `None` for an illegal one. It may end the game there.
    fn see(&mut self, board: &Grid, direction: Option<Direction>) -> ControlFlow<()>;

    /// The game has ended on this board.
    fn finish(&mut self, last: &Grid, is_lost: bool);
}

/// Makes the follower of a game number. Any of the threads may call it.
pub(crate) type Followers<'a> = dyn Fn(u64) -> Box<dyn Follower + 'a> + Sync + 'a;

/// Shows a follower a game that has been played.
pub(crate) fn follow_record(record: &Record, follower: &mut dyn Follower) {
    let mut plies = record.plies();
    match plies.find(|ply| follower.see(&ply.board, Some(ply.direction)).is_break()) {
        Some(ply) => follower.finish(&ply.board, false),
        None => follower.finish(record.env().board(), record.env().terminated()),
    }
}
