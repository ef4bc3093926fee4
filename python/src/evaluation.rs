//! Evaluations, of players and of Python callables, here or in slices elsewhere.

use std::path::PathBuf;
use std::sync::Arc;

use g2048_agents::{Agent, Turn};
use g2048_env::{Direction, features};
use g2048_eval::report::Style;
use g2048_eval::slices::{evaluate_in_slices, play_slice};
use g2048_eval::suite::{Prepared, Request};
use g2048_eval::{Entrant, EvalError, GameRange, evaluate};
use g2048_train::{JobError, Layout, Outputs};
use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray3};
use pyo3::prelude::*;

use crate::boards::{direction, masks, settings};
use crate::errors::{failed, raised, refused, with_keywords};
use crate::players::Player;
use crate::records::starts_of;
use crate::rows::Rows;
use crate::waiting::{Caller, OnInterrupt, wait_for};

#[derive(FromPyObject)]
enum Given {
    Player(Py<Player>),
    /// A name, a callable from ranks and masks to actions, and its batch size.
    Callable(String, Py<PyAny>, usize),
}

struct Callback {
    function: Arc<Py<PyAny>>,
    batch_size: usize,
    caller: Caller,
}

impl Agent for Callback {
    fn choose(&mut self, turn: &Turn) -> Direction {
        // There is no answer only once the evaluation has been stopped.
        self.choose_batch(&[*turn]).pop().unwrap_or(Direction::Up)
    }

    fn choose_batch(&mut self, turns: &[Turn]) -> Vec<Direction> {
        let (boards, legal): (Vec<_>, Vec<_>) =
            turns.iter().map(|turn| (turn.board, turn.legal)).unzip();
        let function = self.function.clone();
        let question = move |py: Python| {
            let ranks = features::ranks(&boards).into_pyarray(py);
            let actions = function.bind(py).call1((ranks, masks(&legal).into_pyarray(py)))?;
            let actions: PyReadonlyArray1<i64> = actions.extract()?;
            actions.as_array().iter().map(|&action| direction(action)).collect()
        };
        self.caller.ask(question).unwrap_or_default()
    }

    fn batch_size(&self) -> usize {
        self.batch_size
    }
}

#[pyclass(frozen, module = "g2048._native")]
#[derive(Clone)]
pub struct Evaluation {
    prepared: Prepared,
    /// Each callable's place among the agents, its name, itself and its batch size.
    callables: Vec<(usize, String, Arc<Py<PyAny>>, usize)>,
}

/// The report as JSON and as text, the error of a file that failed after the games, the notices, and
/// each game's row as JSON unless there are too many.
type Results = (String, String, Option<PyErr>, Vec<String>, Option<String>);

fn results(results: g2048_train::Results, notices: Vec<String>, rows: Rows) -> Results {
    let (text, notices) =
        ((results.tables)(Style::Text), notices.iter().map(with_keywords).collect());
    (results.json.to_string(), text, results.unwritten.map(PyErr::from), notices, rows.json())
}

/// `request` has the keys of an evaluation config.
fn request_of(request: &str, starts: Option<PyReadonlyArray3<u8>>) -> PyResult<Request> {
    Ok(Request { positions: starts_of(starts.as_ref())?, ..settings(request)? })
}

/// The keywords `csv`, `html` and `table`.
#[derive(FromPyObject)]
pub struct Paths(Option<PathBuf>, Option<PathBuf>, Vec<PathBuf>);

impl From<Paths> for Outputs {
    fn from(Paths(csv, html, tables): Paths) -> Outputs {
        Outputs { csv, html, tables, ..Outputs::default() }
    }
}

/// An evaluation of agents that `request` names, among which may be sweeps.
#[pyfunction]
pub fn evaluate_named(
    py: Python,
    request: &str,
    starts: Option<PyReadonlyArray3<u8>>,
    paths: Paths,
) -> PyResult<Results> {
    let request = request_of(request, starts)?;
    wait_for(py, OnInterrupt::Wait, move |caller| {
        let job = g2048_train::Evaluation::open(&request, None, paths.into()).map_err(raised)?;
        let (notices, rows) = (job.notices(), Rows::new(&caller));
        Ok(results(job.run(&rows).map_err(raised)?, notices, rows))
    })
}

#[pymethods]
impl Evaluation {
    #[new]
    fn new(
        agents: Vec<Given>,
        request: &str,
        starts: Option<PyReadonlyArray3<u8>>,
    ) -> PyResult<Evaluation> {
        let (mut players, mut callables) = (Vec::new(), Vec::new());
        for (place, agent) in agents.into_iter().enumerate() {
            match agent {
                Given::Player(player) => players.push(player.get().0.clone()),
                Given::Callable(name, function, batch) => {
                    callables.push((place, name, function.into(), batch))
                }
            }
        }
        let prepared = request_of(request, starts)?.prepare_beside(players, callables.len());
        Ok(Evaluation { prepared: prepared.map_err(|fault| refused(fault.cause))?, callables })
    }

    /// `elsewhere` is a number of slices, and a callable from an agent's number and ranges of games
    /// to what [`Evaluation::play_slice`] makes of each.
    fn run(
        &self,
        py: Python,
        paths: Paths,
        elsewhere: Option<(u64, Py<PyAny>)>,
    ) -> PyResult<Results> {
        let job =
            g2048_train::Evaluation::of(vec![self.prepared.clone()], Layout::Single, paths.into());
        let (this, job) = (self.clone(), job.map_err(raised)?);
        let elsewhere = elsewhere.map(|(slices, function)| (slices, Arc::new(function)));
        wait_for(py, OnInterrupt::Wait, move |caller| {
            let (notices, rows) = (job.notices(), Rows::new(&caller));
            let played = job.run_with(&rows, &|prepared, monitor| {
                let (plan, entrants) = (&prepared.plan, this.entrants(prepared, &caller)?);
                let Some((slices, function)) = &elsewhere else {
                    return Ok(evaluate(plan, &entrants, monitor)?);
                };
                let play = |agent: usize, ranges: Vec<GameRange>| {
                    let function = function.clone();
                    let question = move |py: Python| {
                        let ranges: Vec<String> = ranges.iter().map(GameRange::to_string).collect();
                        let answers: Vec<String> =
                            function.bind(py).call1((agent, ranges))?.extract()?;
                        answers
                            .iter()
                            .map(|json| serde_json::from_str(json).map_err(failed))
                            .collect()
                    };
                    caller.ask(question).ok_or(EvalError::Interrupted)
                };
                Ok(evaluate_in_slices(plan, &entrants, monitor, *slices, play)?)
            });
            Ok(results(played.map_err(raised)?, notices, rows))
        })
    }

    fn play_slice(&self, py: Python, agent: usize, games: &str) -> PyResult<String> {
        let (this, games) = (self.clone(), games.parse().map_err(refused)?);
        wait_for(py, OnInterrupt::Wait, move |caller| {
            let entrants = this.entrants(&this.prepared, &caller).map_err(raised)?;
            let entrant = entrants.get(agent).ok_or_else(|| refused("there is no such agent"))?;
            let slice = play_slice(&this.prepared.plan, games, entrant, &caller).map_err(failed)?;
            serde_json::to_string(&slice).map_err(failed)
        })
    }
}

impl Evaluation {
    fn entrants(
        &self,
        prepared: &Prepared,
        caller: &Caller,
    ) -> Result<Vec<Entrant<'static>>, JobError> {
        let mut entrants =
            prepared.entrants().map_err(|error| JobError::Refused(error.to_string()))?;
        for (place, name, function, batch_size) in self.callables.iter().cloned() {
            let caller = caller.clone();
            let make =
                move || Callback { function: function.clone(), batch_size, caller: caller.clone() };
            entrants.insert(place, Entrant::new(name, make));
        }
        Ok(entrants)
    }
}
