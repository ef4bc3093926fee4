//! The tuned path, on which training and search run.
//!
//! Write the work once over [`Board`], as a [`BoardJob`]. [`CodePath::run`] then calls it with the
//! fastest board type for this processor and size. Every type gives the results of [`Env`](crate::Env).
//!
//! ```
//! use g2048_env::fast::{Board, BoardJob, CodePath, Game, Shape};
//! use g2048_env::{Grid, Rules};
//!
//! /// Plays the first legal move until game 1 is over.
//! struct FirstLegal(Rules);
//!
//! impl BoardJob for FirstLegal {
//!     type Output = u64;
//!
//!     fn run<B: Board>(self) -> u64 {
//!         let shape = Shape::new(self.0.size());
//!         let mut game = Game::<B>::new(&self.0, &shape, 1);
//!         B::tuned(
//!             #[inline(always)]
//!             || loop {
//!                 let moves = game.board.afterstates(&shape);
//!                 let Some(direction) = moves.legal.iter().next() else { break game.score };
//!                 game.play(&shape, &moves, direction);
//!             },
//!         )
//!     }
//! }
//!
//! let rules = Rules::default();
//! let score = CodePath::current().run(rules.size(), FirstLegal(rules));
//! assert_eq!(score, FirstLegal(rules).run::<Grid>());
//! ```

pub use crate::board::{Afterstates, Board, DigitCells, Shape};
pub use crate::env::Paused;
pub use crate::game::{Game, mix};
pub use crate::packed::{BoardJob, CodePath};
pub use crate::travel::{Travel, travels};
pub use crate::vec_env::{Slot, Snapshot, SnapshotError};
