//! An n-tuple network, opened up.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use g2048_agents::formats::{self, Format, Training};
use g2048_agents::ntuple::{self, Design, NetworkEvaluator, preset};
use g2048_agents::{Evaluator, stored};
use g2048_env::fast::{Board, BoardJob, CodePath};
use g2048_env::{Grid, Size, Symmetry, features};
use g2048_files::AtomicFile;
use numpy::prelude::*;
use numpy::{PyArray1, PyArray3, PyReadonlyArray1, PyReadonlyArray3};
use pyo3::prelude::*;

use crate::boards::{board_size, grids, in_parts, put};
use crate::errors::{failed, refused};
use crate::players::Player;

/// Its players share its weights.
#[pyclass(frozen, module = "g2048._native")]
pub struct Network {
    network: Arc<ntuple::Network>,
    /// What its file says of its training, until its weights change.
    training: Mutex<Training>,
}

struct Values<'a>(&'a mut NetworkEvaluator, &'a [Grid]);

impl BoardJob for Values<'_> {
    type Output = Vec<f32>;

    fn run<B: Board>(self) -> Vec<f32> {
        let Values(evaluator, boards) = self;
        let (boards, mut values): (Vec<B>, _) =
            (boards.iter().map(B::from_grid).collect(), vec![0.0; boards.len()]);
        B::tuned(
            #[inline(always)]
            || evaluator.values(&boards, &mut values),
        );
        values
    }
}

struct Updates<'a>(NetworkEvaluator, &'a [Grid], &'a [f32], f32);

impl BoardJob for Updates<'_> {
    type Output = Vec<f32>;

    fn run<B: Board>(self) -> Vec<f32> {
        let Updates(mut evaluator, boards, targets, alpha) = self;
        let mut errors = Vec::with_capacity(boards.len());
        B::tuned(
            #[inline(always)]
            || {
                for (board, &target) in boards.iter().zip(targets) {
                    errors.push(evaluator.update(B::from_grid(board), target, alpha));
                }
            },
        );
        errors
    }
}

impl Network {
    fn holding(network: impl Into<Arc<ntuple::Network>>, training: Training) -> Network {
        Network { network: network.into(), training: training.into() }
    }

    fn training(&self) -> MutexGuard<'_, Training> {
        self.training.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn evaluator(&self) -> PyResult<NetworkEvaluator> {
        if self.network.design().tuples.is_by_move() {
            let cause = "this network has a value for each move: ask its player for move_values";
            return Err(refused(cause));
        }
        Ok(NetworkEvaluator::new(self.network.clone()))
    }

    /// Its size, if the boards have that.
    fn size_for(&self, ranks: &PyReadonlyArray3<u8>) -> PyResult<Size> {
        match (board_size(ranks)?, self.network.design().rules.size()) {
            (size, own) if size == own => Ok(size),
            (size, own) => Err(refused(format!("the network is for a {own} board, not {size}"))),
        }
    }

    fn boards(&self, ranks: &PyReadonlyArray3<u8>) -> PyResult<Vec<Grid>> {
        self.size_for(ranks)?;
        Ok(grids(ranks)?.1)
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
            Ok(Network::holding(network, training))
        })
    }

    /// The one that a player holds in whole tables.
    #[staticmethod]
    fn of(player: &Player) -> Option<Network> {
        let network = player.0.network()?.clone();
        let moves = player.0.training_moves(network.design().rules.size()).unwrap_or(0);
        Some(Network::holding(network, Training { moves, ..Training::default() }))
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
        Ok(Network::holding(network, Training::default()))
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
        let (size, ranks) = (self.size_for(&ranks)?, ranks.as_array());
        let (mut evaluator, mut values) = (self.evaluator()?, Vec::with_capacity(ranks.dim().0));
        py.detach(|| {
            in_parts(size, ranks, |_, boards| {
                values.extend(CodePath::current().run(size, Values(&mut evaluator, boards)));
            })
        })?;
        Ok(values.into_pyarray(py))
    }

    /// Returns each board's error. There is a target for each board.
    fn update<'py>(
        &self,
        py: Python<'py>,
        ranks: PyReadonlyArray3<u8>,
        targets: PyReadonlyArray1<f32>,
        alpha: f32,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let (boards, targets) = (self.boards(&ranks)?, targets.as_array().to_vec());
        if !targets.iter().all(|target| target.is_finite()) {
            return Err(refused("some targets are not finite"));
        }
        if !(0.0..=1.0).contains(&alpha) {
            return Err(refused(format!("alpha must be from 0 to 1, not {alpha}")));
        }
        let job = Updates(self.evaluator()?, &boards, &targets, alpha);
        *self.training() = Training::default();
        let errors = py.detach(|| CodePath::current().run(self.network.design().rules.size(), job));
        if !errors.iter().all(|error| error.is_finite()) {
            return Err(failed("the values have grown without bound: take a smaller alpha"));
        }
        Ok(errors.into_pyarray(py))
    }

    fn indices<'py>(
        &self,
        py: Python<'py>,
        ranks: PyReadonlyArray3<u8>,
    ) -> PyResult<Bound<'py, PyArray3<u32>>> {
        let (size, boards) = (self.size_for(&ranks)?, ranks.as_array());
        let Design { tuples, ranks, .. } = self.network.design();
        let images = if tuples.is_symmetric() { Symmetry::all(size).len() } else { 1 };
        let shape = (boards.dim().0, tuples.cells().len(), images);
        let all = PyArray3::zeros(py, shape, false);
        let mut lent = all.readwrite();
        let indices = lent.as_slice_mut()?;
        py.detach(|| {
            in_parts(size, boards, |before, boards| {
                put(indices, before, &features::all_tuple_indices(boards, tuples, ranks));
            })
        })?;
        Ok(all)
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
        let network = self.network.copy().map_err(refused)?;
        let lengths: Vec<u64> = network.design().tuples.table_lengths().collect();
        for ((name, stage, table), given) in self.tables().into_iter().zip(&weights) {
            let Some(given) = given else { continue };
            let weights = given.as_slice()?;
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
            network.set_weights(stage, table, weights);
        }
        Ok(Network::holding(network, Training::default()))
    }

    fn player(&self, options: &str) -> PyResult<Player> {
        g2048_agents::Player::from_network(self.network.clone(), options)
            .map(Player)
            .map_err(refused)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let training = self.training().clone();
        py.detach(|| {
            let mut file = AtomicFile::create(&path)?;
            match formats::write(Format::Safetensors, &self.network, &training, &mut file) {
                Err(formats::FormatError::Io(error)) => Err(error.into()),
                written => written.map_err(failed).and_then(|()| Ok(file.commit()?)),
            }
        })
    }

    /// The contents of that file.
    fn bytes(&self, py: Python) -> PyResult<Vec<u8>> {
        let (mut file, training) = (Cursor::new(Vec::new()), self.training().clone());
        py.detach(|| formats::write(Format::Safetensors, &self.network, &training, &mut file))
            .map_err(failed)?;
        Ok(file.into_inner())
    }
}
