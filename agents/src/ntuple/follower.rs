//! What follows a game of self-play: the update rule in training, and the counter in pruning.

use g2048_env::Direction;
use g2048_env::fast::{Afterstates, Board};

use super::updates::{Updates, VALUE_LIMIT};
use super::values::Lookahead;
use crate::evaluator::Candidates;

pub(super) trait Follower<B> {
    /// Work to do while a move's weights arrive from memory.
    #[inline(always)]
    fn wait(&mut self) {}

    /// Sees a live board and its moves, before anything is asked about them.
    #[inline(always)]
    fn look(&mut self, _board: B, _: &Afterstates<B>) {}

    /// The move to play, given the best one.
    #[inline(always)]
    fn choose(&mut self, best: Direction, _: &Candidates<B>, _: &Lookahead) -> Direction {
        best
    }

    /// What is taken off the gain of a move from this board, given its afterstate's value.
    #[inline(always)]
    fn cost(&self, _board: B, _value: f32) -> f32 {
        0.0
    }

    /// A move was played. Its afterstate was fetched in this place.
    #[inline(always)]
    fn played(&mut self, _afterstate: B, _gain: f32, _value: f32, _: &Lookahead, _place: usize) {}

    /// The game is over, and this is the future of its last move.
    #[inline(always)]
    fn ended(&mut self, _afterstate: B, _gain: f32, _value: f32) {}

    /// No move is legal on this board.
    #[inline(always)]
    fn died(&mut self, board: B) {
        self.ended(board, 0.0, 0.0);
    }

    /// Whether the weights have become useless, given the latest value.
    #[inline(always)]
    fn has_diverged(&self, _value: f32) -> bool {
        false
    }
}

impl<B: Board> Follower<B> for Updates<'_, B> {
    #[inline(always)]
    fn wait(&mut self) {
        self.step();
    }

    #[inline(always)]
    fn cost(&self, board: B, value: f32) -> f32 {
        match &self.learning.steering {
            Some(steering) => steering.cost(board, value),
            None => 0.0,
        }
    }

    #[inline(always)]
    fn played(&mut self, afterstate: B, gain: f32, value: f32, ahead: &Lookahead, place: usize) {
        self.adopt(&ahead.0, place);
        self.record(afterstate, gain, value);
    }

    #[inline(always)]
    fn ended(&mut self, afterstate: B, gain: f32, value: f32) {
        self.finish(afterstate, gain, value);
    }

    #[inline(always)]
    fn has_diverged(&self, value: f32) -> bool {
        self.diverged || value.is_nan() || value.abs() > VALUE_LIMIT
    }
}
