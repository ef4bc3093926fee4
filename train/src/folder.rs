//! A run's folder, held by one process at a time.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use g2048_agents::formats::FormatError;
pub use g2048_agents::stored::RUN_MODEL as MODEL;
use g2048_agents::stored::{LoadError, checkpoint_state, model_path};
use g2048_files::{AtomicFile, Claims, at};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::TrainError;
use crate::schedule::Amount;

pub const CONFIG: &str = "config.toml";
pub const BEST: &str = "best.safetensors";
pub const CHECKPOINT: &str = "checkpoint.safetensors";
pub const METRICS: &str = "metrics.csv";
const LOCK: &str = ".lock";

/// How far a folder's checkpoint is. A run that was killed before its first checkpoint has none, and
/// starts over. One that has a model has had a checkpoint, and starting over would overwrite it.
pub fn saved_amount(folder: &Path) -> Result<Option<Amount>, LoadError> {
    /// What every trainer's state has.
    #[derive(Deserialize)]
    struct Common {
        done: Amount,
    }

    let checkpoint = folder.join(CHECKPOINT);
    if !checkpoint.exists() && !folder.join(MODEL).exists() {
        return Ok(None);
    }
    let state: Common = parse_state(&checkpoint, checkpoint_state(&checkpoint)?.as_deref())?;
    Ok(Some(state.done))
}

pub fn parse_state<T: DeserializeOwned>(
    checkpoint: &Path,
    state: Option<&str>,
) -> Result<T, LoadError> {
    serde_json::from_str(state.unwrap_or_default())
        .map_err(|error| damaged_state(checkpoint, error))
}

pub fn damaged_state(checkpoint: &Path, cause: impl Display) -> LoadError {
    LoadError::new(checkpoint, FormatError::Damaged(format!("its training state: {cause}")))
}

/// Names a model file or run folder as an input, so that no output replaces it. A model in a run's
/// folder brings the run's other files with it.
pub fn claim_model(claims: &mut Claims, model: &Path) {
    let model = model_path(model);
    claims.read("the model", &model);
    if model.with_file_name(MODEL).exists() && model.with_file_name(CONFIG).exists() {
        for name in [CONFIG, MODEL, BEST, CHECKPOINT, METRICS] {
            claims.read("the run's file", model.with_file_name(name));
        }
    }
}

pub struct Folder {
    path: PathBuf,
    /// The system lets go of it when the process ends, however it ends.
    _lock: File,
}

impl Folder {
    /// Takes a folder that holds no run, making it if need be.
    pub fn create(path: &Path) -> Result<Folder, TrainError> {
        fs::create_dir_all(path).map_err(|error| at(path, error))?;
        let folder = Folder::lock(path)?;
        if [CONFIG, MODEL, BEST, CHECKPOINT, METRICS].iter().any(|name| folder.file(name).exists())
        {
            return Err(TrainError::Occupied(path.to_owned()));
        }
        Ok(folder)
    }

    /// Takes a folder that holds a run.
    pub fn reopen(path: &Path) -> Result<Folder, TrainError> {
        Folder::lock(path)
    }

    fn lock(path: &Path) -> Result<Folder, TrainError> {
        let lock = File::create(path.join(LOCK)).map_err(|error| at(path, error))?;
        match lock.try_lock() {
            Ok(()) => Ok(Folder { path: path.to_owned(), _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(TrainError::InUse(path.to_owned())),
            Err(TryLockError::Error(error)) => Err(at(path, error).into()),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// Replaces a file in one step.
    pub fn save(
        &self,
        name: &str,
        write: impl FnOnce(&mut AtomicFile) -> Result<(), FormatError>,
    ) -> Result<(), TrainError> {
        let mut file = AtomicFile::create(&self.file(name))?;
        write(&mut file)?;
        Ok(file.commit()?)
    }
}
