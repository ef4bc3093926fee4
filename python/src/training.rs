//! Runs and sweeps.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use g2048_train::{Job, Monitor, Run, SweepJob, Trial, read_metrics};
use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::errors::{failed, raised, refused};
use crate::waiting::{Caller, OnInterrupt, wait_for};

/// Hands a run's or a sweep's progress to Python, as JSON.
struct Watch {
    caller: Caller,
    /// Takes the kind of news and its facts, and says whether to stop.
    listener: Arc<Py<PyAny>>,
    enough: AtomicBool,
}

impl Watch {
    fn new(caller: Caller, listener: Py<PyAny>) -> Watch {
        Watch { caller, listener: listener.into(), enough: AtomicBool::new(false) }
    }

    fn tell(&self, kind: &'static str, facts: Value) {
        let listener = self.listener.clone();
        let question =
            move |py: Python| listener.bind(py).call1((kind, facts.to_string()))?.is_truthy();
        if !self.stopped() && self.caller.ask(question) == Some(true) {
            self.enough.store(true, Ordering::Relaxed);
        }
    }
}

impl Monitor for Watch {
    fn stopped(&self) -> bool {
        self.caller.stopped() || self.enough.load(Ordering::Relaxed)
    }

    fn progress(&self, fraction: f64, doing: &dyn Display) {
        self.tell("progress", json!({"fraction": fraction, "doing": doing.to_string()}));
    }

    fn logged(&self, row: Value) {
        self.tell("row", row);
    }
}

/// What `train` and `sweep` are both given.
#[derive(Deserialize)]
struct Arguments {
    config: String,
    table: Option<toml::Table>,
    out: Option<PathBuf>,
    set: toml::Table,
    init: Option<PathBuf>,
    resume: bool,
}

fn assignments(set: &toml::Table) -> Vec<String> {
    set.iter().map(|(key, value)| format!("{key}={value}")).collect()
}

/// From the arguments as JSON to the JSON of `g2048 train`, with the log's lines as `rows`.
#[pyfunction]
pub fn train(py: Python, arguments: &str, listener: Py<PyAny>) -> PyResult<String> {
    let Arguments { config, table, out, set, init, resume } =
        serde_json::from_str(arguments).map_err(refused)?;
    let mut job = Job::new(config);
    (job.table, job.set, job.out, job.init, job.resume) =
        (table, assignments(&set), out, init, resume);
    wait_for(py, OnInterrupt::Wait, move |caller| {
        let run = Run::open(&job).map_err(refused)?;
        let mut outcome = json!(run.train(&Watch::new(caller, listener)).map_err(failed)?);
        outcome["rows"] = json!(read_metrics(&job.folder())?);
        Ok(outcome.to_string())
    })
}

fn sweep_job(arguments: &str) -> PyResult<SweepJob> {
    let Arguments { config, table, out, set, resume, .. } =
        serde_json::from_str(arguments).map_err(refused)?;
    let mut job = SweepJob::new(config);
    (job.table, job.set, job.out, job.resume) = (table, assignments(&set), out, resume);
    Ok(job)
}

/// From the arguments as JSON to the JSON of `g2048 sweep --dry-run`.
#[pyfunction]
pub fn plan_sweep(arguments: &str) -> PyResult<String> {
    Ok(json!(sweep_job(arguments)?.dry_run().map_err(refused)?).to_string())
}

/// Does one of [`Sweep::pending`] in a folder, and returns its mean score.
#[pyfunction]
pub fn run_trial(
    py: Python,
    trial: &str,
    folder: PathBuf,
    init: Option<PathBuf>,
) -> PyResult<Option<f64>> {
    let trial: Trial = serde_json::from_str(trial).map_err(refused)?;
    wait_for(py, OnInterrupt::Wait, move |caller| {
        trial.run(&folder, init.as_deref(), &caller).map_err(failed)
    })
}

/// An unfinished run: its folder, itself as JSON, its config, and the model that it starts from.
type Pending = (PathBuf, String, String, Option<PathBuf>);

/// It holds the sweep's folder until it is closed.
#[pyclass(frozen, module = "g2048._native")]
pub struct Sweep(Mutex<Option<Arc<g2048_train::Sweep>>>);

impl Sweep {
    fn opened(&self) -> PyResult<Arc<g2048_train::Sweep>> {
        let sweep = self.0.lock().ok().and_then(|sweep| sweep.clone());
        sweep.ok_or_else(|| refused("the sweep is closed"))
    }
}

#[pymethods]
impl Sweep {
    #[new]
    fn new(arguments: &str) -> PyResult<Sweep> {
        let sweep = sweep_job(arguments)?.open().map_err(refused)?;
        Ok(Sweep(Mutex::new(Some(sweep.into()))))
    }

    fn run(
        &self,
        py: Python,
        jobs: Option<usize>,
        tables: Vec<PathBuf>,
        listener: Py<PyAny>,
    ) -> PyResult<String> {
        let sweep = self.opened()?;
        wait_for(py, OnInterrupt::Wait, move |caller| {
            let outcome = sweep.run(jobs, &tables, &Watch::new(caller, listener));
            let (report, written) = outcome.map_err(raised)?;
            written?;
            Ok(json!(report).to_string())
        })
    }

    fn pending(&self) -> PyResult<Vec<Pending>> {
        let describe = |(trial, folder): (&Trial, PathBuf)| {
            let json = serde_json::to_string(trial).map_err(failed)?;
            Ok((folder, json, trial.config.clone(), trial.init()))
        };
        self.opened()?.pending().into_iter().map(describe).collect()
    }

    /// Takes the causes of failures, by the name of the run's folder.
    fn report(&self, failures: BTreeMap<String, String>) -> PyResult<(String, String)> {
        let report = self.opened()?.report(&failures).map_err(failed)?;
        Ok((json!(report).to_string(), report.text()))
    }

    fn close(&self) {
        if let Ok(mut sweep) = self.0.lock() {
            *sweep = None;
        }
    }
}
