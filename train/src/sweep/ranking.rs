//! A sweep's results: settings ranked by their mean over seeds, as a table, a CSV file and a page.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use g2048_eval::game_csv::as_text;
use g2048_eval::report::numbers::{grouped, percent};
use g2048_eval::report::{Band, Table, sweep_html};
use g2048_eval::{Estimate, GameRange};
use g2048_files::AtomicFile;
use serde::Serialize;

use super::Trial;
use super::grid::written;
use super::trial::Measured;

/// The files that a report is written to.
pub const FILES: [&str; 2] = ["results.csv", "report.html"];

const BY_RATE: &str = "goal_rate";

/// What a sweep found. It serialises to the JSON of `g2048 sweep`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SweepReport {
    /// The games that every run was evaluated on.
    pub game_range: GameRange,
    /// Every run, in the order of the grid.
    pub runs: Vec<SweepRun>,
    /// `score`, or `goal_rate` if the games of any run stop at a tile, which also cuts scores short.
    pub ranked_by: &'static str,
    /// Every setting that has a result, from the best down. Rates are compared only for one tile,
    /// the largest first.
    pub ranking: Vec<Ranked>,
}

/// One run of a sweep.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SweepRun {
    /// Its folder.
    pub dir: String,
    /// Its values of the grid's keys.
    pub settings: toml::Table,
    /// Its seed.
    pub seed: u64,
    /// Its mean score, unless it failed.
    pub score: Option<f64>,
    /// Why it failed.
    pub error: Option<String>,
    #[serde(skip)]
    measured: Option<Measured>,
    #[serde(skip)]
    goal_tile: u64,
}

/// One point of the grid, over its seeds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ranked {
    /// Its values of the grid's keys.
    pub settings: toml::Table,
    /// The runs that finished.
    pub seeds: usize,
    /// The mean of their mean scores, with its interval across seeds.
    pub score: Estimate,
    /// The tile at which their games stop, or else the board's goal.
    pub goal_tile: u64,
    /// Their mean share of games that reached it.
    pub goal_rate: f64,
    /// That share's interval across seeds.
    pub goal_rate_ci95: [f64; 2],
    /// Their mean training time.
    pub seconds: f64,
    #[serde(skip)]
    band: Band,
}

fn label(settings: &toml::Table) -> String {
    let parts: Vec<String> =
        settings.iter().map(|(key, value)| format!("{key}={}", written(value))).collect();
    if parts.is_empty() { "the config as it is".to_owned() } else { parts.join(" ") }
}

impl Ranked {
    fn new(runs: &[SweepRun]) -> Option<Ranked> {
        let results: Vec<&Measured> = runs.iter().filter_map(|run| run.measured.as_ref()).collect();
        let over_seeds = |figure: fn(&Measured) -> f64| {
            Estimate::of(results.iter().map(|&result| figure(result)))
        };
        let curves: Vec<_> = results.iter().map(|result| &result.curve[..]).collect();
        let rate = over_seeds(|result| result.goal_rate);
        (!results.is_empty()).then(|| Ranked {
            settings: runs[0].settings.clone(),
            seeds: results.len(),
            score: over_seeds(|result| result.score),
            goal_tile: runs[0].goal_tile,
            goal_rate: rate.mean,
            goal_rate_ci95: rate.ci95,
            seconds: over_seeds(|result| result.seconds).mean,
            band: Band::across(label(&runs[0].settings), &curves),
        })
    }
}

impl SweepReport {
    pub(super) fn gather(
        folder: &Path,
        trials: &[Trial],
        failures: &BTreeMap<String, String>,
    ) -> SweepReport {
        let run = |trial: &Trial| {
            let dir = folder.join(&trial.name);
            let measured = trial.result(&dir);
            let cause = || failures.get(&trial.name).map_or("it has no result", String::as_str);
            SweepRun {
                dir: dir.display().to_string(),
                settings: trial.settings.clone(),
                seed: trial.seed,
                score: measured.as_ref().map(|result| result.score),
                error: measured.is_none().then(|| cause().to_owned()),
                measured,
                goal_tile: trial.tiles().map_or(0, |(_, measured)| measured),
            }
        };
        let runs: Vec<SweepRun> = trials.iter().map(run).collect();
        let mut ranking: Vec<Ranked> =
            runs.chunk_by(|a, b| a.settings == b.settings).filter_map(Ranked::new).collect();
        ranking.sort_by(|a, b| b.score.mean.total_cmp(&a.score.mean));
        let stops = trials.iter().filter_map(Trial::tiles).any(|(stop_at, _)| stop_at.is_some());
        if stops {
            ranking.sort_by(|a, b| {
                b.goal_tile.cmp(&a.goal_tile).then(b.goal_rate.total_cmp(&a.goal_rate))
            });
        }
        let ranked_by = if stops { BY_RATE } else { "score" };
        SweepReport { game_range: trials[0].games, runs, ranked_by, ranking }
    }

    fn heading(&self) -> String {
        let measure = if self.ranked_by == BY_RATE { "the goal tile's rate" } else { "score" };
        let games = self.game_range;
        format!(
            "Greedy play on games {games}, ranked by {measure} (± is a 95% interval across seeds)"
        )
    }

    fn ranked_table(&self) -> Table {
        let (mut table, ranking) = (Table::default(), &self.ranking[..]);
        table.column("settings", ranking, |row| label(&row.settings));
        table.column("mean score", ranking, |row| match row.score.ci95[1] - row.score.mean {
            half if half.is_finite() => format!("{} ± {}", grouped(row.score.mean), grouped(half)),
            _ => grouped(row.score.mean),
        });
        table.column("goal tile", ranking, |row| {
            let (tile, rate) = (row.goal_tile, percent(row.goal_rate));
            match 100.0 * (row.goal_rate_ci95[1] - row.goal_rate) {
                _ if self.ranked_by != BY_RATE => rate,
                half if half.is_finite() => format!("{tile} in {rate} ± {half:.1}"),
                _ => format!("{tile} in {rate}"),
            }
        });
        table.column("training", ranking, |row| format!("{:.1} s", row.seconds));
        table.column("seeds", ranking, |row| row.seeds.to_string());
        table
    }

    fn failures(&self) -> Vec<String> {
        let line = |run: &SweepRun| Some(format!("{} failed: {}", run.dir, run.error.as_ref()?));
        self.runs.iter().filter_map(line).collect()
    }

    /// The ranked table for a terminal, and a line for each run that failed.
    pub fn text(&self) -> String {
        let parts = [self.heading(), "\n\n".to_owned(), self.ranked_table().text()];
        let failures = self.failures().into_iter().map(|line| format!("\n{line}"));
        parts.into_iter().chain(failures).collect::<String>().trim_end().to_owned()
    }

    fn csv(&self) -> csv::Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let keys: Vec<&String> = self.runs[0].settings.keys().collect();
        let own = ["seed", "score", "goal_rate", "episodes", "moves", "seconds", "dir", "error"];
        writer.serialize((&keys, own))?;
        for run in &self.runs {
            let cell = |value: &toml::Value| match value {
                toml::Value::String(text) => as_text(text),
                other => other.to_string(),
            };
            let result = run.measured.as_ref();
            writer.serialize((
                run.settings.values().map(cell).collect::<Vec<_>>(),
                (run.seed, run.score, result.map(|result| result.goal_rate)),
                (result.map(|result| result.episodes), result.map(|result| result.moves)),
                result.map(|result| result.seconds),
                (as_text(&run.dir), run.error.as_deref().map(as_text)),
            ))?;
        }
        writer.into_inner().map_err(|error| error.into_error().into())
    }

    pub(super) fn save(&self, folder: &Path) -> io::Result<()> {
        let bands: Vec<&Band> = self.ranking.iter().map(|row| &row.band).collect();
        let page = sweep_html(&self.heading(), &self.ranked_table(), &self.failures(), &bands);
        for (name, contents) in FILES.into_iter().zip([self.csv()?, page.into_bytes()]) {
            AtomicFile::create(&folder.join(name))?.commit_with(&contents)?;
        }
        Ok(())
    }
}
