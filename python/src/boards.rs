//! Boards, moves and settings, to and from what Python holds.

use g2048_agents::Advice;
use g2048_env::{Direction, Grid, Legal, Rules, Size, features};
use g2048_files::Reading;
use g2048_files::config::ConfigFile;
use ndarray::{Array, Array2, ArrayD, ArrayView3, Dimension};
use numpy::prelude::*;
use numpy::{PyArray1, PyArray2, PyArray4, PyArrayDyn, PyReadonlyArray3};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;

use crate::errors::refused;

pub const RANKS: &str = "ranks are exponents from 0 to 40, such as 11 for 2048";

/// Keyword arguments, from JSON.
pub fn settings<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    let table = serde_json::from_str(json).map_err(refused)?;
    ConfigFile::of_table("the arguments", &table).and_then(|file| file.typed()).map_err(refused)
}

/// These rules, with the new tiles that a [`Reading`] in JSON asks for.
pub fn with_new_tiles(rules: Rules, reading: &str) -> PyResult<Rules> {
    let Reading { four_probability, spawns, .. } = settings(reading)?;
    rules.with_new_tiles(four_probability, spawns).map_err(refused)
}

pub fn direction(action: i64) -> PyResult<Direction> {
    let found = usize::try_from(action).ok().and_then(|way| Direction::ALL.get(way));
    found.copied().ok_or_else(|| {
        refused(format!("{action} is no action: 0 is up, 1 right, 2 down and 3 left"))
    })
}

/// Boards that are read at a time. They stay in the processor's cache.
const PART: usize = 512;

pub fn board_size(ranks: &PyReadonlyArray3<u8>) -> PyResult<Size> {
    Size::new(ranks.shape()[1], ranks.shape()[2]).map_err(refused)
}

/// Shows boards of ranks a part at a time, each with the number of boards before it.
pub fn in_parts(
    size: Size,
    ranks: ArrayView3<u8>,
    mut see: impl FnMut(usize, &[Grid]),
) -> PyResult<()> {
    let (cells, mut boards) = (ranks.as_standard_layout(), Vec::new());
    let parts = cells.as_slice().unwrap_or_default().chunks(PART * size.cells());
    for (part, before) in parts.zip((0..).step_by(PART)) {
        boards.clear();
        for board in part.chunks(size.cells()) {
            boards.push(Grid::from_ranks(size, board).map_err(|_| refused(RANKS))?);
        }
        see(before, &boards);
    }
    Ok(())
}

/// The size of some boards of ranks, and the boards.
pub fn grids(ranks: &PyReadonlyArray3<u8>) -> PyResult<(Size, Vec<Grid>)> {
    let (size, mut boards) = (board_size(ranks)?, Vec::with_capacity(ranks.shape()[0]));
    in_parts(size, ranks.as_array(), |_, part| boards.extend_from_slice(part))?;
    Ok((size, boards))
}

/// Copies the rows of a part's boards to their place among those of all boards. Results go into arrays
/// that NumPy made, whose huge pages fill several times as fast.
pub fn put<T: Copy, D: Dimension>(all: &mut [T], before: usize, part: &Array<T, D>) {
    let numbers = part.as_slice().expect("a part's rows lie in order");
    all[before * (part.len() / part.shape()[0])..][..part.len()].copy_from_slice(numbers);
}

/// Each board's move, or -1, and its moves' values, or NaN.
pub type Advised<'py> = (Bound<'py, PyArray1<i64>>, Bound<'py, PyArray2<f32>>);

pub fn advised<'py>(py: Python<'py>, advice: &[Option<Advice>]) -> Advised<'py> {
    let action =
        |advice: &Option<Advice>| advice.map_or(-1, |advice| advice.direction.index() as i64);
    let values = |advice: &Option<Advice>| {
        advice
            .map_or([None; 4], |advice| advice.values)
            .map(|value| value.map_or(f32::NAN, |value| value as f32))
    };
    let values = Array2::from(advice.iter().map(values).collect::<Vec<_>>());
    (PyArray1::from_iter(py, advice.iter().map(action)), values.into_pyarray(py))
}

/// Ranks, or with `planes` one plane a rank.
pub fn observations(boards: &[Grid], planes: Option<usize>) -> ArrayD<u8> {
    match planes {
        Some(planes) => features::one_hot_as(boards, planes, 1).into_dyn(),
        None => features::ranks(boards).into_dyn(),
    }
}

pub fn masks(legal: &[Legal]) -> Array2<bool> {
    Array2::from(legal.iter().map(|legal| legal.mask()).collect::<Vec<_>>())
}

pub type Observations<'py> = Bound<'py, PyArrayDyn<u8>>;
type Moves<'py> = (Bound<'py, PyArray4<u8>>, Bound<'py, PyArray2<i64>>, Bound<'py, PyArray2<bool>>);

/// Each board's four afterstates, rewards and legal moves.
#[pyfunction]
pub fn afterstates<'py>(py: Python<'py>, ranks: PyReadonlyArray3<'py, u8>) -> PyResult<Moves<'py>> {
    let (size, count) = (board_size(&ranks)?, ranks.shape()[0]);
    let all: Moves = (
        PyArray4::zeros(py, (count, 4, size.rows(), size.columns()), false),
        PyArray2::zeros(py, (count, 4), false),
        PyArray2::zeros(py, (count, 4), false),
    );
    let mut lent = (all.0.readwrite(), all.1.readwrite(), all.2.readwrite());
    let (after, rewards, legal) =
        (lent.0.as_slice_mut()?, lent.1.as_slice_mut()?, lent.2.as_slice_mut()?);
    in_parts(size, ranks.as_array(), |before, boards| {
        let moves = features::moves(size, boards);
        put(after, before, &moves.ranks);
        put(rewards, before, &moves.rewards.mapv(|reward| reward as i64));
        put(legal, before, &moves.legal);
    })?;
    Ok(all)
}
