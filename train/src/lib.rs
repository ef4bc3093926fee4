//! Trains players: runs that are logged, evaluated, saved and resumed, and sweeps of them.
//!
//! A [`Run`] trains a [`Method`]: the [`ntuple`] trainer, the [`policy`] trainer, or one of your own.
//! It starts from a typed [`Config`], or from a [`Job`], which is a TOML file and its overrides.
//!
//! ```
//! use g2048_train::{Job, Run};
//!
//! let folder = tempfile::tempdir()?;
//! let mut job = Job::new("quick");
//! job.out = Some(folder.path().to_owned());
//! job.set = vec!["agent.tuples=5x4".to_owned()];
//! job.episodes = Some(100);
//! let outcome = Run::open(&job)?.train(&())?;
//! assert!(outcome.episodes == 100 && outcome.model.exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod calibration;
pub mod dataset;
mod error;
mod evaluation;
mod export;
mod job;
mod kind;
pub mod ntuple;
mod plot;
pub mod policy;
mod positions;
mod review;
mod run;
mod setup;
mod starts;
mod sweep;
mod tuples;

pub use calibration::{check_calibration, write_calibration};
pub use error::{JobError, TrainError};
pub use evaluation::{Evaluation, Layout, Outputs, Results, guard_inputs};
pub use export::{Export, Exported, Part};
pub use g2048_agents::ntuple::Diverged;
pub use g2048_eval::Monitor;
pub use g2048_files::config::{ConfigError, ConfigFile, Fault};
pub use job::{DryRun, Job};
pub use plot::Plot;
pub use positions::{Harvested, Positions};
pub use review::{Analysis, Reviewed};
pub use run::{
    Amount, Checkpoint, Config, EvaluationSection, GameSection, Keep, Method, NextEpisode, Outcome,
    Round, Row, Run, RunSection, Saving, guard_model, guard_player, guard_tables, learning_curve,
    read_metrics,
};
pub use sweep::{
    Factor, PlannedRun, Ranked, Sweep, SweepEvaluation, SweepJob, SweepPlan, SweepReport, SweepRun,
    Trial,
};
pub use tuples::{FoundTuples, TupleSearch};
