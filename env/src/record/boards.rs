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

/// A way of cutting that failed.
struct Miss {
    /// How likely it is to be the one that was meant: the moves made, whether the size is a usual
    /// one, and the cells read.
    standing: (usize, bool, usize),
    error: RecordError,
}

impl Miss {
    const NOTHING: Miss = Miss { standing: (0, false, 0), error: RecordError::Unknown };

    fn new(game: Option<&Record>, cells: usize, error: RecordError) -> Box<Miss> {
        use ParseError::{LooksLikeExponents, NeedsHexOrder};
        // Such a text does look like boards, though none was read.
        let needs_option = matches!(
            error,
            RecordError::Board { cause: LooksLikeExponents { .. } | NeedsHexOrder, .. }
        );
        let moves = game.map_or(0, |game| game.moves.len());
        let is_usual =
            game.is_some_and(|game| notation::size_notice(game.env.rules().size()).is_none());
        Box::new(Miss { standing: (moves, is_usual, cells + usize::from(needs_option)), error })
    }
}

type Outcome = Result<Record, Box<Miss>>;

fn follow(pieces: impl Iterator<Item = String>, context: Context) -> Outcome {
    let mut game: Option<Record> = None;
    let mut cells = 0;
    for (number, piece) in (1..).zip(pieces) {
        let board = match piece.len() {
            ..LONGEST_BOARD => notation::parse(&piece, context.notation),
            _ => Err(ParseError::Several),
        };
        let unread = |cause| Miss::new(game.as_ref(), cells, RecordError::Board { number, cause });
        let board = board.map_err(unread)?;
        cells += board.size().cells();
        match &mut game {
            // A log also has the key presses that moved nothing.
            Some(game) if *game.env.board() == board => {}
            Some(game) => {
                game.step_to(board).map_err(|error| Miss::new(Some(game), cells, error.into()))?
            }
            None => game = Record::from_board(context.rules(board.size()), 0, board).ok(),
        }
    }
    game.ok_or(Box::new(Miss::NOTHING))
}

/// Cuts at empty lines, and then after every so many lines.
fn cuts<'a>(lines: &'a [&str], context: Context<'a>) -> impl Iterator<Item = Outcome> + 'a {
    let is_blank = |line: &&str| line.trim_matches([' ', ',', ';']).is_empty();
    let filled: Vec<&str> = lines.iter().copied().filter(|line| !is_blank(line)).collect();
    let blocks = lines.split(is_blank).filter(|block| !block.is_empty());
    let counts = 1..=MOST_LINES.min(filled.len());
    let in_lines = move |count| follow(filled.chunks(count).map(|lines| lines.join("\n")), context);
    [follow(blocks.map(|block| block.join("\n")), context)].into_iter().chain(counts.map(in_lines))
}

pub(super) fn read(text: &str, context: Context) -> Result<Record, RecordError> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lines: Vec<&str> = text.lines().collect();
    let elements: Vec<Value> = serde_json::from_str(&text).unwrap_or_default();
    let as_text = |board: &Value| board.as_str().map_or(board.to_string(), str::to_owned);
    // A title, or the heading of a table's columns.
    let is_heading = |line: &str| {
        line.contains(char::is_alphabetic)
            && line.len() < LONGEST_BOARD
            && notation::parse(line, context.notation).is_err()
    };
    let below_heading = lines.split_first().filter(|(first, _)| is_heading(first));
    let tries = [follow(elements.iter().map(as_text), context)]
        .into_iter()
        .chain(cuts(&lines, context))
        .chain(below_heading.into_iter().flat_map(|(_, rest)| cuts(rest, context)));

    let (mut single, mut likeliest) = (None, Miss::NOTHING);
    for outcome in tries {
        match outcome {
            Ok(record) if !record.moves.is_empty() => return Ok(record),
            Ok(record) => single = single.or(Some(record)),
            Err(miss) if miss.standing > likeliest.standing => likeliest = *miss,
            Err(_) => {}
        }
    }
    // Two usual boards that no move joins also read as one tall board, which is hardly meant.
    let (moves, is_usual, _) = likeliest.standing;
    let is_broken = moves > 0 || is_usual && matches!(likeliest.error, RecordError::Move(_));
    single.filter(|_| !is_broken).ok_or(likeliest.error)
}
