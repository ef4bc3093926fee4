//! The value of afterstates: what greedy play and search are written over.

use g2048_env::fast::{Afterstates, Board};
use g2048_env::{Direction, Legal};

use crate::Scoring;

/// Values afterstates. Each thread has its own evaluator, so it may keep scratch space.
pub trait Evaluator: 'static {
    /// How the values are to be read.
    fn scoring(&self) -> Scoring;

    /// Writes one value for each afterstate. A value depends on its board alone, since search
    /// caches it. Implementations are `#[inline(always)]`: see [`Board`].
    fn values<B: Board>(&mut self, afterstates: &[B], values: &mut [f32]);

    /// Announces up to four afterstates in lane 0 or 1, so that their memory can be fetched early.
    #[inline(always)]
    fn announce<B: Board>(&mut self, _lane: usize, _afterstates: &[B]) {}

    /// The values of the afterstates that were last announced in a lane.
    #[inline(always)]
    fn announced_values<B: Board>(&mut self, _lane: usize, afterstates: &[B], values: &mut [f32]) {
        self.values(afterstates, values);
    }
}

/// A board's moves, with the legal afterstates side by side for an evaluator.
#[derive(Clone, Copy)]
pub(crate) struct Candidates<B> {
    pub moves: Afterstates<B>,
    legal_first: [B; 4],
    /// Each direction's place in `legal_first`.
    places: [u8; 4],
    count: usize,
}

impl<B: Board> Candidates<B> {
    #[inline(always)]
    pub fn new(moves: Afterstates<B>) -> Candidates<B> {
        let mut candidates =
            Candidates { moves, legal_first: moves.boards, places: [0; 4], count: 0 };
        candidates.set(moves);
        candidates
    }

    /// In place, because copying what was just written piece by piece stalls the processor.
    #[inline(always)]
    pub fn set(&mut self, moves: Afterstates<B>) {
        let mut count = 0;
        for (way, direction) in Direction::ALL.into_iter().enumerate() {
            self.legal_first[count] = moves.boards[way];
            self.places[way] = count as u8;
            count += usize::from(moves.legal.contains(direction));
        }
        (self.moves, self.count) = (moves, count);
    }

    /// The legal afterstates.
    #[inline(always)]
    pub fn boards(&self) -> &[B] {
        &self.legal_first[..self.count]
    }

    /// The place of a legal direction number in [`Candidates::boards`].
    #[inline(always)]
    pub fn place(&self, way: usize) -> usize {
        usize::from(self.places[way] % 4)
    }
}

/// The legal move with the largest value; the lowest direction number among equals.
#[inline(always)]
pub(crate) fn best_move(legal: Legal, values: [f32; 4]) -> Direction {
    // Which move is best cannot be predicted, so this is arithmetic and not branches.
    let first = usize::from(values[1] > values[0]);
    let second = 2 + usize::from(values[3] > values[2]);
    let best = Direction::ALL
        [std::hint::select_unpredictable(values[second] > values[first], second, first)];
    // Values that overflowed can make an illegal move look no worse than the rest.
    if legal.contains(best) { best } else { legal.iter().next().unwrap_or(best) }
}
