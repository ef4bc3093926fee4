//! A recursive solver on real boards, which shares only the slide with the solver under test.

use std::collections::HashMap;

use g2048_env::{Direction, Grid, Symmetry};
use g2048_tables::Endgame;
use rand_core::Rng;
use rand_pcg::Pcg32;

use crate::{endgame, solved};

pub struct Oracle {
    shapes: Vec<Vec<char>>,
    goal: u8,
    slack: Option<u64>,
    spawns: Vec<(u8, f64)>,
    known: HashMap<Grid, f64>,
    /// The endgame that a win leads into.
    pub next: Option<Box<Oracle>>,
}

/// Large tiles start here, and all differ, so that they never merge.
const LARGE: u8 = 12;

impl Oracle {
    pub fn new(endgame: &Endgame) -> Oracle {
        let cells = |text: String| text.chars().filter(|cell| "XT.".contains(*cell)).collect();
        Oracle {
            shapes: endgame.patterns().map(|pattern| cells(pattern.to_string())).collect(),
            goal: endgame.goal().ilog2() as u8,
            slack: endgame.slack(),
            spawns: endgame.rules().spawn_table().ranks().collect(),
            known: HashMap::new(),
            next: None,
        }
    }

    fn is_too_full(&self, board: &Grid) -> bool {
        let small = board.ranks().iter().filter(|rank| (1..LARGE).contains(rank));
        let sum: u64 = small.map(|&rank| 1 << rank).sum();
        self.slack.is_some_and(|slack| sum > (1 << self.goal) + slack)
    }

    fn fits(&self, board: &Grid) -> bool {
        let suits = |(&symbol, &rank): (&char, &u8)| match symbol {
            'T' => rank + 1 == self.goal,
            _ => (symbol == 'X') == (rank >= LARGE),
        };
        self.shapes.iter().any(|shape| shape.iter().zip(board.ranks()).all(suits))
    }

    fn afterstate(&mut self, board: Grid) -> f64 {
        let cells = |shape: &Vec<char>| shape.clone().into_iter().zip(board.ranks().to_vec());
        let mut kept = self
            .shapes
            .iter()
            .filter(|shape| cells(shape).all(|(symbol, rank)| (symbol == 'X') == (rank >= LARGE)));
        if board.ranks().contains(&self.goal) {
            let is_won = kept.next().is_some();
            return match &mut self.next {
                Some(next) if is_won => next.entered(board),
                _ => f64::from(is_won),
            };
        }
        let has_link = |shape| cells(shape).all(|cell| cell.0 != 'T' || cell.1 + 1 == self.goal);
        if !kept.any(has_link) || self.is_too_full(&board) {
            return 0.0;
        }
        if let Some(&known) = self.known.get(&board) {
            return known;
        }
        let empty: Vec<usize> =
            (0..board.size().cells()).filter(|&c| board.ranks()[c] == 0).collect();
        let mut mean = 0.0;
        for &cell in &empty {
            for (rank, chance) in self.spawns.clone() {
                let moves = self.moves(board.with_rank(cell, rank));
                mean +=
                    chance * moves.into_iter().flatten().fold(0.0, f64::max) / empty.len() as f64;
            }
        }
        self.known.insert(board, mean);
        mean
    }

    /// The best chance of an afterstate on which an earlier endgame was won.
    fn entered(&mut self, mut board: Grid) -> f64 {
        for (cell, rank) in board.ranks().to_vec().into_iter().enumerate() {
            if (self.goal..LARGE).contains(&rank) {
                board = board.with_rank(cell, 40);
            }
        }
        let images = Symmetry::all(board.size()).map(|one| one.apply(&board));
        let images: Vec<Grid> = images.filter(|image| self.fits(image)).collect();
        images.into_iter().map(|image| self.afterstate(image)).fold(0.0, f64::max)
    }

    /// Each move's best chance over the ways in which a board fits.
    pub fn chances(&mut self, board: Grid) -> [Option<f64>; 4] {
        let mut best = [None::<f64>; 4];
        for one in Symmetry::all(board.size()) {
            if self.fits(&one.apply(&board)) {
                let values = self.moves(one.apply(&board));
                best = Direction::ALL.map(|way| {
                    let value = values[one.direction(way).index()]?;
                    Some(best[way.index()].map_or(value, |other| other.max(value)))
                });
            }
        }
        best
    }

    fn moves(&mut self, board: Grid) -> [Option<f64>; 4] {
        Direction::ALL.map(|way| board.slide(way).map(|slide| self.afterstate(slide.afterstate)))
    }

    pub fn random_board(&self, endgame: &Endgame, random: &mut Pcg32) -> Grid {
        let shape = &self.shapes[random.next_u32() as usize % self.shapes.len()];
        let blank = Grid::empty(endgame.rules().size());
        shape.iter().enumerate().fold(blank, |board, (cell, symbol)| match symbol {
            'X' => board.with_rank(cell, LARGE + cell as u8),
            'T' => board.with_rank(cell, self.goal - 1),
            _ => board.with_rank(cell, (random.next_u32() % u32::from(self.goal)) as u8),
        })
    }
}

pub fn agree(found: [Option<f64>; 4], expected: [Option<f64>; 4]) -> bool {
    found.iter().zip(expected).all(|pair| match pair {
        (Some(found), Some(expected)) => (found - expected).abs() < 1e-5,
        (found, expected) => *found == expected,
    })
}

fn small_endgames() -> Vec<Endgame> {
    vec![
        endgame("XXX/X../...", 32, ""),
        endgame("XXX/X../...", 32, "2:0.7,4:0.2,8:0.1"),
        endgame("XXX/X../...", 32, "4:1"),
        endgame("XXX/X../...", 32, "").with_slack(6),
        endgame("XXX/T../...", 64, ""),
        endgame("XXX/T../...+XXX/.../T..", 32, "").with_slack(20),
        endgame("XXXX/X.../X...+XXXX/.X../X...", 16, ""),
        endgame("XXXX/XXXX/XX../X...", 32, ""),
        endgame("XXXXX/XXXXX/XXXXX/XXXX./X....", 16, ""),
        endgame("XXX/XT./X..", 16, ""),
        endgame("XXX/X.X/...+XXX/XX./...+XXX/.XX/...+XX./XXX/...", 16, ""),
        // More than sixteen cells can change.
        endgame(
            "XXXXX/XXXXX/XXXXX/XXXX./X....+....X/.XXXX/XXXXX/XXXXX/XXXXX+XXXXX/XXXXX/X.XXX/...XX/.XXXX+XXXXX/XXX../XXX../XXXXX/XXXX.",
            16,
            "",
        ),
    ]
}

#[test]
fn a_recursive_solver_agrees_on_random_boards_in_every_symmetry() {
    let mut random = Pcg32::new(2048, 1);
    for endgame in small_endgames() {
        let (table, mut oracle, mut uncertain) = (solved(&endgame), Oracle::new(&endgame), 0);
        for _ in 0..300 {
            let board = oracle.random_board(&endgame, &mut random);
            let expected = oracle.chances(board);
            for symmetry in Symmetry::all(board.size()) {
                let found = table.chances(&symmetry.apply(&board), 0).unwrap();
                assert_eq!(found.is_none(), oracle.is_too_full(&board), "{board}");
                let Some(found) = found else { continue };
                let found = Direction::ALL
                    .map(|way| Some(found[symmetry.direction(way).index()]?.exact().unwrap()));
                assert!(agree(found, expected), "{found:?}, {expected:?} on\n{board}");
                uncertain +=
                    found.iter().flatten().filter(|it| (0.001..0.999).contains(*it)).count();
            }
        }
        assert!(uncertain > 20, "{endgame:?} tests little");
    }
}

#[test]
fn a_board_of_another_shape_is_outside() {
    let table = solved(&endgame("XXX/X../...", 32, ""));
    for board in [
        "64 128 256/0 512 0/0 0 2",
        "64 128 256/16 0 0/0 0 2",
        "64 128 256/512 32 0/0 0 2",
        "2 4/8 0",
    ] {
        assert_eq!(table.chances(&board.parse().unwrap(), 100).unwrap(), None, "{board}");
    }
}
