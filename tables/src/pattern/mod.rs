//! Endgames: some cells hold large tiles still, and a goal tile is to be made in the others.

#[cfg(not(target_family = "wasm"))]
mod build;
mod endgame;
#[cfg(not(target_family = "wasm"))]
mod estimate;
pub(crate) mod format;
#[cfg(not(target_family = "wasm"))]
mod journal;
mod layer;
#[cfg(not(target_family = "wasm"))]
mod mapped;
mod notation;
mod outlook;
mod table;
#[cfg(not(target_family = "wasm"))]
mod visits;

#[cfg(not(target_family = "wasm"))]
pub use build::{BuildError, build, check_room};
pub use endgame::{Endgame, EndgameError};
#[cfg(not(target_family = "wasm"))]
pub use estimate::Estimate;
#[cfg(not(target_family = "wasm"))]
pub use journal::building_path;
pub use notation::{Pattern, PatternError};
pub use outlook::Chance;
pub use table::PatternTable;
#[cfg(not(target_family = "wasm"))]
pub(crate) use visits::Visits;
