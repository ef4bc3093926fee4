//! A config as a run's folder stores it, and how two of them differ.

use std::fmt;
use std::path::Path;

use g2048_files::config::Fault;
use serde::Serialize;
use toml::{Table, Value};

use super::Config;
use crate::TrainError;

/// A config of any method, with its defaults filled in. It displays as TOML.
#[derive(Clone, Debug)]
pub struct Resolved(Table);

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
        let table = Table::try_from(config);
        table.map(Resolved).map_err(|error| Fault::new("config", format!("not TOML: {error}")))
    }

    /// Every value, by its dotted key.
    fn values(&self) -> Vec<(String, String)> {
        let mut values = Vec::new();
        for (section, contents) in &self.0 {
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
        self.0.fmt(f)
    }
}
