//! Some of a board's cells as the hexadecimal digits of one number.

use super::shuffles::NO_CELL;

/// Up to sixteen cells, in the order of [`Board::digits`](super::Board::digits).
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C, align(16))]
pub struct DigitCells {
    /// The cell of each digit, from the lowest.
    pub(crate) cells: [u8; 16],
    /// The digit of each of the first sixteen cells.
    pub(crate) places: [u8; 16],
    pub(crate) count: usize,
}

impl DigitCells {
    /// The first cell gives the lowest digit. `None` if there are more than sixteen.
    pub fn new(cells: impl IntoIterator<Item = usize>) -> Option<DigitCells> {
        let mut order = DigitCells { cells: [NO_CELL; 16], places: [NO_CELL; 16], count: 0 };
        for cell in cells {
            *order.cells.get_mut(order.count)? = cell as u8;
            if let Some(place) = order.places.get_mut(cell) {
                *place = order.count as u8;
            }
            order.count += 1;
        }
        Some(order)
    }
}
