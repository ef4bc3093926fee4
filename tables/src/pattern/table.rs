//! A solved endgame, read where it lies.

use std::fmt;
use std::io::Read;
use std::ops::Range;
use std::sync::OnceLock;

use super::Endgame;
use super::format::{self, Entry, Head, Packing};
use super::layer::Directory;
use super::masked::Masked;
use super::scale::Chances;
use crate::TableError;
use crate::error::require;

/// The most bytes that a key takes.
const LONGEST_KEY: u64 = 10;

/// For the afterstates of an endgame, the chance of making its goal tile under perfect play.
///
/// Opening a table reads only its ends. Each layer's checksums are tested when it is first used.
pub struct PatternTable {
    file: Box<dyn AsRef<[u8]> + Send + Sync>,
    head: Head,
    index: Vec<Entry>,
    opened: Vec<OnceLock<Layer>>,
}

struct Layer {
    /// Where its keys lie, unless they had to be unpacked.
    keys: Range<usize>,
    unpacked: Option<Vec<u8>>,
    chances: Range<usize>,
    directory: Directory,
}

impl PatternTable {
    /// The first bytes of a table's file.
    pub const MAGIC: &[u8; 8] = format::MAGIC;

    /// Maps a file into memory. If another program then cuts it short, the process ends with a message
    /// that names it.
    #[cfg(not(target_family = "wasm"))]
    pub fn open(path: &std::path::Path) -> Result<PatternTable, TableError> {
        // Opening a pipe would wait for a writer.
        if !path.metadata().map_err(TableError::Io)?.is_file() {
            return Err(TableError::NotATable);
        }
        PatternTable::from_bytes(super::mapped::Mapped::open(path).map_err(TableError::Io)?)
    }

    /// The table in a file's bytes.
    pub fn from_bytes(
        file: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Result<PatternTable, TableError> {
        let (head, index) = format::read(file.as_ref())?;
        let opened = index.iter().map(|_| OnceLock::new()).collect();
        Ok(PatternTable { file: Box::new(file), head, index, opened })
    }

    /// The endgame that was solved.
    pub fn endgame(&self) -> &Endgame {
        &self.head.game.endgame
    }

    pub(super) fn game(&self) -> &Masked {
        &self.head.game
    }

    /// The boards that it holds.
    pub fn afterstates(&self) -> u64 {
        self.index.iter().fold(0, |sum, entry| sum.saturating_add(entry.count))
    }

    /// The size of its file.
    pub fn bytes(&self) -> u64 {
        self.file().len() as u64
    }

    /// Reads the whole file, and tests every checksum.
    pub fn verify(&self) -> Result<(), TableError> {
        self.index.iter().try_for_each(|entry| self.records(entry).map(drop))
    }

    pub(crate) fn file(&self) -> &[u8] {
        (*self.file).as_ref()
    }

    fn records(&self, entry: &Entry) -> Result<[Range<usize>; 2], TableError> {
        let keys = format::record(self.file(), entry.keys)?;
        let chances = format::record(self.file(), entry.chances)?;
        let read = |count| self.head.scale.read(&self.file()[chances.clone()], count);
        let is_sound = usize::try_from(entry.count).ok().and_then(read).is_some();
        require(is_sound, "its layers do not add up")?;
        Ok([keys, chances])
    }

    /// A layer's packed keys, their directory, and their chances.
    #[inline]
    fn layer(&self, layer: usize) -> Result<(&[u8], &Directory, Chances<'_>), TableError> {
        let opened = match self.opened[layer].get() {
            Some(opened) => opened,
            None => self.open_layer(layer)?,
        };
        let (file, count) = (self.file(), opened.directory.count);
        let keys = opened.unpacked.as_deref().unwrap_or_else(|| &file[opened.keys.clone()]);
        let chances = self.head.scale.read(&file[opened.chances.clone()], count);
        Ok((
            keys,
            &opened.directory,
            chances.ok_or(TableError::Damaged("its layers do not add up"))?,
        ))
    }

    /// An afterstate's chance, or `None` if the table does not hold it.
    #[inline]
    pub(super) fn get(&self, layer: usize, key: u64) -> Result<Option<f64>, TableError> {
        let (keys, directory, chances) = self.layer(layer)?;
        Ok(directory.find(keys, key).map(|place| chances.at(place)))
    }

    /// No chance in a layer is higher.
    pub(super) fn top(&self, layer: usize) -> Result<f64, TableError> {
        Ok(self.layer(layer)?.2.top)
    }

    /// All the chances of a layer.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn values(&self, layer: usize) -> Result<crate::solver::Values, TableError> {
        let (keys, _, chances) = self.layer(layer)?;
        let keys: Vec<u64> = super::layer::Gaps::new(keys).collect();
        Ok(crate::solver::Values::new(&keys, chances.all()))
    }

    #[cold]
    fn open_layer(&self, layer: usize) -> Result<&Layer, TableError> {
        let (count, mut unpacked) = (self.index[layer].count, None);
        let [mut keys, chances] = self.records(&self.index[layer])?;
        match self.head.packing {
            Packing::Plain => {}
            Packing::WithShares => {
                keys.end = keys.start + keys.len().saturating_sub(count as usize)
            }
            Packing::Compressed => {
                let bytes = unpack(&self.file()[keys.clone()], LONGEST_KEY * count);
                unpacked = Some(bytes.ok_or(TableError::Damaged("a layer does not unpack"))?);
            }
        }
        let directory = Directory::new(unpacked.as_deref().unwrap_or(&self.file()[keys.clone()]));
        Ok(self.opened[layer].get_or_init(|| Layer { keys, unpacked, chances, directory }))
    }
}

/// The first `limit` bytes that zstd unpacks to.
pub(crate) fn unpack(packed: &[u8], limit: u64) -> Option<Vec<u8>> {
    let (decoder, mut bytes) = (ruzstd::decoding::StreamingDecoder::new(packed).ok()?, Vec::new());
    decoder.take(limit).read_to_end(&mut bytes).ok()?;
    bytes.shrink_to_fit();
    Some(bytes)
}

/// Leaves out the millions of entries.
impl fmt::Debug for PatternTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let patterns: Vec<String> = self.endgame().patterns().map(|one| one.to_string()).collect();
        f.debug_struct("PatternTable")
            .field("patterns", &patterns)
            .field("goal", &self.endgame().goal())
            .finish_non_exhaustive()
    }
}
