//! The table file. `docs/solver.md` lists its fields.
//!
//! A checksum follows the version, the header and the layers. So a damaged version is not taken
//! for a newer one, nor a damaged length for a file that was cut short.

mod stream;

use std::io::{self, Read, Write};

use g2048_env::{MAX_RANK, RULES_VERSION, Rules, Size, SpawnTable, tile_of};

use super::ExactTable;
use super::keys::MAX_CELLS;
use super::table::Layer;
use crate::error::require;
use crate::{Goal, TableError};
use stream::{Sink, Source};

/// The first bytes of every table file.
pub const MAGIC: &[u8; 8] = b"G2048EXT";

const FORMAT_VERSION: u32 = 1;

impl ExactTable {
    /// Writes the table layer by layer, and flushes the writer.
    pub fn write(&self, writer: impl Write) -> io::Result<()> {
        let mut sink = Sink::new(writer);
        sink.bytes(MAGIC)?;
        sink.bytes(&FORMAT_VERSION.to_le_bytes())?;
        sink.checksum()?;

        let size = self.rules().size();
        let goal_rank = self.goal().rank().map_err(io::Error::other)?.unwrap_or(0);
        sink.bytes(&self.rules().version().to_le_bytes())?;
        sink.bytes(&[size.rows() as u8, size.columns() as u8])?;
        sink.bytes(&u16::from(goal_rank).to_le_bytes())?;
        sink.bytes(&self.rules().four_probability().to_le_bytes())?;
        sink.bytes(&self.value().to_le_bytes())?;
        sink.bytes(&self.states().to_le_bytes())?;
        sink.bytes(&self.afterstates().to_le_bytes())?;
        sink.bytes(&(self.layers.len() as u32).to_le_bytes())?;
        sink.checksum()?;

        if self.rules().version() > RULES_VERSION {
            let chances: Vec<(u8, f64)> = self.rules().spawn_table().ranks().collect();
            sink.bytes(&[chances.len() as u8])?;
            for (rank, chance) in chances {
                sink.bytes(&[rank])?;
                sink.bytes(&chance.to_le_bytes())?;
            }
        }
        for layer in &self.layers {
            sink.bytes(&(layer.keys.len() as u32).to_le_bytes())?;
            sink.words(&layer.keys, u32::to_le_bytes)?;
            sink.words(&layer.values, f32::to_le_bytes)?;
        }
        sink.checksum()?;
        sink.flush()
    }

    /// Reads a table from the start of a file of `file_length` bytes, which bounds the memory used.
    pub fn read(reader: impl Read, file_length: u64) -> Result<ExactTable, TableError> {
        if file_length == 0 {
            return Err(TableError::Empty);
        }
        let mut source = Source::new(reader, file_length);
        read_version(&mut source)?;

        let rules_version = u32::from_le_bytes(source.bytes()?);
        let [rows, columns] = source.bytes()?;
        let goal_rank = u16::from_le_bytes(source.bytes()?);
        let four_probability = f64::from_le_bytes(source.bytes()?);
        let value = f64::from_le_bytes(source.bytes()?);
        let states = u64::from_le_bytes(source.bytes()?);
        let afterstates = u64::from_le_bytes(source.bytes()?);
        let layer_count = u32::from_le_bytes(source.bytes()?);
        source.checksum()?;

        if !(RULES_VERSION..=Rules::LATEST_VERSION).contains(&rules_version) {
            return Err(TableError::OtherRules(rules_version));
        }
        let size = Size::new(rows.into(), columns.into())
            .ok()
            .filter(|size| size.cells() <= MAX_CELLS)
            .ok_or(TableError::Damaged("no table has this board size"))?;
        let mut rules = Rules::new(size)
            .with_four_probability(four_probability)
            .map_err(|_| TableError::Damaged("the chance of a 4 is no probability"))?;
        if rules_version > RULES_VERSION {
            rules = rules.with_spawn_table(read_spawns(&mut source)?);
        }
        let goal = match u8::try_from(goal_rank) {
            Ok(0) => Goal::Score,
            Ok(rank @ ..=MAX_RANK) => Goal::Tile(tile_of(rank)),
            _ => return Err(TableError::Damaged("the goal is no tile")),
        };
        require(value.is_finite(), "the game's value is not a finite number")?;
        // The fullest board holds the largest new tile, and in each further cell one twice as large.
        let most_layers = rules.spawn_table().largest_tile().max(4) << size.cells();
        require(u64::from(layer_count) <= most_layers, "it has more layers than its board allows")?;

        let layers = read_layers(&mut source, layer_count, afterstates)?;
        Ok(ExactTable::new(rules, goal, value, states, layers))
    }
}

fn read_version(source: &mut Source<impl Read>) -> Result<(), TableError> {
    // Byte by byte, so that a short file of another kind is not called cut short.
    for &expected in MAGIC {
        if source.bytes()? != [expected] {
            return Err(TableError::NotATable);
        }
    }
    let version = u32::from_le_bytes(source.bytes()?);
    source.checksum()?;
    if version > FORMAT_VERSION {
        return Err(TableError::NewerVersion(version));
    }
    require(version == FORMAT_VERSION, "no table has this format version")
}

fn read_spawns(source: &mut Source<impl Read>) -> Result<SpawnTable, TableError> {
    let mut chances = Vec::new();
    for _ in 0..u8::from_le_bytes(source.bytes()?) {
        let rank = u8::from_le_bytes(source.bytes()?).min(MAX_RANK);
        chances.push((tile_of(rank), f64::from_le_bytes(source.bytes()?)));
    }
    SpawnTable::new(chances).map_err(|_| TableError::Damaged("its new tiles are no spawn table"))
}

fn read_layers(
    source: &mut Source<impl Read>,
    layer_count: u32,
    afterstates: u64,
) -> Result<Vec<Layer>, TableError> {
    const MISCOUNTED: &str = "its layers do not add up to its afterstates";

    // A key and a value for each afterstate, a length for each layer, and the checksum.
    let length = 8 * u128::from(afterstates) + 4 * u128::from(layer_count) + 4;
    if length > source.left().into() {
        return Err(TableError::CutShort);
    }
    require(length == source.left().into(), "more bytes follow the table")?;

    let mut layers = Vec::with_capacity(layer_count as usize);
    let mut unread = afterstates;
    for _ in 0..layer_count {
        let count = u32::from_le_bytes(source.bytes()?);
        unread = unread.checked_sub(count.into()).ok_or(TableError::Damaged(MISCOUNTED))?;
        let keys = source.words(count as usize, u32::from_le_bytes)?;
        let values = source.words(count as usize, f32::from_le_bytes)?;
        require(keys.is_sorted_by(|a, b| a < b), "a layer is out of order")?;
        require(values.iter().all(|value| value.is_finite()), "a value is not a finite number")?;
        layers.push(Layer { keys, values });
    }
    require(unread == 0, MISCOUNTED)?;
    source.checksum()?;
    Ok(layers)
}
