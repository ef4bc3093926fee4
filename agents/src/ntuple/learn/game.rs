//! A game as a network plays it: the board that it sees, and the values of that board's moves.

use g2048_env::fast::{Board, Game, Shape};
use g2048_env::{Direction, Grid};

use super::trail::Trail;
use crate::Scoring;
use crate::evaluator::{Candidates, best_move};
use crate::ntuple::Network;
use crate::ntuple::memory::Addresses;
use crate::search::Downgrading;

/// What happened in an episode.
#[derive(Clone, Debug, PartialEq)]
pub struct Episode {
    /// The sum of its rewards.
    pub score: u64,
    /// Its length.
    pub moves: u64,
    /// The board that it ended on.
    pub last: Grid,
    /// Whether it ended in death, and not at the move limit or the goal.
    pub died: bool,
    /// A board from halfway through.
    pub midpoint: Grid,
    /// The first board of each later stage that it reached, with that stage's number.
    pub entered: Vec<(usize, Grid)>,
}

/// The move with the largest reward plus afterstate value.
pub struct Greedy<B> {
    pub direction: Direction,
    pub afterstate: B,
    pub reward: f32,
    pub value: f32,
    /// The afterstate's place among those that were fetched.
    pub place: usize,
}

/// A game in progress. Each move is [`SelfPlay::look`], a choice, and [`SelfPlay::play`].
pub struct SelfPlay<'a, B> {
    network: &'a Network,
    shape: &'a Shape,
    scoring: Scoring,
    downgrading: Downgrading,
    pub game: Game<B>,
    /// The board as the network sees it, its moves, and where their weights are.
    pub seen: B,
    pub candidates: Candidates<B>,
    pub fetched: Addresses<4>,
    trail: Trail<B>,
    stage: Option<usize>,
    entered: Vec<(usize, Grid)>,
}

impl<'a, B: Board> SelfPlay<'a, B> {
    /// A game number, from its opening or from `start`.
    pub fn new(
        network: &'a Network,
        shape: &'a Shape,
        buffer: &Addresses,
        (start, number): (Option<Grid>, u64),
        downgrade: Option<u64>,
    ) -> Self {
        let design = network.design();
        let threshold = downgrade.filter(|_| design.goal.is_none());
        let game = match start {
            Some(board) => Game::from_board(&design.rules, B::from_grid(&board), number),
            None => Game::<B>::new(&design.rules, shape, number),
        };
        SelfPlay {
            network,
            shape,
            scoring: design.scoring(),
            downgrading: design.downgrading.under(&design.rules, threshold),
            seen: game.board,
            candidates: Candidates::new(game.board.afterstates(shape)),
            fetched: buffer.repeated(),
            game,
            trail: Trail::new(),
            stage: None,
            entered: Vec::new(),
        }
    }

    /// Finds the board's moves, and starts fetching their weights from memory.
    #[inline(always)]
    pub fn look(&mut self) {
        let (design, board) = (self.network.design(), self.game.board);
        self.trail.offer(self.game.moves, board);
        self.seen = self.downgrading.apply(board);
        self.candidates.set(self.seen.afterstates(self.shape));
        self.network.fetch(self.candidates.boards(), &mut self.fetched);
        if !design.stages.is_empty() && !self.is_dead() {
            let stage = design.stage_of(self.seen);
            if stage > *self.stage.get_or_insert(stage) {
                self.stage = Some(stage);
                self.entered.push((stage, board.to_grid(self.shape)));
            }
        }
    }

    #[inline(always)]
    pub fn is_dead(&self) -> bool {
        self.candidates.moves.legal.is_empty()
    }

    /// The best move of a board that is not dead.
    #[inline(always)]
    pub fn greedy(&self) -> Greedy<B> {
        let (candidates, moves, mut values) = (&self.candidates, &self.candidates.moves, [0.0; 4]);
        self.network.values(candidates.boards(), &self.fetched, &mut values);
        let worths = self.scoring.move_values(moves, |way| values[candidates.place(way)]);
        let direction = best_move(moves.legal, worths);
        let (way, place) = (direction.index(), candidates.place(direction.index()));
        let reward = self.scoring.move_value(moves.rewards[way], 0.0);
        Greedy { direction, afterstate: moves.boards[way], reward, value: values[place], place }
    }

    /// Makes a legal move, and says whether that made the goal tile.
    #[inline(always)]
    pub fn play(&mut self, direction: Direction) -> bool {
        let (game, moves) = (&mut self.game, &self.candidates.moves);
        // The moves of a downgraded board are not the game's own.
        if self.downgrading.threshold.is_some() && self.seen != game.board {
            game.play(self.shape, &game.board.afterstates(self.shape), direction);
        } else {
            game.play(self.shape, moves, direction);
        }
        self.network.design().has_won(moves.boards[direction.index()])
    }

    /// What happened, once the game is over.
    pub fn summary(self) -> Episode {
        Episode {
            score: self.game.score,
            moves: self.game.moves,
            last: self.game.board.to_grid(self.shape),
            died: self.is_dead(),
            midpoint: self.trail.midpoint().to_grid(self.shape),
            entered: self.entered,
        }
    }
}
