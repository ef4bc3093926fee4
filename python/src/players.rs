//! Baselines and models, and their hints.

use std::ffi::OsString;

use g2048_agents::{Answer, Spec, Turn, Unit, stored};
use g2048_env::notation::{self, HexOrder, Options};
use numpy::PyReadonlyArray3;
use pyo3::prelude::*;

use crate::boards::{Advised, NewTiles, advised, grids};
use crate::errors::{refused, with_keywords};
use crate::networks::Network;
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

#[pyclass(frozen, module = "g2048._native")]
pub struct Player(pub g2048_agents::Player);

#[pymethods]
impl Player {
    #[new]
    fn new(py: Python, spec: String) -> PyResult<Player> {
        let open = move |_| g2048_agents::Player::open(&spec).map_err(refused);
        wait_for(py, OnInterrupt::Leave, open).map(Player)
    }

    /// From the contents of a model file.
    #[staticmethod]
    fn of_bytes(py: Python, file: &[u8], options: &str, name: &str) -> PyResult<Player> {
        let player = py.detach(|| g2048_agents::Player::from_bytes(file, options));
        Ok(Player(player.map_err(refused)?.named(name)))
    }

    /// The text that opens it, less any name.
    #[getter]
    fn spec(&self) -> &str {
        self.0.spec()
    }

    /// Its options but for the name.
    #[getter]
    fn options(&self) -> PyResult<String> {
        Ok(Spec::new(self.0.spec()).map_err(refused)?.options)
    }

    /// The n-tuple network that it holds in whole tables.
    #[getter]
    fn network(&self) -> Option<Network> {
        self.0.network().map(|network| Network::of(network.clone(), &self.0))
    }

    fn advise<'py>(
        &self,
        py: Python<'py>,
        ranks: PyReadonlyArray3<u8>,
        new_tiles: NewTiles,
    ) -> PyResult<Advised<'py>> {
        let ((size, boards), player) = (grids(&ranks)?, self.0.clone());
        let rules = new_tiles.applied_to(player.rules_on(size))?;
        let advice = wait_for(py, OnInterrupt::Wait, move |caller| {
            let mut agent = player.agent(rules).map_err(refused)?;
            // A search may be slow, and Ctrl-C is only heard between two parts.
            let part = if agent.batch_size() > 1 { 4096 } else { 1 };
            let parts = boards.chunks(part).take_while(|_| !caller.stopped());
            Ok(parts.flat_map(|boards| agent.advise_all(boards)).collect::<Vec<_>>())
        })?;
        Ok(advised(py, &advice))
    }

    /// The [kind](Unit::KINDS) of each board's values.
    fn units(&self, py: Python, ranks: PyReadonlyArray3<u8>) -> PyResult<Vec<&'static str>> {
        let ((size, boards), player) = (grids(&ranks)?, self.0.clone());
        wait_for(py, OnInterrupt::Wait, move |caller| {
            let mut agent = player.agent(player.rules_on(size)).map_err(refused)?;
            let kind = |&board| {
                let unit = Turn::new(board, 0, 0).and_then(|turn| agent.unit(&turn));
                Unit::KINDS[usize::from(unit.map_or(0, Unit::code))]
            };
            Ok(boards.iter().take_while(|_| !caller.stopped()).map(kind).collect())
        })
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
        Some((stored::model_path(path).into(), self.0.spec().strip_prefix(path.to_str()?)?))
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
        let board = notation::parse(board, &options).map_err(refused)?;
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
