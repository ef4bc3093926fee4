//! How a run came to its settings: the `[[history]]` of its config.
//!
//! A config shows the settings in force now, and each entry what some of them were before a point. So a
//! run of that config starts with the oldest settings, and changes them where the first run did.

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::Amount;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A point at which a run started, or carried on with other settings or another release.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Entry {
    /// The release that trained from here on.
    version: String,
    episodes: u64,
    moves: u64,
    /// The keys that had no value until here.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    added: Vec<String>,
    /// By dotted key, the values that held until here.
    #[serde(skip_serializing_if = "Table::is_empty")]
    before: Table,
}

impl Entry {
    fn keys(&self) -> impl Iterator<Item = &String> {
        self.added.iter().chain(self.before.keys())
    }

    fn retain(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.added.retain(|key| is_kept(key));
        self.before.retain(|key, _| is_kept(key));
    }
}

/// The entries, from the earliest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct History(Vec<Entry>);

/// Whether a key bears on the weights. The others say how long a run is, and what it writes.
fn is_learned_from(key: &str) -> bool {
    let is_bookkeeping = key.starts_with("run.") || key.starts_with("evaluation.");
    !is_bookkeeping || key == "run.seed" || key == "run.threads"
}

fn get<'a>(settings: &'a Table, key: &str) -> Option<&'a Value> {
    match key.split_once('.') {
        Some((section, key)) => settings.get(section)?.get(key),
        None => settings.get(key),
    }
}

fn put(settings: &mut Table, key: &str, value: Option<&Value>) {
    match (key.split_once('.'), value) {
        (Some((section, key)), _) => {
            if let Value::Table(inner) = settings.entry(section).or_insert(Table::new().into()) {
                put(inner, key, value);
            }
        }
        (None, Some(value)) => drop(settings.insert(key.to_owned(), value.clone())),
        (None, None) => drop(settings.remove(key)),
    }
}

impl History {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Lets the present value of a key hold from the start.
    pub fn forget(&mut self, key: &str) {
        self.0.iter_mut().for_each(|entry| entry.retain(|other| other != key));
    }

    /// The moves at which learning changes, after this many.
    pub fn changes_after(&self, moves: u64) -> impl Iterator<Item = u64> {
        let later = self.0.iter().filter(move |entry| entry.moves > moves);
        later.filter(|entry| entry.keys().any(|key| is_learned_from(key))).map(|entry| entry.moves)
    }

    /// What a run that ends with the `latest` settings learns with after this many moves.
    pub fn settings_at(&self, moves: u64, latest: &Table) -> Table {
        let mut settings = latest.clone();
        for entry in self.0.iter().rev().filter(|entry| entry.moves > moves) {
            for key in entry.keys().filter(|key| is_learned_from(key)) {
                put(&mut settings, key, entry.before.get(key));
            }
        }
        settings
    }

    /// The history of a new run that is to follow this one.
    pub fn repeated(mut self) -> History {
        self.0.iter_mut().for_each(|entry| entry.retain(is_learned_from));
        self.0.retain(|entry| entry.moves > 0 && entry.keys().next().is_some());
        self.record(&Amount::default(), &[], &Table::new());
        self
    }

    /// Notes that this release carries on from `done`, with other values for some keys of the `stored`
    /// settings. Those hold from here on, whatever changes a repeated run still had ahead of it.
    pub fn record(&mut self, done: &Amount, keys: &[String], stored: &Table) {
        let in_force = self.settings_at(done.moves, stored);
        let Amount { episodes, moves, .. } = *done;
        let mut entry = Entry { version: VERSION.to_owned(), episodes, moves, ..Entry::default() };
        for key in keys {
            match get(&in_force, key) {
                Some(value) => drop(entry.before.insert(key.clone(), value.clone())),
                None => entry.added.push(key.clone()),
            }
        }
        let past = self.0.partition_point(|earlier| earlier.moves <= moves);
        for later in &mut self.0[past..] {
            later.retain(|key| keys.iter().all(|changed| changed != key));
            later.version = VERSION.to_owned();
        }
        if !keys.is_empty() || self.0[..past].last().is_none_or(|last| last.version != VERSION) {
            self.0.insert(past, entry);
        }
    }

    /// Whether its points rise.
    pub fn is_in_order(&self) -> bool {
        self.0.is_sorted_by_key(|entry| entry.moves)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const KEYS: [&str; 3] = ["learning.alpha", "run.seed", "phase"];

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        /// A change may come before ones that are known, as when a repeated run is itself resumed.
        #[test]
        fn each_value_holds_from_its_change_until_a_later_one_is_made(
            changes in prop::collection::vec((0..8u64, 0..3usize, prop::option::of(0..3i64)), 0..12),
        ) {
            let (mut history, mut latest) = (History::default(), Table::new());
            let mut expected = [[None; 3]; 9];
            for (moves, key, value) in changes {
                history.record(&Amount { moves, ..Amount::default() }, &[KEYS[key].to_owned()], &latest);
                put(&mut latest, KEYS[key], value.map(Value::from).as_ref());
                expected[moves as usize..].iter_mut().for_each(|values| values[key] = value);
            }
            let history = history.repeated();
            prop_assert!(history.is_in_order());
            for (moves, expected) in (0..).zip(expected) {
                let settings = history.settings_at(moves, &latest);
                prop_assert_eq!(KEYS.map(|key| get(&settings, key)?.as_integer()), expected);
            }
        }
    }
}
