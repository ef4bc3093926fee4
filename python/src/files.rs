//! Exports and figures.

use std::path::PathBuf;

use g2048_eval::GameRange;
use g2048_train::{Export, Plot};
use pyo3::prelude::*;
use serde::Deserialize;

use crate::errors::{raised, refused};
use crate::waiting::{OnInterrupt, wait_for};

#[derive(Deserialize)]
struct Arguments {
    model: PathBuf,
    out: PathBuf,
    format: Option<String>,
    max_size: Option<String>,
    games: Option<GameRange>,
    nodes: Option<u64>,
    rows: Option<PathBuf>,
    calibration: Option<PathBuf>,
    drop: Vec<String>,
}

/// From the arguments as JSON to the JSON of `g2048 export`.
#[pyfunction]
pub fn export(py: Python, arguments: &str) -> PyResult<String> {
    let Arguments { model, out, format, max_size, games, nodes, rows, calibration, drop } =
        serde_json::from_str(arguments).map_err(refused)?;
    let format = format.map(|name| name.parse()).transpose();
    let max_bytes = max_size.as_deref().map(g2048_files::amounts::byte_count).transpose();
    let mut export = Export::new(model, out);
    export.format = format.map_err(|cause| refused(format!("format: {cause}")))?;
    export.max_bytes = max_bytes.map_err(|cause| refused(format!("max_size: {cause}")))?;
    let drop = drop.iter().map(|part| part.parse()).collect::<Result<_, _>>();
    export.drop = drop.map_err(|cause| refused(format!("drop: {cause}")))?;
    (export.games, export.nodes, export.rows) = (games, nodes, rows);
    export.calibration = calibration;
    wait_for(py, OnInterrupt::Wait, move |caller| {
        let (exported, strength) = export.run(&caller).map_err(raised)?;
        Ok(exported.json(strength.as_ref()).to_string())
    })
}

/// Takes a [`Plot`] as JSON, and returns what the user should be told.
#[pyfunction]
pub fn plot(py: Python, plot: &str, out: Vec<PathBuf>) -> PyResult<Vec<String>> {
    let plot: Plot = serde_json::from_str(plot).map_err(refused)?;
    py.detach(|| plot.write(&out)).map_err(raised)
}
