//! What a run tells its caller.

use std::path::{Path, PathBuf};

use g2048_eval::{Observer, Summary};
use serde::Serialize;

use super::Row;

/// How far a run is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// Episodes so far.
    pub episodes: u64,
    /// Moves so far.
    pub moves: u64,
    /// Training time so far.
    pub seconds: f64,
    /// The share of the budget that is spent.
    pub fraction: f64,
    /// The mean score of the training games in the last logged stretch.
    pub mean_score: Option<f64>,
}

/// Follows a run. `()` ignores it.
pub trait Monitor: Sync {
    /// Called several times a second.
    fn progress(&mut self, _progress: &Progress) {}

    /// A line has been added to the log.
    fn logged(&mut self, _row: &Row) {}

    /// A periodic evaluation has finished.
    fn evaluated(&mut self, _progress: &Progress, _summary: &Summary) {}

    /// Whether to save and stop.
    fn stopped(&self) -> bool {
        false
    }
}

impl Monitor for () {}

/// How a run ended. It serialises to the JSON of `g2048 train`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// Episodes in all, those before a resume included.
    pub episodes: u64,
    /// Moves in all.
    pub moves: u64,
    /// Wall time in all, without loading, saving or evaluation.
    pub seconds: f64,
    /// The latest model.
    #[serde(serialize_with = "as_text")]
    pub model: PathBuf,
    /// Whether the monitor stopped it before it had spent its budget and been evaluated.
    pub interrupted: bool,
    /// The final model's greedy play on held-out games.
    pub evaluation: Option<Summary>,
}

fn as_text<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

/// Follows an evaluation only to stop it.
pub struct Stops<'a>(pub &'a (dyn Fn() -> bool + Sync));

impl Observer for Stops<'_> {
    fn stopped(&self) -> bool {
        self.0()
    }
}
