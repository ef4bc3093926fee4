//! Baselines and models, and their hints.

use std::ffi::OsString;

use g2048_agents::{Answer, stored};
use g2048_env::notation::{self, HexOrder, Options};
use pyo3::prelude::*;

use crate::boards::NewTiles;
use crate::errors::refused;
use crate::waiting::{OnInterrupt, wait_for};

/// What the text of a board cannot say for itself.
#[derive(FromPyObject)]
pub struct Reading {
    size: Option<String>,
    exponents: bool,
    hex_order: Option<String>,
}

impl Reading {
    pub fn options(&self) -> PyResult<Options> {
        let mut options = Options::default();
        options.size = self.size.as_deref().map(str::parse).transpose().map_err(refused)?;
        options.exponents = self.exponents;
        options.hex_order = match self.hex_order.as_deref() {
            None => None,
            Some("top-left-first") => Some(HexOrder::TopLeftFirst),
            Some("top-left-last") => Some(HexOrder::TopLeftLast),
            Some(_) => return Err(refused("hex_order is top-left-first or top-left-last")),
        };
        Ok(options)
    }
}

/// A message about a board, with keywords in place of the command's flags.
pub fn with_keywords(message: String) -> String {
    let keywords = [
        (", or add --batch and give one a line", ""),
        ("--exponents", "exponents=True"),
        ("--size ", "size="),
        ("--size", "size"),
        ("--hex-order ", "hex_order="),
        ("--hex-order", "hex_order"),
    ];
    keywords.iter().fold(message, |message, (flag, keyword)| message.replace(flag, keyword))
}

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
    fn source(&self) -> Option<(OsString, &str)> {
        let path = self.0.path()?;
        Some((stored::model_path(path).into(), self.0.name().strip_prefix(path.to_str()?)?))
    }

    /// The JSON of `g2048 hint`, and what the user should be told.
    fn hint(
        &self,
        py: Python,
        board: &str,
        reading: Reading,
        new_tiles: NewTiles,
    ) -> PyResult<(String, Vec<String>)> {
        let options = reading.options()?;
        let is_array = serde_json::from_str::<Vec<Vec<f64>>>(board).is_ok();
        let board = notation::parse(board, &options)
            .map_err(|error| refused(with_keywords(error.to_string())))?;
        let (player, size) = (self.0.clone(), board.size());
        player.check_board(&board).map_err(refused)?;
        let is_unasked = !is_array && options.size.is_none() && player.rules().is_none();
        let size_notice = notation::size_notice(size).filter(|_| is_unasked).map(with_keywords);
        let notices = size_notice.into_iter().chain(player.notice_for(size)).collect();
        let rules = new_tiles.applied_to(player.rules_on(size))?;
        wait_for(py, OnInterrupt::Leave, move |_| {
            let answer = Answer::new(player.adviser(rules).map_err(refused)?.as_mut(), board, 0);
            Ok((answer.json().to_string(), notices))
        })
    }
}
