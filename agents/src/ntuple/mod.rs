//! N-tuple networks: the value of an afterstate is a sum of table entries, one for each tuple of
//! cells in each symmetry.
//!
//! A [`Network`] holds the weights of a [`Design`]. Each thread reads and updates them through a
//! [`NetworkEvaluator`] of its own, or lets a [`learner`] play and learn whole games.
//!
//! ```
//! use std::sync::Arc;
//!
//! use g2048_agents::ntuple::{Design, Network, NetworkEvaluator};
//! use g2048_env::{Grid, Tuples};
//!
//! let board: Grid = "2 4/8 16".parse()?;
//! let tuples = Tuples::new(board.size(), vec![vec![0, 1]])?;
//! let mut values = NetworkEvaluator::new(Arc::new(Network::new(Design::new(tuples))?));
//! values.update(board, 100.0, 0.25);
//! assert_eq!(values.value(board), 25.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod design;
mod fold;
mod learn;
mod memory;
mod move_values;
mod network;
mod play;
mod presets;
mod value_kind;
mod values;

pub use design::{Design, DesignError};
pub use fold::{folded, lies_within};
#[cfg(not(target_family = "wasm"))]
pub(crate) use learn::usage;
pub use learn::{Diverged, Episode, EpisodePlan, Learner, Planner, Steering, UpdateRule, learner};
pub(crate) use network::PlainTable;
pub use network::{Coherence, Network};
pub use play::agent;
pub use presets::{PresetError, preset};
pub use value_kind::ValueKind;
pub use values::NetworkEvaluator;
