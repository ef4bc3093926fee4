//! Boards as arrays, for learners.

use ndarray::{Array2, Array3, Array4};

use super::{RankMap, Tuples};
use crate::Grid;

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
    assert_eq!(board.size(), tuples.size(), "the tuples are for another size");
    let symmetries: Vec<_> = tuples.symmetries().collect();
    Array2::from_shape_fn((tuples.cells().len(), symmetries.len()), |(tuple, symmetry)| {
        let entry =
            |&cell: &usize| u32::from(ranks.entry(board.ranks()[symmetries[symmetry].cell(cell)]));
        tuples.cells()[tuple].iter().rev().map(entry).fold(0, |index, entry| index << 4 | entry)
    })
}
