//! Recorded games, their reviews, and position sets.

use std::path::PathBuf;

use g2048_agents::review::Verdict;
use g2048_env::{Grid, Rules, Starts, features, notation};
use g2048_files::{Opened, Reading, Source, read_positions};
use g2048_train::Analysis;
use numpy::{IntoPyArray, PyArray3, PyReadonlyArray3};
use pyo3::prelude::*;
use serde_json::Value;

use crate::boards::{grids, settings};
use crate::errors::{raised, refused, with_keywords};
use crate::players::Player;
use crate::waiting::{OnInterrupt, wait_for};

/// The position set in an array of ranks, if one was given.
pub fn starts_of(ranks: Option<&PyReadonlyArray3<u8>>) -> PyResult<Option<Starts>> {
    let Some(ranks) = ranks else { return Ok(None) };
    Starts::new(grids(ranks)?.1).map(Some).map_err(|error| match error.place() {
        Some(place) => refused(format!("starts[{place}]: {error}")),
        None => refused(format!("starts: {error}")),
    })
}

/// The ranks of a position set's boards. It takes a [`Reading`] as JSON.
#[pyfunction]
pub fn positions<'py>(
    py: Python<'py>,
    file: PathBuf,
    reading: &str,
) -> PyResult<Bound<'py, PyArray3<u8>>> {
    let notation = settings::<Reading>(reading)?.notation();
    let starts = py.detach(|| read_positions(&file, &notation)).map_err(refused)?;
    Ok(features::ranks(starts.boards()).into_pyarray(py))
}

/// The JSON of `g2048 analyse` without a single game's moves; lists of those, which Python can free as it
/// reads them; and what the user should be told.
#[pyfunction]
pub fn analyse(
    py: Python,
    sources: Vec<String>,
    reading: &str,
    player: &Player,
    analysis: &str,
) -> PyResult<(String, Vec<String>, Option<String>)> {
    let (reading, analysis): (Reading, Analysis) = (settings(reading)?, settings(analysis)?);
    let player = player.0.clone();
    wait_for(py, OnInterrupt::Wait, move |caller| {
        let games = sources.iter().map(|source| reading.games(&Source::open(source)?));
        let games = games.collect::<Result<Vec<_>, _>>().map_err(refused)?.concat();
        let mut reviewed = analysis.run(&games, &player, &caller).map_err(raised)?;
        reviewed.unwritten.take().map_or(Ok(()), Err)?;
        let list =
            |moves: &[Verdict]| Value::from_iter(moves.iter().map(Verdict::json)).to_string();
        let lists = reviewed.single.iter().flat_map(|review| review.moves().chunks(1000)).map(list);
        let notice = player.notice_for(*games[0].1.record.env().rules());
        Ok((reviewed.summary().to_string(), lists.collect(), notice))
    })
}

#[pyclass(frozen, module = "g2048._native")]
pub struct Record(Box<Opened>);

impl Record {
    /// Its last board.
    pub fn board(&self) -> Grid {
        *self.0.record.env().board()
    }
}

#[pymethods]
impl Record {
    /// Takes a file's name or the record itself, and a [`Reading`] as JSON.
    #[new]
    fn new(source: &str, reading: &str) -> PyResult<Record> {
        Ok(Record(settings::<Reading>(reading)?.open(source).map_err(refused)?.into()))
    }

    /// A game that has only its first board.
    #[staticmethod]
    fn of_board(text: &str, reading: &str) -> PyResult<Record> {
        let board = notation::parse(text, &settings::<Reading>(reading)?.notation());
        let board = board.map_err(refused)?;
        let game = g2048_env::Record::from_board(Rules::new(board.size()), 0, board);
        Ok(Record(Box::new(game.map_err(refused)?.into())))
    }

    #[getter]
    fn notice(&self) -> Option<String> {
        self.0.notice.as_ref().map(with_keywords)
    }
}
