//! The one solver, for whole boards and for patterns.
//!
//! A move keeps the tile sum and a spawn raises it, so positions form layers without cycles: layer `n`
//! holds the boards whose free tiles sum to `2n`. A forward pass lists each layer's afterstates, and
//! a backward pass values them from the last layer to the first. The caller keeps the layers.

mod backward;
mod batch;
mod forward;

use std::ops::ControlFlow;

pub(crate) use backward::{Ahead, Values, best_move, largest, value_layer};
pub(crate) use batch::{Moves, PARENTS, STATES, Spawns};
pub(crate) use forward::list_layer;

/// The boards in one parallel task. Each board's result is its own, so this changes no value.
const CHUNK: usize = 2048;

/// One of the solver's two sweeps over the layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Listing positions, by rising tile sum.
    Forward,
    /// Valuing them, by falling tile sum.
    Backward,
}

/// How far the solver is. It is reported after every layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The current pass.
    pub pass: Pass,
    /// The layers that this pass has finished.
    pub done: usize,
    /// The number of layers. For a whole board it is known once the forward pass is over.
    pub total: Option<usize>,
}

pub(crate) type Report<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;
