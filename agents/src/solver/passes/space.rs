//! The game as both passes see it: boards by layer and key.

use g2048_env::fast::{Board, Shape};
use g2048_env::{Grid, Rules, tile_of};

use crate::solver::keys::{Keys, layer_of};

/// One way for a game to start.
pub struct Opening {
    pub layer: usize,
    pub key: u32,
    pub probability: f64,
}

pub struct Space<B> {
    pub rules: Rules,
    pub shape: Shape,
    /// The ranks that can spawn, with their chances, none of which is 0.
    pub spawns: Vec<(u8, f64)>,
    pub openings: Vec<Opening>,
    keys: Keys,
    blank: B,
}

impl<B: Board> Space<B> {
    pub fn new(rules: Rules) -> Space<B> {
        let size = rules.size();
        let (keys, blank) = (Keys::new(size), Grid::empty(size));
        let mut spawns = vec![(1, 1.0 - rules.four_probability()), (2, rules.four_probability())];
        spawns.retain(|&(_, chance)| chance > 0.0);

        let mut openings = Vec::new();
        for (first, first_chance) in &spawns {
            for (second, second_chance) in &spawns {
                let pairs = size.cells() * (size.cells() - 1);
                let probability = first_chance * second_chance / pairs as f64;
                for half in blank.empty_cells().map(|cell| blank.with_rank(cell, *first)) {
                    for board in half.empty_cells().map(|cell| half.with_rank(cell, *second)) {
                        let (layer, key) = (layer_of(board.ranks()), keys.of(board.ranks()));
                        openings.push(Opening { layer, key, probability });
                    }
                }
            }
        }
        Space {
            rules,
            shape: Shape::new(size),
            spawns,
            openings,
            keys,
            blank: B::from_grid(&blank),
        }
    }

    #[inline(always)]
    pub fn key(&self, board: B) -> u32 {
        self.keys.of(board.bytes())
    }

    /// The image that a key was made from.
    #[inline(always)]
    pub fn board(&self, layer: usize, key: u32) -> B {
        let mut board = self.blank;
        let mut last_tile = 2 * layer as u64;
        // Cells that a smaller board lacks have rank 0, and placing that changes nothing.
        for cell in 0..u32::BITS / 4 {
            let rank = (key >> (4 * cell) & 0xF) as u8;
            board = board.place(cell, rank);
            last_tile -= tile_of(rank);
        }
        board.place(self.shape.size().cells() as u32 - 1, (last_tile | 1).ilog2() as u8)
    }
}
