//! One game, and a batch of games, under the Gymnasium classes.

use g2048_env::fast::Paused;
use g2048_env::{Direction, Env, Grid, Rules, Starts, Step, rank_of};
use ndarray::Axis;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray3};
use pyo3::prelude::*;

use crate::boards::{Observations, direction, grids, masks, observations, with_new_tiles};
use crate::errors::{failed, refused};
use crate::records::{Record, starts_of};

type Column<'py, T> = Bound<'py, PyArray1<T>>;

/// What the Python classes pass on from their keyword arguments.
#[derive(FromPyObject)]
pub struct Settings<'py> {
    size: String,
    new_tiles: String,
    max_moves: u64,
    max_illegal: u64,
    planes: Option<usize>,
    stop_at: Option<u64>,
    starts: Option<PyReadonlyArray3<'py, u8>>,
}

impl Settings<'_> {
    fn env(&self) -> PyResult<Env> {
        let rules =
            with_new_tiles(Rules::new(self.size.parse().map_err(refused)?), &self.new_tiles)?;
        let env = Env::new(rules, 0).with_undo_limit(0);
        let env = env.with_max_moves(self.max_moves).with_max_illegal(self.max_illegal);
        let Some(tile) = self.stop_at else { return Ok(env) };
        if rank_of(tile).is_none() || tile <= rules.spawn_table().largest_tile() {
            return Err(refused(
                "stop_at must be a power of two above the new tiles, such as 2048",
            ));
        }
        Ok(env.with_stop_at(tile))
    }

    fn starts(&self, env: &Env) -> PyResult<Option<Starts>> {
        let starts = starts_of(self.starts.as_ref())?;
        check_starts(env, starts.as_ref().map_or(&[], Starts::boards))?;
        Ok(starts)
    }
}

/// Checks that a game like this one can make a move from each board.
fn check_starts(env: &Env, boards: &[Grid]) -> PyResult<()> {
    let mut env = env.clone();
    for board in boards {
        env.reset_to(*board, 0).map_err(refused)?;
        let cause = match (env.terminated(), env.truncated()) {
            (true, _) => "no move is legal on the board to start from",
            (_, true) => "the board to start from has the tile of stop_at already",
            _ => continue,
        };
        return Err(refused(format!("{cause}: {}", board.to_line())));
    }
    Ok(())
}

/// The last board of a record, checked.
fn start_for(env: &Env, record: Option<&Record>) -> PyResult<Option<Grid>> {
    let board = record.map(Record::board);
    check_starts(env, board.as_slice())?;
    Ok(board)
}

/// Starts a game from `start`, or else from its board of the set, or else from its opening. Those
/// boards have been checked.
fn begin(env: &mut Env, game: u64, start: Option<Grid>, set: Option<&Starts>) {
    match start.or_else(|| set.map(|set| set.of_game(game))) {
        Some(board) => env.reset_to(board, game).expect("its size was checked"),
        None => env.reset(game),
    };
}

#[pyclass(module = "g2048._native")]
pub struct Game {
    env: Box<Env>,
    starts: Option<Starts>,
    planes: Option<usize>,
    max_moves: u64,
    /// The game number whose tiles are to come from the next move on.
    other_tiles: Option<u64>,
    /// `env` counts from where its tiles last changed.
    earlier_score: u64,
    earlier_moves: u64,
}

#[pymethods]
impl Game {
    #[new]
    fn new(settings: Settings) -> PyResult<Game> {
        let env = Box::new(settings.env()?);
        Ok(Game {
            starts: settings.starts(&env)?,
            env,
            planes: settings.planes,
            max_moves: settings.max_moves,
            other_tiles: None,
            earlier_score: 0,
            earlier_moves: 0,
        })
    }

    fn reset(&mut self, game: u64, start: Option<&Record>) -> PyResult<()> {
        let start = start_for(&self.env, start)?;
        (self.other_tiles, self.earlier_score, self.earlier_moves) = (None, 0, 0);
        begin(&mut self.env, game, start, self.starts.as_ref());
        *self.env = self.env.clone().with_max_moves(self.max_moves);
        Ok(())
    }

    /// Goes on with the tiles of another game number.
    fn draw_from(&mut self, game: u64) {
        self.other_tiles = Some(game);
    }

    /// The reward, and whether the move was legal, the game is over, and it was cut short.
    fn step(&mut self, action: i64) -> PyResult<(f64, bool, bool, bool)> {
        let direction = direction(action)?;
        // Only a move that is made draws a tile, and it ends any run of illegal ones too.
        let is_made = self.env.legal().contains(direction) && !self.env.truncated();
        if let Some(game) = self.other_tiles.take_if(|_| is_made) {
            (self.earlier_score, _, self.earlier_moves) = self.standing();
            *self.env = self.env.clone().with_max_moves(self.max_moves - self.earlier_moves);
            self.env.reset_to(*self.env.board(), game).map_err(refused)?;
        }
        let step = self.env.step(direction);
        Ok((step.reward as f64, step.legal, step.terminated, step.truncated))
    }

    fn observation<'py>(&self, py: Python<'py>) -> Observations<'py> {
        observations(&[*self.env.board()], self.planes).remove_axis(Axis(0)).into_pyarray(py)
    }

    fn ranks<'py>(&self, py: Python<'py>) -> Observations<'py> {
        observations(&[*self.env.board()], None).remove_axis(Axis(0)).into_pyarray(py)
    }

    fn mask<'py>(&self, py: Python<'py>) -> Column<'py, bool> {
        PyArray1::from_slice(py, &self.env.legal().mask())
    }

    /// The score, the largest tile and the moves made.
    fn standing(&self) -> (u64, u64, u64) {
        let (score, moves) = (self.env.score(), self.env.moves());
        (self.earlier_score + score, self.env.board().max_tile(), self.earlier_moves + moves)
    }

    fn text(&self) -> String {
        self.env.board().to_string()
    }

    /// All that has changed since it was made, as JSON.
    fn state(&self) -> PyResult<String> {
        let state = (self.env.paused(), self.other_tiles, self.earlier_score, self.earlier_moves);
        serde_json::to_string(&state).map_err(failed)
    }

    fn restore(&mut self, state: &str) -> PyResult<()> {
        let paused;
        (paused, self.other_tiles, self.earlier_score, self.earlier_moves) =
            serde_json::from_str(state).map_err(refused)?;
        self.env.carry_on(paused).map_err(refused)
    }
}

#[pyclass(module = "g2048._native")]
pub struct Batch {
    envs: Vec<Env>,
    games: Vec<u64>,
    next_game: u64,
    /// The board that every game starts from, if one was given.
    start: Option<Grid>,
    starts: Option<Starts>,
    planes: Option<usize>,
    autoreset: Autoreset,
}

/// When a game that has ended is replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Autoreset {
    SameStep,
    /// The next action is spent on it.
    NextStep,
    /// Only by a reset.
    Disabled,
}

/// By slot: the reward, the score, and whether the move was legal, the game is over, and it was cut
/// short. Then the last observations of just the games that ended and were replaced at once.
type Steps<'py> = (
    Column<'py, f64>,
    Column<'py, i64>,
    Column<'py, bool>,
    Column<'py, bool>,
    Column<'py, bool>,
    Observations<'py>,
);

#[derive(Default)]
struct Outcome {
    reward: u64,
    score: u64,
    illegal: bool,
    terminated: bool,
    truncated: bool,
}

impl Batch {
    fn boards(&self) -> Vec<Grid> {
        self.envs.iter().map(|env| *env.board()).collect()
    }

    fn replace(&mut self, slot: usize) {
        self.begin(slot, None, None);
    }

    /// Starts the game of this number, or else the next one.
    fn begin(&mut self, slot: usize, game: Option<u64>, board: Option<Grid>) {
        self.games[slot] = game.unwrap_or(self.next_game);
        self.next_game = self.next_game.wrapping_add(game.is_none().into());
        begin(&mut self.envs[slot], self.games[slot], board.or(self.start), self.starts.as_ref());
    }

    fn step_slot(&mut self, slot: usize, direction: Direction, last: &mut Vec<Grid>) -> Outcome {
        let env = &mut self.envs[slot];
        if self.autoreset == Autoreset::NextStep && (env.terminated() || env.truncated()) {
            self.replace(slot);
            return Outcome::default();
        }
        let Step { board, reward, legal, terminated, truncated, .. } = env.step(direction);
        let score = env.score();
        if (terminated || truncated) && self.autoreset == Autoreset::SameStep {
            last.push(board);
            self.replace(slot);
        }
        Outcome { reward, score, illegal: !legal, terminated, truncated }
    }
}

#[pymethods]
impl Batch {
    /// `resets_late` is `None` if it does not reset by itself.
    #[new]
    fn new(settings: Settings, count: usize, resets_late: Option<bool>) -> PyResult<Batch> {
        let env = settings.env()?;
        let autoreset = match resets_late {
            Some(false) => Autoreset::SameStep,
            Some(true) => Autoreset::NextStep,
            None => Autoreset::Disabled,
        };
        let (starts, envs, games) = (settings.starts(&env)?, vec![env; count], vec![0; count]);
        Ok(Batch {
            envs,
            games,
            next_game: 0,
            start: None,
            starts,
            planes: settings.planes,
            autoreset,
        })
    }

    /// Starts a game in each of the `slots`: that of its number, or else the next one. `boards` has a
    /// board for each. With `next_game`, later games count up from it, and also begin at `start`.
    fn reset(
        &mut self,
        slots: Vec<(usize, Option<u64>)>,
        next_game: Option<u64>,
        start: Option<&Record>,
        boards: Option<PyReadonlyArray3<u8>>,
    ) -> PyResult<()> {
        let start = start_for(&self.envs[0], start)?;
        let boards = boards.map(|ranks| grids(&ranks)).transpose()?.unwrap_or_default().1;
        check_starts(&self.envs[0], &boards)?;
        if let Some(next_game) = next_game {
            (self.next_game, self.start) = (next_game, start);
        }
        for (nth, (slot, game)) in slots.into_iter().enumerate() {
            self.begin(slot, game, boards.get(nth).copied().or(start));
        }
        Ok(())
    }

    /// Takes one action a slot.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<i64>,
    ) -> PyResult<Steps<'py>> {
        let actions = actions.as_array();
        let directions: Vec<Direction> =
            actions.iter().map(|&action| direction(action)).collect::<PyResult<_>>()?;
        let mut last = Vec::new();
        let step = |(slot, direction)| self.step_slot(slot, direction, &mut last);
        let steps: Vec<Outcome> = directions.into_iter().enumerate().map(step).collect();
        let flags = |flag: fn(&Outcome) -> bool| PyArray1::from_iter(py, steps.iter().map(flag));
        Ok((
            PyArray1::from_iter(py, steps.iter().map(|step| step.reward as f64)),
            PyArray1::from_iter(py, steps.iter().map(|step| step.score as i64)),
            flags(|step| !step.illegal),
            flags(|step| step.terminated),
            flags(|step| step.truncated),
            observations(&last, self.planes).into_pyarray(py),
        ))
    }

    fn observations<'py>(&self, py: Python<'py>) -> Observations<'py> {
        observations(&self.boards(), self.planes).into_pyarray(py)
    }

    fn ranks<'py>(&self, py: Python<'py>) -> Observations<'py> {
        observations(&self.boards(), None).into_pyarray(py)
    }

    fn masks<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<bool>> {
        masks(&self.envs.iter().map(Env::legal).collect::<Vec<_>>()).into_pyarray(py)
    }

    fn games<'py>(&self, py: Python<'py>) -> Column<'py, u64> {
        PyArray1::from_slice(py, &self.games)
    }

    /// All that has changed since it was made, as JSON.
    fn state(&self) -> PyResult<String> {
        let paused: Vec<Paused> = self.envs.iter().map(Env::paused).collect();
        serde_json::to_string(&(paused, &self.games, self.next_game, self.start)).map_err(failed)
    }

    fn restore(&mut self, state: &str) -> PyResult<()> {
        let paused: Vec<Paused>;
        (paused, self.games, self.next_game, self.start) =
            serde_json::from_str(state).map_err(refused)?;
        self.envs
            .iter_mut()
            .zip(paused)
            .try_for_each(|(env, paused)| env.carry_on(paused))
            .map_err(refused)
    }

    fn texts(&self) -> Vec<String> {
        self.envs.iter().map(|env| env.board().to_string()).collect()
    }
}
