//! Temporal-difference learning of n-tuple networks. [`Config`](crate::Config) has an example.

mod check;
mod method;
mod schedule;
mod settings;
mod state;
mod task;
mod trainer;

pub use settings::{AgentSection, Goal, LearningSection, NTupleSettings, Phase, Rule, TupleChoice};
pub use trainer::NTupleTrainer;
