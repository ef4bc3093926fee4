//! Perfect play on boards of up to nine cells, from the opening to the end.

mod file;
mod keys;
mod on_demand;
#[cfg(not(target_family = "wasm"))]
mod solve;
#[cfg(not(target_family = "wasm"))]
mod space;
mod table;

pub use file::MAGIC;
pub use on_demand::{OnDemand, Perfect};
#[cfg(not(target_family = "wasm"))]
pub use solve::{SolveError, solve};
pub use table::ExactTable;
