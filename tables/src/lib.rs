//! Exact tables for 2048: perfect play on whole boards of up to nine cells ([`solve`], [`ExactTable`]),
//! and in the endgames of larger ones ([`build`], [`PatternTable`]). One solver makes both.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use g2048_env::Rules;
//! use g2048_tables::{Goal, solve};
//!
//! let rules = Rules::new("2x2".parse()?);
//! let table = solve(rules, Goal::Score, &mut |_| ControlFlow::Continue(()))?;
//! assert_eq!(table.states(), 110);
//! assert_eq!(format!("{:.5}", table.value()), "66.96415");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use g2048_tables::{Endgame, PatternTable, build};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("rows.table");
//! let endgame = Endgame::new(&["XXXX/XXXX/XX../....".parse()?], 32, Default::default())?;
//! build(&endgame, &path, &mut |_| ControlFlow::Continue(()))?;
//!
//! let board = "64 128 64 128/128 64 128 64/64 128 16 16/0 0 0 2".parse()?;
//! let [_, _, down, left] = PatternTable::open(&path)?.chances(&board, 0)?.expect("it fits");
//! assert_eq!(left.and_then(|chance| chance.exact()), Some(1.0));
//! assert_eq!(down.and_then(|chance| chance.exact()), Some(0.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod endgames;
mod error;
mod goal;
mod memory;
mod pattern;
// Solving needs threads. Reading a table and playing from it do not.
#[cfg(not(target_family = "wasm"))]
mod solver;
mod space;
mod whole;

pub use endgames::*;
pub use error::TableError;
pub use goal::{Goal, GoalError};
pub use memory::{MemoryError, ensure_memory, free_memory};
pub use pattern::*;
#[cfg(not(target_family = "wasm"))]
pub use solver::{Pass, Progress};
pub use whole::*;
