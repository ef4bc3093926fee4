//! The replays of 2048next: base64 of a header, tagged records and a CRC-32.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::context::Context;
use super::{KEPT_POSITIONS, NewTile, Record, RecordError, spans};
use crate::{Direction, Env, Grid, Size, SpawnTable};

const HAS_START_TIME: u8 = 1;
const HAS_WIDE_OPENING: u8 = 8;

/// Every lower tag is a move on a board of up to 16 cells.
const UNDO: u8 = 0x80;
const UNDO_SEVERAL: u8 = 0x81;
const CHECKPOINT: u8 = 0x82;
const EXTENSION: u8 = 0x83;
const END: u8 = 0x84;
const WIDE_MOVE: u8 = 0x85;

/// The extension with the mode's key, such as `spawn50_3x3_pow2_no_undo`.
const MODE: usize = 1;
/// The one that says whether tiles are powers of two.
const RULESET: usize = 2;
/// The one with the next move's tile, where that is above 4.
const LARGE_TILE: usize = 8;

/// The modes with cells or moves that the usual rules do not have, by the first word of their keys.
const OTHER_GAMES: [&str; 6] = ["diag", "dirlock", "fib", "item", "obstacle", "stone"];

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

    /// LEB128. Only times pass a `usize`, and they are not used.
    fn number(&mut self) -> Result<usize, RecordError> {
        let number = leb128::read::unsigned(&mut self.0)
            .map_err(|_| unreadable("it ends inside a record"))?;
        Ok(number.try_into().unwrap_or(usize::MAX))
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

/// What the extensions so far have said.
#[derive(Default)]
struct Extensions {
    spawns: Option<SpawnTable>,
    next_tile: Option<u64>,
}

impl Extensions {
    fn read(&mut self, bytes: &mut Bytes, context: Context) -> Result<(), RecordError> {
        let (kind, length) = (bytes.number()?, bytes.number()?);
        match (kind, bytes.take(length)?) {
            (MODE, key) => self.spawns = spawns_of(&String::from_utf8_lossy(key), context)?,
            (RULESET, name) if name != b"pow2" => {
                return Err(unreadable("its tiles are not powers of two"));
            }
            (LARGE_TILE, tile) => self.next_tile = Some(Bytes(tile).number()? as u64),
            _ => {}
        }
        Ok(())
    }
}

/// The new tiles that a mode names. With `spawn80`, 80% are a 2.
fn spawns_of(key: &str, context: Context) -> Result<Option<SpawnTable>, RecordError> {
    if let Some(mode) = OTHER_GAMES.iter().find(|&mode| key.starts_with(mode)) {
        return Err(unreadable(format!("its mode, {mode}, has other rules than 2048")));
    }
    let Some(rest) = key.strip_prefix("spawn") else { return Ok(None) };
    match rest.split('_').next().unwrap_or_default().parse::<u64>() {
        Ok(twos @ ..=100) => Ok(Some(SpawnTable::of_fours((100 - twos) as f64 / 100.0))),
        _ if context.spawns.is_some() => Ok(None),
        _ => Err(unreadable("its player chose the chance of a 4, and it is not saved: give it")),
    }
}

fn apply(
    tag: u8,
    bytes: &mut Bytes,
    record: &mut Record,
    large_tile: Option<u64>,
) -> Result<(), RecordError> {
    let step = |record: &mut Record, direction, new: NewTile| {
        record.step_with_any(direction, NewTile { tile: large_tile.unwrap_or(new.tile), ..new })
    };
    let (size, code) = (record.env.rules().size(), usize::from(tag));
    match tag {
        ..UNDO => {
            step(record, Direction::ALL[code & 3], new_tile(size, code >> 2 & 15, code >> 6))?
        }
        WIDE_MOVE => {
            let direction = Direction::ALL.get(usize::from(bytes.byte()?));
            let direction = *direction.ok_or_else(|| unreadable("it has diagonal moves"))?;
            step(record, direction, new_tile(size, bytes.number()?, bytes.byte()?.into()))?;
        }
        UNDO | UNDO_SEVERAL => {
            let count = if tag == UNDO { 1 } else { bytes.number()? };
            if !(0..count).all(|_| record.undo()) {
                return Err(unreadable("it takes back more moves than were made"));
            }
        }
        CHECKPOINT => return checkpoint(bytes, record),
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
    let mut extensions = Extensions::default();
    while let Ok(tag) = bytes.byte() {
        match tag {
            EXTENSION => extensions.read(&mut bytes, context)?,
            _ => apply(tag, &mut bytes, &mut record, extensions.next_tile.take())?,
        }
    }
    let Some(spawns) = extensions.spawns else { return Ok(record) };
    // The mode may be named after the moves. They have their own tiles, so other chances change none.
    let env = Env::new(record.env.rules().with_spawn_table(spawns), 0);
    Ok(Record { env: env.with_undo_limit(KEPT_POSITIONS), ..record }.until(usize::MAX))
}

pub(super) fn find(line: &str) -> Option<usize> {
    line.find("REPLAY_v")
}

pub(super) fn read(text: &str, context: Context) -> Result<Record, RecordError> {
    match text.strip_prefix("REPLAY_v1RPL_B64_") {
        Some(encoded) => game(spans::before_closing(encoded), context),
        None => Err(unreadable("only the form that starts with REPLAY_v1RPL_B64_ is known")),
    }
}
