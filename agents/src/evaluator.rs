//! The value of afterstates: what greedy play and search are written over.

use g2048_env::fast::{Afterstates, Board};
use g2048_env::{Direction, Legal};

use crate::Scoring;

/// Values afterstates. Each thread has its own evaluator, so it may keep scratch space.
///
/// ```
/// use g2048_agents::search::Settings;
/// use g2048_agents::{Answer, Evaluator, Scoring};
/// use g2048_env::fast::Board;
/// use g2048_env::{Direction, Rules};
///
/// /// Expects nothing of the future, so search maximises the rewards that it can see.
/// struct Zero;
///
/// impl Evaluator for Zero {
///     fn scoring(&self) -> Scoring {
///         Scoring::points()
///     }
///
///     fn values<B: Board>(&mut self, _afterstates: &[B], values: &mut [f32]) {
///         values.fill(0.0);
///     }
/// }
///
/// let mut agent = Settings::depth(1).agent(Zero, Rules::new("2x2".parse()?));
/// let answer = Answer::new(agent.as_mut(), "8 8/2 0".parse()?, 0);
/// assert_eq!(answer.value(Direction::Left), Some(16.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Evaluator: 'static {
    /// How the values are to be read.
    fn scoring(&self) -> Scoring;

    /// Writes one value for each afterstate. A value depends on its board alone, since search
    /// caches it. For full speed, make it `#[inline(always)]`: see [`Board`].
    fn values<B: Board>(&mut self, afterstates: &[B], values: &mut [f32]);

    /// Whether it has a value for this afterstate, which a table may not. If not, the move's value
    /// is reported as `None`, and the number from [`Evaluator::values`] only ranks it.
    fn knows<B: Board>(&mut self, _afterstate: B) -> bool {
        true
    }
}

/// An evaluator on one type of board. Search calls it once for a batch of afterstates, so the call costs
/// nothing, and search is compiled once for all evaluators.
pub(crate) trait BoardEvaluator<B> {
    fn values(&mut self, afterstates: &[B], values: &mut [f32]);

    fn knows(&mut self, afterstate: B) -> bool;
}

impl<B: Board, E: Evaluator> BoardEvaluator<B> for E {
    fn values(&mut self, afterstates: &[B], values: &mut [f32]) {
        B::tuned(
            #[inline(always)]
            || Evaluator::values(self, afterstates, values),
        );
    }

    fn knows(&mut self, afterstate: B) -> bool {
        Evaluator::knows(self, afterstate)
    }
}

/// The move that [`greedy`] picks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice<B> {
    /// The move.
    pub direction: Direction,
    /// The board that it slides to.
    pub afterstate: B,
    /// Its [`Scoring::move_value`]: for points, the reward plus the afterstate's value.
    pub value: f32,
}

/// The legal move with the largest value, or `None` on a dead board. This is the step of a training
/// loop of your own; to play, use [`Settings::agent`](crate::search::Settings::agent).
#[inline(always)]
pub fn greedy<B: Board>(
    evaluator: &mut impl Evaluator,
    moves: &Afterstates<B>,
) -> Option<Choice<B>> {
    if moves.legal.is_empty() {
        return None;
    }
    let candidates = Candidates::new(*moves);
    let (boards, mut values) = (candidates.boards(), [0.0; 4]);
    Evaluator::values(evaluator, boards, &mut values[..boards.len()]);
    let values = evaluator.scoring().move_values(moves, |way| values[candidates.place(way)]);
    let direction = best_move(moves.legal, values);
    let way = direction.index();
    Some(Choice { direction, afterstate: moves.boards[way], value: values[way] })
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
    // Unlike a table, this match costs no instruction.
    let best = match std::hint::select_unpredictable(values[second] > values[first], second, first)
    {
        0 => Direction::Up,
        1 => Direction::Right,
        2 => Direction::Down,
        _ => Direction::Left,
    };
    if legal.contains(best) { best } else { first_legal(legal) }
}

/// Values that overflowed can make an illegal move look no worse than the rest.
#[cold]
#[inline(never)]
fn first_legal(legal: Legal) -> Direction {
    legal.iter().next().unwrap_or(Direction::Up)
}
