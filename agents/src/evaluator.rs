//! The value of afterstates: what greedy play and search are written over.

use g2048_env::fast::{Afterstates, Board};
use g2048_env::{Direction, Legal};

/// How an evaluator's values combine with rewards and with death.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scoring {
    /// What a point of reward is worth: 1 for score, 0 for tile goals and heuristics.
    pub gain: f32,
    /// What the future is worth, a move later.
    pub discount: f32,
    /// The value of a board with no legal move.
    pub death: f32,
    /// Below the root, an afterstate is worth at least this.
    pub floor: f32,
    /// Added to every move below the root. With the floor, it keeps an undertrained network from
    /// preferring death.
    pub survival: f32,
}

impl Scoring {
    /// Values that are taken as they are.
    pub fn plain(gain: f32, death: f32) -> Scoring {
        Scoring { gain, discount: 1.0, death, floor: f32::MIN, survival: 0.0 }
    }

    /// The value of a move at the root, from its reward and its afterstate's value.
    #[inline(always)]
    pub fn at_root(&self, reward: u64, afterstate: f32) -> f32 {
        // Rewards fit an `i64`, which converts in one instruction.
        self.gain * reward as i64 as f32 + self.discount * afterstate
    }

    /// The value of every move at the root, given its afterstate's value by direction number.
    /// Illegal moves get minus infinity.
    #[inline(always)]
    pub(crate) fn root_values<B>(
        &self,
        moves: &Afterstates<B>,
        afterstate: impl Fn(usize) -> f32,
    ) -> [f32; 4] {
        let mut values = [0.0; 4];
        for (way, direction) in Direction::ALL.into_iter().enumerate() {
            values[way] =
                if_legal(moves.legal, direction, self.at_root(moves.rewards[way], afterstate(way)));
        }
        values
    }

    /// The value of a move further down.
    #[inline(always)]
    pub fn below_root(&self, reward: u64, afterstate: f32) -> f32 {
        let floored = if afterstate > self.floor { afterstate } else { self.floor };
        self.at_root(reward, floored) + self.survival
    }
}

/// Values afterstates. Each thread has its own evaluator, so it may keep scratch space.
pub trait Evaluator: 'static {
    /// How the values are to be read.
    fn scoring(&self) -> Scoring;

    /// Writes one value for each afterstate. A value depends on its board alone, since search
    /// caches it. Implementations are `#[inline(always)]`: see [`Board`].
    fn values<B: Board>(&mut self, afterstates: &[B], values: &mut [f32]);
}

/// The direction number with the largest value; the lowest number among equals.
#[inline(always)]
pub(crate) fn best_of(values: [f32; 4]) -> usize {
    // Which move is best cannot be predicted, so this is arithmetic and not branches.
    let first = usize::from(values[1] > values[0]);
    let second = 2 + usize::from(values[3] > values[2]);
    std::hint::select_unpredictable(values[second] > values[first], second, first)
}

/// `value` for a legal move and minus infinity for another, without a branch.
#[inline(always)]
pub(crate) fn if_legal(legal: Legal, direction: Direction, value: f32) -> f32 {
    let ceiling = [f32::NEG_INFINITY, f32::INFINITY][usize::from(legal.contains(direction))];
    if value < ceiling { value } else { ceiling }
}

/// The afterstates with the legal ones first, each direction's place among them, and their number.
#[inline(always)]
pub(crate) fn legal_first<B: Board>(moves: &Afterstates<B>) -> ([B; 4], [usize; 4], usize) {
    let (mut boards, mut places, mut count) = (moves.boards, [0; 4], 0);
    for (way, direction) in Direction::ALL.into_iter().enumerate() {
        boards[count] = moves.boards[way];
        places[way] = count;
        count += usize::from(moves.legal.contains(direction));
    }
    (boards, places, count)
}
