//! The replays of 2048verse. Each record is a move and its new tile, and the first two are the
//! opening tiles.

use super::reading::Context;
use super::{NewTile, Record, RecordError};
use crate::Direction::{self, Down, Left, Right, Up};
use crate::Size;

/// The old form's digits after the 95 of ASCII: code page 850, from its first letter on.
const OLD_LETTERS: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒá";

fn unreadable(cause: impl ToString) -> RecordError {
    RecordError::Unreadable { form: "2048verse replay", cause: cause.to_string() }
}

fn digit(letter: char) -> Option<usize> {
    let from = |first: char, value: usize| Some(letter as usize - first as usize + value);
    match letter {
        '0'..='9' => from('0', 0),
        'a'..='z' => from('a', 10),
        'A'..='Z' => from('A', 36),
        'À'..='ÿ' => from('À', 62),
        '¤' => Some(126),
        '¾' => Some(127),
        _ => None,
    }
}

fn old_digit(letter: char) -> Option<usize> {
    (' '..='~').chain(OLD_LETTERS.chars()).position(|known| known == letter)
}

fn digits(
    letters: impl Iterator<Item = char>,
    digit: fn(char) -> Option<usize>,
) -> Result<Vec<usize>, RecordError> {
    let read = |(place, letter): (usize, char)| {
        digit(letter).ok_or_else(|| {
            unreadable(format!(
                "character {} after its header, {letter:?}, is none of its",
                place + 1
            ))
        })
    };
    letters.enumerate().map(read).collect()
}

fn game(
    size: Size,
    mut records: impl Iterator<Item = (Direction, NewTile)>,
    context: Context,
) -> Result<Record, RecordError> {
    let opening: Vec<NewTile> = records.by_ref().take(2).map(|record| record.1).collect();
    let record = context.opening(size, &opening).filter(|_| opening.len() == 2);
    let mut record =
        record.ok_or_else(|| unreadable("it does not open with tiles in two cells"))?;
    records.try_for_each(|(direction, new)| record.step_with(direction, new))?;
    Ok(record)
}

/// `ROWSxCOLUMNS-MODE_`, then three digits of base 128 a record. `None` without that header.
pub(super) fn read(text: &str, context: Context) -> Option<Result<Record, RecordError>> {
    let (header, body) = text.split_once('_')?;
    let (size, mode) = header.split_once('-')?;
    let (rows, columns) = size.split_once('x')?;
    let size = Size::new(rows.parse().ok()?, columns.parse().ok()?);
    let record = |digits: &[usize]| {
        let code = digits[1] << 7 | digits[2];
        let new = NewTile { row: code >> 7 & 7, column: code >> 4 & 7, tile: 2 << (code >> 2 & 3) };
        ([Up, Down, Left, Right][code & 3], new)
    };
    (!mode.contains(char::is_whitespace)).then(|| {
        let digits = digits(body.chars().filter(|letter| !letter.is_whitespace()), digit)?;
        let read = game(size?, digits.chunks_exact(3).map(record), context)?;
        match digits.len() % 3 {
            0 => Ok(read),
            _ => Err(unreadable(format!("it is cut short in move {}", read.moves.len() + 1))),
        }
    })
}

/// `replay_`, then a character a record, on 4x4. `None` without that header.
pub(super) fn read_old(text: &str, context: Context) -> Option<Result<Record, RecordError>> {
    let body = text.strip_prefix("replay")?.strip_prefix(['_', ':'])?;
    let record = |code: usize| {
        let new = NewTile { row: code & 3, column: code >> 2 & 3, tile: 2 << (code >> 4 & 1) };
        (Direction::ALL[code >> 5], new)
    };
    let read = |body: &str| {
        let letters = body.chars().filter(|letter| !matches!(letter, '\r' | '\n'));
        game(Size::CLASSIC, digits(letters, old_digit)?.into_iter().map(record), context)
    };
    // A space is a digit: up, and a tile in the top left cell. At the end it is more often a stray.
    Some(read(body).or_else(|_| read(body.trim_end())))
}
