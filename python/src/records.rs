//! Recorded games, and their reviews.

use std::path::PathBuf;

use g2048_agents::review::Verdict;
use g2048_env::{Grid, Rules, notation};
use g2048_files::{Opened, Reading};
use pyo3::prelude::*;
use serde_json::Value;

use crate::boards::settings;
use crate::errors::{raised, refused, with_keywords};
use crate::players::Player;
use crate::waiting::{OnInterrupt, wait_for};

#[pyclass(frozen, module = "g2048._native")]
pub struct Record(Box<Opened>);

impl Record {
    /// Its last board, if a game with these rules can go on from there.
    pub fn start_for(&self, rules: &Rules) -> PyResult<Grid> {
        let board = *self.0.record.env().board();
        g2048_env::Record::from_board(*rules, 0, board).map_err(refused)?;
        match board.legal().is_empty() {
            true => Err(refused("no move is legal on the board to start from")),
            false => Ok(board),
        }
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

    /// The JSON of `g2048 analyse` without its moves; lists of those, which Python can free as it reads
    /// them; and what the user should be told.
    fn analyse(
        &self,
        py: Python,
        player: &Player,
        last: Option<usize>,
        html: Option<PathBuf>,
    ) -> PyResult<(String, Vec<String>, Option<String>)> {
        let (game, player) = (self.0.clone(), player.0.clone());
        wait_for(py, OnInterrupt::Wait, move |caller| {
            let reviewed = g2048_train::review(&game, &player, (last, html.as_deref()), &caller);
            let (review, written) = reviewed.map_err(raised)?;
            written?;
            let list =
                |moves: &[Verdict]| Value::from_iter(moves.iter().map(Verdict::json)).to_string();
            let lists = review.moves().chunks(1000).map(list).collect();
            let notice = player.notice_for(game.record.env().rules().size());
            Ok((review.summary().to_string(), lists, notice))
        })
    }
}
