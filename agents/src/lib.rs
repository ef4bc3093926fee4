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
#[doc(hidden)]
pub mod ntuple;
mod player;
#[doc(hidden)]
pub mod policy;
#[doc(hidden)]
pub mod search;
pub mod solver;

#[doc(hidden)]
pub use agent::Relay;
pub use agent::{Advice, Agent, Turn};
#[doc(hidden)]
pub use answer::Answer;
#[doc(hidden)]
pub use evaluator::{Evaluator, Scoring};
pub use feature::MissingFeature;
#[doc(inline)]
pub use formats::{Format, FormatError};
pub use player::stored::LoadError;
#[doc(hidden)]
pub use player::{Options as SearchOptions, near_miss, stored};
pub use player::{Player, PlayerError};
