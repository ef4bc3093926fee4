//! The trials of a search so far. The search is a function of their results, so it resumes by running
//! again and finding them here.

use std::io::ErrorKind;
use std::path::Path;

use g2048_files::AtomicFile;
use g2048_files::config::ConfigFile;
use serde::{Deserialize, Serialize};

use super::trial::Trial;
use crate::setup::Setup;
use crate::{JobError, TrainError};

const VERSION: u32 = 1;

/// All that decides a search's course, besides the results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// The resolved config, as TOML.
    pub config: String,
    pub minutes: f64,
    pub jobs: usize,
    pub memory: u64,
}

impl Terms {
    /// The same with the config as this release writes it, which may have more keys.
    pub fn respelled(&self) -> Result<Terms, TrainError> {
        let setup = Setup::new(&ConfigFile::parse("the search's config", &self.config)?)?;
        Ok(Terms { config: setup.resolved().settings(), ..*self })
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Journal {
    version: u32,
    pub terms: Terms,
    pub results: Vec<(Trial, f64)>,
}

impl Journal {
    pub fn new(terms: Terms) -> Journal {
        Journal { version: VERSION, terms, results: Vec::new() }
    }

    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Journal>, JobError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let blame = |cause: String| JobError::Refused(format!("{}: {cause}", path.display()));
        let bytes = match std::fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|error| blame(error.to_string()))?,
        };
        let damaged = |error| blame(format!("the file is damaged: {error}"));
        match serde_json::from_slice::<Versioned>(&bytes).map_err(damaged)?.version {
            VERSION => serde_json::from_slice(&bytes).map(Some).map_err(damaged),
            other => {
                Err(blame(format!("it has version {other}, and this release reads {VERSION}")))
            }
        }
    }

    pub fn write(&self, path: &Path) -> Result<(), JobError> {
        let text = serde_json::json!(self).to_string();
        AtomicFile::create(path)
            .and_then(|file| file.commit_with(text.as_bytes()))
            .map_err(JobError::Unwritten)
    }

    pub fn result(&self, trial: &Trial) -> Option<f64> {
        self.results.iter().find(|result| result.0 == *trial).map(|result| result.1)
    }
}
