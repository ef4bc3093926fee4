//! The replays of 2048next: base64 of a header, tagged records and a CRC-32.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::reading::Context;
use super::{NewTile, Record, RecordError};
use crate::{Direction, Grid, Size};

const HAS_START_TIME: u8 = 1;
const HAS_WIDE_OPENING: u8 = 8;

/// Every lower tag is a move on a board of up to 16 cells.
const UNDO: u8 = 0x80;
const UNDO_SEVERAL: u8 = 0x81;
const CHECKPOINT: u8 = 0x82;
const EXTENSION: u8 = 0x83;
const END: u8 = 0x84;
const WIDE_MOVE: u8 = 0x85;

/// The extension that names the rules.
const RULESET: usize = 2;

fn unreadable(cause: impl ToString) -> RecordError {
    RecordError::Unreadable { form: "2048next replay", cause: cause.to_string() }
}

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], RecordError> {
        self.0.split_off(..count).ok_or_else(|| unreadable("it ends inside a record"))
    }

    fn byte(&mut self) -> Result<u8, RecordError> {
        Ok(self.take(1)?[0])
    }

    /// Seven bits a byte, the lowest first. Only times pass a `usize`, and they are not used.
    fn number(&mut self) -> Result<usize, RecordError> {
        let length = self.0.iter().take_while(|&&byte| byte >= 0x80).count() + 1;
        let digits = self.take(length)?.iter().rev().map(|byte| usize::from(byte & 0x7f));
        Ok(digits.fold(0, |number: usize, digit| number.saturating_mul(128) | digit))
    }
}

fn new_tile(size: Size, cell: usize, four: usize) -> NewTile {
    NewTile::in_cell(size, cell, 2 << (four & 1))
}

fn opening(bytes: &mut Bytes, context: Context) -> Result<Record, RecordError> {
    let (sides, flags, count) = (usize::from(bytes.byte()?), bytes.byte()?, bytes.byte()?);
    let size = Size::new(sides >> 4, sides & 15)?;
    if flags & HAS_START_TIME != 0 {
        bytes.number()?;
    }
    let tile = |_| match flags & HAS_WIDE_OPENING {
        0 => bytes.byte().map(usize::from).map(|code| new_tile(size, code & 15, code >> 4)),
        _ => bytes.number().map(|code| new_tile(size, code >> 1, code)),
    };
    let tiles = (0..count).map(tile).collect::<Result<Vec<_>, _>>()?;
    context
        .opening(size, &tiles)
        .ok_or_else(|| unreadable("an opening tile has no cell of its own"))
}

/// A whole board, at five bits a cell. It sets up a game, or repeats the board of one under way.
fn checkpoint(bytes: &mut Bytes, record: &mut Record) -> Result<(), RecordError> {
    let rules = *record.env.rules();
    let packed = bytes.take((5 * rules.size().cells()).div_ceil(8))?;
    let bit = |at: usize| packed[at / 8] >> (at % 8) & 1;
    let rank = |cell: usize| (0..5).map(|place| bit(5 * cell + place) << place).sum();
    let ranks: Vec<u8> = (0..rules.size().cells()).map(rank).collect();
    let board = Grid::from_ranks(rules.size(), &ranks)?;
    match record.moves.len() {
        0 => *record = Record::from_board(rules, 0, board)?,
        _ if board == *record.env.board() => {}
        moves => return Err(unreadable(format!("its board is changed after move {moves}"))),
    }
    Ok(())
}

fn apply(tag: u8, bytes: &mut Bytes, record: &mut Record) -> Result<(), RecordError> {
    let (size, code) = (record.env.rules().size(), usize::from(tag));
    match tag {
        ..UNDO => {
            record.step_with(Direction::ALL[code & 3], new_tile(size, code >> 2 & 15, code >> 6))?
        }
        WIDE_MOVE => {
            let direction = Direction::ALL.get(usize::from(bytes.byte()?));
            let direction = *direction.ok_or_else(|| unreadable("it has diagonal moves"))?;
            record.step_with(direction, new_tile(size, bytes.number()?, bytes.byte()?.into()))?;
        }
        UNDO | UNDO_SEVERAL => {
            let count = if tag == UNDO { 1 } else { bytes.number()? };
            if !(0..count).all(|_| record.undo()) {
                return Err(unreadable("it takes back more moves than were made"));
            }
        }
        CHECKPOINT => return checkpoint(bytes, record),
        EXTENSION => {
            let (kind, length) = (bytes.number()?, bytes.number()?);
            let is_usual = bytes.take(length)? == b"pow2" || kind != RULESET;
            return is_usual
                .then_some(())
                .ok_or_else(|| unreadable("its tiles are not powers of two"));
        }
        END => return Ok(()),
        _ => return Err(unreadable(format!("it has a record of the unknown kind {tag}"))),
    }
    // Moves and undos end with the time that they took.
    bytes.number().map(drop)
}

fn game(encoded: &str, context: Context) -> Result<Record, RecordError> {
    let damaged = || unreadable("it is damaged or cut short");
    let encoded: String = encoded.split_whitespace().collect();
    let file = STANDARD_NO_PAD.decode(encoded.trim_end_matches('=')).map_err(|_| damaged())?;
    let (body, &sum) = file.split_last_chunk().ok_or_else(damaged)?;
    let body = body.strip_prefix(b"RPL1").filter(|_| crc32fast::hash(body).to_le_bytes() == sum);
    let mut bytes = Bytes(body.ok_or_else(damaged)?);
    let mut record = opening(&mut bytes, context)?;
    while let Ok(tag) = bytes.byte() {
        apply(tag, &mut bytes, &mut record)?;
    }
    Ok(record)
}

/// `None` for a text without that program's prefix.
pub(super) fn read(text: &str, context: Context) -> Option<Result<Record, RecordError>> {
    Some(match text.strip_prefix("REPLAY_")?.strip_prefix("v1RPL_B64_") {
        Some(encoded) => game(encoded, context),
        None => Err(unreadable("only the form that starts with REPLAY_v1RPL_B64_ is known")),
    })
}
