//! Many games stepped together.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::game::Game;
use crate::{Direction, Env, Grid, GridError, Rules, Starts, Step};

/// A batch of games that resets each one as it ends.
///
/// The step that ends a game reports that game's last board, and the slot then holds the opening of
/// the next unused game number. So no transition crosses a reset, and no action is ignored.
///
/// ```
/// use g2048_env::{Direction, Rules, VecEnv};
///
/// let mut batch = VecEnv::new(Rules::default(), 2, 1).with_max_moves(1);
/// let steps = batch.step(&[Direction::Left, Direction::Down])?;
/// assert!(steps[0].step.truncated && steps[0].game == 1);
/// assert_eq!(batch.games()[0], 3);
/// # Ok::<(), g2048_env::ActionCountError>(())
/// ```
#[derive(Clone, Debug)]
pub struct VecEnv {
    envs: Vec<Env>,
    games: Vec<u64>,
    next_game: u64,
    /// A position set, and the share of the games that start from it.
    starts: Option<(Starts, f64)>,
}

/// What a step did in one slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VecStep {
    /// The transition, with the board before any reset.
    pub step: Step,
    /// The game that it belongs to.
    pub game: u64,
    /// That game's score, this step included.
    pub score: u64,
}

/// A batch of actions that does not match the batch of games.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{actions} actions were given for {games} games")]
pub struct ActionCountError {
    actions: usize,
    games: usize,
}

/// Where every game of a batch stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    /// The games in progress.
    pub slots: Vec<Slot>,
    next_game: u64,
}

/// Where one game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slot {
    /// Its number.
    pub game: u64,
    /// The board to move on.
    pub board: Grid,
    /// Its score so far.
    pub score: u64,
    /// Its moves so far.
    pub moves: u64,
}

/// A snapshot that is not of this batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it holds another number of games, another board size or a finished game")]
pub struct SnapshotError;

impl VecEnv {
    /// Starts `count` games, numbered upwards from `first_game`.
    pub fn new(rules: Rules, count: usize, first_game: u64) -> VecEnv {
        let envs = vec![Env::new(rules, first_game).with_undo_limit(0); count];
        let mut batch = VecEnv { envs, games: vec![0; count], next_game: 0, starts: None };
        batch.reset(first_game);
        batch
    }

    /// Truncates games after this many moves.
    #[must_use]
    pub fn with_max_moves(mut self, max_moves: u64) -> VecEnv {
        self.envs = self.envs.into_iter().map(|env| env.with_max_moves(max_moves)).collect();
        self
    }

    /// Truncates games after this many illegal moves in a row.
    #[must_use]
    pub fn with_max_illegal(mut self, max_illegal: u64) -> VecEnv {
        self.envs = self.envs.into_iter().map(|env| env.with_max_illegal(max_illegal)).collect();
        self
    }

    /// Starts a `share` of the games from a position set, each from [its own board](Starts::of_share).
    /// The games in progress start again.
    pub fn with_starts(mut self, starts: Starts, share: f64) -> Result<VecEnv, GridError> {
        let found = starts.size();
        let mut sizes = self.envs.iter().map(|env| env.rules().size());
        if let Some(expected) = sizes.find(|&size| size != found) {
            return Err(GridError::OtherSize { found, expected });
        }
        self.starts = Some((starts, share));
        (0..self.envs.len()).for_each(|slot| self.start(slot, self.games[slot]));
        Ok(self)
    }

    /// The board that a game starts from, if that is not its opening.
    pub fn start_of(&self, game: u64) -> Option<Grid> {
        self.starts.as_ref().and_then(|(starts, share)| starts.of_share(game, *share))
    }

    /// Restarts every slot, with games numbered upwards from `first_game`.
    pub fn reset(&mut self, first_game: u64) {
        self.next_game = first_game;
        for slot in 0..self.envs.len() {
            self.start_next(slot);
        }
    }

    fn start_next(&mut self, slot: usize) {
        self.start(slot, self.next_game);
        self.next_game = self.next_game.wrapping_add(1);
    }

    fn start(&mut self, slot: usize, game: u64) {
        match self.start_of(game) {
            Some(board) => self.envs[slot].reset_to(board, game).expect("its size was checked"),
            None => self.envs[slot].reset(game),
        };
        self.games[slot] = game;
    }

    /// Makes one move in every slot.
    pub fn step(&mut self, actions: &[Direction]) -> Result<Vec<VecStep>, ActionCountError> {
        if actions.len() != self.envs.len() {
            return Err(ActionCountError { actions: actions.len(), games: self.envs.len() });
        }
        let step_slot = |(slot, &direction): (usize, &Direction)| {
            let step = self.envs[slot].step(direction);
            let result = VecStep { step, game: self.games[slot], score: self.envs[slot].score() };
            if step.terminated || step.truncated {
                self.start_next(slot);
            }
            result
        };
        Ok(actions.iter().enumerate().map(step_slot).collect())
    }

    /// The boards that the next actions apply to.
    pub fn boards(&self) -> Vec<Grid> {
        self.envs.iter().map(|env| *env.board()).collect()
    }

    /// The game number in each slot.
    pub fn games(&self) -> &[u64] {
        &self.games
    }

    /// All that [`VecEnv::restore`] needs.
    pub fn snapshot(&self) -> Snapshot {
        let slot = |(env, &game): (&Env, &u64)| Slot {
            game,
            board: *env.board(),
            score: env.score(),
            moves: env.moves(),
        };
        let slots = self.envs.iter().zip(&self.games).map(slot).collect();
        Snapshot { slots, next_game: self.next_game }
    }

    /// Carries on from a snapshot, with the tiles that would have come. A game that is past the move
    /// limit, which may have been lowered since, is replaced.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        let fits = |(slot, env): (&Slot, &Env)| {
            slot.board.size() == env.rules().size() && !slot.board.legal().is_empty()
        };
        let slots = &snapshot.slots;
        if slots.len() != self.envs.len() || !slots.iter().zip(&self.envs).all(fits) {
            return Err(SnapshotError);
        }
        self.next_game = snapshot.next_game;
        for (place, &Slot { game, board, score, moves }) in slots.iter().enumerate() {
            let opening = if self.start_of(game).is_some() { 0 } else { 2 };
            let env = &mut self.envs[place];
            env.set(Game::from_board(env.rules(), board, game).resumed(opening, score, moves));
            self.games[place] = game;
            if env.truncated() {
                self.start_next(place);
            }
        }
        Ok(())
    }

    /// Legal moves, as slot by direction.
    pub fn legal_masks(&self) -> Array2<bool> {
        Array2::from(self.envs.iter().map(|env| env.legal().mask()).collect::<Vec<_>>())
    }
}
