//! What a learner sees of a board: ranks and planes as arrays, and the indices of its tuples.

mod arrays;
mod count;
mod indexer;
mod scalar;
mod tuples;

pub use arrays::{Moves, all_tuple_indices, moves, one_hot, one_hot_as, ranks, tuple_indices};
pub use count::Count;
pub use indexer::Indexer;
pub use tuples::{RankMap, TupleError, Tuples};

pub use crate::board::{Lanes, LookupLayout};
