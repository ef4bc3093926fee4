//! The cell groups of an n-tuple network, and how ranks are read.

use serde::{Deserialize, Serialize};

use crate::{Size, Symmetry};

const MAX_TUPLES: usize = 64;

/// Tuples or a rank mapping that cannot be used. Tuples count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum TupleError {
    #[error("there must be 1 to {MAX_TUPLES} tuples, not {0}")]
    Count(usize),
    #[error("tuple {0} has no cells")]
    Empty(usize),
    #[error("tuple {tuple} has cell {cell}, but a {size} board has cells 0 to {}", size.cells() - 1)]
    Outside { tuple: usize, cell: usize, size: Size },
    #[error("tuple {tuple} has cell {cell} repeated")]
    Repeated { tuple: usize, cell: usize },
    #[error(
        "the weights alone would need {:.1} GB of memory; the limit is 2^32 weights (17.2 GB), \
         and a tuple of n cells has 16^n",
        *weights as f64 * 4e-9
    )]
    TooLarge { weights: u128 },
    #[error("a rank mapping lists 2 to 32 entries, each from 0 to 15")]
    RankMap,
}

/// Groups of cells on a board of one size. Each has a table with 16 entries a cell.
///
/// ```
/// use g2048_env::{Size, Tuples};
///
/// let rows = Tuples::new(Size::CLASSIC, vec![vec![0, 1, 2, 3], vec![4, 5, 6, 7]])?;
/// assert_eq!(rows.lookups(), 16);
/// # Ok::<(), g2048_env::TupleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tuples {
    size: Size,
    cells: Vec<Vec<usize>>,
}

impl Tuples {
    /// Checks lists of cell numbers against a size.
    pub fn new(size: Size, cells: Vec<Vec<usize>>) -> Result<Tuples, TupleError> {
        if !(1..=MAX_TUPLES).contains(&cells.len()) {
            return Err(TupleError::Count(cells.len()));
        }
        let mut weights = 0u128;
        for (tuple, list) in (1..).zip(&cells) {
            if list.is_empty() {
                return Err(TupleError::Empty(tuple));
            }
            for (position, &cell) in list.iter().enumerate() {
                if cell >= size.cells() {
                    return Err(TupleError::Outside { tuple, cell, size });
                }
                if list[..position].contains(&cell) {
                    return Err(TupleError::Repeated { tuple, cell });
                }
            }
            weights = weights.saturating_add(16u128.saturating_pow(list.len() as u32));
        }
        if weights > 1 << 32 {
            return Err(TupleError::TooLarge { weights });
        }
        Ok(Tuples { size, cells })
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The cells of each tuple.
    pub fn cells(&self) -> &[Vec<usize>] {
        &self.cells
    }

    /// The number of entries in each tuple's table.
    pub fn table_lengths(&self) -> impl Iterator<Item = u64> + '_ {
        self.cells.iter().map(|cells| 1 << (4 * cells.len()))
    }

    /// Look-ups per board: tuples times symmetries.
    pub fn lookups(&self) -> usize {
        self.cells.len() * Symmetry::all(self.size).len()
    }

    /// On a square board, a reflection or half turn that maps a tuple onto itself in another order:
    /// for each position in the tuple, the position of that cell's image.
    pub(crate) fn mirror(&self, tuple: usize) -> Option<Vec<usize>> {
        let (size, cells) = (self.size, &self.cells[tuple]);
        let undoes_itself = |symmetry: &Symmetry| {
            (0..size.cells()).all(|cell| symmetry.cell(symmetry.cell(cell)) == cell)
        };
        let positions = |symmetry: Symmetry| symmetry.positions(cells, cells);
        let candidates =
            Symmetry::all(size).filter(|_| size.rows() == size.columns()).filter(undoes_itself);
        candidates.filter_map(positions).find(|positions| !positions.is_sorted())
    }

    /// The cells that a tuple reads in each symmetry. With a mirror, look-up `k + 4` reads the cells
    /// of look-up `k` in mirrored order.
    pub(crate) fn placements(&self, tuple: usize) -> Vec<Vec<usize>> {
        let image = |symmetry: Symmetry| {
            self.cells[tuple].iter().map(|&cell| symmetry.cell(cell)).collect()
        };
        let mut rest: Vec<Vec<usize>> = Symmetry::all(self.size).map(image).collect();
        let Some(mirror) = self.mirror(tuple) else { return rest };
        let (mut firsts, mut twins) = (Vec::new(), Vec::new());
        while let Some(first) = rest.pop() {
            let twin: Vec<usize> = mirror.iter().map(|&position| first[position]).collect();
            let found =
                rest.iter().position(|other| *other == twin).expect("symmetries form a group");
            twins.push(rest.remove(found));
            firsts.push(first);
        }
        [firsts, twins].concat()
    }
}

/// Which of a cell's 16 table entries each rank reads. Ranks past the end of the list read as the
/// last one listed, so the default, 0 to 15, reads every tile above 32768 as 32768.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<u8>")]
pub struct RankMap(Vec<u8>);

impl RankMap {
    /// The entry that a rank reads.
    pub fn entry(&self, rank: u8) -> u8 {
        self.0[usize::from(rank).min(self.0.len() - 1)]
    }
}

impl Default for RankMap {
    fn default() -> RankMap {
        RankMap((0..16).collect())
    }
}

impl TryFrom<Vec<u8>> for RankMap {
    type Error = TupleError;

    fn try_from(entries: Vec<u8>) -> Result<RankMap, TupleError> {
        let valid = (2..=32).contains(&entries.len()) && entries.iter().all(|&entry| entry < 16);
        valid.then_some(RankMap(entries)).ok_or(TupleError::RankMap)
    }
}
