//! A game in progress, and the tile sequence that its number decides.

use rand_core::Rng;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use crate::board::{Afterstates, Board, Shape};
use crate::spawn_table::KINDS;
use crate::{Direction, Grid, Rules};

/// SplitMix64's first output for a seed, so that neighbouring numbers give unrelated streams.
#[inline]
pub fn mix(seed: u64) -> u64 {
    let mut z = seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
    z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ z >> 31
}

/// A board with its score and its stream of new tiles. The [module](crate::fast) has an example.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Game<B> {
    /// The board on which the player moves next.
    pub board: B,
    /// The sum of rewards so far.
    pub score: u64,
    /// The number of moves made.
    pub moves: u64,
    tiles: Pcg32,
    /// The draws below which a new tile is at least a 4, at least an 8, and so on.
    thresholds: [u64; KINDS - 1],
}

impl<B: Board> Game<B> {
    /// The opening position of a game number.
    #[inline(always)]
    pub fn new(rules: &Rules, shape: &Shape, number: u64) -> Game<B> {
        let mut game = Game::from_board(rules, B::from_grid(&Grid::empty(rules.size())), number);
        game.spawn(shape);
        game.spawn(shape);
        game
    }

    /// A game that goes on from `board`, with the tiles of a game number.
    #[inline(always)]
    pub fn from_board(rules: &Rules, board: B, number: u64) -> Game<B> {
        Game {
            board,
            score: 0,
            moves: 0,
            tiles: Pcg32::new(mix(number), 2048),
            thresholds: rules.spawn_table().thresholds(),
        }
    }

    /// A game from a board, as it stood after some moves. It had drawn `opening` tiles before them.
    pub(crate) fn resumed(self, opening: u64, score: u64, moves: u64) -> Game<B> {
        let mut game = Game { score, moves, ..self };
        // Every tile took two numbers.
        game.tiles.advance(moves.wrapping_add(opening).wrapping_mul(2));
        game
    }

    /// Goes back a move, to the board and score from before it.
    pub(crate) fn take_back(&mut self, board: B, score: u64) {
        (self.board, self.score, self.moves) = (board, score, self.moves - 1);
        self.tiles.advance(2u64.wrapping_neg());
    }

    /// Plays a legal move out of the board's own `afterstates`, and returns its reward.
    #[inline(always)]
    pub fn play(
        &mut self,
        shape: &Shape,
        afterstates: &Afterstates<B>,
        direction: Direction,
    ) -> u64 {
        debug_assert!(afterstates.legal.contains(direction), "the move is not legal");
        let reward = afterstates.rewards[direction.index()];
        self.board = afterstates.boards[direction.index()];
        self.score += reward;
        self.moves += 1;
        self.spawn(shape);
        reward
    }

    /// A legal move always leaves an empty cell.
    #[inline(always)]
    fn spawn(&mut self, shape: &Shape) {
        let place = u64::from(self.tiles.next_u32());
        let kind = u64::from(self.tiles.next_u32());
        let empty = self.board.empty_mask(shape);
        let nth = (place * u64::from(empty.count_ones())) >> 32;
        let mut rank = 1 + u8::from(kind < self.thresholds[0]);
        if kind < self.thresholds[1] {
            rank = self.larger_rank(kind);
        }
        self.board = self.board.place(B::nth_bit(empty, nth as u32), rank);
    }

    /// Out of the way of games with only 2s and 4s.
    #[cold]
    fn larger_rank(&self, draw: u64) -> u8 {
        1 + self.thresholds.iter().filter(|&&threshold| draw < threshold).count() as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn game_one_draws_its_fixed_numbers() {
        let mut game = Game::from_board(&Rules::default(), Grid::empty(Default::default()), 1);
        let drawn = [(); 4].map(|()| game.tiles.next_u32());
        assert_eq!(drawn, [1488322661, 296303922, 481948383, 2538517113]);
        assert_eq!(game.thresholds[..2], [429496730, 0]);
    }
}
