//! Baselines and models, and their hints.

use std::ffi::OsString;

use g2048_agents::{Hints, Turn, Unit, stored};
use g2048_env::Size;
use g2048_eval::Reach;
use g2048_files::Reading;
use numpy::PyReadonlyArray3;
use pyo3::prelude::*;

use crate::boards::{Advised, advised, grids, settings};
use crate::errors::{failed, refused, with_keywords};
use crate::waiting::{OnInterrupt, here, wait_for};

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

    /// Reads what a built-in player would otherwise read before its first move on the usual board.
    fn warm_up(&self, py: Python) {
        py.detach(|| self.0.training_moves(Size::CLASSIC));
    }

    fn advise<'py>(&self, py: Python<'py>, ranks: PyReadonlyArray3<u8>) -> PyResult<Advised<'py>> {
        let (size, boards) = grids(&ranks)?;
        let advice = here(py, |listen| {
            let mut agent = self.0.agent(self.0.rules_on(size)).map_err(refused)?;
            // A search may be slow, and Ctrl-C is only heard between two parts.
            let part = if agent.batch_size() > 1 { 4096 } else { 1 };
            let mut advice = Vec::with_capacity(boards.len());
            for boards in boards.chunks(part) {
                listen()?;
                advice.extend(agent.advise_all(boards));
            }
            Ok(advice)
        })?;
        Ok(advised(py, &advice))
    }

    /// The [kind](Unit::KINDS) of each board's values.
    fn units(&self, py: Python, ranks: PyReadonlyArray3<u8>) -> PyResult<Vec<&'static str>> {
        let (size, boards) = grids(&ranks)?;
        here(py, |listen| {
            let mut agent = self.0.agent(self.0.rules_on(size)).map_err(refused)?;
            let kind = |&board| {
                let unit = Turn::new(board, 0, 0).and_then(|turn| agent.unit(&turn));
                listen().map(|()| Unit::KINDS[usize::from(unit.map_or(0, Unit::code))])
            };
            boards.iter().map(kind).collect()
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

    /// The JSON of `g2048 hint`, and what the user should be told. `reach` is a tile and its rollouts.
    fn hint(
        &self,
        py: Python,
        board: &str,
        reading: &str,
        is_single: bool,
        reach: Option<(u64, Option<u64>)>,
    ) -> PyResult<(String, Vec<String>)> {
        let (player, reading, board) =
            (self.0.clone(), settings::<Reading>(reading)?, board.to_owned());
        let spawns = reading.spawn_table().map_err(refused)?;
        wait_for(py, OnInterrupt::Leave, move |caller| {
            let hints = Hints::new(player.clone(), reading.notation(), spawns);
            let mut hints = if is_single { hints.for_single_question() } else { hints };
            let answer =
                hints.read(&board).and_then(|board| hints.answer(board, 0)).map_err(refused)?;
            let mut object = answer.json();
            if let Some((tile, rollouts)) = reach {
                let reach = Reach::new(&player, hints.rules(answer.board.size()), &answer, tile);
                let mut reach = reach.map_err(|error| refused(format!("reach: {error}")))?;
                reach.run(rollouts, &caller).map_err(failed)?;
                object = reach.json();
            }
            Ok((object.to_string(), hints.notices.iter().map(with_keywords).collect()))
        })
    }
}
