//! Plays agents over a fixed range of game numbers, and compares them on the same games.
//!
//! ```
//! use g2048_agents::Player;
//! use g2048_env::Rules;
//! use g2048_eval::{Entrant, Plan, evaluate};
//!
//! let plan = Plan::new(Rules::default(), "1-100".parse()?);
//! let corner = Entrant::player(Player::open("corner")?, plan.rules)?;
//! let report = evaluate(&plan, &[corner], &())?;
//! assert!(report.agents[0].score.mean > 2000.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod calibration;
mod comparison;
mod equal_time;
mod evaluate;
mod follow;
pub mod game_csv;
mod game_range;
mod monitor;
pub mod numbers;
mod pairs;
mod plan;
mod positions;
mod reach;
pub mod report;
mod rollout;
mod runner;
mod sequential;
pub mod slices;
mod stages;
mod statistics;
pub mod suite;
mod summary;
mod timing;

pub use calibration::{CalibrationError, Check, Reliability, Tenth, calibrate};
pub use comparison::{Comparison, Merit, Standing};
pub use equal_time::{EqualTime, NodeBudget};
pub use evaluate::{Entrant, EvalError, evaluate, thread_pool};
pub use game_range::{GameRange, GameRangeError};
pub use monitor::Monitor;
pub use plan::{MAX_THREADS, Plan};
pub use positions::{Harvest, Pick};
pub use reach::{Chance, Reach, ReachError};
pub use runner::{Ending, GameResult};
pub use sequential::{Decision, Finding, SequentialTest};
pub use stages::{
    Habits, LostBoard, ReviewedGame, Reviews, Stage, StageHabits, Stages, TableRisk,
    measuring_tables,
};
pub use statistics::{Estimate, Rate};
pub use summary::{Difference, FirstGoal, Report, Scores, Summary};
pub use timing::MoveTimes;
