//! Endgames: some cells hold large tiles still, and a goal tile is to be made in the others.

#[cfg(not(target_family = "wasm"))]
mod build;
#[cfg(not(target_family = "wasm"))]
mod crowding;
mod endgame;
#[cfg(not(target_family = "wasm"))]
mod estimate;
pub(crate) mod format;
#[cfg(not(target_family = "wasm"))]
mod journal;
#[cfg_attr(
    target_family = "wasm",
    allow(dead_code, reason = "only the solver makes boards of keys")
)]
mod keys;
mod layer;
#[cfg(not(target_family = "wasm"))]
mod mapped;
mod masked;
mod notation;
mod outlook;
#[cfg(not(target_family = "wasm"))]
mod prune;
mod scale;
#[cfg(not(target_family = "wasm"))]
mod shares;
#[cfg(not(target_family = "wasm"))]
mod space;
mod stretch;
mod table;
#[cfg(not(target_family = "wasm"))]
mod visits;

#[cfg(not(target_family = "wasm"))]
pub use build::{Build, BuildError, build, check_room};
pub use endgame::{Endgame, EndgameError};
#[cfg(not(target_family = "wasm"))]
pub use estimate::Estimate;
#[cfg(not(target_family = "wasm"))]
pub use journal::building_path;
pub use notation::{Pattern, PatternError};
pub use outlook::Chance;
#[cfg(not(target_family = "wasm"))]
pub use prune::Guide;
pub use table::PatternTable;
pub(crate) use table::unpack;
#[cfg(not(target_family = "wasm"))]
pub(crate) use visits::Visits;
