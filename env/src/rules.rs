//! What defines a game besides its number.

use crate::{Grid, Size, SpawnTable};

/// Stored in models whose games have only 2s and 4s. It covers slides, rewards and the tiles that a
/// game number draws. See also [`Rules::version`].
pub const RULES_VERSION: u32 = 1;

/// Training and model selection use game numbers from here up, so lower ones stay unseen.
pub const FIRST_TRAINING_GAME: u64 = 1 << 32;

/// The board's size, and the tiles that appear on it.
///
/// ```
/// use g2048_env::Rules;
///
/// let rules = Rules::new("3x3".parse()?).with_spawn_table("2:0.8,4:0.15,8:0.05".parse()?);
/// assert_eq!(rules.spawns(&"2 4 8/4 8 2/8 2 0".parse()?).len(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    size: Size,
    spawn_table: SpawnTable,
}

/// New tiles that no game has.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum RulesError {
    #[error("the chance of a 4 must be from 0 to 1, not {0}")]
    Chance(f64),
    #[error("give only one of spawns and four_probability")]
    Both,
}

/// One tile that may appear on an afterstate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spawn {
    /// The cell that it fills.
    pub cell: usize,
    /// 1 for a 2, 2 for a 4, and so on.
    pub rank: u8,
    /// The chance of this cell and rank together.
    pub probability: f64,
}

impl Rules {
    /// The highest [`Rules::version`] that this release knows.
    pub const LATEST_VERSION: u32 = 2;

    /// The usual rules: one new tile in ten is a 4.
    pub fn new(size: Size) -> Rules {
        Rules { size, spawn_table: SpawnTable::default() }
    }

    /// These rules with another chance of a 4, and 2s otherwise.
    pub fn with_four_probability(self, four_probability: f64) -> Result<Rules, RulesError> {
        if (0.0..=1.0).contains(&four_probability) {
            Ok(self.with_spawn_table(SpawnTable::of_fours(four_probability)))
        } else {
            Err(RulesError::Chance(four_probability))
        }
    }

    /// These rules with other new tiles.
    #[must_use]
    pub fn with_spawn_table(self, spawn_table: SpawnTable) -> Rules {
        Rules { spawn_table, ..self }
    }

    /// The same new tiles on another board.
    #[must_use]
    pub fn with_size(self, size: Size) -> Rules {
        Rules { size, ..self }
    }

    /// These rules with the new tiles of whichever of the two settings is given.
    pub fn with_new_tiles(
        self,
        four_probability: Option<f64>,
        spawns: Option<SpawnTable>,
    ) -> Result<Rules, RulesError> {
        match (four_probability, spawns) {
            (Some(_), Some(_)) => Err(RulesError::Both),
            (Some(four), None) => self.with_four_probability(four),
            (None, spawns) => Ok(spawns.map_or(self, |spawns| self.with_spawn_table(spawns))),
        }
    }

    /// The board's size.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// The chance that a new tile is a 4.
    #[inline]
    pub fn four_probability(&self) -> f64 {
        self.spawn_table.chance(4)
    }

    /// The chance of each new tile.
    #[inline]
    pub fn spawn_table(&self) -> SpawnTable {
        self.spawn_table
    }

    /// The version that a file stores with these rules. It is above [`RULES_VERSION`] if larger tiles
    /// than 4 appear, so that a release which knows none refuses the file.
    pub fn version(&self) -> u32 {
        if self.spawn_table.is_twos_and_fours() { RULES_VERSION } else { Rules::LATEST_VERSION }
    }

    /// Every tile that can appear on an afterstate, with its probability.
    pub fn spawns(&self, afterstate: &Grid) -> Vec<Spawn> {
        let cells = afterstate.empty_cells().count() as f64;
        let in_cell = |cell: usize| {
            let spawn = move |(rank, chance)| Spawn { cell, rank, probability: chance / cells };
            self.spawn_table.ranks().map(spawn)
        };
        afterstate.empty_cells().flat_map(in_cell).collect()
    }
}

impl Default for Rules {
    fn default() -> Rules {
        Rules::new(Size::CLASSIC)
    }
}
