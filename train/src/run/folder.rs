//! A run's folder, held by one process at a time.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use g2048_agents::Player;
pub use g2048_agents::stored::RUN_MODEL as MODEL;
use g2048_agents::stored::model_path;
use g2048_files::{OverwriteGuard, at};
use g2048_tables::Endgames;

use crate::TrainError;

pub const CONFIG: &str = "config.toml";
pub const BEST: &str = "best.safetensors";
pub const BEST_RECORD: &str = "best.json";
pub const CHECKPOINT: &str = "checkpoint.safetensors";
pub const METRICS: &str = "metrics.csv";
const FILES: [&str; 6] = [CONFIG, MODEL, BEST, BEST_RECORD, CHECKPOINT, METRICS];
const LOCK: &str = ".lock";

/// Whether a run was started in a folder. A `config.toml` alone may be the user's own.
pub fn holds_a_run(folder: &Path) -> bool {
    [LOCK, MODEL, CHECKPOINT, METRICS].iter().any(|name| folder.join(name).exists())
}

/// The checkpoint to resume from. A run that was killed before its first has none, and starts over.
/// One that has a model has had a checkpoint, and starting over would overwrite it.
pub fn checkpoint(folder: &Path) -> Result<Option<PathBuf>, TrainError> {
    match (folder.join(CHECKPOINT).exists(), folder.join(MODEL).exists()) {
        (true, _) => Ok(Some(folder.join(CHECKPOINT))),
        (false, true) => Err(TrainError::NoCheckpoint(folder.join(CHECKPOINT))),
        (false, false) => Ok(None),
    }
}

/// Names a model file or run folder as an input, so that no output replaces it. A model in a run's
/// folder brings the run's other files with it.
pub fn guard_model(guard: &mut OverwriteGuard, model: &Path) {
    let model = model_path(model);
    guard.read("the model", &model);
    if model.with_file_name(MODEL).exists() && model.with_file_name(CONFIG).exists() {
        FILES.iter().for_each(|name| guard.read("the run's file", model.with_file_name(name)));
    }
}

/// Names a player's model and endgame tables as inputs.
pub fn guard_player(guard: &mut OverwriteGuard, player: &Player) {
    player.path().into_iter().for_each(|model| guard_model(guard, model));
    player.opened_tables().iter().for_each(|tables| guard_tables(guard, tables));
}

/// Names the files of endgame tables as inputs.
pub fn guard_tables(guard: &mut OverwriteGuard, tables: &Endgames) {
    tables.files().for_each(|file| guard.read("the table", file));
}

/// A folder that this process has to itself.
pub struct Folder {
    path: PathBuf,
    /// The system lets go of it when the process ends, however it ends.
    lock: Option<File>,
}

impl Folder {
    /// Takes a folder that holds no run, making it if need be.
    pub fn create(path: &Path) -> Result<Folder, TrainError> {
        let ensure_free = || match FILES.iter().any(|name| path.join(name).exists()) {
            true => Err(TrainError::Occupied(path.to_owned())),
            false => Ok(()),
        };
        // A lock file would make a folder of the user's look like a run's.
        if !path.join(LOCK).exists() {
            ensure_free()?;
        }
        let folder = Folder::lock(path, LOCK)?;
        ensure_free().map(|()| folder)
    }

    /// Takes a folder that holds a run.
    pub fn reopen(path: &Path) -> Result<Folder, TrainError> {
        Folder::stored_config(path)?;
        Folder::lock(path, LOCK)
    }

    pub fn stored_config(path: &Path) -> Result<PathBuf, TrainError> {
        let config = Some(path.join(CONFIG)).filter(|file| file.is_file() && holds_a_run(path));
        config.ok_or_else(|| TrainError::NoRun(path.to_owned()))
    }

    /// Takes any folder, by a lock file of this name.
    pub fn lock(path: &Path, name: &str) -> Result<Folder, TrainError> {
        let file = fs::create_dir_all(path).and_then(|()| File::create(path.join(name)));
        let file = file.map_err(|error| at(path, error))?;
        Folder::held(path, file.try_lock().map(|()| file))
    }

    fn held(path: &Path, locked: Result<File, TryLockError>) -> Result<Folder, TrainError> {
        let lock = match locked {
            Ok(file) => Some(file),
            Err(TryLockError::WouldBlock) => return Err(TrainError::InUse(path.to_owned())),
            // NFS and Lustre are often mounted without locks.
            Err(TryLockError::Error(_)) => None,
        };
        Ok(Folder { path: path.to_owned(), lock })
    }

    /// What the user should be told about it.
    pub fn notice(&self) -> Option<String> {
        let risk = "its file system has no locks, so nothing keeps a second run out of it";
        self.lock.is_none().then(|| format!("{}: {risk}", self.path.display()))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }
}

/// Refuses a folder in which a run would write over one of these inputs.
pub fn keep_off(inputs: &OverwriteGuard, folder: &Path) -> std::io::Result<()> {
    FILES.iter().try_for_each(|name| inputs.clone().write("the run", folder.join(name)))
}

/// Moves `NAME.ENDING` to the first `NAME-N.ENDING` that is free.
pub fn set_aside(file: &Path) -> std::io::Result<PathBuf> {
    let (name, ending) =
        (file.file_stem().unwrap_or_default(), file.extension().unwrap_or_default());
    let numbered =
        |n: u64| file.with_file_name(format!("{}-{n}.{}", name.display(), ending.display()));
    let free = (1..).map(numbered).find(|place| !place.exists()).expect("the numbers do not end");
    fs::rename(file, &free).map_err(|error| at(file, error))?;
    Ok(free)
}

#[test]
fn a_file_system_without_locks_costs_only_a_notice() {
    let held = |error| Folder::held(Path::new("run"), Err(error));
    let unlocked = held(TryLockError::Error(std::io::ErrorKind::Unsupported.into())).unwrap();
    assert!(unlocked.notice().unwrap().contains("no locks"));
    assert!(matches!(held(TryLockError::WouldBlock), Err(TrainError::InUse(_))));
}
