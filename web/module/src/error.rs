//! What the module refuses.

use g2048_agents::FormatError;
use g2048_agents::review::ReviewError;
use g2048_env::notation::ParseError;
use g2048_env::{RecordError, Size, SpawnError};

/// Its message becomes that of a JavaScript error.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the request is malformed: {0}")]
    Request(#[from] serde_json::Error),
    #[error("{}", about_board(.0))]
    Board(#[from] ParseError),
    #[error("{0}")]
    Options(String),
    #[error("spawns: {0}")]
    Spawns(#[from] SpawnError),
    #[error(transparent)]
    Model(#[from] FormatError),
    #[error("the model is for a {made_for} board, not {size}")]
    OtherSize { made_for: Size, size: Size },
    #[error(transparent)]
    Endgames(#[from] g2048_tables::TableError),
    #[error("these tables are for another board")]
    OtherEndgames,
    #[error("no model has been read")]
    NoModel,
    #[error(transparent)]
    Review(#[from] ReviewError),
    #[error("{}", about_record(.0))]
    Record(#[from] RecordError),
    #[error("a game's moves are the letters U, R, D and L")]
    NoLetters,
    #[error("no game has been started")]
    NoGame,
}

fn about_record(error: &RecordError) -> String {
    match error {
        RecordError::Board { number, cause } => format!("board {number}: {}", about_board(cause)),
        RecordError::Several(games) => format!("it holds {games} games: give one at a time"),
        other => other.to_string(),
    }
}

/// Some of the parser's messages advise settings, which the browser does not have.
fn about_board(error: &ParseError) -> String {
    match error.clone() {
        ParseError::LooksLikeExponents { text, row, column } => {
            ParseError::Tile { text, row, column }.to_string()
        }
        ParseError::NeedsSize(cells) => {
            format!("{cells} cells make no square board: give the board as an array of rows")
        }
        ParseError::Word(_) | ParseError::NeedsHexOrder | ParseError::Several => {
            "this is not one board: give an array of rows, such as [[2, 0], [0, 4]]".to_owned()
        }
        other => other.to_string(),
    }
}
