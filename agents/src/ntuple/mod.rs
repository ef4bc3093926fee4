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

mod ablation;
mod design;
mod fold;
mod follower;
mod habits;
mod interleaved;
mod judge;
mod learner;
#[allow(unsafe_code, reason = "table memory: allocation, huge pages and unchecked reads")]
mod memory;
mod network;
mod objective;
mod own_copy;
mod play;
mod presets;
mod self_play;
mod steering;
mod trail;
mod trial;
mod updates;
#[cfg(not(target_family = "wasm"))]
mod usage;
mod values;

pub use design::{Design, DesignError};
pub use fold::{folded, lies_within};
pub use g2048_tables::{MemoryError, ensure_memory, free_memory};
#[doc(hidden)]
pub use interleaved::{Lesson, learn_interleaved};
#[doc(hidden)]
pub use learner::second_learner;
pub use learner::{Learner, learner};
pub(crate) use network::PlainTable;
pub use network::{Coherence, Network};
pub use objective::{Reward, Subject};
pub use play::agent;
pub use presets::{PresetError, preset};
pub use self_play::{Diverged, Episode};
pub use steering::Steering;
pub use updates::UpdateRule;
#[cfg(not(target_family = "wasm"))]
pub(crate) use usage::usage;
pub use values::NetworkEvaluator;
