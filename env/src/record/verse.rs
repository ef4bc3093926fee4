//! The replays of 2048verse. Each record is a move and its new tile, and the first two are the
//! opening tiles.

use super::context::Context;
use super::{NewTile, Record, RecordError, spans};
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
    // Windows writes the one digit that Latin-1 lacks as this byte.
    let letter = if letter == '\u{83}' { 'ƒ' } else { letter };
    (' '..='~').chain(OLD_LETTERS.chars()).position(|known| known == letter)
}

fn digits(
    letters: impl Iterator<Item = char>,
    digit: fn(char) -> Option<usize>,
) -> Result<Vec<u8>, RecordError> {
    let read = |(place, letter): (usize, char)| {
        digit(letter).map(|digit| digit as u8).ok_or_else(|| {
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

/// Whether these bytes start with a size such as `3x4`.
fn is_sized(bytes: &[u8]) -> bool {
    matches!(bytes, [b'0'..=b'9', b'x', b'0'..=b'9', ..])
}

/// The first word of a line that starts as `is_header` wants.
fn find_word(line: &str, is_header: fn(&str) -> bool) -> Option<usize> {
    let is_start = |at: usize| at == 0 || b" \t`\"':=>".contains(&line.as_bytes()[at - 1]);
    (0..line.len()).find(|&at| is_start(at) && is_header(&line[at..]))
}

pub(super) fn find(line: &str) -> Option<usize> {
    find_word(line, |text| {
        let after_mode = || text.bytes().take(64).find(|byte| b" _".contains(byte));
        is_sized(text.as_bytes()) && text[3..].starts_with('-') && after_mode() == Some(b'_')
    })
}

/// `ROWSxCOLUMNS-MODE_`, then three digits of base 128 a record.
pub(super) fn read(text: &str, context: Context) -> Result<Record, RecordError> {
    let body = spans::before_closing(text.split_once('_').map_or("", |(_, body)| body));
    let record = |digits: &[u8]| {
        let code = usize::from(digits[1]) << 7 | usize::from(digits[2]);
        let new = NewTile { row: code >> 7 & 7, column: code >> 4 & 7, tile: 2 << (code >> 2 & 3) };
        ([Up, Down, Left, Right][code & 3], new)
    };
    let digits = digits(body.chars().filter(|letter| !letter.is_whitespace()), digit)?;
    let read = game(text[..3].parse()?, digits.chunks_exact(3).map(record), context)?;
    match digits.len() % 3 {
        0 => Ok(read),
        _ => Err(unreadable(format!("it is cut short in move {}", read.moves.len() + 1))),
    }
}

pub(super) fn find_old(line: &str) -> Option<usize> {
    // An opening tile's digit is one of the first 32.
    let is_bare = matches!(
        line.trim_start().strip_prefix("replay").map(str::as_bytes),
        Some([b':', ..] | [b' '..=b'?', b' '..=b'?', ..])
    );
    line.find("replay")
        .filter(|_| is_bare)
        .or_else(|| find_word(line, |it| it.starts_with("replay_")))
}

/// `replay`, perhaps `_` or `:` and then perhaps a size, and a character a record.
pub(super) fn read_old(text: &str, context: Context) -> Result<Record, RecordError> {
    let text = &text["replay".len()..];
    let (size, body) = match text.strip_prefix(['_', ':']) {
        Some(rest) if is_sized(rest.as_bytes()) => (rest[..3].parse()?, &rest[3..]),
        rest => (Size::CLASSIC, rest.unwrap_or(text)),
    };
    let record = |code: u8| {
        let code = usize::from(code);
        let new = NewTile { row: code & 3, column: code >> 2 & 3, tile: 2 << (code >> 4 & 1) };
        (Direction::ALL[code >> 5], new)
    };
    let read = |body: &str| {
        let letters = body.chars().filter(|letter| !matches!(letter, '\r' | '\n'));
        game(size, digits(letters, old_digit)?.into_iter().map(record), context)
    };
    // A space is a digit: up, and a tile in the top left cell. At the end it is more often a stray.
    read(body).or_else(|_| read(body.trim_end()))
}

impl Record {
    /// The text of a 2048verse replay that was saved as Latin-1, a byte a digit. `None` for any other
    /// file.
    pub fn latin1_replay(bytes: &[u8]) -> Option<String> {
        let readable = &bytes[..str::from_utf8(bytes).err()?.valid_up_to()];
        let is_header = |line: &str| find(line).or_else(|| find_old(line)).is_some();
        let is_replay = str::from_utf8(readable).ok()?.lines().any(is_header);
        is_replay.then(|| bytes.iter().copied().map(char::from).collect())
    }
}
