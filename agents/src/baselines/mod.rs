//! Players that need no training.

mod heuristic;
mod minimax;
mod rules;

pub use heuristic::Heuristic;
pub(crate) use minimax::minimax;
pub use rules::{Alternate, Corner, Random};
