//! Names the tiles whose digits cannot be read, by what the rules say must be there.

use std::collections::{HashSet, VecDeque};

use g2048_env::Grid;

use super::prediction::follows;
use crate::Picture;
use crate::vision::cells::{self, Cell};
use crate::vision::lattice::Lattice;
use crate::vision::pixels::{Area, Colour};

/// A look is this many mean colours across and down.
const SIDE: usize = 16;
/// Strict, since a look that is not recognised is only learned again.
const TOLERANCE: f32 = 45.0;
const MOST_LOOKS: usize = 1024;

struct Look(Vec<Colour>);

impl Look {
    fn new(picture: &Picture, cell: Area) -> Look {
        Look(cell.inner(0.1).pieces(SIDE, SIDE).map(|piece| picture.mean(piece)).collect())
    }

    fn matches(&self, other: &Look) -> bool {
        self.0.iter().zip(&other.0).all(|(own, &other)| own.distance(other) <= TOLERANCE)
    }
}

#[derive(Default)]
pub struct Looks {
    known: VecDeque<(Look, u8)>,
    /// Ranks whose digits have been read. Where one of them cannot be, something covers it.
    legible: HashSet<u8>,
}

impl Looks {
    /// Fills in the unread cells that look like learned tiles of one rank.
    pub fn recognise(&self, picture: &Picture, lattice: &Lattice, cells: &mut [Cell]) {
        let unread =
            cells.iter_mut().zip(lattice.cells()).filter(|(cell, _)| cell.rank().is_none());
        for (cell, area) in unread {
            let look = Look::new(picture, area);
            let alike = self.known.iter().filter(|(known, _)| known.matches(&look));
            let mut ranks = alike.map(|&(_, rank)| rank);
            if let Some(rank) = ranks.next().filter(|&first| ranks.all(|rank| rank == first)) {
                *cell = Cell::Read(rank);
            }
        }
    }

    /// Notes the digits of an accepted board, as they were read before any were recognised.
    pub fn note_legible(&mut self, cells: &[Cell]) {
        self.legible.extend(cells.iter().filter_map(|cell| cell.rank()));
    }

    /// Takes the unread cells for the afterstate's tiles. If the whole then is the afterstate plus one
    /// tile, learns their looks and gives the board.
    pub fn learn(
        &mut self,
        picture: &Picture,
        lattice: &Lattice,
        cells: &[Cell],
        afterstate: &Grid,
    ) -> Option<Grid> {
        let assumed = |(&cell, &rank): (&Cell, &u8)| match cell {
            Cell::Unread(guess)
                if rank > 0 && (guess == Some(rank) || !self.legible.contains(&rank)) =>
            {
                Cell::Read(rank)
            }
            _ => cell,
        };
        let filled: Vec<Cell> = cells.iter().zip(afterstate.ranks()).map(assumed).collect();
        let board =
            cells::board(lattice.size, &filled).filter(|board| follows(board, afterstate))?;
        for (index, _) in cells.iter().enumerate().filter(|(_, cell)| cell.rank().is_none()) {
            self.known.push_front((Look::new(picture, lattice.cell(index)), board.ranks()[index]));
        }
        self.known.truncate(MOST_LOOKS);
        Some(board)
    }
}
