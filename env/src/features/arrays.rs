//! Boards as arrays, for learners.

use ndarray::{Array2, Array3, Array4, Axis};

use super::{RankMap, Tuples};
use crate::fast::{Board, BoardJob, CodePath, Shape};
use crate::{Grid, Size};

/// Ranks, as board by row by column.
///
/// # Panics
/// If the boards differ in size.
pub fn ranks(boards: &[Grid]) -> Array3<u8> {
    let (rows, columns) =
        boards.first().map_or((0, 0), |board| (board.size().rows(), board.size().columns()));
    assert!(boards.iter().all(|board| board.size() == boards[0].size()), "boards differ in size");
    let mut cells = Vec::with_capacity(boards.len() * rows * columns);
    boards.iter().for_each(|board| cells.extend_from_slice(board.ranks()));
    Array3::from_shape_vec((boards.len(), rows, columns), cells).expect("every cell was copied")
}

/// One plane a rank, as board by plane by row by column. Plane 0 marks empty cells, and the last
/// plane also takes all higher ranks.
///
/// # Panics
/// If the boards differ in size, or `planes` is 0.
pub fn one_hot(boards: &[Grid], planes: usize) -> Array4<f32> {
    one_hot_as(boards, planes, 1.0)
}

/// [`one_hot`] in another type, whose default is zero.
pub fn one_hot_as<T: Copy + Default>(boards: &[Grid], planes: usize, one: T) -> Array4<T> {
    assert!(planes > 0, "there must be at least one plane");
    let ranks = ranks(boards);
    let (count, rows, columns) = ranks.dim();
    let mut hot = Array4::default((count, planes, rows, columns));
    for ((board, row, column), &rank) in ranks.indexed_iter() {
        hot[(board, usize::from(rank).min(planes - 1), row, column)] = one;
    }
    hot
}

/// A board's index into each tuple's table, as tuple by symmetry. Indices are in the plain order of
/// model files: the sum of `entry(cell j) << 4j`.
///
/// # Panics
/// If the tuples are for another size.
pub fn tuple_indices(board: &Grid, tuples: &Tuples, ranks: &RankMap) -> Array2<u32> {
    all_tuple_indices(std::slice::from_ref(board), tuples, ranks).index_axis_move(Axis(0), 0)
}

/// The [`tuple_indices`] of many boards, as board by tuple by symmetry.
///
/// # Panics
/// If the tuples are for another size.
pub fn all_tuple_indices(boards: &[Grid], tuples: &Tuples, ranks: &RankMap) -> Array3<u32> {
    /// Boards whose entries lie side by side, so that one vector instruction serves several.
    const SIDE_BY_SIDE: usize = 16;
    let size = tuples.size();
    assert!(boards.iter().all(|board| board.size() == size), "the tuples are for another size");
    let symmetries: Vec<_> = tuples.symmetries().collect();
    let mut cells = Vec::with_capacity(tuples.lookups() * 8);
    let mut ends = Vec::with_capacity(tuples.lookups());
    for tuple in tuples.cells() {
        for symmetry in &symmetries {
            cells.extend(tuple.iter().rev().map(|&cell| symmetry.cell(cell)));
            ends.push(cells.len());
        }
    }
    let mut indices = vec![0; boards.len() * ends.len()];
    let mut entries = vec![[0; SIDE_BY_SIDE]; size.cells()];
    let rows = indices.chunks_mut(SIDE_BY_SIDE * ends.len());
    for (boards, rows) in boards.chunks(SIDE_BY_SIDE).zip(rows) {
        for (lane, board) in boards.iter().enumerate() {
            for (entries, &rank) in entries.iter_mut().zip(board.ranks()) {
                entries[lane] = u32::from(ranks.entry(rank));
            }
        }
        let mut start = 0;
        for (lookup, &end) in ends.iter().enumerate() {
            let mut found = [0; SIDE_BY_SIDE];
            for &cell in &cells[start..end] {
                found = std::array::from_fn(|lane| found[lane] << 4 | entries[cell][lane]);
            }
            for (row, index) in rows.chunks_exact_mut(ends.len()).zip(found) {
                row[lookup] = index;
            }
            start = end;
        }
    }
    let shape = (boards.len(), tuples.cells().len(), symmetries.len());
    Array3::from_shape_vec(shape, indices).expect("every look-up has its index")
}

/// Each board's four moves. An illegal one leaves the board as it is, and pays 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Moves {
    /// The afterstates, as board by direction by row by column.
    pub ranks: Array4<u8>,
    /// The sum of each move's merges, as board by direction.
    pub rewards: Array2<u64>,
    /// Whether it changes the board.
    pub legal: Array2<bool>,
}

/// The moves of boards of one size.
///
/// # Panics
/// If a board has another size.
pub fn moves(size: Size, boards: &[Grid]) -> Moves {
    struct Slides<'a>(Size, &'a [Grid]);

    impl BoardJob for Slides<'_> {
        type Output = Moves;

        fn run<B: Board>(self) -> Moves {
            let Slides(size, boards) = self;
            let (shape, cells, count) = (Shape::new(size), size.cells(), boards.len());
            // Each afterstate is written whole, and the next one over what lay past its cells.
            let mut ranks = vec![0; 4 * count * cells + size_of::<B>()];
            let (mut rewards, mut legal) = (Vec::with_capacity(count), Vec::with_capacity(count));
            B::tuned(
                #[inline(always)]
                || {
                    for (board, first) in boards.iter().zip((0..).step_by(4)) {
                        let moves = B::from_grid(board).afterstates(&shape);
                        for (afterstate, place) in moves.boards.iter().zip(first..) {
                            let bytes = afterstate.bytes();
                            ranks[place * cells..][..bytes.len()].copy_from_slice(bytes);
                        }
                        rewards.push(moves.rewards);
                        legal.push(moves.legal.mask());
                    }
                },
            );
            ranks.truncate(4 * count * cells);
            let ranks = Array4::from_shape_vec((count, 4, size.rows(), size.columns()), ranks);
            let ranks = ranks.expect("every cell was written");
            Moves { ranks, rewards: rewards.into(), legal: legal.into() }
        }
    }

    assert!(boards.iter().all(|board| board.size() == size), "a board has another size");
    CodePath::current().run(size, Slides(size, boards))
}
