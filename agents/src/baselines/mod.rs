//! Players that need no training.

mod rules;

pub use rules::{Alternate, Corner, Random};
