//! The `.endgames` file: the most visited boards of several tables, compressed for download.

use std::io::Read;

#[cfg(not(target_family = "wasm"))]
use g2048_env::Grid;

use super::{Endgames, Source};
use crate::error::require;
use crate::pattern::format::{self, OPENING};
use crate::{PatternTable, TableError};

/// The most bytes that a file may unpack to.
const UNPACKED_LIMIT: u64 = 1 << 28;

impl Endgames {
    /// The first bytes of a distilled file.
    pub const MAGIC: &[u8; 8] = b"G2048END";

    /// Unpacks and verifies what `Endgames::distil` made.
    pub fn read(file: &[u8]) -> Result<Endgames, TableError> {
        format::check_opening(file, Endgames::MAGIC)?;
        let packed = format::record(file, OPENING as u64)?;
        require(packed.end == file.len(), "it has bytes after its end")?;
        let damaged = || TableError::Damaged("it does not unpack");
        let decoder = ruzstd::decoding::StreamingDecoder::new(&file[packed]);
        let mut records = Vec::new();
        let mut decoder = decoder.map_err(|_| damaged())?.take(UNPACKED_LIMIT + 1);
        decoder.read_to_end(&mut records).map_err(|_| damaged())?;
        require(records.len() as u64 <= UNPACKED_LIMIT, "it unpacks to more than 256 MiB")?;

        let (mut endgames, mut start) = (Endgames { is_distilled: true, ..Endgames::default() }, 0);
        while start < records.len() {
            let record = format::record(&records, start as u64)?;
            start = record.end;
            let table = PatternTable::from_bytes(records[record].to_vec())?;
            table.verify()?;
            let is_alike = endgames.rules().is_none_or(|rules| rules == table.endgame().rules());
            require(is_alike, "its tables are for different games")?;
            endgames.tables.push(Source { table, name: String::new(), remedy: String::new() });
        }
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
    #[error("{0} bytes are too few to hold any board")]
    TooSmall(u64),
}

#[cfg(not(target_family = "wasm"))]
impl Endgames {
    /// A file of at most `max_bytes`, with the boards that matter most when play comes into the tables
    /// at `entries`.
    pub fn distil(&self, entries: &[Grid], max_bytes: u64) -> Result<Vec<u8>, DistilError> {
        use rayon::prelude::*;

        // A network loses about four times as much a move with each doubling of the goal.
        let visits = self.tables.par_iter().map(|source| {
            let weight = (source.table.endgame().goal() as f64).powi(2);
            crate::pattern::Visits::new(&source.table, entries, weight)
                .map_err(|cause| source.blame(cause))
        });
        let visits = visits.collect::<Result<Vec<_>, _>>()?;
        let mut counts: Vec<f32> = visits.iter().flat_map(|table| table.counts()).collect();
        if counts.is_empty() {
            return Err(DistilError::Unvisited);
        }
        counts.par_sort_unstable_by(|a, b| b.total_cmp(a));

        // A board takes at least a byte. The size is nearly proportional to the boards, so a few
        // steps down find the most that fit.
        let mut kept = counts.len().min((max_bytes.min(UNPACKED_LIMIT / 8)) as usize);
        while kept > 0 {
            let least = counts.get(kept).copied().unwrap_or(0.0);
            let records: Vec<u8> =
                visits.iter().flat_map(|table| format::framed(&table.table(least))).collect();
            let packed = zstd::encode_all(&records[..], 19).expect("memory takes every write");
            let file = [format::opening(Endgames::MAGIC), format::framed(&packed)].concat();
            if file.len() as u64 <= max_bytes {
                return Ok(file);
            }
            kept = (0.998 * kept as f64 * max_bytes as f64 / file.len() as f64) as usize;
        }
        Err(DistilError::TooSmall(max_bytes))
    }
}
