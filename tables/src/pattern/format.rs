//! The file of a pattern table. `docs/files.md` lists its parts.
//!
//! It is a row of records in the order in which the solver finishes them, each with its own checksum.
//! So a file that is being built is also the solver's checkpoint.

use std::ops::Range;

use g2048_env::{Rules, SpawnTable};
use serde::{Deserialize, Serialize};

use super::keys::Keys;
use super::masked::Masked;
use super::scale::Scale;
use super::{Endgame, Pattern};
use crate::TableError;
use crate::error::require;

/// The first bytes of every pattern table, and the last of a finished one.
pub const MAGIC: &[u8; 8] = b"G2048PAT";
const VERSION: u32 = 2;
/// The magic, the version and their checksum.
pub const OPENING: usize = 16;
/// A record's length and checksum.
pub const FRAME: usize = 12;
/// The most bytes that a description or an index may decode to.
const DECODED_LIMIT: usize = 1 << 26;

#[derive(Serialize, Deserialize)]
struct Description {
    rules_version: u32,
    spawns: String,
    patterns: Vec<String>,
    goal: u64,
    slack: Option<u64>,
    levels: u32,
}

/// What version 2 adds to the description.
#[derive(Default, Serialize, Deserialize)]
struct Additions {
    keep: Option<u64>,
    next: Option<(String, u64)>,
    packing: Packing,
}

/// What a layer's first record holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Packing {
    /// Its keys.
    #[default]
    Plain,
    /// Its keys in zstd, which suits a table with most boards.
    Compressed,
    /// Its keys, and then for each a byte with its share of play, from which a build carries on.
    WithShares,
}

/// What a file says before its layers.
pub struct Head {
    pub game: Masked,
    pub scale: Scale,
    pub packing: Packing,
}

/// Where a layer's two records start.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Entry {
    pub keys: u64,
    pub chances: u64,
    pub count: u64,
}

#[cfg(not(target_family = "wasm"))]
fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, bincode::config::standard()).expect("plain data encodes")
}

fn decode<T: for<'a> Deserialize<'a>>(bytes: &[u8]) -> Result<T, TableError> {
    let config = bincode::config::standard().with_limit::<DECODED_LIMIT>();
    let decoded = bincode::serde::decode_from_slice(bytes, config);
    decoded.map(|(value, _)| value).map_err(|_| TableError::Damaged("a record does not decode"))
}

/// A record as it is stored.
#[cfg(not(target_family = "wasm"))]
pub fn framed(contents: &[u8]) -> Vec<u8> {
    let length = (contents.len() as u64).to_le_bytes();
    [&length[..], &checksum(&length, contents), contents].concat()
}

/// It covers the length too, so that a run of zeros is no empty record.
fn checksum(length: &[u8], contents: &[u8]) -> [u8; 4] {
    let mut crc = crc32fast::Hasher::new();
    crc.update(length);
    crc.update(contents);
    crc.finalize().to_le_bytes()
}

/// Where the contents of the record at `start` lie, if its checksum is right.
pub fn record(file: &[u8], start: u64) -> Result<Range<usize>, TableError> {
    let found = || {
        let start = usize::try_from(start).ok()?;
        let (length, rest) = file.get(start..)?.split_first_chunk::<8>()?;
        let (stored, rest) = rest.split_first_chunk::<4>()?;
        let contents = rest.get(..usize::try_from(u64::from_le_bytes(*length)).ok()?)?;
        (checksum(length, contents) == *stored)
            .then(|| start + FRAME..start + FRAME + contents.len())
    };
    found().ok_or(TableError::Damaged("its checksum does not match"))
}

/// What comes before the layers.
#[cfg(not(target_family = "wasm"))]
pub fn head(endgame: &Endgame, scale: Scale, packing: Packing) -> Vec<u8> {
    let description = Description {
        rules_version: endgame.rules().version(),
        spawns: endgame.rules().spawn_table().to_string(),
        patterns: endgame.patterns().map(|pattern| pattern.to_string()).collect(),
        goal: endgame.goal(),
        slack: endgame.slack(),
        levels: scale.levels,
    };
    let additions = Additions { keep: endgame.keep, next: endgame.next.clone(), packing };
    [opening(MAGIC, VERSION), framed(&encode(&(description, additions)))].concat()
}

/// How every version of a file starts.
#[cfg(not(target_family = "wasm"))]
pub fn opening(magic: &[u8; 8], version: u32) -> Vec<u8> {
    let version = version.to_le_bytes();
    [&magic[..], &version, &checksum(magic, &version)].concat()
}

/// The file's version, if it is no later than `latest`.
pub fn check_opening(file: &[u8], magic: &[u8; 8], latest: u32) -> Result<u32, TableError> {
    if file.is_empty() {
        return Err(TableError::Empty);
    }
    if file.iter().zip(magic).any(|(found, expected)| found != expected) {
        return Err(TableError::NotATable);
    }
    let opening = file.get(magic.len()..OPENING).ok_or(TableError::CutShort)?;
    let (version, stored) = (&opening.as_chunks::<4>().0[0], &opening[4..]);
    require(checksum(magic, version) == stored, "its checksum does not match")?;
    match u32::from_le_bytes(*version) {
        known if known <= latest => Ok(known),
        newer => Err(TableError::NewerVersion(newer)),
    }
}

/// What comes after the layers, if they end at `start`.
#[cfg(not(target_family = "wasm"))]
pub fn tail(index: &[Entry], start: u64) -> Vec<u8> {
    [&framed(&encode(&index))[..], &start.to_le_bytes(), MAGIC].concat()
}

/// Reads a file's head, whether or not it is finished.
pub fn described(file: &[u8]) -> Result<Head, TableError> {
    let is_first_version = check_opening(file, MAGIC, VERSION)? <= 1;
    let head = &file[record(file, OPENING as u64)?];
    let (description, Additions { keep, next, packing }): (Description, _) =
        if is_first_version { (decode(head)?, Additions::default()) } else { decode(head)? };
    if description.rules_version > Rules::LATEST_VERSION {
        return Err(TableError::OtherRules(description.rules_version));
    }
    let game = description.endgame().and_then(|mut endgame| {
        (endgame.slack, endgame.keep, endgame.next) = (description.slack, keep, next);
        match is_first_version {
            true => Some(Masked::new(&endgame, Keys::positional(&endgame)?)),
            false => Some(Masked::latest(&endgame)),
        }
    });
    let game = game.ok_or(TableError::Damaged("it describes no endgame"))?;
    require(description.levels > 0, "its chances have no scale")?;
    Ok(Head { game, scale: Scale { levels: description.levels, is_first_version }, packing })
}

/// Reads a finished file's head and tail.
pub fn read(file: &[u8]) -> Result<(Head, Vec<Entry>), TableError> {
    check_opening(file, MAGIC, VERSION)?;
    let before_magic = file[OPENING..].strip_suffix(MAGIC).ok_or(TableError::CutShort)?;
    let index_start = before_magic.last_chunk().ok_or(TableError::CutShort)?;

    let head = described(file)?;
    let index: Vec<Entry> = decode(&file[record(file, u64::from_le_bytes(*index_start))?])?;
    require(index.len() == head.game.layers, "its layers do not suit its endgame")?;
    Ok((head, index))
}

impl Description {
    fn endgame(&self) -> Option<Endgame> {
        let patterns: Option<Vec<Pattern>> =
            self.patterns.iter().map(|one| one.parse().ok()).collect();
        let spawns: SpawnTable = self.spawns.parse().ok()?;
        Endgame::new(&patterns?, self.goal, spawns).ok()
    }
}
