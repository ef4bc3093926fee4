//! Evaluations, of players and of Python callables, here or in slices elsewhere.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use g2048_agents::{Agent, Turn};
use g2048_env::{Direction, Size, features};
use g2048_eval::game_csv::GameCsv;
use g2048_eval::report::{self, ReportFiles, Section};
use g2048_eval::slices::{evaluate_in_slices, play_slice};
use g2048_eval::suite::Request;
use g2048_eval::{Entrant, EvalError, GameRange, GameResult, Observer, Plan, Report, evaluate};
use g2048_files::{AtomicFile, Claims};
use g2048_train::{SweepEvaluation, claim_model};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use serde_json::json;

use crate::boards::{direction, masks};
use crate::errors::{failed, refused, unstarted};
use crate::players::Player;
use crate::waiting::{Caller, OnInterrupt, wait_for};

#[derive(FromPyObject)]
enum Given {
    Player(Py<Player>),
    /// A name, a callable from ranks and masks to actions, and its batch size.
    Callable(String, Py<PyAny>, usize),
}

#[derive(Clone)]
enum Contestant {
    Player(g2048_agents::Player),
    Callable(String, Arc<Py<PyAny>>, usize),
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

struct Recorder<'a> {
    caller: Caller,
    size: Size,
    csv: Option<&'a mut GameCsv<AtomicFile>>,
}

impl Observer for Recorder<'_> {
    fn stopped(&self) -> bool {
        self.caller.stopped()
    }

    fn results(&mut self, agent: &str, results: &[GameResult]) -> io::Result<()> {
        self.csv.as_mut().map_or(Ok(()), |csv| csv.write(agent, self.size, results))
    }
}

#[pyclass(frozen, module = "g2048._native")]
#[derive(Clone)]
pub struct Evaluation {
    plan: Plan,
    contestants: Vec<Contestant>,
    inputs: Claims,
}

/// The report as JSON and as text, and the error of a file that failed after the games.
type Results = (String, String, Option<PyErr>);

/// The keywords `csv`, `html` and `table`.
#[derive(FromPyObject)]
pub struct Paths(Option<PathBuf>, Option<PathBuf>, Vec<PathBuf>);

impl Paths {
    fn start(&self, inputs: Claims) -> PyResult<ReportFiles> {
        ReportFiles::create(self.0.as_ref(), self.1.as_ref(), &self.2, inputs).map_err(unstarted)
    }
}

fn read_request(json: &str) -> PyResult<Request> {
    serde_json::from_str::<toml::Table>(json).map_err(refused)?.try_into().map_err(refused)
}

/// A file that cannot be written is an `OSError` at any stage.
fn stopped_by(error: EvalError) -> PyErr {
    match error {
        EvalError::Observer(error) => error.into(),
        error => failed(error),
    }
}

#[pymethods]
impl Evaluation {
    /// `request` has the keys of an evaluation config.
    #[new]
    fn new(agents: Vec<Given>, request: &str) -> PyResult<Evaluation> {
        let (mut players, mut contestants) = (Vec::new(), Vec::new());
        for agent in agents {
            contestants.push(match agent {
                Given::Player(player) => {
                    players.push(player.get().0.clone());
                    Contestant::Player(player.get().0.clone())
                }
                Given::Callable(name, function, batch) => {
                    Contestant::Callable(name, function.into(), batch)
                }
            });
        }
        let request = read_request(request)?;
        let plan = request.plan(&players).map_err(|fault| refused(fault.cause))?;
        let mut inputs = Claims::default();
        let models = players.iter().filter_map(g2048_agents::Player::path);
        models.chain(request.exact.as_deref()).for_each(|model| claim_model(&mut inputs, model));
        Ok(Evaluation { plan, contestants, inputs })
    }

    fn notices(&self) -> Vec<String> {
        let notice = |contestant: &Contestant| match contestant {
            Contestant::Player(player) => player.notice_for(self.plan.rules.size()),
            Contestant::Callable(..) => None,
        };
        self.contestants.iter().filter_map(notice).collect()
    }

    /// `elsewhere` is a number of slices, and a callable from an agent's number and ranges of games
    /// to what [`Evaluation::play_slice`] makes of each.
    fn run(
        &self,
        py: Python,
        paths: Paths,
        elsewhere: Option<(u64, Py<PyAny>)>,
    ) -> PyResult<Results> {
        let (this, mut files) = (self.clone(), paths.start(self.inputs.clone())?);
        wait_for(py, OnInterrupt::Wait, move |caller| {
            let mut recorder =
                Recorder { caller, size: this.plan.rules.size(), csv: files.games.as_mut() };
            let report = this.report(&mut recorder, elsewhere)?;
            let sections = [Section { title: None, report: &report, curves: &[] }];
            let written =
                files.commit(|style| report::tables(&sections, style), || report::html(&sections));
            Ok((json!(report).to_string(), report::text(&report), written.err().map(PyErr::from)))
        })
    }

    fn play_slice(&self, py: Python, agent: usize, games: &str) -> PyResult<String> {
        let (this, games) = (self.clone(), games.parse().map_err(refused)?);
        wait_for(py, OnInterrupt::Wait, move |caller| {
            let entrants = this.entrants(&caller)?;
            let entrant = entrants.get(agent).ok_or_else(|| refused("there is no such agent"))?;
            let observer = Recorder { caller, size: this.plan.rules.size(), csv: None };
            let slice = play_slice(&this.plan, games, entrant, &observer).map_err(failed)?;
            serde_json::to_string(&slice).map_err(failed)
        })
    }
}

impl Evaluation {
    fn entrants(&self, caller: &Caller) -> PyResult<Vec<Entrant<'static>>> {
        let entrant = |contestant: &Contestant| match contestant.clone() {
            Contestant::Player(player) => Entrant::player(player, self.plan.rules).map_err(refused),
            Contestant::Callable(name, function, batch_size) => {
                let caller = caller.clone();
                Ok(Entrant::new(name, move || Callback {
                    function: function.clone(),
                    batch_size,
                    caller: caller.clone(),
                }))
            }
        };
        self.contestants.iter().map(entrant).collect()
    }

    fn report(
        &self,
        recorder: &mut Recorder,
        elsewhere: Option<(u64, Py<PyAny>)>,
    ) -> PyResult<Report> {
        let caller = recorder.caller.clone();
        let entrants = self.entrants(&caller)?;
        let Some((slices, function)) = elsewhere else {
            return evaluate(&self.plan, &entrants, recorder).map_err(stopped_by);
        };
        let function = Arc::new(function);
        let play = |agent: usize, ranges: Vec<GameRange>| {
            let function = function.clone();
            let question = move |py: Python| {
                let ranges: Vec<String> = ranges.iter().map(GameRange::to_string).collect();
                let answers: Vec<String> = function.bind(py).call1((agent, ranges))?.extract()?;
                answers.iter().map(|json| serde_json::from_str(json).map_err(failed)).collect()
            };
            caller.ask(question).ok_or(EvalError::Interrupted)
        };
        evaluate_in_slices(&self.plan, &entrants, recorder, slices, play).map_err(stopped_by)
    }
}

/// The results of an evaluation with sweep folders among its `agents`; `None` if there are none.
#[pyfunction]
pub fn evaluate_sweeps(
    py: Python,
    agents: Vec<String>,
    request: &str,
    paths: Paths,
) -> PyResult<Option<Results>> {
    let request = Request { agents, ..read_request(request)? };
    wait_for(py, OnInterrupt::Wait, move |caller| {
        let Some(sweeps) = SweepEvaluation::new(&request).map_err(|fault| refused(fault.cause))?
        else {
            return Ok(None);
        };
        let (mut files, mut reports) = (paths.start(sweeps.inputs())?, Vec::new());
        for number in 0..sweeps.agents() {
            let prepared = sweeps.prepare(number).map_err(|fault| refused(fault.cause))?;
            let (plan, entrants) = (&prepared.plan, prepared.entrants().map_err(refused)?);
            let mut recorder = Recorder {
                caller: caller.clone(),
                size: plan.rules.size(),
                csv: files.games.as_mut(),
            };
            reports.push(evaluate(plan, &entrants, &mut recorder).map_err(stopped_by)?);
        }
        let report = sweeps.report(&reports);
        let written = files.commit(|style| report.tables(style), || report.html());
        Ok(Some((json!(report).to_string(), report.text(), written.err().map(PyErr::from))))
    })
}
