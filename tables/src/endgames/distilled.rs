//! The `.endgames` file: the most visited boards of several tables, compressed for download.

#[cfg(not(target_family = "wasm"))]
use g2048_env::Grid;

use super::{Endgames, Source};
use crate::error::require;
use crate::pattern::format::{self, OPENING};
use crate::{PatternTable, TableError};

/// The tables inside have versions of their own.
const VERSION: u32 = 1;
/// The most bytes that a file may unpack to.
const UNPACKED_LIMIT: u64 = 1 << 28;
const MOST_TABLES: usize = 100;

impl Endgames {
    /// The first bytes of a distilled file.
    pub const MAGIC: &[u8; 8] = b"G2048END";

    /// Unpacks and verifies what `Endgames::distil` made.
    pub fn read(file: &[u8]) -> Result<Endgames, TableError> {
        format::check_opening(file, Endgames::MAGIC, VERSION)?;
        let packed = format::record(file, OPENING as u64)?;
        require(packed.end == file.len(), "it has bytes after its end")?;
        let records = crate::pattern::unpack(&file[packed], UNPACKED_LIMIT + 1);
        let records = records.ok_or(TableError::Damaged("it does not unpack"))?;
        require(records.len() as u64 <= UNPACKED_LIMIT, "it unpacks to more than 256 MiB")?;

        let (mut endgames, mut start) = (Endgames::default(), 0);
        while start < records.len() {
            let record = format::record(&records, start as u64)?;
            start = record.end;
            let table = PatternTable::from_bytes(records[record].to_vec())?;
            table.verify()?;
            let source = Source::new(table, "the extract".to_owned(), String::new());
            let one = Source { is_distilled: true, is_verified: true.into(), ..source };
            let joined = endgames.and(Endgames::new(vec![one.into()]));
            endgames = joined.ok_or(TableError::Damaged("its tables are for different games"))?;
            require(endgames.tables.len() <= MOST_TABLES, "it holds more than 100 tables")?;
        }
        let is_whole = endgames.tables.iter().all(|source| endgames.next_of(source).is_ok());
        require(is_whole, "it lacks a table that another leads into")?;
        Ok(endgames)
    }
}

/// Why no distilled file was made.
#[cfg(not(target_family = "wasm"))]
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum DistilError {
    #[error(transparent)]
    Unsound(#[from] super::Unsound),
    #[error("no game came to a board of the tables: the network has to keep their shapes")]
    Unvisited,
    #[error("an extract holds at most {MOST_TABLES} tables")]
    TooMany,
    #[error("{0} bytes are too few to hold any board")]
    TooSmall(u64),
}

#[cfg(not(target_family = "wasm"))]
impl Endgames {
    /// A file of at most `max_bytes`, with the boards that matter most when play comes into the tables
    /// at `entries`. Tables that are distilled already go into it as they are.
    pub fn distil(&self, entries: &[Grid], max_bytes: u64) -> Result<Vec<u8>, DistilError> {
        use rayon::prelude::*;

        if self.playing.len() > MOST_TABLES {
            return Err(DistilError::TooMany);
        }
        let (distilled, whole): (Vec<_>, Vec<_>) = self.playing().partition(|one| one.is_distilled);
        let carried: Vec<u8> =
            distilled.iter().flat_map(|one| format::framed(one.table.file())).collect();
        let visits = whole.par_iter().map(|source| {
            let own =
                |entry: &Grid| if source.is_pruned() { source.raised(entry) } else { Some(*entry) };
            let entries: Vec<Grid> = entries.iter().filter_map(own).collect();
            crate::pattern::Visits::new(&source.table, &entries)
                .map_err(|cause| source.blame(cause))
        });
        let visits = visits.collect::<Result<Vec<_>, _>>()?;
        let mut counts: Vec<f32> = visits.iter().flat_map(|table| table.worths()).collect();
        if counts.is_empty() {
            return Err(DistilError::Unvisited);
        }
        counts.par_sort_unstable_by(|a, b| b.total_cmp(a));

        let file_of = |records: &[u8]| {
            let packed = zstd::encode_all(records, 19).expect("memory takes every write");
            [format::opening(Endgames::MAGIC, VERSION), format::framed(&packed)].concat()
        };
        let taken = if carried.is_empty() { 0 } else { file_of(&carried).len() as u64 };
        let room = max_bytes.saturating_sub(taken);
        // A board takes at least a byte. The size is nearly proportional to the boards, so a few
        // steps down find the most that fit.
        let mut kept = counts.len().min(room.min(UNPACKED_LIMIT / 8) as usize);
        while kept > 0 {
            let least = counts.get(kept).copied().unwrap_or(0.0);
            let tables = visits.iter().flat_map(|table| format::framed(&table.table(least)));
            let file = file_of(&carried.iter().copied().chain(tables).collect::<Vec<u8>>());
            if file.len() as u64 <= max_bytes {
                return Ok(file);
            }
            kept =
                (0.998 * kept as f64 * room as f64 / (file.len() as u64 - taken) as f64) as usize;
        }
        Err(DistilError::TooSmall(max_bytes))
    }
}
