//! What every run has, whatever it trains: a config, a folder, a log, checkpoints and a loop.

mod amount;
mod best;
mod checkpoint;
mod config;
mod encoding;
pub(crate) mod folder;
mod history;
mod method;
mod metrics;
mod open;
mod outcome;
mod resolved;
mod round;
mod session;
mod tensorboard;

pub use amount::Amount;
pub(crate) use amount::Mark;
pub use checkpoint::{Checkpoint, Saving};
pub(crate) use config::unless_zero;
pub use config::{Config, EvaluationSection, GameSection, Keep, RunSection};
pub use folder::{guard_model, guard_player, guard_tables};
pub use method::Method;
pub(crate) use metrics::game_means;
pub use metrics::{Row, learning_curve, read_metrics};
pub use open::Run;
pub(crate) use open::{Made, Settled};
pub use outcome::Outcome;
pub(crate) use resolved::{Difference, Resolved};
pub(crate) use round::game_number;
pub use round::{NextEpisode, Round};
