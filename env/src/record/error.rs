//! Why a move, or a record, is refused.

use crate::notation::ParseError;
use crate::{Direction, Grid, GridError, SizeError, SpawnTable};

pub(super) const MAX_BYTES: usize = 64 << 20;

/// A move that a [`Record`](crate::Record) cannot take. Moves, rows and columns are numbered from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum MoveError {
    #[error("move {number} is `{letter}`, not U, R, D or L")]
    Letter { number: u64, letter: char },
    #[error("move {number}, {direction}, is illegal on {}", board.to_line())]
    Illegal { number: u64, direction: Direction, board: Grid },
    #[error("move {number} is past the move limit")]
    Limit { number: u64 },
    #[error(
        "move {number}, {direction}, leaves no empty cell at row {row}, column {column} for its new tile: {}",
        afterstate.to_line()
    )]
    Place { number: u64, direction: Direction, row: usize, column: usize, afterstate: Grid },
    #[error("move {number} brings a {tile}, which is none of this game's new tiles")]
    Tile { number: u64, tile: u64 },
    #[error("move {number} cannot be: no move and new tile lead from {} to {}", from.to_line(), to.to_line())]
    Leap { number: u64, from: Box<Grid>, to: Box<Grid> },
    #[error("move {number} is given as {direction}, which does not lead from {} to {}", from.to_line(), to.to_line())]
    Contradiction { number: u64, direction: Direction, from: Box<Grid>, to: Box<Grid> },
}

/// Text that is no game.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum RecordError {
    #[error("it is empty")]
    Empty,
    #[error("a record takes at most {} MiB", MAX_BYTES >> 20)]
    TooLong,
    #[error(
        "it is no g2048 record or link, no list of boards, and no replay of 2048verse or 2048next"
    )]
    Unknown,
    #[error("it holds {0} games: choose one with the setting `pick`, from 1 to {0}")]
    Several(usize),
    #[error("there is no game {wanted} in it: it holds {games}")]
    NoSuchGame { wanted: usize, games: usize },
    #[error("the record is of version {0}, and needs a newer g2048")]
    Newer(u64),
    #[error("the {form} cannot be read: {cause}")]
    Unreadable { form: &'static str, cause: String },
    #[error("board {number}: {cause}")]
    Board { number: usize, cause: ParseError },
    #[error("the game's new tiles are {found}, not {expected}")]
    OtherSpawns { found: Box<SpawnTable>, expected: Box<SpawnTable> },
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error(transparent)]
    Grid(#[from] GridError),
    #[error(transparent)]
    Size(#[from] SizeError),
}
