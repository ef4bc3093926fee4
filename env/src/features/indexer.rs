//! Tuples compiled for fast look-ups, and the order of table entries.
//!
//! An index is every cell's two high bits, then every cell's two low bits. Small tiles
//! change from move to move and large ones stay, so a game touches fewer pages than in plain order.
//! Inner cells hold the small tiles most often, so they come first and share cache lines (9% faster).
//!
//! A tuple that is its own mirror image reads every group of cells twice, once in each order. The two
//! entries get the same updates, so a network need keep only the one at the lower place, and it counts double.
//! That spares an eighth of the look-ups of the 4x6 network (12% faster).

use super::scalar::{ScalarLookups, place};
use super::{RankMap, Tuples};
use crate::board::shuffles::{Block, NO_CELL, Shuffles};
use crate::board::{Board, Lanes, Lengths, LookupLayout};
use crate::{Direction, Size};

/// Turns boards into indices of one array that holds all tables end to end. Their order is tuned
/// and may change; [`tuple_indices`](crate::features::tuple_indices) has the order of files.
#[derive(Clone, Debug)]
pub struct Indexer {
    layout: LookupLayout,
    shuffles: Shuffles,
    scalars: ScalarLookups,
    /// For each table, the order in which an index takes its cells, and its mirror.
    orders: Vec<(Vec<usize>, Option<Vec<usize>>)>,
    length: u64,
}

impl Indexer {
    /// Compiles tuples to byte shuffles.
    pub fn new(tuples: &Tuples, ranks: &RankMap) -> Indexer {
        let mut length = 0;
        let mut offsets = Vec::new();
        for table in tuples.table_lengths() {
            offsets.push(length as u32);
            length += table;
        }
        let order = |(tuple, cells): (usize, &Vec<usize>)| {
            (inner_first(tuples.size(), cells), tuples.mirror(tuple))
        };
        let counts = tuples.counts().iter().map(|_| (vec![0, 1], None));
        let orders = tuples.cells().iter().enumerate().map(order).chain(counts);
        let orders: Vec<_> = orders.cycle().take(offsets.len()).collect();
        let shuffled = match tuples.cells().len() {
            _ if tuples.is_by_move() => 0,
            all if tuples.is_symmetric() => all,
            all => all / 4 * 4,
        };
        let scalars =
            ScalarLookups::new(tuples, ranks, shuffled, &offsets, |tuple| &orders[tuple].0);
        let in_blocks = tuples.lookups() - scalars.count();
        let (mirrored, plain): (Vec<usize>, Vec<usize>) =
            (0..shuffled).partition(|&tuple| orders[tuple].1.is_some());
        let placed =
            |&tuple: &usize| tuples.placements(tuple).into_iter().map(move |cells| (tuple, cells));
        let unused = [[NO_CELL; 4]; 8];
        let blank = Block { front: unused, back: unused, shift: [0; 8], offset: [0; 8] };
        let mut blocks = vec![blank; in_blocks.div_ceil(8)];
        for (lookup, (tuple, cells)) in plain.iter().chain(&mirrored).flat_map(placed).enumerate() {
            let (block, lane) = (&mut blocks[lookup / 8], lookup % 8);
            block.shift[lane] = 2 * cells.len() as u32;
            block.offset[lane] = offsets[tuple];
            let bytes = block.front[lane].iter_mut().chain(&mut block.back[lane]);
            for (byte, &position) in bytes.zip(&orders[tuple].0) {
                *byte = cells[position] as u8;
            }
        }
        let entries = std::array::from_fn(|rank| ranks.entry(rank as u8));
        let halves = entries.map(|entry| entry & 3 | (entry >> 2) << 4);
        let single_fours = in_blocks / 4 - 2 * mirrored.len();
        let lengths = match tuples.table_lengths().max() {
            _ if in_blocks.is_multiple_of(32)
                && tuples.table_lengths().all(|table| table == 1 << 24) =>
            {
                Lengths::Sixes
            }
            Some(..=0x1_0000) => Lengths::Short,
            _ => Lengths::Long,
        };
        let [fours, mirrored, others] =
            [single_fours, mirrored.len(), scalars.count()].map(|count| count as u16);
        let layout = LookupLayout::new(fours, mirrored, others, lengths);
        Indexer { layout, shuffles: Shuffles::new(blocks, halves), scalars, orders, length }
    }

    /// The entries of all tables together.
    #[inline(always)]
    pub fn length(&self) -> u64 {
        self.length
    }

    /// How a board's indices are laid out.
    #[inline(always)]
    pub fn layout(&self) -> LookupLayout {
        self.layout
    }

    /// Writes a board's blocks of indices into copy number `copy` of the tables. `layout` is the
    /// indexer's own, perhaps [as a constant](Board::unrolled).
    #[inline(always)]
    pub fn index<B: Board>(&self, layout: LookupLayout, board: B, copy: u32, out: &mut [Lanes]) {
        debug_assert_eq!(layout, self.layout);
        board.write_indices(&self.shuffles, layout, copy.wrapping_mul(self.length as u32), out);
    }

    /// Writes its [other indices](LookupLayout::scalars). The move matters to tuples
    /// [by move](Tuples::by_move).
    pub fn index_scalars(&self, ranks: &[u8], way: Direction, copy: u32, out: &mut [u32]) {
        self.scalars.write(ranks, way, copy.wrapping_mul(self.length as u32), out);
    }

    /// The index, within a tuple's table, of the entry whose plain index is `plain`. Each bit
    /// moves on its own, so the places of disjoint bits add up.
    pub fn place_of(&self, tuple: usize, plain: u32) -> u32 {
        place(self.orders[tuple].0.iter().map(|&position| plain >> (4 * position) & 15))
    }

    /// The plain index of an entry's twin, if the tuple has a mirror. Here too, disjoint bits add up.
    pub fn twin_of(&self, tuple: usize, plain: u32) -> Option<u32> {
        let moved = |(to, &from): (usize, &usize)| (plain >> (4 * from) & 15) << (4 * to);
        Some(self.orders[tuple].1.as_ref()?.iter().enumerate().map(moved).sum())
    }
}

/// The positions in a tuple, from the cell nearest the centre of the board to the farthest.
fn inner_first(size: Size, cells: &[usize]) -> Vec<usize> {
    let off_centre = |cell: usize| {
        let (row, column) = (cell / size.columns(), cell % size.columns());
        (2 * row + 1).abs_diff(size.rows()) + (2 * column + 1).abs_diff(size.columns())
    };
    let mut order: Vec<usize> = (0..cells.len()).collect();
    order.sort_by_key(|&position| off_centre(cells[position]));
    order
}
