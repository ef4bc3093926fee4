//! `results.csv`: one row a run. It is also how a finished sweep is opened without its config.

use std::io;
use std::path::Path;

use g2048_eval::game_csv::as_text;
use g2048_files::at;
use serde::{Deserialize, Serialize};
use toml::Value;

use super::grid::{NAMED, label};
use super::{LOCK, Trial};
use crate::run::folder::MODEL;

pub const INDEX: &str = "results.csv";
const COLUMNS: [&str; 8] =
    ["seed", "score", "goal_rate", "episodes", "moves", "seconds", "dir", "error"];

/// One run of a sweep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SweepRun {
    /// Its folder.
    pub dir: String,
    /// Its values of the grid's keys.
    #[serde(skip_deserializing)]
    pub settings: toml::Table,
    /// Its seed.
    pub seed: u64,
    /// Its mean score, unless it failed.
    pub score: Option<f64>,
    /// Why it failed.
    pub error: Option<String>,
    /// The share of its games that reached the goal tile.
    pub goal_rate: Option<f64>,
    /// The episodes that it trained on.
    pub episodes: Option<u64>,
    /// The moves that it trained on.
    pub moves: Option<u64>,
    /// Its training time.
    pub seconds: Option<f64>,
    #[serde(skip)]
    pub(super) goal_tile: u64,
    #[serde(skip)]
    pub(super) curve: Vec<(u64, f64)>,
}

impl SweepRun {
    /// A trial with the result in its folder, or else with the `failure` that it had.
    pub(super) fn of(trial: &Trial, dir: &Path, failure: Option<&String>) -> SweepRun {
        let measured = trial.result(dir);
        let result = measured.as_ref();
        SweepRun {
            dir: dir.display().to_string(),
            settings: trial.settings.clone(),
            seed: trial.seed,
            score: result.map(|result| result.score),
            error: result
                .is_none()
                .then(|| failure.map_or("it has no result", String::as_str).to_owned()),
            goal_rate: result.map(|result| result.goal_rate),
            episodes: result.map(|result| result.episodes),
            moves: result.map(|result| result.moves),
            seconds: result.map(|result| result.seconds),
            goal_tile: trial.tiles().map_or(0, |(_, measured)| measured),
            curve: measured.map(|result| result.curve).unwrap_or_default(),
        }
    }

    pub(crate) fn label(&self) -> String {
        label(&self.settings)
    }
}

pub fn write(runs: &[SweepRun]) -> csv::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.serialize((runs[0].settings.keys().collect::<Vec<_>>(), COLUMNS))?;
    for run in runs {
        let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), as_text);
        writer.serialize((
            run.settings.values().map(cell).collect::<Vec<_>>(),
            (run.seed, run.score, run.goal_rate, run.episodes, run.moves, run.seconds),
            (as_text(&run.dir), run.error.as_deref().map(as_text)),
        ))?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

/// Whether a path is a sweep's folder, finished or not.
pub fn is_sweep(path: &Path) -> bool {
    [LOCK, INDEX].iter().any(|name| path.join(name).is_file()) && !path.join(MODEL).exists()
}

/// The runs of the sweep in a folder, which may have been moved since.
pub fn read(folder: &Path) -> io::Result<Vec<SweepRun>> {
    let path = folder.join(INDEX);
    if !path.exists() {
        let cause = "this sweep has not finished: carry it on with `g2048 sweep CONFIG --resume`";
        return Err(at(folder, io::Error::new(io::ErrorKind::NotFound, cause)));
    }
    rows(folder, &path).map_err(|error| at(&path, error.into()))
}

fn rows(folder: &Path, path: &Path) -> csv::Result<Vec<SweepRun>> {
    let mut reader = csv::Reader::from_path(path)?;
    let header = reader.headers()?.clone();
    let setting = |(key, cell): (&str, &str)| {
        let text = cell.strip_prefix('\'').filter(|text| as_text(text) == cell).unwrap_or(cell);
        (
            key.to_owned(),
            text.parse().ok().filter(|_| key != NAMED).unwrap_or_else(|| Value::from(text)),
        )
    };
    let run = |record: csv::Result<csv::StringRecord>| {
        let record = record?;
        let run: SweepRun = record.deserialize(Some(&header))?;
        let keys = header.iter().take_while(|&key| key != COLUMNS[0]);
        let dir = folder.join(run.dir.rsplit(['/', '\\']).next().unwrap_or_default());
        Ok(SweepRun {
            dir: dir.display().to_string(),
            settings: keys.zip(&record).map(setting).collect(),
            ..run
        })
    };
    reader.records().map(run).collect()
}
