//! Trains players from configs.
//!
//! ```
//! use g2048_train::{Job, Run};
//!
//! let folder = tempfile::tempdir()?;
//! let mut job = Job::new("quick");
//! job.out = Some(folder.path().to_owned());
//! job.set = vec!["agent.tuples=5x4".to_owned()];
//! job.episodes = Some(100);
//! let outcome = Run::open(&job)?.train(&mut ())?;
//! assert!(outcome.episodes == 100 && outcome.model.exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[doc(hidden)]
pub mod bench;
mod config;
mod error;
mod export;
mod folder;
mod job;
mod metrics;
mod policy;
mod run;
mod schedule;
mod setup;
#[doc(hidden)]
pub mod shipped;
mod state;
mod sweep;
mod trainee;
mod trainer;

pub use error::TrainError;
pub use export::{Export, ExportError, ExportMonitor, Exported, export};
pub use folder::claim_model;
pub use job::{DryRun, Job};
#[doc(hidden)]
pub use metrics::{Row, learning_curve, read_metrics};
pub use run::{Monitor, Outcome, Progress, Run};
#[doc(hidden)]
pub use sweep::Trial;
pub use sweep::{Ranked, Sweep, SweepError, SweepMonitor, SweepReport, SweepRun};
