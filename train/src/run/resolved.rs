//! A config as a run's folder stores it, and how two of them differ.

use std::fmt;
use std::path::Path;

use g2048_files::config::{ConfigError, ConfigFile, Fault};
use serde::Serialize;
use toml::{Table, Value};

use super::history::History;
use super::{Amount, Config};
use crate::TrainError;

/// A config of any method, with its defaults filled in. It displays as TOML.
#[derive(Clone, Debug)]
pub struct Resolved {
    settings: Table,
    history: History,
}

/// A key, and its value in each of two configs, if it has one there.
pub struct Difference {
    pub key: String,
    pub ours: Option<String>,
    pub theirs: Option<String>,
}

impl Difference {
    /// The key and the two values, for a message.
    pub fn words(self) -> [String; 3] {
        let shown = |value: Option<String>| value.unwrap_or_else(|| "nothing".to_owned());
        [self.key, shown(self.ours), shown(self.theirs)]
    }
}

impl Resolved {
    pub fn new<M: Serialize>(config: &Config<M>) -> Result<Resolved, Fault> {
        let settings = Table::try_from(config);
        let settings =
            settings.map_err(|error| Fault::new("config", format!("not TOML: {error}")))?;
        Ok(Resolved { settings, history: config.history.clone() })
    }

    /// Its TOML without the history, which is the same however often a run was stopped.
    pub fn settings(&self) -> String {
        self.settings.to_string()
    }

    /// The same with the history of a run that goes on from `done`, and was `stored` if it is not new.
    pub fn going_on(self, stored: Option<&Resolved>, done: &Amount) -> Resolved {
        let Some(stored) = stored else {
            return Resolved { history: self.history.repeated(), ..self };
        };
        let keys: Vec<String> = stored.differences(&self).into_iter().map(|one| one.key).collect();
        let mut history = stored.history.clone();
        history.record(done, &keys, &stored.settings);
        Resolved { history, ..self }
    }

    /// The moves at which its history changes how a run learns, after this many.
    pub fn changes_after(&self, moves: u64) -> impl Iterator<Item = u64> {
        self.history.changes_after(moves)
    }

    /// The settings that a run learns with after this many moves.
    pub fn at(&self, moves: u64) -> Result<ConfigFile, ConfigError> {
        let name = format!("the config as its `history` has it after {moves} moves");
        ConfigFile::of_table(&name, &self.history.settings_at(moves, &self.settings))
    }

    /// Every value, by its dotted key.
    fn values(&self) -> Vec<(String, String)> {
        let mut values = Vec::new();
        for (section, contents) in &self.settings {
            match contents {
                Value::Table(keys) => values.extend(
                    keys.iter().map(|(key, value)| (format!("{section}.{key}"), value.to_string())),
                ),
                other => values.push((section.clone(), other.to_string())),
            }
        }
        values
    }

    pub fn differences(&self, other: &Resolved) -> Vec<Difference> {
        let (ours, theirs) = (self.values(), other.values());
        let find = |values: &[(String, String)], key: &str| {
            values.iter().find(|entry| entry.0 == key).map(|entry| entry.1.clone())
        };
        let only_theirs = theirs.iter().filter(|(key, _)| find(&ours, key).is_none());
        let compare = |(key, _): &(String, String)| {
            let (ours, theirs) = (find(&ours, key), find(&theirs, key));
            (ours != theirs).then(|| Difference { key: key.clone(), ours, theirs })
        };
        ours.iter().chain(only_theirs).filter_map(compare).collect()
    }

    /// Refuses to carry this run on as one with another board, network or method. The keys in
    /// `respelled` are known to mean the same in both.
    pub fn admit(
        &self,
        given: &Resolved,
        respelled: &[&str],
        folder: &Path,
    ) -> Result<(), TrainError> {
        let is_fixed = |key: &str| match key {
            "agent.downgrade" | "agent.downgrade_gap" | "agent.downgrade_foresight" => false,
            "game.max_moves" => false,
            "learning.method" | "learning.games" => true,
            _ => key.starts_with("agent.") || key.starts_with("game."),
        };
        let fixed = |other: &Difference| is_fixed(&other.key) && !respelled.contains(&&*other.key);
        match self.differences(given).into_iter().find(fixed).map(Difference::words) {
            Some([key, stored, given]) => {
                Err(TrainError::OtherRun { folder: folder.to_owned(), key, stored, given })
            }
            None => Ok(()),
        }
    }
}

impl fmt::Display for Resolved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut whole = self.settings.clone();
        if !self.history.is_empty() {
            whole.insert("history".to_owned(), Value::try_from(&self.history).or(Err(fmt::Error))?);
        }
        whole.fmt(f)
    }
}
