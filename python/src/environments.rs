//! One game, and a batch of games, under the Gymnasium classes.

use g2048_env::{Env, Grid, VecEnv, VecStep};
use ndarray::Axis;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::boards::{Observations, direction, observations, rules};
use crate::errors::refused;

type Column<'py, T> = Bound<'py, PyArray1<T>>;

/// What the Python classes pass on from their keyword arguments.
#[derive(FromPyObject)]
pub struct Settings {
    size: String,
    four_probability: f64,
    max_moves: u64,
    max_illegal: u64,
    planes: Option<usize>,
}

#[pyclass(module = "g2048._native")]
pub struct Game {
    env: Env,
    planes: Option<usize>,
}

#[pymethods]
impl Game {
    #[new]
    fn new(settings: Settings) -> PyResult<Game> {
        let env = Env::new(rules(&settings.size, settings.four_probability)?, 0)
            .with_undo_limit(0)
            .with_max_moves(settings.max_moves)
            .with_max_illegal(settings.max_illegal);
        Ok(Game { env, planes: settings.planes })
    }

    fn reset(&mut self, game: u64) {
        self.env.reset(game);
    }

    /// The reward, and whether the move was legal, the game is over, and it was cut short.
    fn step(&mut self, action: i64) -> PyResult<(f64, bool, bool, bool)> {
        let step = self.env.step(direction(action)?);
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
        (self.env.score(), self.env.board().max_tile(), self.env.moves())
    }

    fn text(&self) -> String {
        self.env.board().to_string()
    }

    fn copy(&self) -> Game {
        Game { env: self.env.clone(), planes: self.planes }
    }
}

#[pyclass(module = "g2048._native")]
pub struct Batch {
    games: VecEnv,
    planes: Option<usize>,
}

/// By slot: the reward, the score, and whether the move was legal, the game is over, and it was cut
/// short. Then the last observations of just the games that ended.
type Steps<'py> = (
    Column<'py, f64>,
    Column<'py, i64>,
    Column<'py, bool>,
    Column<'py, bool>,
    Column<'py, bool>,
    Observations<'py>,
);

#[pymethods]
impl Batch {
    #[new]
    fn new(settings: Settings, count: usize) -> PyResult<Batch> {
        let games = VecEnv::new(rules(&settings.size, settings.four_probability)?, count, 0)
            .with_max_moves(settings.max_moves)
            .with_max_illegal(settings.max_illegal);
        Ok(Batch { games, planes: settings.planes })
    }

    fn reset(&mut self, games: Vec<u64>, next_game: u64) -> PyResult<()> {
        self.games.reset_to(&games, next_game).map_err(refused)
    }

    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<i64>,
    ) -> PyResult<Steps<'py>> {
        let actions = actions.as_array();
        let actions = actions.iter().map(|&action| direction(action));
        let steps = self.games.step(&actions.collect::<PyResult<Vec<_>>>()?).map_err(refused)?;
        let flags = |flag: fn(&VecStep) -> bool| PyArray1::from_iter(py, steps.iter().map(flag));
        let ended = steps.iter().filter(|each| each.step.terminated || each.step.truncated);
        let last: Vec<Grid> = ended.map(|each| each.step.board).collect();
        Ok((
            PyArray1::from_iter(py, steps.iter().map(|each| each.step.reward as f64)),
            PyArray1::from_iter(py, steps.iter().map(|each| each.score as i64)),
            flags(|each| each.step.legal),
            flags(|each| each.step.terminated),
            flags(|each| each.step.truncated),
            observations(&last, self.planes).into_pyarray(py),
        ))
    }

    fn observations<'py>(&self, py: Python<'py>) -> Observations<'py> {
        observations(&self.games.boards(), self.planes).into_pyarray(py)
    }

    fn ranks<'py>(&self, py: Python<'py>) -> Observations<'py> {
        observations(&self.games.boards(), None).into_pyarray(py)
    }

    fn masks<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<bool>> {
        self.games.legal_masks().into_pyarray(py)
    }

    fn games<'py>(&self, py: Python<'py>) -> Column<'py, u64> {
        PyArray1::from_slice(py, self.games.games())
    }

    fn texts(&self) -> Vec<String> {
        self.games.boards().iter().map(Grid::to_string).collect()
    }
}
