//! How the values of afterstates become the values of moves.

use g2048_env::fast::{Afterstates, Board, Shape};
use g2048_env::{Direction, Legal};

use crate::{Reward, Unit};

/// What an [`Evaluator`](crate::Evaluator)'s values measure, and so how they combine with rewards,
/// with death and with a win.
///
/// ```
/// use g2048_agents::Scoring;
///
/// assert_eq!(Scoring::points().discounted(0.5).move_value(8, 100.0), 58.0);
/// assert_eq!(Scoring::chance_of(2048).move_value(8, 0.75), 0.75);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scoring {
    unit: Unit,
    reward: Reward,
    /// What a point of reward is worth.
    gain: f32,
    discount: f32,
    /// The value of a board with no legal move.
    pub(crate) death: f32,
    /// Below the root, an afterstate is worth at least this.
    floor: f32,
    /// Added to every move below the root.
    survival: f32,
}

impl Scoring {
    fn new(unit: Unit, gain: f32, death: f32) -> Scoring {
        Scoring {
            unit,
            reward: Reward::Score,
            gain,
            discount: 1.0,
            death,
            floor: f32::MIN,
            survival: 0.0,
        }
    }

    /// Values are the points still to come. Rewards add to them, and death is worth 0.
    pub fn points() -> Scoring {
        Scoring::new(Unit::Points, 1.0, 0.0)
    }

    /// Values are the chance of making a tile. Search ends at a board that holds it, which is worth
    /// 1, and never downgrades, which would hide the tile.
    pub fn chance_of(tile: u64) -> Scoring {
        Scoring::new(Unit::Chance { tile }, 0.0, 0.0)
    }

    /// Values only rank boards, and rewards do not count. A dead board is worth `death`, which
    /// should be finite and below every other value.
    pub fn heuristic(death: f32) -> Scoring {
        Scoring::new(Unit::Heuristic, 0.0, death)
    }

    /// Values are the rewards of this kind that are to come, and a dead board is worth `death`.
    /// They are no points, so to a user they only rank moves.
    pub fn own_rewards(reward: Reward, death: f32) -> Scoring {
        Scoring { reward, ..Scoring::new(Unit::Heuristic, 1.0, death) }
    }

    /// The same, with the future worth this much a move later.
    #[must_use]
    pub fn discounted(self, discount: f32) -> Scoring {
        Scoring { discount, ..self }
    }

    /// The same for estimates that may be far too low, as an undertrained network's are. Search
    /// then counts every live board as a little better than death.
    #[must_use]
    pub fn learned(self) -> Scoring {
        let survival = if self.unit == Unit::Points { 1.0 } else { 1e-6 };
        Scoring { floor: self.death, survival, ..self }
    }

    /// What the values measure.
    pub fn unit(&self) -> Unit {
        self.unit
    }

    /// A board's moves, with the rewards that the values count.
    #[inline(always)]
    pub(crate) fn paid<B: Board>(
        &self,
        board: B,
        mut moves: Afterstates<B>,
        shape: &Shape,
    ) -> Afterstates<B> {
        if self.reward != Reward::Score {
            moves.rewards = self.reward.of(board, moves, shape);
        }
        moves
    }

    /// The value of a move, from its reward and its afterstate's value.
    #[inline(always)]
    pub fn move_value(&self, reward: u64, afterstate: f32) -> f32 {
        // Rewards fit an `i64`, which converts in one instruction.
        self.gain * reward as i64 as f32 + self.discount * afterstate
    }

    /// The value of a move below the root of a search.
    #[inline(always)]
    pub(crate) fn below_root(&self, reward: u64, afterstate: f32) -> f32 {
        let floored = if afterstate > self.floor { afterstate } else { self.floor };
        self.move_value(reward, floored) + self.survival
    }

    /// The value of every move, given its afterstate's value by direction number. Illegal moves get
    /// minus infinity.
    #[inline(always)]
    pub(crate) fn move_values<B>(
        &self,
        moves: &Afterstates<B>,
        afterstate: impl Fn(usize) -> f32,
    ) -> [f32; 4] {
        let mut values = [0.0; 4];
        for (way, direction) in Direction::ALL.into_iter().enumerate() {
            let value = self.move_value(moves.rewards[way], afterstate(way));
            values[way] = if_legal(moves.legal, direction, value);
        }
        values
    }

    /// The tile that wins, if there is one.
    #[inline(always)]
    pub(crate) fn goal(&self) -> Option<u64> {
        self.unit.goal()
    }

    /// Whether a board holds that tile or a larger one.
    #[inline(always)]
    pub(crate) fn has_won<B: Board>(&self, board: B) -> bool {
        match self.goal() {
            Some(goal) => board.tiles_present() >= goal,
            None => false,
        }
    }
}

/// `value` for a legal move and minus infinity for another, without a branch.
#[inline(always)]
fn if_legal(legal: Legal, direction: Direction, value: f32) -> f32 {
    let ceiling = [f32::NEG_INFINITY, f32::INFINITY][usize::from(legal.contains(direction))];
    if value < ceiling { value } else { ceiling }
}
