//! Why a run was refused, or failed.

use std::io;
use std::path::PathBuf;

use g2048_agents::formats::FormatError;
use g2048_agents::stored::LoadError;
use g2048_agents::{MissingFeature, PlayerError};
use g2048_eval::EvalError;
use g2048_files::config::{ConfigError, Fault};
use g2048_tables::MemoryError;

/// [`crate::Run::open`] gives the refusals, before any work; [`crate::Run::train`] the failures.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum TrainError {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Setting(#[from] Fault),
    #[error(transparent)]
    Memory(#[from] MemoryError),
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    MissingFeature(#[from] MissingFeature),
    #[error("`distill.teacher`: {0}")]
    Teacher(PlayerError),
    #[error("`learning.device`: {0}")]
    Device(g2048_agents::policy::DeviceError),
    #[error("{} already holds a run: carry it on with the setting `resume=true`, or choose another folder with the setting `out`", .0.display())]
    Occupied(PathBuf),
    #[error("{} is in use by a run that is still going", .0.display())]
    InUse(PathBuf),
    #[error("there is no run to resume in {}", .0.display())]
    NoRun(PathBuf),
    #[error(
        "{}: no such file, so the run cannot be carried on; a new one can start from its model, with the setting `init`",
        .0.display()
    )]
    NoCheckpoint(PathBuf),
    #[error(
        "the run in {} carries on from its own checkpoint; to start from the setting `init`, leave out the setting `resume` \
         and choose another folder with the setting `out`",
        .0.display()
    )]
    InitOnResume(PathBuf),
    #[error(
        "{} holds another network or board: it has `{key}` = {stored}, not {given}; to carry that run on, \
         give its config.toml as the config",
        folder.display()
    )]
    OtherRun { folder: PathBuf, key: String, stored: String, given: String },
    #[error(
        "learning diverged after {episodes} episodes: values grew without bound, so lower `learning.alpha`; \
         what was saved before is untouched"
    )]
    Diverged { episodes: u64 },
    #[error(transparent)]
    Save(#[from] FormatError),
    #[error(transparent)]
    Player(#[from] g2048_agents::PlayerError),
    #[error(transparent)]
    Eval(#[from] EvalError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Why a job such as an evaluation, a review or an export was not done, in the classes that every front end tells apart.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JobError {
    /// Bad input, found before any work. Nothing stored was touched.
    #[error("{0}")]
    Refused(String),
    /// An output that cannot be started, or that would replace an input.
    #[error(transparent)]
    Unstarted(#[from] io::Error),
    /// A file that failed later.
    #[error(transparent)]
    Unwritten(io::Error),
    /// The games did not finish.
    #[error(transparent)]
    Eval(#[from] EvalError),
}

impl JobError {
    pub(crate) fn refused(cause: impl ToString) -> JobError {
        JobError::Refused(cause.to_string())
    }
}

impl From<TrainError> for JobError {
    fn from(error: TrainError) -> JobError {
        JobError::refused(error)
    }
}

impl From<LoadError> for JobError {
    fn from(error: LoadError) -> JobError {
        JobError::refused(error)
    }
}

/// The key of a request that no file holds would say no more than the cause does.
impl From<Fault> for JobError {
    fn from(fault: Fault) -> JobError {
        JobError::Refused(fault.cause)
    }
}
