//! Which tiles appear, and how often.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{rank_of, tile_of};

/// The tiles that can appear are those of the ranks from 1 to this.
pub(crate) const KINDS: usize = 11;

/// How far from 1 the chances may sum, since decimals are rounded.
const SLACK: f64 = 1e-9;

/// The chance of each new tile, from 2 to 2048. Written `2:0.8,4:0.15,8:0.05`.
///
/// ```
/// use g2048_env::{Env, Rules, SpawnTable};
///
/// let only_eights: SpawnTable = "8:1".parse()?;
/// let env = Env::new(Rules::default().with_spawn_table(only_eights), 1);
/// assert_eq!(env.board().tile_sum(), 16);
/// # Ok::<(), g2048_env::SpawnError>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
pub struct SpawnTable {
    /// By rank, from 1.
    chances: [f64; KINDS],
}

/// Tiles and chances that make no spawn table.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum SpawnError {
    #[error("`{0}` is not TILE:CHANCE; write spawns as in 2:0.8,4:0.15,8:0.05")]
    Entry(String),
    #[error("`{0}` cannot spawn: a new tile is a power of two, from 2 to 2048")]
    Tile(String),
    #[error("the tile {0} is listed twice")]
    Repeated(u64),
    #[error("the chance of the tile {tile} is negative: {chance}")]
    Negative { tile: u64, chance: f64 },
    #[error("the chance of the tile {tile} must be from 0 to 1, not {chance}")]
    Chance { tile: u64, chance: f64 },
    #[error("the chances of the new tiles must sum to 1, not {0}")]
    Sum(f64),
}

impl SpawnTable {
    /// Checks pairs of a tile and its chance.
    pub fn new(entries: impl IntoIterator<Item = (u64, f64)>) -> Result<SpawnTable, SpawnError> {
        let mut listed = [None; KINDS];
        for (tile, chance) in entries {
            let kind = rank_of(tile).and_then(|rank| usize::from(rank).checked_sub(1));
            let slot = kind.and_then(|kind| listed.get_mut(kind));
            if slot.ok_or_else(|| SpawnError::Tile(tile.to_string()))?.replace(chance).is_some() {
                return Err(SpawnError::Repeated(tile));
            }
            if chance < 0.0 {
                return Err(SpawnError::Negative { tile, chance });
            }
        }
        let table = SpawnTable { chances: listed.map(|chance| chance.unwrap_or(0.0)) };
        if let Some((rank, chance)) = table.ranks().find(|(_, chance)| !(..=1.0).contains(chance)) {
            return Err(SpawnError::Chance { tile: tile_of(rank), chance });
        }
        let sum: f64 = table.chances.iter().sum();
        if (sum - 1.0).abs() > SLACK {
            return Err(SpawnError::Sum(without_noise(sum)));
        }
        if !table.is_twos_and_fours() {
            return Ok(table);
        }
        // One number describes such a table, in files too, so equal games get equal tables.
        Ok(SpawnTable::of_fours(if table.chance(2) == 0.0 { 1.0 } else { table.chance(4) }))
    }

    /// Fours with this chance, and otherwise twos.
    pub(crate) fn of_fours(four: f64) -> SpawnTable {
        let mut chances = [0.0; KINDS];
        chances[..2].copy_from_slice(&[1.0 - four, four]);
        SpawnTable { chances }
    }

    /// The rank and the chance of each tile that can appear, from the smallest.
    pub fn ranks(&self) -> impl Iterator<Item = (u8, f64)> + Clone + use<> {
        (1..).zip(self.chances).filter(|&(_, chance)| chance != 0.0)
    }

    /// The chance that a new tile is this one.
    pub fn chance(&self, tile: u64) -> f64 {
        self.ranks().find(|&(rank, _)| tile_of(rank) == tile).map_or(0.0, |(_, chance)| chance)
    }

    /// The largest tile that can appear.
    pub fn largest_tile(&self) -> u64 {
        self.ranks().last().map_or(0, |(rank, _)| tile_of(rank))
    }

    /// Whether no tile above 4 appears, so that the chance of a 4 says everything.
    pub fn is_twos_and_fours(&self) -> bool {
        self.largest_tile() <= 4
    }

    /// For each rank from 2, the 32-bit draws below this give it or a higher one.
    pub(crate) fn thresholds(&self) -> [u64; KINDS - 1] {
        let mut thresholds = [0; KINDS - 1];
        let mut tail = 0.0;
        for (kind, threshold) in thresholds.iter_mut().enumerate().rev() {
            tail += self.chances[kind + 1];
            // Rounding must not let in a small tile that is not in the table.
            let certain = self.chances[..=kind].iter().all(|&chance| chance == 0.0);
            *threshold = if certain { 1 << 32 } else { (tail * 2f64.powi(32)).round() as u64 };
        }
        thresholds
    }

    /// Tiles and chances as a person wrote them: the 2s' chance may be the result of a subtraction.
    fn entries(&self) -> impl Iterator<Item = (u64, f64)> {
        self.ranks().map(|(rank, chance)| {
            let derived = rank == 1 && self.is_twos_and_fours();
            (tile_of(rank), if derived { without_noise(chance) } else { chance })
        })
    }
}

/// 0.3 for 0.30000000000000004.
fn without_noise(number: f64) -> f64 {
    (number * 1e12).round() / 1e12
}

fn tile(text: &str) -> Result<u64, SpawnError> {
    text.trim().parse().map_err(|_| SpawnError::Tile(text.trim().to_owned()))
}

/// The original game's: one new tile in ten is a 4.
impl Default for SpawnTable {
    fn default() -> SpawnTable {
        SpawnTable::of_fours(0.1)
    }
}

impl FromStr for SpawnTable {
    type Err = SpawnError;

    fn from_str(text: &str) -> Result<SpawnTable, SpawnError> {
        let entry = |entry: &str| {
            let malformed = || SpawnError::Entry(entry.trim().to_owned());
            let (name, chance) = entry.split_once([':', '=']).ok_or_else(malformed)?;
            Ok((tile(name)?, chance.trim().parse().map_err(|_| malformed())?))
        };
        let entries = text.trim().split_terminator(',').map(entry);
        SpawnTable::new(entries.collect::<Result<Vec<_>, SpawnError>>()?)
    }
}

impl fmt::Display for SpawnTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.entries().map(|(tile, chance)| format!("{tile}:{chance}"));
        f.pad(&entries.collect::<Vec<_>>().join(","))
    }
}

impl fmt::Debug for SpawnTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SpawnTable({self})")
    }
}

/// As a map from tile to chance, such as `{"2": 0.9, "4": 0.1}`.
impl Serialize for SpawnTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.entries().map(|(tile, chance)| (tile.to_string(), chance)))
    }
}

/// From such a map, or from text.
impl<'de> Deserialize<'de> for SpawnTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<SpawnTable, D::Error> {
        deserializer.deserialize_any(Written)
    }
}

struct Written;

impl<'de> de::Visitor<'de> for Written {
    type Value = SpawnTable;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("tiles with their chances, such as { 2 = 0.8, 4 = 0.15, 8 = 0.05 }")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<SpawnTable, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_map<M: de::MapAccess<'de>>(self, mut map: M) -> Result<SpawnTable, M::Error> {
        let mut entries = Vec::new();
        while let Some((name, chance)) = map.next_entry::<String, f64>()? {
            entries.push((tile(&name).map_err(de::Error::custom)?, chance));
        }
        SpawnTable::new(entries).map_err(de::Error::custom)
    }
}
