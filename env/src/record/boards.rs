//! A list of boards, from which the moves and new tiles are worked out.
//!
//! Where one board ends is not written: a line of four cells is a row, or a 2x2 board. So each way
//! of cutting the text is tried, and the rules of the game tell which is meant.

use serde_json::Value;

use super::reading::Context;
use super::{Record, RecordError};
use crate::notation::{self, ParseError};

/// An 8x8 board with a frame, a title and a score.
const MOST_LINES: usize = 20;
/// No board takes more, even in HTML.
const LONGEST_BOARD: usize = 1 << 16;

/// A way of cutting that failed, and how far it came: in moves, and then in cells read.
struct Miss {
    progress: (usize, usize),
    error: RecordError,
}

fn follow<T: AsRef<str>>(
    pieces: impl Iterator<Item = T>,
    context: Context,
) -> Result<Record, Box<Miss>> {
    let mut game: Option<Record> = None;
    let mut cells = 0;
    for (number, piece) in (1..).zip(pieces) {
        let moves = game.as_ref().map_or(0, |game| game.moves.len());
        let miss = |cells, error| Box::new(Miss { progress: (moves, cells), error });
        let board = match piece.as_ref() {
            text if text.len() > LONGEST_BOARD => Err(ParseError::Several),
            text => notation::parse(text, context.notation),
        };
        let board = board.map_err(|cause| miss(cells, RecordError::Board { number, cause }))?;
        cells += board.size().cells();
        match &mut game {
            // A log also has the key presses that moved nothing.
            Some(game) if *game.env.board() == board => {}
            Some(game) => game.step_to(board).map_err(|error| miss(cells, error.into()))?,
            None => game = Record::from_board(context.rules(board.size()), 0, board).ok(),
        }
    }
    game.ok_or(Box::new(Miss { progress: (0, 0), error: RecordError::Unknown }))
}

pub(super) fn read(text: &str, context: Context) -> Result<Record, RecordError> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let is_blank = |line: &&str| line.trim_matches([' ', ',', ';']).is_empty();
    let lines: Vec<&str> = text.lines().collect();
    let filled: Vec<&str> = lines.iter().copied().filter(|line| !is_blank(line)).collect();

    let elements: Vec<Value> = serde_json::from_str(&text).unwrap_or_default();
    let as_text = |board: &Value| board.as_str().map_or(board.to_string(), str::to_owned);
    let blocks = lines.split(is_blank).filter(|block| !block.is_empty());
    let whole = [
        follow(blocks.map(|block| block.join("\n")), context),
        follow(elements.iter().map(as_text), context),
    ];
    let in_lines = |count| follow(filled.chunks(count).map(|lines| lines.join("\n")), context);
    let tries = whole.into_iter().chain((1..=MOST_LINES.min(filled.len())).map(in_lines));

    let (mut single, mut furthest) = (None, Miss { progress: (0, 0), error: RecordError::Unknown });
    for outcome in tries {
        match outcome {
            Ok(record) if !record.moves.is_empty() => return Ok(record),
            Ok(record) => single = single.or(Some(record)),
            Err(miss) if miss.progress > furthest.progress => furthest = *miss,
            Err(miss) => {
                if furthest.progress == (0, 0) && needs_option(&miss.error) {
                    furthest = *miss;
                }
            }
        }
    }
    single.ok_or(furthest.error)
}

/// Whether the text does look like boards, but cannot be read without an option.
fn needs_option(error: &RecordError) -> bool {
    use ParseError::{LooksLikeExponents, NeedsHexOrder};
    matches!(error, RecordError::Board { cause: LooksLikeExponents { .. } | NeedsHexOrder, .. })
}
