//! Players for 2048.

mod agent;
pub mod baselines;
mod evaluator;
#[doc(hidden)]
pub mod search;
pub mod solver;

pub use agent::{Advice, Agent, Turn};
#[doc(hidden)]
pub use evaluator::{Evaluator, Scoring};
