//! N-tuple networks: the value of an afterstate is a sum of table entries, one for each tuple of
//! cells in each symmetry.

mod design;
mod fold;
mod learner;
#[allow(unsafe_code, reason = "table memory: allocation, huge pages and unchecked reads")]
mod memory;
mod network;
mod presets;
mod trail;
mod updates;
mod usage;
mod values;

pub use crate::memory::{MemoryError, ensure_memory, free_memory};
pub use design::{Design, DesignError};
pub use fold::{folded, lies_within};
pub use learner::{Diverged, Episode, Learner, learner};
pub(crate) use network::PlainTable;
pub use network::{Coherence, Network};
pub use presets::{PresetError, preset};
pub use updates::Learning;
pub use usage::usage;
pub use values::NetworkEvaluator;
