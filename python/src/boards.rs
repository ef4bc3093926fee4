//! Boards, moves and settings, to and from what Python holds.

use g2048_agents::Advice;
use g2048_env::{Direction, Grid, Legal, Rules, Size, features};
use g2048_files::Reading;
use g2048_files::config::ConfigFile;
use ndarray::{Array2, Array4, ArrayD};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArray4, PyArrayDyn, PyReadonlyArray3};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;

use crate::errors::refused;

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

/// The size of some boards of ranks, and the boards.
pub fn grids(ranks: &PyReadonlyArray3<u8>) -> PyResult<(Size, Vec<Grid>)> {
    let ranks = ranks.as_array();
    let (size, cells) =
        (Size::new(ranks.dim().1, ranks.dim().2).map_err(refused)?, ranks.as_standard_layout());
    let mut boards = Vec::with_capacity(ranks.dim().0);
    for board in cells.as_slice().unwrap_or_default().chunks(size.cells()) {
        boards.push(Grid::from_ranks(size, board).map_err(refused)?);
    }
    Ok((size, boards))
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
    let (count, rows, columns) = ranks.as_array().dim();
    let (mut after, mut rewards, mut legal) = (Vec::new(), Vec::new(), Vec::new());
    for board in grids(&ranks)?.1 {
        let slides = Direction::ALL.map(|way| board.slide(way));
        for slide in &slides {
            after.extend_from_slice(
                slide.as_ref().map_or(&board, |slide| &slide.afterstate).ranks(),
            );
        }
        rewards.push(slides.map(|slide| slide.map_or(0, |slide| slide.reward as i64)));
        legal.push(slides.map(|slide| slide.is_some()));
    }
    let after = Array4::from_shape_vec((count, 4, rows, columns), after).map_err(refused)?;
    let (rewards, legal) = (Array2::from(rewards), Array2::from(legal));
    Ok((after.into_pyarray(py), rewards.into_pyarray(py), legal.into_pyarray(py)))
}
