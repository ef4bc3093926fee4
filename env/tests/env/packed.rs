//! Every code path against the plain board.

use g2048_env::fast::{Board, BoardJob, CodePath, DigitCells, Game, Shape, mix};
use g2048_env::features::{Indexer, Lanes};
use g2048_env::{Direction, Env, Grid, RankMap, Rules, Size, Symmetry, Tuples, features, tile_of};
use proptest::prelude::*;

use crate::{boards, seeded};

fn on_every_path(size: Size, job: impl BoardJob + Copy) {
    for path in CodePath::available() {
        path.run(size, job);
    }
}

#[derive(Clone, Copy)]
struct Agrees<'a>(&'a [Grid]);

impl BoardJob for Agrees<'_> {
    type Output = ();

    fn run<B: Board>(self) {
        let shape = Shape::new(self.0[0].size());
        for grid in self.0 {
            let board = B::from_grid(grid);
            let moves = board.afterstates(&shape);
            for direction in Direction::ALL {
                let plain = grid.slide(direction);
                let fast = (
                    moves.boards[direction.index()].to_grid(&shape),
                    moves.rewards[direction.index()],
                );
                assert_eq!(
                    fast,
                    plain.map_or((*grid, 0), |slide| (slide.afterstate, slide.reward))
                );
                assert_eq!(moves.legal.contains(direction), plain.is_some());
            }
            assert_eq!(
                board.empty_mask(&shape),
                grid.empty_cells().map(|cell| 1 << cell).sum::<u64>()
            );
            assert_eq!(
                board.tiles_present(),
                grid.ranks().iter().fold(0, |all, &rank| all | tile_of(rank))
            );
            assert_eq!(board.tile_sum(), grid.rows().concat().iter().sum::<u64>());
            assert_eq!(board.digest(), grid.digest());
            if let Some(cell) = grid.empty_cells().last().map(|cell| cell as u32) {
                assert_eq!(board.place(cell, 2).to_grid(&shape), grid.place(cell, 2));
            }
            let high = (0..).zip(grid.ranks()).map(|(cell, &rank)| u64::from(rank >= 9) << cell);
            assert_eq!(board.mask_from(9), high.sum::<u64>());
            let cells = || (1..grid.ranks().len()).rev().take(16);
            let order = DigitCells::new(cells()).unwrap();
            let blank = Grid::empty(grid.size());
            let kept = cells().fold(blank, |to, at| to.with_rank(at, grid.ranks()[at].min(15)));
            let digits = board.digits(&order);
            assert_eq!(digits, grid.digits(&order));
            assert_eq!(B::from_grid(&blank).with_digits(&order, digits).to_grid(&shape), kept);
            assert_eq!(board.halve_above(9).to_grid(&shape), grid.halve_above(9));
        }
    }
}

/// Ranks 0 to 18 cover every tile that these sizes can make. Each line visits every row and column.
#[test]
fn every_possible_line_slides_alike() {
    for size in Size::all().filter(|size| size.rows() <= 4 && size.columns() <= 4) {
        let (rows, columns) = (size.rows(), size.columns());
        for (length, count, along, across) in
            [(columns, rows, 1, columns), (rows, columns, columns, 1)]
        {
            let with_lines_from = |first: usize| {
                let mut ranks = vec![0; size.cells()];
                for (line, k) in (0..count).flat_map(|line| (0..length).map(move |k| (line, k))) {
                    ranks[line * across + k * along] =
                        ((first + 1009 * line) / 19usize.pow(k as u32) % 19) as u8;
                }
                Grid::from_ranks(size, &ranks).unwrap()
            };
            let grids: Vec<Grid> = (0..19usize.pow(length as u32)).map(with_lines_from).collect();
            on_every_path(size, Agrees(&grids));
        }
    }
}

/// Every line of empty cells and three kinds of tile, in every row and column of the larger sizes.
#[test]
fn long_lines_slide_alike() {
    for size in Size::all().filter(|size| size.rows() > 4 || size.columns() > 4) {
        let (rows, columns) = (size.rows(), size.columns());
        let rank = |pattern: usize, line: usize, k: usize| {
            [0, 1, 2, 39][(pattern + 1009 * line) >> (2 * k) & 3]
        };
        let mut grids = Vec::new();
        for pattern in 0..1 << (2 * rows.max(columns)) {
            let cells = (0..size.cells()).map(|cell| (cell / columns, cell % columns));
            let turned = rows > columns || rows == columns && pattern % 2 == 0;
            let ranks = cells.map(|(row, column)| {
                if turned { rank(pattern, column, row) } else { rank(pattern, row, column) }
            });
            grids.push(Grid::from_ranks(size, &ranks.collect::<Vec<_>>()).unwrap());
        }
        on_every_path(size, Agrees(&grids));
    }
}

#[derive(Clone, Copy)]
struct PlaysAlike(Rules);

impl BoardJob for PlaysAlike {
    type Output = ();

    fn run<B: Board>(self) {
        let shape = Shape::new(self.0.size());
        for number in 0..100 {
            let mut env = Env::new(self.0, number);
            let mut game = Game::<B>::new(&self.0, &shape, number);
            while let Some(direction) =
                env.legal().iter().nth(env.moves() as usize % env.legal().len().max(1))
            {
                env.step(direction);
                game.play(&shape, &game.board.afterstates(&shape), direction);
                assert_eq!((game.board.to_grid(&shape), game.score), (*env.board(), env.score()));
            }
            assert!(game.board.afterstates(&shape).legal.is_empty());
        }
    }
}

#[test]
fn whole_games_play_alike() {
    for size in Size::all().filter(|size| size.cells() <= 25) {
        on_every_path(size, PlaysAlike(Rules::new(size)));
    }
}

#[derive(Clone, Copy)]
struct IndexesAlike<'a>(Grid, &'a Tuples, &'a RankMap);

impl BoardJob for IndexesAlike<'_> {
    type Output = ();

    fn run<B: Board>(self) {
        let IndexesAlike(grid, tuples, ranks) = self;
        let indexer = Indexer::new(tuples, ranks);
        let layout = indexer.layout();
        let mut blocks = vec![Lanes::default(); layout.blocks()];
        B::unrolled(layout, |layout| indexer.index(layout, B::from_grid(&grid), 1, &mut blocks));
        let mut start = indexer.length() as u32;
        let mut expected = Vec::new();
        let plain = features::tuple_indices(&grid, tuples, ranks);
        for (tuple, (cells, plain)) in tuples.cells().iter().zip(plain.rows()).enumerate() {
            expected.extend(plain.iter().map(|&plain| start + indexer.place_of(tuple, plain)));
            start += 1 << (4 * cells.len());
        }
        assert_eq!(expected.len(), tuples.cells().len() * Symmetry::all(grid.size()).len());
        let (singles, pairs) = blocks.split_at(layout.first_mirrored());
        assert!(pairs.iter().all(|Lanes(both)| (0..4).all(|k| both[k] <= both[k + 4])));
        let singles = singles.iter().flat_map(|lanes| lanes.0).take(4 * layout.single_fours());
        let mut found: Vec<u32> = singles.chain(pairs.iter().flat_map(|lanes| lanes.0)).collect();
        found.sort_unstable();
        expected.sort_unstable();
        assert_eq!(found, expected);
    }
}

/// Six-cell tuples have code of their own, which is unrolled for these two on 4x4.
#[test]
fn the_usual_networks_index_alike() {
    let small = "012345 456789 012456 45689a";
    let large = "012456 456789 012345 234569 01259a 345678 134567 01489a";
    let cells = |word: &str| word.chars().map(|cell| cell.to_digit(16).unwrap() as usize).collect();
    for size in ["4x4", "3x4", "5x5", "6x6"].map(|size| size.parse::<Size>().unwrap()) {
        for digits in [small, large] {
            let tuples = Tuples::new(size, digits.split(' ').map(cells).collect()).unwrap();
            for number in 0..50 {
                let rank = |cell| (mix(64 * number + cell) % [18, 9][number as usize % 2]) as u8;
                let ranks: Vec<u8> = (0..size.cells() as u64).map(rank).collect();
                let grid = Grid::from_ranks(size, &ranks).unwrap();
                on_every_path(size, IndexesAlike(grid, &tuples, &RankMap::default()));
            }
        }
    }
}

fn boards_with_tuples() -> impl Strategy<Value = (Grid, Vec<Vec<usize>>)> {
    boards(8).prop_flat_map(|grid| {
        let cells: Vec<usize> = (0..grid.size().cells()).collect();
        let longest = cells.len().min(7);
        let tuple = prop::sample::subsequence(cells, 1..=longest).prop_shuffle();
        (Just(grid), prop::collection::vec(tuple, 1..6))
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_board_slides_alike(grid in boards(8)) {
        on_every_path(grid.size(), Agrees(&[grid]));
    }

    #[test]
    fn arrays_of_many_boards_hold_each_ones_moves_and_indices((grid, cells) in boards_with_tuples(), count in 0..40usize) {
        let (size, ranks) = (grid.size(), RankMap::default());
        let grids: Vec<Grid> = (0..count).map(|n| grid.with_rank(n % size.cells(), n as u8 % 5)).collect();
        let tuples = Tuples::new(size, cells).unwrap();
        let (moves, indices) = (features::moves(size, &grids), features::all_tuple_indices(&grids, &tuples, &ranks));
        assert_eq!((moves.ranks.dim().0, indices.dim().0), (count, count));
        for ((n, way), &reward) in moves.rewards.indexed_iter() {
            let slide = grids[n].slide(Direction::ALL[way]);
            assert_eq!((reward, moves.legal[(n, way)]), slide.map_or((0, false), |slide| (slide.reward, true)));
            let after = slide.map_or(grids[n], |slide| slide.afterstate);
            assert!(moves.ranks.slice(ndarray::s![n, way, .., ..]).iter().eq(after.ranks()));
        }
        let symmetries: Vec<Symmetry> = Symmetry::all(size).collect();
        for ((n, tuple, image), &index) in indices.indexed_iter() {
            let entry = |&cell: &usize| u32::from(grids[n].ranks()[symmetries[image].cell(cell)].min(15));
            assert_eq!(index, tuples.cells()[tuple].iter().map(entry).zip(0..).map(|(entry, j)| entry << (4 * j)).sum::<u32>());
        }
    }

    #[test]
    fn any_tuples_index_alike((grid, cells) in boards_with_tuples(), map in prop::collection::vec(0..16u8, 2..=32)) {
        let tuples = Tuples::new(grid.size(), cells).unwrap();
        for ranks in [RankMap::default(), RankMap::try_from(map).unwrap()] {
            on_every_path(grid.size(), IndexesAlike(grid, &tuples, &ranks));
        }
    }
}
