//! Temporal-difference learning of n-tuple networks. [`Config`](crate::Config) has an example.

mod amend;
mod check;
mod method;
mod schedule;
mod settings;
mod start;
mod state;
mod task;
mod trainer;

pub use settings::{AgentSection, Goal, LearningSection, NTupleSettings, Phase, Rule, TupleChoice};
pub(crate) use start::{adopt, is_builtin, open_start};
pub use trainer::NTupleTrainer;
