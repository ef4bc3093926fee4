//! The look-ups that byte shuffles do not make: counts, tables by move, and the last tuples of a
//! network without symmetry, which do not come in fours. The usual networks have none.

use super::{Count, RankMap, Tuples};
use crate::{Direction, Size};

#[derive(Clone, Debug)]
enum Source {
    /// In the order in which an index takes them.
    Cells(Vec<usize>),
    Count(Count),
}

#[derive(Clone, Debug)]
struct Lookup {
    source: Source,
    /// Where its table starts, by the direction of the move.
    offsets: [u32; 4],
}

#[derive(Clone, Debug)]
pub struct ScalarLookups {
    size: Size,
    ranks: RankMap,
    lookups: Vec<Lookup>,
}

/// The place in its table of the entry with these digits: their high bits, then their low bits.
pub fn place(digits: impl ExactSizeIterator<Item = u32>) -> u32 {
    let length = digits.len();
    let bits = |(field, digit): (usize, u32)| {
        (digit & 3) << (2 * field) | (digit >> 2) << (2 * (length + field))
    };
    digits.enumerate().map(bits).sum()
}

impl ScalarLookups {
    /// Those of the tuples from `first` on, and of all counts. `offsets` has the start of each table,
    /// and `order` gives the positions of a tuple's cells in the order of an index.
    pub fn new<'a>(
        tuples: &Tuples,
        ranks: &RankMap,
        first: usize,
        offsets: &[u32],
        order: impl Fn(usize) -> &'a [usize],
    ) -> ScalarLookups {
        let tables = tuples.cells().len() + tuples.counts().len();
        let stride = if tuples.is_by_move() { tables } else { 0 };
        let offset = |table: usize, way: Direction| offsets[stride * way.index() + table];
        let mut lookups = Vec::new();
        for (tuple, cells) in tuples.cells().iter().enumerate().skip(first) {
            for symmetry in tuples.symmetries() {
                // The tuple sees a turned board, and so a turned move.
                let mut offsets = [0; 4];
                for seen in Direction::ALL {
                    offsets[symmetry.direction(seen).index()] = offset(tuple, seen);
                }
                let image = order(tuple).iter().map(|&position| symmetry.cell(cells[position]));
                lookups.push(Lookup { source: Source::Cells(image.collect()), offsets });
            }
        }
        for (table, &count) in (tuples.cells().len()..).zip(tuples.counts()) {
            let offsets = Direction::ALL.map(|way| offset(table, way));
            lookups.push(Lookup { source: Source::Count(count), offsets });
        }
        ScalarLookups { size: tuples.size(), ranks: ranks.clone(), lookups }
    }

    pub fn count(&self) -> usize {
        self.lookups.len()
    }

    /// Writes the indices of a board and a move, each raised by `base`.
    pub fn write(&self, ranks: &[u8], way: Direction, base: u32, out: &mut [u32]) {
        for (lookup, index) in self.lookups.iter().zip(out) {
            let within = match &lookup.source {
                Source::Cells(cells) => {
                    place(cells.iter().map(|&cell| self.ranks.entry(ranks[cell]).into()))
                }
                Source::Count(count) => {
                    let count = u32::from(count.of(self.size, ranks));
                    place([count & 15, count >> 4].into_iter())
                }
            };
            *index = base + lookup.offsets[way.index()] + within;
        }
    }
}
