//! Baselines and models, and their hints.

use std::path::PathBuf;

use g2048_agents::{Answer, stored};
use g2048_env::notation::{self, Options};
use pyo3::prelude::*;

use crate::errors::refused;
use crate::waiting::{OnInterrupt, wait_for};

#[pyclass(frozen, module = "g2048._native")]
pub struct Player(pub g2048_agents::Player);

#[pymethods]
impl Player {
    #[new]
    fn new(py: Python, spec: String) -> PyResult<Player> {
        let open = move |_| g2048_agents::Player::open(&spec).map_err(refused);
        wait_for(py, OnInterrupt::Leave, open).map(Player)
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    #[getter]
    fn size(&self) -> Option<String> {
        self.0.rules().map(|rules| rules.size().to_string())
    }

    /// The file that holds its model, and what follows the path in its name.
    #[getter]
    fn source(&self) -> Option<(PathBuf, &str)> {
        let path = self.0.path()?;
        Some((stored::model_path(path), self.0.name().strip_prefix(path.to_str()?)?))
    }

    /// The JSON of `g2048 hint`, and what the user should be told.
    fn hint(&self, py: Python, board: &str, exponents: bool) -> PyResult<(String, Option<String>)> {
        let mut options = Options::default();
        options.exponents = exponents;
        let board = notation::parse(board, &options).map_err(|error| {
            refused(error.to_string().replace("add --exponents", "pass exponents=True"))
        })?;
        let player = self.0.clone();
        player.check_board(&board).map_err(refused)?;
        let rules = player.rules().unwrap_or(g2048_env::Rules::new(board.size()));
        wait_for(py, OnInterrupt::Leave, move |_| {
            let answer = Answer::new(player.agent(rules).map_err(refused)?.as_mut(), board, 0);
            Ok((answer.json().to_string(), player.notice_for(board.size())))
        })
    }
}
