//! One game behind `reset` and `step`.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::board::{Afterstates, Board, Shape};
use crate::game::Game;
use crate::packed::{BoardJob, CodePath};
use crate::{Direction, Grid, GridError, Legal, Rules};

/// What one call of [`Env::step`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The board after the move and the new tile.
    pub board: Grid,
    /// The sum of the merges.
    pub reward: u64,
    /// Whether the move was made. If not, board, score and tile sequence are unchanged.
    pub legal: bool,
    /// No move is legal any more: the game is over, and its future is worth nothing.
    pub terminated: bool,
    /// A limit on moves or illegal moves, or the stop tile, is reached on a board that is still alive.
    pub truncated: bool,
}

/// A gym-style environment. It never resets by itself.
///
/// ```
/// use g2048_env::{Direction, Env, Rules};
///
/// let mut env = Env::new(Rules::default(), 1).with_max_moves(1);
/// let step = env.step(Direction::Left);
/// assert!(step.truncated && !step.terminated);
/// ```
#[derive(Clone, Debug)]
pub struct Env {
    rules: Rules,
    shape: Shape,
    game: Game<Grid>,
    afterstates: Afterstates<Grid>,
    max_moves: u64,
    /// The illegal moves since the last legal one, and how many of them truncate a game.
    illegal: u64,
    max_illegal: u64,
    /// The tile that truncates a game, and whether the board has it.
    stop_at: Option<u64>,
    is_at_stop: bool,
    /// The board and the score before each move.
    history: VecDeque<(Grid, u64)>,
    undo_limit: usize,
}

/// Where a game stands, with its tiles to come. Its serialised form may change between releases.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Paused {
    game: Game<Grid>,
    illegal: u64,
    max_moves: u64,
}

impl Env {
    /// Starts a game by its number, with no move limit and unlimited undo.
    pub fn new(rules: Rules, game: u64) -> Env {
        let shape = Shape::new(rules.size());
        let game = Game::<Grid>::new(&rules, &shape, game);
        Env {
            afterstates: game.board.afterstates(&shape),
            rules,
            shape,
            game,
            max_moves: u64::MAX,
            illegal: 0,
            max_illegal: u64::MAX,
            stop_at: None,
            is_at_stop: false,
            history: VecDeque::new(),
            undo_limit: usize::MAX,
        }
    }

    /// Truncates games after this many moves.
    #[must_use]
    pub fn with_max_moves(self, max_moves: u64) -> Env {
        Env { max_moves, ..self }
    }

    /// Truncates games after this many illegal moves in a row, so that a stubborn agent's games end.
    #[must_use]
    pub fn with_max_illegal(self, max_illegal: u64) -> Env {
        Env { max_illegal, ..self }
    }

    /// Truncates games once they have this tile, or a larger one.
    #[must_use]
    pub fn with_stop_at(self, tile: u64) -> Env {
        Env { stop_at: Some(tile), is_at_stop: self.board().max_tile() >= tile, ..self }
    }

    /// Keeps only this many moves for undo (80 bytes each), which bounds an endless game.
    #[must_use]
    pub fn with_undo_limit(mut self, undo_limit: usize) -> Env {
        self.history.drain(..self.history.len().saturating_sub(undo_limit));
        Env { undo_limit, ..self }
    }

    /// Starts the game with this number.
    pub fn reset(&mut self, game: u64) -> Grid {
        self.history.clear();
        self.set(Game::new(&self.rules, &self.shape, game));
        self.game.board
    }

    /// Starts from a given board with a score of 0, drawing new tiles as game number `game` does.
    pub fn reset_to(&mut self, board: Grid, game: u64) -> Result<Grid, GridError> {
        if board.size() != self.rules.size() {
            return Err(GridError::OtherSize { found: board.size(), expected: self.rules.size() });
        }
        self.history.clear();
        self.set(Game::from_board(&self.rules, board, game));
        Ok(board)
    }

    /// All that [`Env::carry_on`] needs. Earlier moves are left out, so they cannot be undone there.
    pub fn paused(&self) -> Paused {
        Paused { game: self.game.clone(), illegal: self.illegal, max_moves: self.max_moves }
    }

    /// Carries on a game that was paused under the same rules.
    pub fn carry_on(&mut self, paused: Paused) -> Result<(), GridError> {
        self.reset_to(paused.game.board, 0)?;
        self.set(paused.game);
        (self.illegal, self.max_moves) = (paused.illegal, paused.max_moves);
        Ok(())
    }

    pub(crate) fn set(&mut self, game: Game<Grid>) {
        self.game = game;
        self.look_ahead();
    }

    /// Takes a game that has just begun to where it stood after some moves.
    pub(crate) fn leap(&mut self, board: Grid, score: u64, moves: u64) {
        self.game.board = board;
        self.set(self.game.clone().resumed(0, score, moves));
    }

    /// Puts another board in the place of the present one. Score, moves and tiles to come stay.
    pub(crate) fn replace_board(&mut self, board: Grid) {
        self.game.board = board;
        self.look_ahead();
    }

    /// Works out the new board's moves, on the vector path where the size has one.
    fn look_ahead(&mut self) {
        struct Slides<'a>(&'a mut Env);

        impl BoardJob for Slides<'_> {
            type Output = ();

            fn run<B: Board>(self) {
                let Env { game, shape, afterstates, .. } = self.0;
                let moves = B::tuned(
                    #[inline(always)]
                    || B::from_grid(&game.board).afterstates(shape),
                );
                for (board, grid) in moves.boards.iter().zip(&mut afterstates.boards) {
                    board.write_to(grid);
                }
                (afterstates.rewards, afterstates.legal) = (moves.rewards, moves.legal);
            }
        }

        self.illegal = 0;
        self.is_at_stop = self.stop_at.is_some_and(|tile| self.game.board.max_tile() >= tile);
        CodePath::current().run(self.rules.size(), Slides(self));
    }

    /// Makes a move. An illegal move, or any move after the game's end, changes nothing.
    pub fn step(&mut self, direction: Direction) -> Step {
        let legal = self.legal().contains(direction) && !self.truncated();
        let mut reward = 0;
        if legal {
            reward = self.step_past_limits(direction);
        } else {
            self.illegal += 1;
        }
        Step {
            board: self.game.board,
            reward,
            legal,
            terminated: self.terminated(),
            truncated: self.truncated(),
        }
    }

    /// Makes a legal move, even in a game that was cut short, and returns its reward.
    #[inline]
    pub(crate) fn step_past_limits(&mut self, direction: Direction) -> u64 {
        if self.undo_limit > 0 {
            self.history.push_back((self.game.board, self.game.score));
        }
        if self.history.len() > self.undo_limit {
            self.history.pop_front();
        }
        let reward = self.game.play(&self.shape, &self.afterstates, direction);
        self.look_ahead();
        reward
    }

    /// Takes the last move back, if there is one. Repeating it brings the same tile.
    pub fn undo(&mut self) -> bool {
        let Some((board, score)) = self.history.pop_back() else { return false };
        self.game.take_back(board, score);
        self.look_ahead();
        true
    }

    /// The rules in force.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The current board.
    pub fn board(&self) -> &Grid {
        &self.game.board
    }

    /// The moves that change the current board.
    pub fn legal(&self) -> Legal {
        self.afterstates.legal
    }

    /// The sum of rewards since the reset.
    pub fn score(&self) -> u64 {
        self.game.score
    }

    /// The legal moves made since the reset.
    pub fn moves(&self) -> u64 {
        self.game.moves
    }

    /// Whether no move is legal.
    pub fn terminated(&self) -> bool {
        self.legal().is_empty()
    }

    /// Whether a limit stopped a game that was still alive.
    pub fn truncated(&self) -> bool {
        (self.game.moves >= self.max_moves || self.illegal >= self.max_illegal || self.is_at_stop)
            && !self.terminated()
    }
}
