//! A game in progress, and the tile sequence that its number decides.

use rand_core::Rng;
use rand_pcg::Pcg32;

use crate::board::{Afterstates, Board, Shape};
use crate::{Direction, Grid, Rules};

/// SplitMix64's first output for a seed, so that neighbouring numbers give unrelated streams.
#[inline]
pub fn mix(seed: u64) -> u64 {
    let mut z = seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
    z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ z >> 31
}

/// A board with its score and its stream of new tiles.
#[derive(Clone, Debug)]
pub struct Game<B> {
    /// The board on which the player moves next.
    pub board: B,
    /// The sum of rewards so far.
    pub score: u64,
    /// The number of moves made.
    pub moves: u64,
    tiles: Pcg32,
    four_below: u64,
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
            four_below: (rules.four_probability() * 2f64.powi(32)).round() as u64,
        }
    }

    /// A game from its opening, as it stood after some moves.
    pub(crate) fn resumed(rules: &Rules, board: B, number: u64, score: u64, moves: u64) -> Game<B> {
        let mut game = Game { score, moves, ..Game::from_board(rules, board, number) };
        // Every tile took two numbers, the two opening ones included.
        game.tiles.advance(moves.wrapping_add(2).wrapping_mul(2));
        game
    }

    /// Plays a legal move out of the board's own `afterstates`, and returns its reward.
    #[inline(always)]
    pub fn play(
        &mut self,
        shape: &Shape,
        afterstates: &Afterstates<B>,
        direction: Direction,
    ) -> u64 {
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
        let rank = 1 + u8::from(kind < self.four_below);
        self.board = self.board.place(B::nth_bit(empty, nth as u32), rank);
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
        assert_eq!(game.four_below, 429496730);
    }
}
