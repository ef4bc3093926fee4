//! Rotations and reflections.

use crate::{Direction, Grid, Size};

/// A rotation or reflection of a board onto itself: eight on a square board, otherwise four.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    size: Size,
    mirror: bool,
    flip: bool,
    /// Applied after the other two.
    transpose: bool,
}

impl Symmetry {
    /// The symmetries of a size, the identity first.
    pub fn all(size: Size) -> impl ExactSizeIterator<Item = Symmetry> + Clone {
        let count = if size.rows() == size.columns() { 8u8 } else { 4 };
        (0..count).map(move |bits| Symmetry {
            size,
            mirror: bits & 1 != 0,
            flip: bits & 2 != 0,
            transpose: bits & 4 != 0,
        })
    }

    /// Where a cell goes.
    pub fn cell(self, cell: usize) -> usize {
        let (rows, columns) = (self.size.rows(), self.size.columns());
        let (row, column) = (cell / columns, cell % columns);
        let row = if self.flip { rows - 1 - row } else { row };
        let column = if self.mirror { columns - 1 - column } else { column };
        if self.transpose { column * columns + row } else { row * columns + column }
    }

    /// Where each of `cells` goes, as a position in `within`, if they all land there.
    pub fn positions(self, cells: &[usize], within: &[usize]) -> Option<Vec<usize>> {
        cells
            .iter()
            .map(|&cell| within.iter().position(|&other| other == self.cell(cell)))
            .collect()
    }

    /// The move on the transformed board that matches `direction` on the original.
    pub fn direction(self, direction: Direction) -> Direction {
        let horizontal = direction.index() % 2 == 1;
        let reversed = if horizontal { self.mirror } else { self.flip };
        let index = direction.index() ^ (usize::from(reversed) * 2);
        Direction::ALL[if self.transpose { 3 - index } else { index }]
    }

    /// The transformed board.
    ///
    /// # Panics
    /// If the board has another size than the symmetry.
    pub fn apply(self, grid: &Grid) -> Grid {
        assert_eq!(grid.size(), self.size, "the symmetry is for another size");
        let mut image = Grid::empty(self.size);
        for (cell, &rank) in grid.ranks().iter().enumerate() {
            image.ranks[self.cell(cell)] = rank;
        }
        image
    }
}
