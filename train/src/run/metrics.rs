//! A run's log: `metrics.csv`, and the same numbers for TensorBoard.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use g2048_files::{AtomicFile, at};
use serde::{Deserialize, Serialize};

use super::folder::{METRICS, set_aside};
use super::tensorboard::Events;

const HEADER: &[u8] = b"episodes,moves,seconds,moves_per_second,alpha,\
    train_score,train_goal_rate,eval_score,eval_goal_rate,best\n";

/// One line of `metrics.csv`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the documented columns")]
pub struct Row {
    pub episodes: u64,
    pub moves: u64,
    pub seconds: f64,
    pub moves_per_second: f64,
    pub alpha: Option<f32>,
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

fn rows(bytes: &[u8]) -> impl Iterator<Item = csv::Result<Row>> {
    csv::Reader::from_reader(whole_lines(bytes)).into_deserialize()
}

fn lines(rows: &[Row]) -> io::Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.serialize(row))?;
    writer.into_inner().map_err(|error| error.into_error())
}

/// The log of the run in a folder.
pub fn read_metrics(folder: &Path) -> io::Result<Vec<Row>> {
    let path = folder.join(METRICS);
    let read = || Ok(rows(&fs::read(&path)?).collect::<csv::Result<_>>()?);
    read().map_err(|error| at(&path, error))
}

/// A run's learning curve: the mean training score by moves.
pub fn learning_curve(folder: &Path) -> io::Result<Vec<(u64, f64)>> {
    let rows = read_metrics(folder)?;
    let points = game_means(&rows, |row| row.train_score).into_iter();
    Ok(points.map(|(row, score)| (row.moves, score)).collect())
}

/// A mean over training games, line by line. A line that the run's end or an interruption cut short
/// holds few games, so it is averaged with the one before.
pub fn game_means(rows: &[Row], mean: fn(&Row) -> Option<f64>) -> Vec<(&Row, f64)> {
    let mut curve: Vec<(&Row, f64)> = Vec::new();
    // The last line's episodes and moves, the moves that it spans, and the last point's episodes.
    let (mut episodes, mut moves, mut span, mut weight) = (0, 0, 0, 0.0);
    for row in rows {
        let fresh = row.episodes.saturating_sub(episodes) as f64;
        let is_short = row.moves.saturating_sub(moves) < span / 2;
        (episodes, moves, span) = (row.episodes, row.moves, row.moves.saturating_sub(moves));
        let Some(value) = mean(row) else { continue };
        match curve.last_mut().filter(|_| is_short) {
            Some(last) => {
                weight += fresh;
                *last = (row, last.1 + (value - last.1) * fresh / weight.max(1.0));
            }
            None => {
                weight = fresh;
                curve.push((row, value));
            }
        }
    }
    curve
}

pub struct Metrics {
    path: PathBuf,
    file: File,
    events: Events,
    last: Option<Row>,
}

impl Metrics {
    /// Opens the log to add to it. One that cannot be added to is set aside, with a notice, and the
    /// new log starts with those of its rows that can be read.
    pub fn open(folder: &Path) -> io::Result<(Metrics, Option<String>)> {
        let path = folder.join(METRICS);
        let bytes = Some(&path).filter(|path| path.is_file()).and_then(|path| fs::read(path).ok());
        let is_sound = bytes.as_ref().is_some_and(|bytes| {
            bytes.is_empty() || (bytes.starts_with(HEADER) && rows(bytes).all(|row| row.is_ok()))
        });
        let mut kept: Vec<Row> = rows(&bytes.unwrap_or_default()).flatten().collect();
        let aside = (!is_sound && path.exists()).then(|| set_aside(&path)).transpose()?;
        let notice = aside.map(|aside| {
            let (aside, rows) = (aside.display(), kept.len());
            format!("the log is not as it was written: it is now {aside}, and a new one has {rows} of its rows")
        });
        AtomicFile::create(&path)?.commit_with(&[HEADER, &lines(&kept)?].concat())?;
        let file = File::options().append(true).open(&path).map_err(|error| at(&path, error))?;
        Ok((Metrics { path, file, events: Events::create(folder)?, last: kept.pop() }, notice))
    }

    pub fn best_merit(&self) -> Option<f64> {
        self.last.as_ref()?.best
    }

    /// Adds a row, unless the log is already past it: a run that was killed goes back to its
    /// checkpoint, and its steps still only rise. The method's own scalars go to TensorBoard alone.
    pub fn log(&mut self, row: &Row, own: &[(&'static str, f64)]) -> io::Result<()> {
        let is_past = |last: &Row| last.moves >= row.moves || last.episodes > row.episodes;
        if self.last.as_ref().is_some_and(is_past) {
            return Ok(());
        }
        let line = lines(std::slice::from_ref(row))?;
        self.file.write_all(&line).map_err(|error| at(&self.path, error))?;
        self.last = Some(row.clone());

        let scalars = [
            ("train/score", row.train_score),
            ("train/goal_rate", row.train_goal_rate),
            ("train/alpha", row.alpha.map(f64::from)),
            ("train/moves", Some(row.moves as f64)),
            ("train/moves_per_second", Some(row.moves_per_second)),
            ("eval/score", row.eval_score),
            ("eval/goal_rate", row.eval_goal_rate),
        ];
        let scalars = scalars.into_iter().filter_map(|(tag, value)| Some((tag, value?)));
        self.events.scalars(row.episodes, scalars.chain(own.iter().copied()))
    }
}

#[test]
fn a_line_that_was_cut_short_makes_no_cliff() {
    let folder = tempfile::tempdir().unwrap();
    let rows = "100,1000,1,1,1,500,,,,\n199,2000,1,1,1,600,,,,\n200,2010,1,1,1,100,,,,\n210,2100,1,1,1,700,,,,\n";
    fs::write(folder.path().join(METRICS), [HEADER, rows.as_bytes()].concat()).unwrap();
    assert_eq!(
        learning_curve(folder.path()).unwrap(),
        [(1000, 500.0), (2010, 595.0), (2100, 700.0)]
    );
}
