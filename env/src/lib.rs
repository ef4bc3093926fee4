//! The rules of 2048 on every board from 2x2 to 8x8.
//!
//! A *tile* is the number shown (2048) and its *rank* the exponent (11; 0 is an empty cell). A move
//! slides the board to an *afterstate* and pays a *reward*; then a tile *spawns*. A *game number*
//! decides every spawn. Start with [`Env`], and turn to [`fast`] for millions of moves a second.
//!
//! ```
//! use g2048_env::{Direction, Env, Rules};
//!
//! let mut env = Env::new(Rules::default(), 1);
//! assert_eq!(env.board().to_line(), "0 2 0 0/0 4 0 0/0 0 0 0/0 0 0 0");
//! let step = env.step(Direction::Left);
//! assert!(step.legal && !step.terminated);
//! assert!(env.undo());
//! ```

mod board;
mod direction;
mod env;
pub mod fast;
pub mod features;
mod game;
mod grid;
mod named;
mod near_miss;
pub mod notation;
mod packed;
mod record;
mod rules;
mod size;
mod spawn_table;
mod starts;
mod symmetry;
mod travel;
mod vec_env;

pub use direction::{Direction, Legal};
pub use env::{Env, Step};
pub use features::{Count, RankMap, TupleError, Tuples};
pub use grid::{Grid, GridError, MAX_RANK, Slide, rank_of, tile_of};
pub use named::named;
pub use near_miss::near_miss;
pub use record::{MoveError, NewTile, Ply, Record, RecordError};
pub use rules::{FIRST_TRAINING_GAME, RULES_VERSION, Rules, RulesError, Spawn};
pub use size::{Size, SizeError};
pub use spawn_table::{SpawnError, SpawnTable};
pub use starts::{Starts, StartsError};
pub use symmetry::Symmetry;
pub use vec_env::{ActionCountError, VecEnv, VecStep};
