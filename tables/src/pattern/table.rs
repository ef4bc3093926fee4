//! A solved endgame, read where it lies.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use super::Endgame;
use super::format::{self, Entry};
use super::layer::{Directory, Scale};
use crate::TableError;
use crate::error::require;

/// For the afterstates of an endgame, the chance of making its goal tile under perfect play.
///
/// Opening a table reads only its ends. Each layer's checksums are tested when it is first used.
pub struct PatternTable {
    file: Box<dyn AsRef<[u8]> + Send + Sync>,
    endgame: Endgame,
    scale: Scale,
    index: Vec<Entry>,
    opened: Vec<OnceLock<Layer>>,
}

struct Layer {
    keys: Range<usize>,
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
        let (endgame, scale, index) = format::read(file.as_ref())?;
        let opened = index.iter().map(|_| OnceLock::new()).collect();
        Ok(PatternTable { file: Box::new(file), endgame, scale, index, opened })
    }

    /// The endgame that was solved.
    pub fn endgame(&self) -> &Endgame {
        &self.endgame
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

    fn file(&self) -> &[u8] {
        (*self.file).as_ref()
    }

    fn records(&self, entry: &Entry) -> Result<[Range<usize>; 2], TableError> {
        let keys = format::record(self.file(), entry.keys)?;
        let chances = format::record(self.file(), entry.chances)?;
        let bytes = entry.count.checked_mul(self.scale.width() as u64);
        require(bytes == Some(chances.len() as u64), "its layers do not add up")?;
        Ok([keys, chances])
    }

    /// An afterstate's chance, or `None` if the table does not hold it.
    #[inline]
    pub(super) fn get(&self, layer: usize, key: u64) -> Result<Option<f64>, TableError> {
        let opened = match self.opened[layer].get() {
            Some(opened) => opened,
            None => self.open_layer(layer)?,
        };
        let (file, count) = (self.file(), self.index[layer].count as usize);
        let place = opened.directory.find(&file[opened.keys.clone()], key);
        let chance = |place| self.scale.chance(&file[opened.chances.clone()], count, place);
        Ok(place.filter(|&place| place < count).map(chance))
    }

    #[cold]
    fn open_layer(&self, layer: usize) -> Result<&Layer, TableError> {
        let [keys, chances] = self.records(&self.index[layer])?;
        let directory = Directory::new(&self.file()[keys.clone()]);
        Ok(self.opened[layer].get_or_init(|| Layer { keys, chances, directory }))
    }
}

/// Leaves out the millions of entries.
impl fmt::Debug for PatternTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let patterns: Vec<String> = self.endgame.patterns().map(|one| one.to_string()).collect();
        f.debug_struct("PatternTable")
            .field("patterns", &patterns)
            .field("goal", &self.endgame.goal())
            .finish_non_exhaustive()
    }
}
