//! One row a game.

use std::io::{self, Write};

use g2048_env::Size;

use crate::GameResult;

const COLUMNS: &str = "agent,game,score,max_tile,moves,truncated,ending,goal_moves,goal_score,size";

/// A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text.
pub fn as_text(cell: &str) -> String {
    let formula = cell.starts_with(['=', '+', '-', '@', '\t', '\r']);
    if formula { format!("'{cell}") } else { cell.to_owned() }
}

/// Writes results as CSV.
pub struct GameCsv<W: Write>(csv::Writer<W>);

impl<W: Write> GameCsv<W> {
    /// Writes the header.
    pub fn new(out: W) -> io::Result<GameCsv<W>> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(COLUMNS.split(','))?;
        Ok(GameCsv(writer))
    }

    /// Writes one agent's games.
    pub fn write(&mut self, agent: &str, size: Size, results: &[GameResult]) -> io::Result<()> {
        let agent = as_text(agent);
        for result in results {
            let GameResult { game, score, max_tile, moves, ending, first_goal, .. } = *result;
            let (goal_moves, goal_score) = first_goal.unzip();
            let (truncated, ending) = (ending.is_truncated(), ending.name());
            self.0
                .serialize((
                    &agent, game, score, max_tile, moves, truncated, ending, goal_moves,
                    goal_score, size,
                ))
                .map_err(into_io)?;
        }
        Ok(())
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
