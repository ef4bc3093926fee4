//! Tuples compiled for fast look-ups, and the order of table entries.
//!
//! An index is every cell's two high bits, then every cell's two low bits. Small tiles
//! change from move to move and large ones stay, so a game touches fewer pages than in plain order.
//! Inner cells hold the small tiles most often, so they come first and share cache lines (9% faster).
//!
//! A tuple that is its own mirror image reads every group of cells twice, once in each order. The two
//! entries get the same updates, so memory keeps only the one at the lower place, and it counts double.
//! That spares an eighth of the look-ups of the 4x6 network (12% faster).

use crate::batch::Batch;
use crate::board::Board;
use crate::form::{Form, Lengths};
use crate::indices::Indices;
use crate::lookups::{Block, Lanes, Lookups, NO_CELL, Origin};
use crate::odd_lookups::{OddLookups, place};
use crate::spread::{MIXED, mixed, spread_length};
use crate::{Direction, RankMap, Size, Tuples};

/// Turns boards into indices of one array that holds all tables end to end. Their order is tuned
/// and may change; [`tuple_indices`](crate::features::tuple_indices) has the order of files.
#[derive(Clone, Debug)]
pub struct Indexer {
    lookups: Lookups,
    odd: OddLookups,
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
        let odd = OddLookups::new(tuples, ranks, shuffled, &offsets, |tuple| &orders[tuple].0);
        let in_blocks = tuples.lookups() - odd.count();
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
        let form =
            Form::new(single_fours as u16, mirrored.len() as u16, odd.count() as u16, lengths);
        Indexer { lookups: Lookups::new(blocks, form, halves), odd, orders, length }
    }

    /// The same, but it writes the [address](crate::fast::spread) of each index in its place.
    #[must_use]
    pub fn spreading(mut self) -> Indexer {
        self.lookups.mixed = MIXED;
        self
    }

    /// The entries of all tables together.
    #[inline(always)]
    pub fn length(&self) -> u64 {
        self.length
    }

    /// Room for one board's indices.
    pub fn indices(&self) -> Indices {
        Indices::new(self.lookups.form)
    }

    /// Computes a board's indices into copy number `stage` of the tables. `out` comes from
    /// [`Indexer::indices`].
    #[inline(always)]
    pub fn index<B: Board>(&self, board: B, stage: u32, out: &mut Indices) {
        self.index_move(board, Direction::Up, stage, out);
    }

    /// The same for a board and a move from it, which matters to tuples [by move](Tuples::by_move).
    #[inline(always)]
    pub fn index_move<B: Board>(&self, board: B, way: Direction, stage: u32, out: &mut Indices) {
        out.bound = self.write(&[board], way, stage, 0, out);
    }

    /// The same for several afterstates of one stage, which take the places from `first` on.
    #[doc(hidden)]
    #[inline(always)]
    pub fn index_all<B: Board, const N: usize>(
        &self,
        boards: &[B],
        stage: u32,
        first: usize,
        Batch(out): &mut Batch<N>,
    ) {
        assert!(first <= N && boards.len() <= N - first, "the batch is too small");
        // The other places keep their indices.
        out.bound = self.write(boards, Direction::Up, stage, first, out).max(out.bound);
    }

    /// Returns a number above the indices that it wrote.
    #[inline(always)]
    fn write<B: Board>(
        &self,
        boards: &[B],
        way: Direction,
        stage: u32,
        first: usize,
        out: &mut Indices,
    ) -> u64 {
        let form = self.lookups.form;
        assert!(out.form() == form, "the indices are another network's");
        let base = u64::from(stage) * self.length;
        let mut bound = spread_length(base + self.length);
        let lanes = &mut out.lanes[first * form.blocks()..];
        if bound <= out.copy.below {
            bound = bound.max(out.copy.end());
            self.divert(boards, base as u32, out.copy.first, lanes);
        } else {
            B::write_indices(
                boards,
                &self.lookups,
                Origin { base: base as u32, copy: None },
                lanes,
            );
        }
        if form.odd() > 0 {
            self.write_odd(boards, way, base as u32, &mut out.odd[first * form.odd()..]);
        }
        bound
    }

    /// Out of line, so that the usual path is as short as without it.
    #[cold]
    #[inline(never)]
    fn divert<B: Board>(&self, boards: &[B], base: u32, copy: u32, out: &mut [Lanes]) {
        B::tuned(
            #[inline(always)]
            || B::write_indices(boards, &self.lookups, Origin { base, copy: Some(copy) }, out),
        );
    }

    #[cold]
    #[inline(never)]
    fn write_odd<B: Board>(&self, boards: &[B], way: Direction, base: u32, out: &mut [u32]) {
        for (board, odd) in boards.iter().zip(out.chunks_mut(self.odd.count())) {
            self.odd.write(board.bytes(), way, base, odd);
            odd.iter_mut().for_each(|index| *index = mixed(*index, self.lookups.mixed));
        }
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
