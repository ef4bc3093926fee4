//! Players for 2048: baselines, search, n-tuple networks, neural policies and exact tables.
//!
//! | To | Use |
//! |---|---|
//! | play a baseline or a model | [`Player`] |
//! | pick moves in your own way | [`Agent`] |
//! | search over your own values | [`Evaluator`], [`search`] |
//! | build, read and update an n-tuple network | [`ntuple`] |
//! | join a search to endgame tables | [`endgames`] |
//! | give each move's chance of the next tile | [`chances`] |
//! | grade the moves of a game | [`review`] |
//! | read and write model files | [`stored`], [`formats`] |

mod agent;
mod answer;
pub mod baselines;
pub mod builtin;
pub mod chances;
pub mod compact;
pub mod endgames;
mod evaluator;
mod feature;
pub mod formats;
pub mod ntuple;
mod player;
pub mod policy;
mod prefetch;
pub mod review;
mod reward;
mod scoring;
pub mod search;
pub mod solver;
mod transposed;
mod unit;

pub use agent::{Advice, Agent, Turn};
pub use answer::Answer;
pub use evaluator::Evaluator;
pub use feature::MissingFeature;
pub use formats::{Format, FormatError};
pub use player::stored::{self, LoadError};
pub use player::{HintError, Hints, Player, PlayerError, Spec};
pub use reward::Reward;
pub use scoring::Scoring;
pub use unit::Unit;
