//! The file of kept misses and past rounds. Each change is made to what the file holds at that moment,
//! under a lock, so that two drills keep each other's work.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use g2048_env::{Grid, Rules, SpawnTable};
use g2048_files::{AtomicFile, at, record_text};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::commands::saves;

const VERSION: u64 = 1;
/// Of misses, and of rounds. The oldest make way.
const MOST_KEPT: usize = 2000;

/// A board on which the player made a mistake or a blunder.
#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Miss {
    pub set: String,
    pub board: Grid,
    spawns: SpawnTable,
}

impl Miss {
    pub fn new(set: &str, board: Grid, rules: &Rules) -> Miss {
        Miss { set: set.to_owned(), board, spawns: rules.spawn_table() }
    }

    pub fn rules(&self) -> Rules {
        Rules::new(self.board.size()).with_spawn_table(self.spawns)
    }

    pub fn is_same(&self, other: &Miss) -> bool {
        (self.board, self.spawns) == (other.board, other.spawns)
    }
}

/// How a round went, by the first try at each move.
#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Tally {
    pub set: String,
    pub moves: usize,
    pub misses: usize,
    pub accuracy: f64,
    pub reached: bool,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Progress {
    version: u64,
    pub misses: Vec<Miss>,
    pub rounds: Vec<Tally>,
}

impl Progress {
    pub fn keep(&mut self, miss: &Miss) {
        if !self.misses.iter().any(|other| other.is_same(miss)) {
            self.misses.push(miss.clone());
        }
    }

    fn read(path: &Path) -> io::Result<Progress> {
        let text = match File::open(path).and_then(record_text) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Progress { version: VERSION, misses: Vec::new(), rounds: Vec::new() });
            }
            text => text.map_err(|error| at(path, error))?,
        };
        Progress::parse(&text).map_err(|cause| at(path, io::Error::other(cause)))
    }

    fn parse(text: &str) -> Result<Progress, String> {
        let damaged = |cause: &dyn ToString| {
            format!("it is damaged ({}); move it away to start afresh", cause.to_string())
        };
        let object: Value = serde_json::from_str(text).map_err(|error| damaged(&error))?;
        if let Some(version) = object["version"].as_u64().filter(|&version| version > VERSION) {
            return Err(format!("it has version {version}, and needs a newer g2048"));
        }
        let progress: Progress = serde_json::from_str(text).map_err(|error| damaged(&error))?;
        match progress.misses.iter().position(|miss| miss.board.legal().is_empty()) {
            Some(place) => Err(damaged(&format!("miss {} has no legal move", place + 1))),
            None => Ok(progress),
        }
    }
}

pub struct Store {
    folder: PathBuf,
    progress: Progress,
}

impl Store {
    const NAME: &str = "progress.json";

    pub fn open() -> io::Result<Store> {
        let folder = saves::folder("drill")?;
        Ok(Store { progress: Progress::read(&folder.join(Store::NAME))?, folder })
    }

    /// As it was last read or written.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Progress)) -> io::Result<()> {
        let lock =
            fs::create_dir_all(&self.folder).and_then(|()| File::create(self.folder.join("lock")));
        let lock = lock.map_err(|error| at(&self.folder, error))?;
        // Some file systems have no locks. One drill at a time is still safe there.
        let _ = lock.lock();
        let path = self.folder.join(Store::NAME);
        let mut progress = Progress::read(&path)?;
        change(&mut progress);
        progress.misses.drain(..progress.misses.len().saturating_sub(MOST_KEPT));
        progress.rounds.drain(..progress.rounds.len().saturating_sub(MOST_KEPT));
        let text = serde_json::to_string(&progress)? + "\n";
        AtomicFile::create(&path)?.commit_with(text.as_bytes())?;
        self.progress = progress;
        Ok(())
    }
}
