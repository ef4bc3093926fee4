//! Players for 2048: baselines, search, n-tuple networks, neural policies and exact tables.
//!
//! Implement [`Agent`] for a player of your own, or open a baseline or a model with [`Player`].
//! Items that this documentation does not show serve the other g2048 crates, and may change.

mod agent;
mod answer;
pub mod baselines;
#[doc(hidden)]
pub mod builtin;
#[doc(hidden)]
pub mod compact;
mod evaluator;
mod feature;
#[doc(hidden)]
pub mod formats;
mod memory;
#[doc(hidden)]
pub mod ntuple;
mod player;
#[doc(hidden)]
pub mod policy;
mod scoring;
#[doc(hidden)]
pub mod search;
pub mod solver;
mod unit;

#[doc(hidden)]
pub use agent::Relay;
pub use agent::{Advice, Agent, Turn};
#[doc(hidden)]
pub use answer::Answer;
#[doc(hidden)]
pub use evaluator::Evaluator;
pub use feature::MissingFeature;
#[doc(inline)]
pub use formats::{Format, FormatError};
pub use player::stored::LoadError;
#[doc(hidden)]
pub use player::{Options as SearchOptions, near_miss, stored};
pub use player::{Player, PlayerError};
pub use scoring::Scoring;
pub use unit::Unit;
