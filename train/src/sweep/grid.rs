//! From a config's `[sweep]` section to its runs.

use std::collections::BTreeSet;

use g2048_env::FIRST_TRAINING_GAME;
use g2048_eval::GameRange;
use g2048_files::config::{ConfigError, ConfigFile, Fault};
use serde::Deserialize;
use toml::{Table, Value};

use super::Trial;
use crate::job::assign;
use crate::setup::Setup;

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
    grid: Table,
    games: GameRange,
}

impl Default for Section {
    fn default() -> Section {
        let games = GameRange::new(FIRST_GAME, FIRST_GAME + 999).expect("the range rises");
        Section { seeds: vec![1, 2, 3], grid: Table::new(), games }
    }
}

type Settings = Vec<(String, Value)>;

/// Every run, checked as `train` would check it. A setting's seeds follow each other.
pub fn expand(file: &ConfigFile) -> Result<Vec<Trial>, ConfigError> {
    let missing =
        || Fault::new("sweep", "there is no such section: add one, with `seeds` and `grid`");
    let section = file.typed::<Outline>()?.sweep.ok_or_else(|| file.locate(&missing()))?;
    let combinations = section.combinations().map_err(|fault| file.locate(&fault))?;
    let mut trials: Vec<Trial> = Vec::new();
    let mut configs = BTreeSet::new();
    for settings in combinations {
        for &seed in &section.seeds {
            let setup = resolved(file, &settings, seed)?;
            let trial = Trial {
                name: folder_name(&settings, seed),
                settings: settings.iter().cloned().collect(),
                seed,
                config: setup.resolved().to_string(),
                games: section.games,
            };
            if !configs.insert(trial.config.clone()) {
                let cause =
                    format!("the run {} is there twice: a value or seed repeats", trial.name);
                return Err(file.locate(&Fault::new("sweep", cause)));
            }
            trials.push(trial);
        }
    }
    Ok(trials)
}

impl Section {
    fn combinations(&self) -> Result<Vec<Settings>, Fault> {
        let usable = !self.seeds.is_empty() && self.seeds.len() <= MOST_RUNS;
        Fault::unless(usable, "sweep.seeds", format!("list 1 to {MOST_RUNS} seeds"))?;
        let mut combinations = vec![Settings::new()];
        for (key, values) in flattened(&self.grid) {
            let refuse = |cause: &str| Fault::new("sweep.grid", format!("`{key}`: {cause}"));
            let values = values.as_array().filter(|values| !values.is_empty());
            let values = values.ok_or_else(|| refuse("list its values, such as [0.0, 0.5]"))?;
            if key == "run.seed" || key.split('.').next() == Some("sweep") {
                return Err(refuse("this cannot be swept; seeds go in `sweep.seeds`"));
            }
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

/// TOML reads a dotted key without quotes as nested tables.
fn flattened(table: &Table) -> Vec<(String, &Value)> {
    let mut entries = Vec::new();
    for (key, value) in table {
        match value {
            Value::Table(inner) => entries.extend(
                flattened(inner).into_iter().map(|(rest, value)| (format!("{key}.{rest}"), value)),
            ),
            _ => entries.push((key.clone(), value)),
        }
    }
    entries
}

fn resolved(file: &ConfigFile, settings: &Settings, seed: u64) -> Result<Setup, ConfigError> {
    let mut file = file.clone().overridden_by("sweep.grid");
    for (key, value) in settings {
        assign(&mut file, &format!("{key}={value}"))?;
    }
    assign(&mut file, &format!("run.seed={seed}"))?;
    // Runs side by side use the cores better than threads do, and they are reproducible.
    if Setup::new(&file)?.config.run.threads == 0 {
        assign(&mut file, "run.threads=1")?;
    }
    Setup::new(&file)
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
fn every_shipped_sweep_is_valid() {
    for (name, text) in crate::shipped::SWEEPS {
        assert!(expand(&ConfigFile::parse(name, text).unwrap()).unwrap().len() >= 6);
    }
}
