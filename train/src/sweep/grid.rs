//! From a config's `[sweep]` section to its runs.

use std::collections::{BTreeMap, BTreeSet};

use g2048_env::FIRST_TRAINING_GAME;
use g2048_eval::GameRange;
use g2048_files::config::{ConfigError, ConfigFile, Fault};
use serde::Deserialize;
use toml::{Table, Value};

use super::Trial;
use crate::job::assign;
use crate::setup::Setup;

/// The factor whose levels are the names in `[sweep.settings]`.
pub const NAMED: &str = "setting";

const MOST_RUNS: usize = 10_000;
/// File systems allow 255 bytes.
const LONGEST_NAME: usize = 150;
/// Past the games of final figures, those that pick a run's best model, and those of datasets.
const FIRST_GAME: u64 = 3 * FIRST_TRAINING_GAME;

#[derive(Deserialize)]
struct Outline {
    sweep: Option<Section>,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Section {
    seeds: Vec<u64>,
    settings: Table,
    grid: Table,
    games: GameRange,
}

impl Default for Section {
    fn default() -> Section {
        let games = GameRange::default();
        Section { seeds: vec![1, 2, 3], settings: Table::new(), grid: Table::new(), games }
    }
}

type Settings = Vec<(String, Value)>;

/// Every run, checked as `train` would check it. A setting's seeds follow each other.
pub fn expand(file: &ConfigFile) -> Result<Vec<Trial>, ConfigError> {
    let missing =
        || Fault::new("sweep", "there is no such section: add one, with `seeds` and `grid`");
    let section = file.typed::<Outline>()?.sweep.ok_or_else(|| file.locate(&missing()))?;
    let combinations = section.combinations(file).map_err(|fault| file.locate(&fault))?;
    // Each run copies the config, and this section grows with the number of runs.
    let (file, mut trials) = (&file.clone().without("sweep"), Vec::new());
    let (mut configs, mut folders) = (BTreeSet::new(), BTreeMap::new());
    for settings in combinations {
        for &seed in &section.seeds {
            let setup = section.resolved(file, &settings, seed)?;
            let trial = Trial {
                name: folder_name(&settings, seed),
                settings: settings.iter().cloned().collect(),
                seed,
                config: setup.resolved().to_string(),
                games: section.games.counted_from(FIRST_GAME),
            };
            let run = format!("`{}` with seed {seed}", label(&trial.settings));
            let refuse = |cause: String| Err(file.locate(&Fault::new("sweep", cause)));
            // Two names may stand for one config, as a baseline and a variant that spells it out do.
            if !configs.insert((trial.settings.get(NAMED).map(written), trial.config.clone())) {
                return refuse(format!("the run {run} is there twice: a value or seed repeats"));
            }
            // Some file systems ignore case.
            if let Some(other) = folders.insert(trial.name.to_lowercase(), run.clone()) {
                return refuse(format!("{other} and {run} would share a folder: rename one"));
            }
            trials.push(trial);
        }
    }
    Ok(trials)
}

impl Section {
    /// The values that a named setting gives.
    fn named(&self, name: &str) -> Result<Vec<(String, &Value)>, Fault> {
        let values = self.settings.get(name).and_then(Value::as_table).map(flattened);
        let cause =
            || format!("`{name}`: give its values as a table, such as {{ learning.lambda = 0 }}");
        values.ok_or_else(|| Fault::new("sweep.settings", cause()))
    }

    /// A key that is set in two places would silently lose one of its values.
    fn check_keys(&self, file: &ConfigFile) -> Result<(), Fault> {
        let grid: Vec<String> = flattened(&self.grid).into_iter().map(|(key, _)| key).collect();
        let mut keys: Vec<(&str, String)> =
            grid.iter().map(|key| ("sweep.grid", key.clone())).collect();
        for name in self.settings.keys() {
            for (key, _) in self.named(name)? {
                Fault::unless(
                    !grid.contains(&key),
                    "sweep.settings",
                    format!("`{key}` is also in the grid"),
                )?;
                keys.push(("sweep.settings", key));
            }
        }
        for (place, key) in keys {
            let is_free =
                key != "run.seed" && key != NAMED && key.split('.').next() != Some("sweep");
            Fault::unless(
                is_free,
                place,
                format!("`{key}`: this cannot be swept; seeds go in `sweep.seeds`"),
            )?;
            let is_overridden = file.overridden().any(|other| other == key);
            Fault::unless(
                !is_overridden,
                place,
                format!("`{key}` is swept, so the setting `set` cannot fix it"),
            )?;
        }
        let sets_seed = file.overridden().any(|key| key == "run.seed");
        Fault::unless(!sets_seed, "run.seed", "seeds go in `sweep.seeds`")
    }

    fn resolved(
        &self,
        file: &ConfigFile,
        settings: &Settings,
        seed: u64,
    ) -> Result<Setup, ConfigError> {
        let mut file = file.clone().overridden_by("sweep.settings");
        let (name, grid): (Vec<_>, Vec<_>) = settings.iter().partition(|(key, _)| key == NAMED);
        for (_, name) in name {
            for (key, value) in self.named(&written(name)).map_err(|fault| file.locate(&fault))? {
                assign(&mut file, &format!("{key}={value}"))?;
            }
        }
        let mut file = file.overridden_by("sweep.grid");
        for (key, value) in grid {
            assign(&mut file, &format!("{key}={value}"))?;
        }
        assign(&mut file, &format!("run.seed={seed}"))?;
        // Runs side by side use the cores better than threads do, and they are reproducible.
        if Setup::new(&file)?.config.run.threads == 0 {
            assign(&mut file, "run.threads=1")?;
        }
        Setup::new(&file)
    }

    fn combinations(&self, file: &ConfigFile) -> Result<Vec<Settings>, Fault> {
        let usable = !self.seeds.is_empty() && self.seeds.len() <= MOST_RUNS;
        Fault::unless(usable, "sweep.seeds", format!("list 1 to {MOST_RUNS} seeds"))?;
        self.check_keys(file)?;
        let names = Value::from(self.settings.keys().cloned().collect::<Vec<_>>());
        let named = (!self.settings.is_empty()).then(|| (NAMED.to_owned(), &names));
        let mut combinations = vec![Settings::new()];
        for (key, values) in named.into_iter().chain(flattened(&self.grid)) {
            let refuse = |cause: &str| Fault::new("sweep.grid", format!("`{key}`: {cause}"));
            let values = values.as_array().filter(|values| !values.is_empty());
            let values = values.ok_or_else(|| refuse("list its values, such as [0.0, 0.5]"))?;
            if combinations.len() * values.len() * self.seeds.len() > MOST_RUNS {
                return Err(refuse(&format!("with it the sweep has over {MOST_RUNS} runs")));
            }
            let mut longer = Vec::new();
            for settings in &combinations {
                for value in values {
                    longer.push([&settings[..], &[(key.clone(), value.clone())]].concat());
                }
            }
            combinations = longer;
        }
        Ok(combinations)
    }
}

/// TOML reads a dotted key without quotes as nested tables. Of a key that is there in both ways, as
/// after `--set`, the later value counts.
fn flattened(table: &Table) -> Vec<(String, &Value)> {
    let mut entries = Vec::new();
    for (key, value) in table {
        match value {
            // A spawn table is one value.
            Value::Table(inner) if !key.ends_with("spawns") => entries.extend(
                flattened(inner).into_iter().map(|(rest, value)| (format!("{key}.{rest}"), value)),
            ),
            _ => entries.push((key.clone(), value)),
        }
    }
    let mut latest: Vec<(String, &Value)> = Vec::new();
    for entry in entries {
        match latest.iter_mut().find(|earlier| earlier.0 == entry.0) {
            Some(earlier) => *earlier = entry,
            None => latest.push(entry),
        }
    }
    latest
}

/// A point of the grid in words: the names that it was given, and its other values with their keys.
pub fn label(settings: &Table) -> String {
    let part = |(key, value): (&String, &Value)| match key.contains('.') {
        true => format!("{key}={}", written(value)),
        false => written(value),
    };
    let parts: Vec<String> = settings.iter().map(part).collect();
    if parts.is_empty() { "the config as it is".to_owned() } else { parts.join(" ") }
}

/// A value as people write it on the command line.
pub fn written(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// It depends on nothing else in the grid, so a sweep that has grown still finds its earlier runs.
fn folder_name(settings: &Settings, seed: u64) -> String {
    let digest = |text: &str| format!("{:08x}", crc32c::crc32c(text.as_bytes()));
    let part = |(key, value): &(String, Value)| {
        let text = written(value);
        let plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
        format!("{key}={},", if plain { text } else { digest(&text) })
    };
    let mut parts: Vec<String> = settings.iter().map(part).collect();
    parts.sort();
    match parts.concat() {
        name if name.len() > LONGEST_NAME => format!("{},seed={seed}", digest(&name)),
        name => format!("{name}seed={seed}"),
    }
}

#[test]
fn a_grid_expands_to_every_combination_and_seed() {
    let text = "run.episodes = 5
        [sweep]
        seeds = [7, 8]
        grid = { learning.lambda = [0, 0.5], 'agent.tuples' = ['5x4', [[0, 1]]], run.moves = [9] }";
    let trials = expand(&ConfigFile::parse("test", text).unwrap()).unwrap();
    assert_eq!(trials.iter().map(|trial| &trial.name).collect::<BTreeSet<_>>().len(), 8);
    assert_eq!(trials[1].name, "agent.tuples=5x4,learning.lambda=0,run.moves=9,seed=8");
    for line in ["lambda = 0.5", "tuples = [[0, 1]]", "moves = 9", "seed = 8", "threads = 1"] {
        assert!(trials[7].config.lines().any(|found| found == line), "{line}");
    }
    assert!(!trials[7].config.contains("episodes") && !trials[7].config.contains("sweep"));
}

#[test]
fn named_settings_are_runs_of_their_own_unless_they_would_share_a_folder() {
    let runs = |sweep: &str| {
        let file = ConfigFile::parse("test", &format!("[sweep]\nseeds = [1]\n{sweep}")).unwrap();
        expand(&file).map(|trials| trials.len()).map_err(|error| error.to_string())
    };
    assert_eq!(runs("settings = { 'a/b' = {}, 'c/d' = { learning.rule = 'tc' } }"), Ok(2));
    let shared = runs("settings = { TC = {}, tc = { learning.lambda = 0 } }").unwrap_err();
    assert!(shared.contains("`TC` with seed 1 and `tc` with seed 1 would share"), "{shared}");
    let twice = runs("grid = { agent.tuples = ['0123 4567', '0123 4567'] }").unwrap_err();
    assert!(twice.contains("`agent.tuples=0123 4567` with seed 1 is there twice"), "{twice}");
}

#[test]
fn a_count_of_games_starts_at_the_sweeps_first_number() {
    let trials = expand(&ConfigFile::parse("test", "sweep.games = 20").unwrap()).unwrap();
    assert_eq!(Ok(trials[0].games), GameRange::new(3 << 32, (3 << 32) + 19));
}

#[test]
fn every_shipped_sweep_is_valid() {
    for (name, text) in g2048_configs::SWEEPS {
        assert!(expand(&ConfigFile::parse(name, text).unwrap()).unwrap().len() >= 6);
    }
}
