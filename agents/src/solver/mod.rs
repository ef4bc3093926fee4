//! Perfect play on boards of up to nine cells.
//!
//! A move keeps the tile sum and a spawn adds 2 or 4, so positions form layers without cycles. A
//! forward pass lists every layer up to symmetry, and a backward pass values them from the last to
//! the first.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use g2048_agents::solver::{Goal, solve};
//! use g2048_env::Rules;
//!
//! let rules = Rules::new("2x2".parse()?);
//! let table = solve(rules, Goal::Score, &mut |_| ControlFlow::Continue(()))?;
//! assert_eq!(table.states(), 110);
//! assert_eq!(format!("{:.5}", table.value()), "66.96415");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod evaluator;
mod file;
mod goal;
mod keys;
// Solving needs threads. Reading a table and playing from it do not.
#[cfg(not(target_family = "wasm"))]
mod passes;
mod table;

pub use evaluator::ExactEvaluator;
pub use file::{MAGIC, TableError};
pub use goal::{Goal, GoalError};
#[cfg(not(target_family = "wasm"))]
pub use passes::{Pass, Progress, SolveError, solve};
pub use table::ExactTable;
