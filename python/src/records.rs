//! Recorded games, and their reviews.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use g2048_agents::review::{Review, Verdict};
use g2048_env::{Grid, RecordError, Rules, notation};
use g2048_eval::Monitor;
use g2048_eval::report::review_html;
use g2048_files::{AtomicFile, Claims, at, record_text};
use pyo3::prelude::*;
use serde_json::Value;

use crate::boards::NewTiles;
use crate::errors::refused;
use crate::players::{Player, Reading};
use crate::waiting::{OnInterrupt, wait_for};

#[pyclass(frozen, module = "g2048._native")]
pub struct Record {
    game: Box<g2048_env::Record>,
    file: Option<PathBuf>,
}

impl Record {
    /// Its last board, if a game with these rules can go on from there.
    pub fn start_for(&self, rules: &Rules) -> PyResult<Grid> {
        let board = *self.game.env().board();
        g2048_env::Record::from_board(*rules, 0, board).map_err(refused)?;
        match board.legal().is_empty() {
            true => Err(refused("no move is legal on the board to start from")),
            false => Ok(board),
        }
    }
}

#[pymethods]
impl Record {
    /// Reads the file, or without one the text.
    #[new]
    fn new(
        text: String,
        file: Option<PathBuf>,
        reading: Reading,
        new_tiles: NewTiles,
        pick: Option<usize>,
    ) -> PyResult<Record> {
        let read = |path: &PathBuf| {
            File::open(path).and_then(record_text).map_err(|error| at(path, error))
        };
        let text = file.as_ref().map_or(Ok(text), read).map_err(refused)?;
        let spawns = new_tiles.are_given().then(|| new_tiles.applied_to(Rules::default()));
        let spawns = spawns.transpose()?.map(|rules| rules.spawn_table());
        let name = file.as_ref().map_or("the record".into(), |path| path.display().to_string());
        let refusal = |error| match error {
            RecordError::Unknown if file.is_none() => {
                refused(format!("{text:.60}: there is no such file, and {error}"))
            }
            RecordError::Several(games) => {
                refused(format!("{name}: {error}: choose one with pick, from 1 to {games}"))
            }
            _ => refused(format!("{name}: {error}")),
        };
        let game = g2048_env::Record::read_picking(&text, &reading.options()?, spawns, pick);
        Ok(Record { game: Box::new(game.map_err(refusal)?), file })
    }

    /// A game that has only its first board.
    #[staticmethod]
    fn of_board(text: &str, reading: Reading) -> PyResult<Record> {
        let board = notation::parse(text, &reading.options()?);
        let board = board.map_err(refused)?;
        let game = g2048_env::Record::from_board(Rules::new(board.size()), 0, board);
        Ok(Record { game: Box::new(game.map_err(refused)?), file: None })
    }

    /// The number of the move whose new tile was made up.
    fn made_up_tile(&self) -> Option<u64> {
        self.game.made_up_tile()
    }

    /// The same game after so many of its moves.
    fn until(&self, moves: usize) -> PyResult<Record> {
        match self.game.moves().len() {
            all if moves > all => Err(refused(format!("the game has only {all} moves"))),
            _ => Ok(Record { game: Box::new(self.game.until(moves)), file: self.file.clone() }),
        }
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
        let (player, rules) = (player.0.clone(), *self.game.env().rules());
        let mut review = Review::new(&self.game, last).map_err(refused)?;
        let mut claims = Claims::default();
        self.file.iter().for_each(|file| claims.read("the record", file));
        player.path().into_iter().for_each(|model| g2048_train::claim_model(&mut claims, model));
        html.iter().try_for_each(|path| claims.write("html", path)).map_err(refused)?;
        let html = html.as_deref().map(AtomicFile::create).transpose()?;
        wait_for(py, OnInterrupt::Wait, move |caller| {
            let mut agent = player.reviewer(review.record()).map_err(refused)?;
            while review.next_board().is_some() && !caller.stopped() {
                review.judge_next(agent.as_mut()).map_err(refused)?;
            }
            if let Some(mut html) = html.filter(|_| !caller.stopped()) {
                write!(html, "{}", review_html(&review, player.name()))?;
                html.commit()?;
            }
            let list =
                |moves: &[Verdict]| Value::from_iter(moves.iter().map(Verdict::json)).to_string();
            let lists = review.moves().chunks(1000).map(list).collect();
            Ok((review.summary().to_string(), lists, player.notice_for(rules.size())))
        })
    }
}
