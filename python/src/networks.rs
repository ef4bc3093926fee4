//! An n-tuple network, opened up.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use g2048_agents::formats::{self, Format, Training};
use g2048_agents::ntuple::{self, Design, NetworkEvaluator, preset};
use g2048_agents::{Evaluator, stored};
use g2048_env::fast::{Board, BoardJob, CodePath};
use g2048_env::{Grid, features};
use g2048_files::AtomicFile;
use ndarray::Array3;
use numpy::{IntoPyArray, PyArray1, PyArray3, PyReadonlyArray1, PyReadonlyArray3};
use pyo3::prelude::*;

use crate::boards::grids;
use crate::errors::{failed, refused};
use crate::players::Player;

/// Its weights never change, so players may share them.
#[pyclass(frozen, module = "g2048._native")]
pub struct Network {
    network: Arc<ntuple::Network>,
    training: Training,
}

struct Values<'a>(NetworkEvaluator, &'a [Grid]);

impl BoardJob for Values<'_> {
    type Output = Vec<f32>;

    fn run<B: Board>(self) -> Vec<f32> {
        let Values(mut evaluator, boards) = self;
        let (boards, mut values): (Vec<B>, _) =
            (boards.iter().map(B::from_grid).collect(), vec![0.0; boards.len()]);
        B::tuned(
            #[inline(always)]
            || evaluator.values(&boards, &mut values),
        );
        values
    }
}

impl Network {
    fn boards(&self, ranks: &PyReadonlyArray3<u8>) -> PyResult<Vec<Grid>> {
        match (grids(ranks)?, self.network.design().rules.size()) {
            ((size, boards), own) if size == own => Ok(boards),
            ((size, _), own) => {
                Err(refused(format!("the network is for a {own} board, not {size}")))
            }
        }
    }

    /// The name, stage and number of each table.
    fn tables(&self) -> Vec<(String, usize, usize)> {
        let names = self.network.design().tuples.table_names();
        let of_stage = |stage| {
            names
                .iter()
                .zip(0..)
                .map(move |(name, table)| (format!("stage{stage}.{name}"), stage, table))
        };
        (0..self.network.open_stages()).flat_map(of_stage).collect()
    }
}

#[pymethods]
impl Network {
    #[new]
    fn new(py: Python, path: PathBuf, drops_rows: bool) -> PyResult<Network> {
        py.detach(|| {
            let file = stored::open_network(&path).map_err(refused)?;
            if file.has_rows() && !drops_rows {
                let cause = "it also holds a row network, and a Network is one; drop=\"rows\" leaves that out";
                return Err(refused(format!("{}: {cause}", path.display())));
            }
            let training = file.training.clone();
            let network =
                file.load().map_err(|error| refused(stored::LoadError::new(&path, error)))?;
            Ok(Network { network: network.into(), training })
        })
    }

    /// The one that a player holds in whole tables.
    #[staticmethod]
    fn of(player: &Player) -> Option<Network> {
        let network = player.0.network()?.clone();
        let moves = player.0.training_moves(network.design().rules.size()).unwrap_or(0);
        Some(Network { network, training: Training { moves, ..Training::default() } })
    }

    /// `tuples` is text, or lists of cells.
    #[staticmethod]
    fn zeros(tuples: &Bound<PyAny>, size: &str) -> PyResult<Network> {
        let size = size.parse().map_err(refused)?;
        let tuples = match tuples.extract::<String>() {
            Ok(text) => preset(&text, size).map_err(refused)?,
            Err(_) => g2048_env::Tuples::new(size, tuples.extract()?).map_err(refused)?,
        };
        let network = ntuple::Network::new(Design::new(tuples)).map_err(refused)?;
        Ok(Network { network: network.into(), training: Training::default() })
    }

    #[getter]
    fn size(&self) -> String {
        self.network.design().rules.size().to_string()
    }

    #[getter]
    fn tuples(&self) -> Vec<Vec<usize>> {
        self.network.design().tuples.cells().to_vec()
    }

    fn values<'py>(
        &self,
        py: Python<'py>,
        ranks: PyReadonlyArray3<u8>,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let (boards, design) = (self.boards(&ranks)?, self.network.design());
        if design.tuples.is_by_move() {
            return Err(refused(
                "this network has a value for each move: ask its player for move_values",
            ));
        }
        let job = Values(NetworkEvaluator::new(self.network.clone()), &boards);
        Ok(py.detach(|| CodePath::current().run(design.rules.size(), job)).into_pyarray(py))
    }

    fn indices<'py>(
        &self,
        py: Python<'py>,
        ranks: PyReadonlyArray3<u8>,
    ) -> PyResult<Bound<'py, PyArray3<u32>>> {
        let (boards, Design { tuples, ranks, .. }) = (self.boards(&ranks)?, self.network.design());
        let (count, images) =
            features::tuple_indices(&Grid::empty(tuples.size()), tuples, ranks).dim();
        let all = py.detach(|| {
            boards.iter().flat_map(|board| features::tuple_indices(board, tuples, ranks)).collect()
        });
        Ok(Array3::from_shape_vec((boards.len(), count, images), all)
            .map_err(failed)?
            .into_pyarray(py))
    }

    fn stages<'py>(
        &self,
        py: Python<'py>,
        ranks: PyReadonlyArray3<u8>,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        Ok(PyArray1::from_iter(
            py,
            self.boards(&ranks)?.into_iter().map(|board| self.network.stage_of(board) as i64),
        ))
    }

    fn names(&self) -> Vec<String> {
        self.tables().into_iter().map(|(name, ..)| name).collect()
    }

    /// In the order of [`Network::names`].
    fn weights<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyArray1<f32>>> {
        let copy =
            |(_, stage, table)| py.detach(|| self.network.weights(stage, table)).into_pyarray(py);
        self.tables().into_iter().map(copy).collect()
    }

    /// A copy with other weights in the tables that are not `None`, in that order.
    fn with_weights(&self, weights: Vec<Option<PyReadonlyArray1<f32>>>) -> PyResult<Network> {
        let network = ntuple::Network::new(self.network.open_design()).map_err(refused)?;
        (1..self.network.open_stages()).for_each(|_| network.promote());
        let lengths: Vec<u64> = network.design().tuples.table_lengths().collect();
        for ((name, stage, table), given) in self.tables().into_iter().zip(weights) {
            let weights = given.map_or_else(
                || self.network.weights(stage, table),
                |given| given.as_array().to_vec(),
            );
            if weights.len() as u64 != lengths[table] {
                return Err(refused(format!(
                    "{name} has {} weights, not {}",
                    lengths[table],
                    weights.len()
                )));
            }
            if !weights.iter().all(|weight| weight.is_finite()) {
                return Err(refused(format!("{name}: some weights are not finite")));
            }
            network.set_weights(stage, table, &weights);
        }
        Ok(Network { network: network.into(), training: Training::default() })
    }

    fn player(&self, options: &str) -> PyResult<Player> {
        g2048_agents::Player::from_network(self.network.clone(), options)
            .map(Player)
            .map_err(refused)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| {
            let mut file = AtomicFile::create(&path)?;
            match formats::write(Format::Safetensors, &self.network, &self.training, &mut file) {
                Err(formats::FormatError::Io(error)) => Err(error.into()),
                written => written.map_err(failed).and_then(|()| Ok(file.commit()?)),
            }
        })
    }

    /// The contents of that file.
    fn bytes(&self, py: Python) -> PyResult<Vec<u8>> {
        let mut file = Cursor::new(Vec::new());
        py.detach(|| formats::write(Format::Safetensors, &self.network, &self.training, &mut file))
            .map_err(failed)?;
        Ok(file.into_inner())
    }
}
