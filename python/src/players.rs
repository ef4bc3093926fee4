//! Baselines and models, and their hints.

use std::ffi::OsString;

use g2048_agents::{Hints, Turn, Unit, stored};
use g2048_env::notation::Options;
use g2048_eval::Monitor;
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
        options.hex_order = serde_json::from_value(self.hex_order.clone().into())
            .map_err(|error| refused(format!("hex_order: {error}")))?;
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
    fn spec(&self) -> String {
        self.0.spec().to_string()
    }

    /// Its options but for the name.
    #[getter]
    fn options(&self) -> &str {
        &self.0.spec().options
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
    fn source(&self) -> Option<(OsString, String)> {
        let file = stored::model_path(self.0.path()?).into();
        Some((file, self.spec().split_off(self.0.spec().source.len())))
    }

    /// The JSON of `g2048 hint`, and what the user should be told.
    fn hint(
        &self,
        py: Python,
        board: &str,
        reading: Reading,
        new_tiles: NewTiles,
        is_single: bool,
    ) -> PyResult<(String, Vec<String>)> {
        let (player, options, board) = (self.0.clone(), reading.options()?, board.to_owned());
        let spawns = new_tiles.applied_to(player.rules().unwrap_or_default())?.spawn_table();
        wait_for(py, OnInterrupt::Leave, move |_| {
            let hints = Hints::new(player, options, Some(spawns));
            let mut hints = if is_single { hints.for_single_question() } else { hints };
            let answer =
                hints.read(&board).and_then(|board| hints.answer(board, 0)).map_err(refused)?;
            Ok((answer.json().to_string(), hints.notices.iter().map(with_keywords).collect()))
        })
    }
}
