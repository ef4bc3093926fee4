//! What `best.safetensors` scored, and by which measure. Merits by two measures are never compared.

use std::io;
use std::path::Path;

use g2048_eval::Summary;
use g2048_files::AtomicFile;
use serde::{Deserialize, Serialize};

use super::folder::{BEST, BEST_RECORD};
use super::{Config, unless_zero};

/// The settings that an evaluation's result depends on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    pub games: u64,
    pub max_moves: u64,
    pub stop_at: Option<u64>,
}

impl Measure {
    pub fn new<M>(config: &Config<M>, goal: Option<u64>) -> Measure {
        let stop_at = unless_zero(config.evaluation.stop_at).or(goal);
        Measure { games: config.evaluation.games, max_moves: config.game.max_moves, stop_at }
    }

    /// Where games stop at a tile, reaching it is what counts.
    pub fn merit(&self, summary: &Summary) -> f64 {
        self.stop_at.map_or(summary.score.mean, |tile| summary.rate(tile))
    }
}

/// What `best.json` holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Best {
    pub merit: f64,
    #[serde(flatten)]
    pub measure: Measure,
}

impl Best {
    /// The record of a folder's best model. Version 0.1 wrote none, and has only what was `logged`.
    pub fn read(folder: &Path, logged: Option<Best>) -> Option<Best> {
        let record = match std::fs::read(folder.join(BEST_RECORD)) {
            Ok(bytes) => serde_json::from_slice(&bytes).ok(),
            Err(_) => logged.filter(|best| best.measure.stop_at.is_some() == (best.merit <= 1.0)),
        };
        record.filter(|_| folder.join(BEST).exists())
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        AtomicFile::create(&folder.join(BEST_RECORD))?.commit_with(&serde_json::to_vec(self)?)
    }
}
