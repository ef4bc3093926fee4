//! Boards as the network's inputs.

use std::cmp::Ordering;

use g2048_env::{Direction, Grid, Symmetry, tile_of};

use super::design::{Design, RELATIONS};

/// Encoded boards. Every input is 0 or 1, and few are 1, so only the places of those are kept.
#[derive(Default)]
pub struct Inputs {
    places: Vec<u32>,
    /// Where each board's places end.
    ends: Vec<usize>,
}

impl Inputs {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// For each board, the places of its ones, counted cell by plane.
    pub fn boards(&self) -> impl Iterator<Item = &[u32]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.places[start..end])
    }

    /// All `width` inputs of each board.
    pub fn written_out(&self, width: usize) -> Vec<f32> {
        let mut inputs = vec![0.0; self.len() * width];
        for (row, places) in inputs.chunks_exact_mut(width).zip(self.boards()) {
            places.iter().for_each(|&place| row[place as usize] = 1.0);
        }
        inputs
    }
}

/// A way to turn a board.
#[derive(Clone, Debug)]
struct Turning {
    symmetry: Symmetry,
    /// For each cell of the turned board, the cell that it comes from.
    sources: Vec<usize>,
    /// For each cell before turning, how near the top left it lands.
    pulls: Vec<u64>,
}

/// Turns every board so that its large tiles lie top left. All its symmetric images then look the
/// same, and the network has up to an eighth as much to learn.
#[derive(Clone, Debug)]
pub struct Encoder {
    turnings: Vec<Turning>,
    columns: usize,
    ranks: usize,
    planes: usize,
    neighbours: bool,
}

impl Encoder {
    pub fn new(design: &Design) -> Encoder {
        let size = design.rules.size();
        let (rows, columns) = (size.rows(), size.columns());
        // Rows count for more, so that the chain of large tiles runs along the top.
        let pull = |cell: usize| 3 * (rows - cell / columns) + 2 * (columns - cell % columns);
        let turning = |symmetry: Symmetry| {
            let mut sources: Vec<usize> = (0..size.cells()).collect();
            sources.sort_by_key(|&cell| symmetry.cell(cell));
            let pulls = (0..size.cells()).map(|cell| pull(symmetry.cell(cell)) as u64).collect();
            Turning { symmetry, sources, pulls }
        };
        Encoder {
            turnings: Symmetry::all(size).map(turning).collect(),
            columns,
            ranks: design.ranks,
            planes: design.planes(),
            neighbours: design.neighbours,
        }
    }

    fn turning(&self, ranks: &[u8]) -> &Turning {
        let mut tiles = [0; 64];
        tiles.iter_mut().zip(ranks).for_each(|(tile, &rank)| *tile = tile_of(rank));
        let weight = |turning: &Turning| -> u64 {
            turning.pulls.iter().zip(&tiles).map(|(pull, tile)| pull * tile).sum()
        };
        let by_ranks = |one: &Turning, other: &Turning| -> Ordering {
            let rank = |&cell: &usize| ranks[cell];
            one.sources.iter().map(rank).cmp(other.sources.iter().map(rank))
        };
        let weighed = self.turnings.iter().map(|turning| (weight(turning), turning));
        let best =
            weighed.max_by(|one, other| one.0.cmp(&other.0).then_with(|| by_ranks(one.1, other.1)));
        best.expect("the identity is a symmetry").1
    }

    /// Appends the turned board. Returns what each direction has turned into.
    pub fn push(&self, board: &Grid, inputs: &mut Inputs) -> [Direction; 4] {
        let turning = self.turning(board.ranks());
        let cells = turning.sources.len();
        let rank_at = |cell: usize| usize::from(board.ranks()[turning.sources[cell]]);
        for cell in 0..cells {
            let mut set = |plane: usize| inputs.places.push((cell * self.planes + plane) as u32);
            let rank = rank_at(cell);
            set(rank.min(self.ranks - 1));
            if rank == 0 || !self.neighbours {
                continue;
            }
            // Gaps are skipped, as a slide skips them.
            let rightwards = (cell + 1..(cell + 1).next_multiple_of(self.columns)).step_by(1);
            let downwards = (cell + self.columns..cells).step_by(self.columns);
            for (number, line) in [rightwards, downwards].into_iter().enumerate() {
                if let Some(next) = line.map(rank_at).find(|&next| next > 0) {
                    let relation = (rank + RELATIONS / 2).saturating_sub(next).min(RELATIONS - 1);
                    set(self.ranks + number * RELATIONS + relation);
                }
            }
        }
        inputs.ends.push(inputs.places.len());
        Direction::ALL.map(|direction| turning.symmetry.direction(direction))
    }
}
