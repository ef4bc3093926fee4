//! One row a game.

use std::io::{self, Write};

use g2048_env::Size;
use serde::Serialize;

use crate::{Ending, GameResult};

/// One game, under the titles of its columns.
#[derive(Serialize)]
pub struct GameRow<'a> {
    agent: &'a str,
    game: u64,
    score: u64,
    max_tile: u64,
    moves: u64,
    truncated: bool,
    ending: Ending,
    goal_moves: Option<u64>,
    goal_score: Option<u64>,
    size: Size,
    tile_sum: u64,
    board: String,
}

impl<'a> GameRow<'a> {
    /// The row of an agent's game.
    pub fn new(agent: &'a str, result: &GameResult) -> GameRow<'a> {
        let GameResult { game, score, max_tile, moves, ending, first_goal, board, .. } = *result;
        let (goal_moves, goal_score) = first_goal.unzip();
        GameRow {
            agent,
            game,
            score,
            max_tile,
            moves,
            truncated: ending.is_truncated(),
            ending,
            goal_moves,
            goal_score,
            size: board.size(),
            tile_sum: board.tile_sum(),
            board: board.to_line(),
        }
    }
}

/// A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text.
pub fn as_text(cell: &str) -> String {
    let formula = cell.starts_with(['=', '+', '-', '@', '\t', '\r']);
    if formula { format!("'{cell}") } else { cell.to_owned() }
}

/// Writes results as CSV.
pub struct GameCsv<W: Write>(csv::Writer<W>);

impl<W: Write> GameCsv<W> {
    /// The header comes with the first row.
    pub fn new(out: W) -> GameCsv<W> {
        GameCsv(csv::Writer::from_writer(out))
    }

    /// Writes one agent's games.
    pub fn write(&mut self, agent: &str, results: &[GameResult]) -> io::Result<()> {
        let agent = as_text(agent);
        let write = |result| self.0.serialize(GameRow::new(&agent, result));
        results.iter().try_for_each(write).map_err(into_io)
    }

    /// Flushes, and gives the writer back.
    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(|error| error.into_error())
    }
}

/// Keeps the kind of a failed write, which the `csv` crate's own conversion hides.
fn into_io(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
