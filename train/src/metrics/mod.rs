//! A run's log: `metrics.csv`, and the same numbers for TensorBoard.

mod tensorboard;

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use g2048_eval::files::at;
use serde::{Deserialize, Serialize};

use crate::folder::METRICS;

/// One line of `metrics.csv`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the fields are the documented columns")]
pub struct Row {
    pub episodes: u64,
    pub moves: u64,
    pub seconds: f64,
    pub moves_per_second: f64,
    pub alpha: f32,
    pub train_score: Option<f64>,
    pub train_goal_rate: Option<f64>,
    pub eval_score: Option<f64>,
    pub eval_goal_rate: Option<f64>,
    pub best: Option<f64>,
}

/// The whole lines of a log. A killed process or a full disk can leave part of one after them.
fn whole_lines(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1)]
}

fn rows(path: &Path, lines: &[u8]) -> io::Result<Vec<Row>> {
    let rows: csv::Result<_> = csv::Reader::from_reader(lines).deserialize().collect();
    rows.map_err(|error| at(path, error.into()))
}

/// The log of the run in a folder.
pub fn read_metrics(folder: &Path) -> io::Result<Vec<Row>> {
    let path = folder.join(METRICS);
    rows(&path, whole_lines(&std::fs::read(&path).map_err(|error| at(&path, error))?))
}

/// A run's learning curve: the mean training score by moves.
pub fn learning_curve(folder: &Path) -> io::Result<Vec<(u64, f64)>> {
    Ok(read_metrics(folder)?.iter().filter_map(|row| Some((row.moves, row.train_score?))).collect())
}

pub(crate) struct Metrics {
    path: PathBuf,
    file: File,
    needs_header: bool,
    events: tensorboard::Events,
    last: Option<Row>,
}

impl Metrics {
    /// Opens the log to add to it.
    pub fn open(folder: &Path) -> io::Result<Metrics> {
        let path = folder.join(METRICS);
        let named = |error| at(&path, error);
        let mut file =
            OpenOptions::new().read(true).append(true).create(true).open(&path).map_err(named)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(named)?;
        let lines = whole_lines(&bytes);
        let last = rows(&path, lines)?.pop();
        if lines.len() < bytes.len() {
            OpenOptions::new()
                .write(true)
                .open(&path)
                .and_then(|file| file.set_len(lines.len() as u64))
                .map_err(named)?;
        }
        let events = tensorboard::Events::create(folder).map_err(|error| at(folder, error))?;
        Ok(Metrics { path, file, needs_header: lines.is_empty(), events, last })
    }

    /// What `best.safetensors` scored. After a kill, that can be later than the checkpoint knows.
    pub fn best_merit(&self) -> Option<f64> {
        self.last.as_ref()?.best
    }

    /// Adds a row, unless the log is already past it: a run that was killed goes back to its
    /// checkpoint, and its steps still only rise. The losses go to TensorBoard alone.
    pub fn log(&mut self, row: &Row, losses: &[(&'static str, f64)]) -> io::Result<()> {
        if self
            .last
            .as_ref()
            .is_some_and(|last| last.moves >= row.moves || last.episodes > row.episodes)
        {
            return Ok(());
        }
        let mut line =
            csv::WriterBuilder::new().has_headers(self.needs_header).from_writer(Vec::new());
        line.serialize(row)?;
        let line = line.into_inner().map_err(|error| error.into_error())?;
        self.file.write_all(&line).map_err(|error| at(&self.path, error))?;
        (self.needs_header, self.last) = (false, Some(row.clone()));

        let scalars = [
            ("train/score", row.train_score),
            ("train/goal_rate", row.train_goal_rate),
            ("train/alpha", Some(row.alpha.into())),
            ("train/moves", Some(row.moves as f64)),
            ("train/moves_per_second", Some(row.moves_per_second)),
            ("eval/score", row.eval_score),
            ("eval/goal_rate", row.eval_goal_rate),
        ];
        let scalars = scalars.into_iter().filter_map(|(tag, value)| Some((tag, value?)));
        self.events.scalars(row.episodes, scalars.chain(losses.iter().copied()))
    }
}
