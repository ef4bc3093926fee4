//! Where a network's weights lie in memory, and how threads reach them. Nothing here changes what is
//! learned: it only makes a look-up cheap.

#[allow(unsafe_code, reason = "views of aligned rows")]
mod addresses;
mod hot_weights;
mod spread;
#[allow(unsafe_code, reason = "shared memory, and unchecked reads of it")]
mod table;

pub use addresses::{Addresses, Lookups};
pub use hot_weights::{HotBlock, HotWeights};
#[cfg(not(target_family = "wasm"))]
pub use spread::{spread, spread_length};
#[cfg(not(target_family = "wasm"))]
pub use table::huge_pages;
pub use table::{Number, Table, out_of_line, scalar};
