//! Which tile goes where in a move, for a board that is drawn sliding.

use serde::Serialize;

use crate::grid::Lines;
use crate::{Direction, Grid};

/// One tile's way, from cell to cell. Two tiles that merge have the same end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Travel {
    /// Its cell before the move.
    pub from: usize,
    /// Its cell after it.
    pub to: usize,
}

/// The way of every tile, also of those that stay.
///
/// This is read off the afterstate, and decides no merge itself: tiles keep their order in a line,
/// so each one there is either the next tile from before or, if it is larger, the next two.
pub fn travels(board: &Grid, direction: Direction) -> Vec<Travel> {
    let (after, _) = board.slid(direction);
    let lines = Lines::new(board.size, direction);
    let mut travels = Vec::new();
    for line in 0..lines.count {
        let cells = (0..lines.length).map(|k| lines.cell(line, k));
        let mut sources = cells.clone().filter(|&cell| board.ranks[cell] != 0).peekable();
        for to in cells {
            let grew = sources.peek().is_some_and(|&from| board.ranks[from] != after.ranks[to]);
            let arrivals = sources.by_ref().take(1 + usize::from(grew));
            travels.extend(arrivals.map(|from| Travel { from, to }));
        }
    }
    travels
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::{Size, tile_of};

    #[test]
    fn the_pair_nearest_the_wall_merges() {
        let board: Grid = "2 2 2 0/0 0 0 0".parse().unwrap();
        let ways = |direction| -> Vec<_> {
            travels(&board, direction).iter().map(|way| (way.from, way.to)).collect()
        };
        assert_eq!(ways(Direction::Left), [(0, 0), (1, 0), (2, 1)]);
        assert_eq!(ways(Direction::Right), [(2, 3), (1, 3), (0, 2)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_tile_travels_once_and_together_they_make_the_afterstate(
            rows in 2..=8usize,
            columns in 2..=8usize,
            ranks in prop::collection::vec(0..4u8, 64),
            way in 0..4usize,
        ) {
            let size = Size::new(rows, columns).unwrap();
            let board = Grid::from_ranks(size, &ranks[..size.cells()]).unwrap();
            let mut waiting = board.rows().concat();
            let mut arrived = vec![0; size.cells()];
            for Travel { from, to } in travels(&board, Direction::ALL[way]) {
                prop_assert_ne!(waiting[from], 0);
                arrived[to] += std::mem::take(&mut waiting[from]);
            }
            let (after, _) = board.slid(Direction::ALL[way]);
            let expected: Vec<u64> = after.ranks().iter().copied().map(tile_of).collect();
            prop_assert_eq!(arrived, expected);
        }
    }
}
