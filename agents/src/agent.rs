//! What every player implements.

use g2048_env::fast::mix;
use g2048_env::{Direction, Grid, Legal};
use rand_core::Rng;
use rand_pcg::Pcg32;

use crate::chances::Findings;
use crate::{Answer, Unit};

/// All that an agent may know when it moves. The next tile is not part of it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Turn {
    /// The board to move on.
    pub board: Grid,
    /// Its legal moves; never empty.
    pub legal: Legal,
    /// The moves made so far in this game.
    pub moves: u64,
    /// A function of the game number that the tile sequence does not use.
    stream: u64,
}

impl Turn {
    /// The turn after `moves` moves of game number `game`, or `None` if no move is legal.
    pub fn new(board: Grid, game: u64, moves: u64) -> Option<Turn> {
        let legal = board.legal();
        (!legal.is_empty()).then_some(Turn { legal, moves, ..Turn::blank(board, game) })
    }

    /// A turn with no legal move yet, for a runner to fill in before each move. Writing it in place
    /// matters: copying a turn that was just built piece by piece stalls the processor.
    pub fn blank(board: Grid, game: u64) -> Turn {
        Turn { board, legal: Legal::default(), moves: 0, stream: !game }
    }

    /// Random numbers of the agent's own. They depend only on the game number and the move count,
    /// so a game comes out the same on any thread and in any batch.
    pub fn random(&self) -> impl Iterator<Item = u32> + use<> {
        let mut numbers = Pcg32::new(mix(mix(self.stream) ^ self.moves), 1);
        std::iter::repeat_with(move || numbers.next_u32())
    }
}

/// A move, with what the agent thinks of each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Advice {
    /// The move that the agent plays.
    pub direction: Direction,
    /// By direction number, the move's value, in the [`Agent::unit`] of the turn. `None` for illegal
    /// moves, for boards that are not in its table, and where the agent has no values.
    pub values: [Option<f64>; 4],
}

/// Something that picks moves.
///
/// The runner makes one agent a thread and reuses it. For results that do not depend on threads,
/// carry nothing that affects a move from one game to the next.
///
/// ```
/// use g2048_agents::{Agent, Turn};
/// use g2048_env::Direction;
///
/// struct FirstLegal;
///
/// impl Agent for FirstLegal {
///     fn choose(&mut self, turn: &Turn) -> Direction {
///         turn.legal.iter().next().expect("a turn has a legal move")
///     }
/// }
///
/// let turn = Turn::new("2 0/0 0".parse()?, 1, 0).expect("the board has a move");
/// assert_eq!(FirstLegal.choose(&turn), Direction::Right);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Agent {
    /// Picks a move. An illegal one ends the game.
    fn choose(&mut self, turn: &Turn) -> Direction;

    /// Picks one move for each turn. The turns belong to different games.
    fn choose_batch(&mut self, turns: &[Turn]) -> Vec<Direction> {
        turns.iter().map(|turn| self.choose(turn)).collect()
    }

    /// How many games the runner should play side by side through [`Agent::choose_batch`].
    fn batch_size(&self) -> usize {
        1
    }

    /// Called before each game, or each batch of games.
    fn reset(&mut self) {}

    /// The move that [`Agent::choose`] picks, with values if the agent has them.
    fn advise(&mut self, turn: &Turn) -> Advice {
        Advice { direction: self.choose(turn), values: [None; 4] }
    }

    /// The advice for each of many boards, as if it were a game's first; `None` where no move is legal.
    fn advise_all(&mut self, boards: &[Grid]) -> Vec<Option<Advice>> {
        let advise = |(&board, game)| Some(self.advise(&Turn::new(board, game, 0)?));
        boards.iter().zip(0..).map(advise).collect()
    }

    /// What the values of [`Agent::advise`] measure on this turn. `None` if there are none, or if the
    /// agent does not say.
    fn unit(&mut self, _turn: &Turn) -> Option<Unit> {
        None
    }

    /// How many of its own moves the last [`Agent::advise`] looked ahead, if it searched.
    fn depth(&self) -> Option<u8> {
        None
    }

    /// Its advice with all that it rests on. Only this crate's agents have more to tell than the methods
    /// above do.
    fn examine(&mut self, turn: &Turn) -> Findings {
        let advice = self.advise(turn);
        let unit = (advice.values != [None; 4]).then(|| self.unit(turn)).flatten();
        Findings::of(Answer::of(turn.board, advice, unit, self.depth()))
    }
}
