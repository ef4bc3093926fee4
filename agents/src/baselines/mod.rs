//! Players that need no training.

mod heuristic;
mod minimax;
mod rules;

#[doc(hidden)]
pub use heuristic::Heuristic;
#[doc(hidden)]
pub use minimax::minimax;
pub use rules::{Alternate, Corner, Random};
