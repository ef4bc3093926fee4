//! How a run ended.

use std::path::{Path, PathBuf};

use g2048_eval::Summary;
use serde::Serialize;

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
