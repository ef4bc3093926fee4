//! The cell groups of an n-tuple network, and how ranks are read.

use serde::{Deserialize, Serialize};

use super::Count;
use crate::{Direction, Size, Symmetry};

const MAX_TUPLES: usize = 64;
/// Without symmetry, each image of a tuple is one.
const MAX_IMAGES: usize = 8 * MAX_TUPLES;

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
    symmetric: bool,
    counts: Vec<Count>,
    by_move: bool,
}

impl Tuples {
    /// Checks lists of cell numbers against a size.
    pub fn new(size: Size, cells: Vec<Vec<usize>>) -> Result<Tuples, TupleError> {
        Tuples::at_most(MAX_TUPLES, size, cells)
    }

    /// The same groups of cells with no weights shared: each rotation and reflection of a tuple
    /// that covers other cells becomes a tuple, and is read once.
    ///
    /// ```
    /// use g2048_env::{Size, Tuples};
    ///
    /// let edges = Tuples::without_symmetry(Size::CLASSIC, vec![vec![0, 1, 2, 3]])?;
    /// assert_eq!((edges.cells().len(), edges.lookups()), (4, 4));
    /// # Ok::<(), g2048_env::TupleError>(())
    /// ```
    pub fn without_symmetry(size: Size, cells: Vec<Vec<usize>>) -> Result<Tuples, TupleError> {
        let mut images: Vec<Vec<usize>> = Vec::new();
        for tuple in Tuples::at_most(MAX_IMAGES, size, cells)?.cells {
            for symmetry in Symmetry::all(size) {
                let image: Vec<usize> = tuple.iter().map(|&cell| symmetry.cell(cell)).collect();
                let covers_the_same = |other: &Vec<usize>| {
                    other.len() == image.len() && image.iter().all(|cell| other.contains(cell))
                };
                if !images.iter().any(covers_the_same) {
                    images.push(image);
                }
            }
        }
        Ok(Tuples { symmetric: false, ..Tuples::at_most(MAX_IMAGES, size, images)? })
    }

    fn at_most(most: usize, size: Size, cells: Vec<Vec<usize>>) -> Result<Tuples, TupleError> {
        if !(1..=most).contains(&cells.len()) {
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
        Ok(Tuples { size, cells, symmetric: true, counts: Vec::new(), by_move: false })
    }

    /// The same, with a further table for each of these counts.
    #[must_use]
    pub fn with_counts(self, counts: &[Count]) -> Tuples {
        let mut counts = counts.to_vec();
        counts.sort_by_key(|&count| count as u8);
        counts.dedup();
        Tuples { counts, ..self }
    }

    /// The same, with a copy of every table for each of the four moves, or without.
    #[must_use]
    pub fn by_move(self, by_move: bool) -> Tuples {
        Tuples { by_move, ..self }
    }

    /// Whether the images of a tuple share its table.
    pub fn is_symmetric(&self) -> bool {
        self.symmetric
    }

    /// Whether each move has tables of its own.
    pub fn is_by_move(&self) -> bool {
        self.by_move
    }

    /// Whether it is just what [`Tuples::new`] makes.
    pub fn is_plain(&self) -> bool {
        self.symmetric && self.counts.is_empty() && !self.by_move
    }

    /// The counts that have tables, after those of the tuples.
    pub fn counts(&self) -> &[Count] {
        &self.counts
    }

    /// The symmetries in which each tuple is read.
    pub(crate) fn symmetries(&self) -> impl ExactSizeIterator<Item = Symmetry> + use<> {
        Symmetry::all(self.size).take(if self.symmetric { 8 } else { 1 })
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The cells of each tuple.
    pub fn cells(&self) -> &[Vec<usize>] {
        &self.cells
    }

    /// The number of entries in each table: the tuples', then the counts', for each move in turn.
    pub fn table_lengths(&self) -> impl Iterator<Item = u64> + '_ {
        let tuples = self.cells.iter().map(|cells| 1 << (4 * cells.len()));
        let once = tuples.chain(self.counts.iter().map(|_| Count::ENTRIES));
        std::iter::repeat_n(once, if self.by_move { 4 } else { 1 }).flatten()
    }

    /// The names of those tables: `tuple0`, `empty`, or by move `up.tuple0`.
    pub fn table_names(&self) -> Vec<String> {
        let tuples = (0..self.cells.len()).map(|tuple| format!("tuple{tuple}"));
        let once = tuples.chain(self.counts.iter().map(|count| count.name().to_owned()));
        let of_move =
            |way: Direction| once.clone().map(move |name| format!("{}.{name}", way.name()));
        if self.by_move {
            Direction::ALL.into_iter().flat_map(of_move).collect()
        } else {
            once.collect()
        }
    }

    /// Look-ups per board: tuples times symmetries, and one for each count.
    pub fn lookups(&self) -> usize {
        self.cells.len() * self.symmetries().len() + self.counts.len()
    }

    /// On a square board, a reflection or half turn that maps a tuple onto itself in another order:
    /// for each position in the tuple, the position of that cell's image.
    pub(crate) fn mirror(&self, tuple: usize) -> Option<Vec<usize>> {
        let (size, cells) = (self.size, &self.cells[tuple]);
        let undoes_itself = |symmetry: &Symmetry| {
            (0..size.cells()).all(|cell| symmetry.cell(symmetry.cell(cell)) == cell)
        };
        let positions = |symmetry: Symmetry| symmetry.positions(cells, cells);
        let has_twins = size.rows() == size.columns() && !self.by_move;
        let candidates = self.symmetries().filter(|_| has_twins).filter(undoes_itself);
        candidates.filter_map(positions).find(|positions| !positions.is_sorted())
    }

    /// The cells that a tuple reads in each symmetry. With a mirror, look-up `k + 4` reads the cells
    /// of look-up `k` in mirrored order.
    pub(crate) fn placements(&self, tuple: usize) -> Vec<Vec<usize>> {
        let image = |symmetry: Symmetry| {
            self.cells[tuple].iter().map(|&cell| symmetry.cell(cell)).collect()
        };
        let mut rest: Vec<Vec<usize>> = self.symmetries().map(image).collect();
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
