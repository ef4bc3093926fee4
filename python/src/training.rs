//! Runs and sweeps.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use g2048_train::{Job, Monitor, Run, SweepMonitor, SweepReport, Trial};
use pyo3::prelude::*;
use serde::Deserialize;

use crate::errors::{failed, refused};
use crate::waiting::{Caller, OnInterrupt, wait_for};

impl Monitor for Caller {
    fn stopped(&self) -> bool {
        Caller::stopped(self)
    }
}

impl SweepMonitor for Caller {
    fn stopped(&self) -> bool {
        Caller::stopped(self)
    }
}

#[derive(Deserialize)]
struct Arguments {
    config: String,
    out: Option<PathBuf>,
    set: toml::Table,
    init: Option<PathBuf>,
    resume: bool,
}

/// From the arguments as JSON to the JSON of `g2048 train`.
#[pyfunction]
pub fn train(py: Python, arguments: &str) -> PyResult<String> {
    let Arguments { config, out, set, init, resume } =
        serde_json::from_str(arguments).map_err(refused)?;
    let mut job = Job::new(config);
    job.set = set.iter().map(|(key, value)| format!("{key}={value}")).collect();
    (job.out, job.init, job.resume) = (out, init, resume);
    wait_for(py, OnInterrupt::Wait, move |mut caller| {
        let outcome = Run::open(&job).map_err(refused)?.train(&mut caller).map_err(failed)?;
        serde_json::to_string(&outcome).map_err(failed)
    })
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
    wait_for(py, OnInterrupt::Wait, move |mut caller| {
        trial.run(&folder, init.as_deref(), &mut caller).map_err(failed)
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

fn json_and_text(report: &SweepReport) -> PyResult<(String, String)> {
    Ok((serde_json::to_string(report).map_err(failed)?, report.text()))
}

#[pymethods]
impl Sweep {
    #[new]
    fn new(config: &str, out: Option<PathBuf>, resume: bool) -> PyResult<Sweep> {
        let sweep = g2048_train::Sweep::open(config, out.as_deref(), resume).map_err(refused)?;
        Ok(Sweep(Mutex::new(Some(sweep.into()))))
    }

    fn run(&self, py: Python, jobs: Option<usize>) -> PyResult<(String, String)> {
        let sweep = self.opened()?;
        wait_for(py, OnInterrupt::Wait, move |caller| {
            let report = sweep.run(jobs, &caller).map_err(failed)?;
            json_and_text(&report.ok_or_else(|| failed("interrupted"))?)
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
        json_and_text(&self.opened()?.report(&failures).map_err(failed)?)
    }

    fn close(&self) {
        if let Ok(mut sweep) = self.0.lock() {
            *sweep = None;
        }
    }
}
