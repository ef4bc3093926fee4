//! Figures as SVG or PNG: a column of some runs' logs, a user's own curves, or survival by stage.

mod survival;

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use g2048_agents::Spec;
use g2048_env::named;
use g2048_eval::report::{Band, Figure};
use g2048_files::OverwriteGuard;
use serde::Deserialize;

use crate::run::folder::METRICS;
use crate::run::game_means;
use crate::sweep::index;
use crate::{JobError, Row, guard_model, read_metrics};

/// No legend is longer.
const MOST_CURVES: usize = 100;

/// A column of the log.
#[derive(Clone, Copy)]
struct Metric {
    title: &'static str,
    value: fn(&Row) -> Option<f64>,
}

const MOVES: Metric = Metric { title: "moves trained on", value: |row| Some(row.moves as f64) };
const EPISODES: Metric = Metric { title: "episodes", value: |row| Some(row.episodes as f64) };
const SECONDS: Metric = Metric { title: "seconds of training", value: |row| Some(row.seconds) };

const AMOUNTS: [(&str, Metric); 4] =
    [("moves", MOVES), ("episodes", EPISODES), ("seconds", SECONDS), ("time", SECONDS)];

const METRICS_BY_NAME: [(&str, Metric); 10] = [
    ("train_score", Metric { title: "mean score of training games", value: |row| row.train_score }),
    (
        "train_goal_rate",
        Metric {
            title: "training games that reach the goal tile",
            value: |row| row.train_goal_rate,
        },
    ),
    ("eval_score", Metric { title: "mean score of held-out games", value: |row| row.eval_score }),
    (
        "eval_goal_rate",
        Metric {
            title: "held-out games that reach the goal tile",
            value: |row| row.eval_goal_rate,
        },
    ),
    ("best", Metric { title: "best evaluation so far", value: |row| row.best }),
    ("alpha", Metric { title: "alpha", value: |row| row.alpha.map(f64::from) }),
    (
        "moves_per_second",
        Metric { title: "moves a second", value: |row| Some(row.moves_per_second) },
    ),
    ("moves", MOVES),
    ("episodes", EPISODES),
    ("seconds", SECONDS),
];

/// A request to draw: the arguments of `g2048 plot`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Plot {
    /// Run folders, their logs, or sweep folders, each with `:name=` if it is to have one. Runs of
    /// one name are drawn as the seeds of one setting. A `.json` file holds an evaluation.
    pub runs: Vec<String>,
    /// Curves of the user's own: each has a name, and for each seed its points.
    pub curves: Vec<(String, Vec<Points>)>,
    /// Evaluations, as the text of their JSON.
    pub evaluations: Vec<String>,
    /// A column of `metrics.csv`; by default `train_score`. Without runs, the axis's title.
    pub y: Option<String>,
    /// `moves`, which is the default, `episodes`, or `seconds`, which is also spelled `time`. Without
    /// runs, the axis's title.
    pub x: Option<String>,
    /// Whether that axis is logarithmic.
    pub log_x: bool,
}

type Points = Vec<(f64, f64)>;

impl Plot {
    /// The training score against moves, or survival by stage.
    pub fn new(runs: Vec<String>) -> Plot {
        Plot { runs, ..Plot::default() }
    }

    /// Writes each file, as SVG or PNG by its ending, and returns what the user should be told.
    pub fn write(&self, files: &[PathBuf]) -> Result<Vec<String>, JobError> {
        let is_evaluation = |run: &&String| run.ends_with(".json") && !Path::new(run).is_dir();
        let (evaluations, runs): (Vec<_>, Vec<_>) = self.runs.iter().partition(is_evaluation);
        let (settings, mut guard) = (settings(&runs)?, OverwriteGuard::default());
        for folder in settings.iter().flat_map(|(_, folders)| folders) {
            guard.read("the log", folder.join(METRICS));
            guard_model(&mut guard, folder);
        }
        evaluations.iter().for_each(|file| guard.read("the evaluation", file));
        let has_curves = !runs.is_empty() || !self.curves.is_empty();
        let (figure, notices) = match (has_curves, evaluations.len() + self.evaluations.len()) {
            (true, 1..) => {
                return Err(JobError::refused("an evaluation and curves need a figure each"));
            }
            (false, 1..) => (self.survival(&evaluations)?, Vec::new()),
            (_, 0) if runs.is_empty() => {
                let [x, y] = [&self.x, &self.y].map(|title| title.as_deref().unwrap_or_default());
                (self.with_own_curves(Figure::new(x, y, Vec::new()))?, Vec::new())
            }
            (_, 0) => self.figure(settings)?,
        };
        check_count(figure.bands.len())?;
        let mut pictures = Vec::new();
        for file in files {
            let picture = picture(file)?(&figure);
            pictures.push((guard.create("the figure", file)?, picture));
        }
        for (file, picture) in pictures {
            file.commit_with(&picture).map_err(JobError::Unwritten)?;
        }
        Ok(notices)
    }

    fn survival(&self, files: &[&String]) -> Result<Figure, JobError> {
        if self.x.is_some() || self.y.is_some() {
            let cause = "an evaluation is drawn as survival by stage: leave out the setting `x` and the setting `y`";
            return Err(JobError::refused(cause));
        }
        let from_file = |file: &&String| {
            let text = File::open(file).map_err(|error| format!("{file}: {error}"))?;
            let before = if files.len() > 1 { format!("{file}: ") } else { String::new() };
            survival::bands(BufReader::new(g2048_files::decoded(text)), &before)
                .map_err(|cause| format!("{file}: {cause}"))
        };
        let given = self.evaluations.iter().map(|text| survival::bands(text.as_bytes(), ""));
        let bands: Result<Vec<_>, _> = files.iter().map(from_file).chain(given).collect();
        Ok(Figure::survival(bands.map_err(JobError::Refused)?.concat()))
    }

    fn with_own_curves(&self, mut figure: Figure) -> Result<Figure, JobError> {
        for (name, seeds) in &self.curves {
            let band = Band::across(name.clone(), seeds.iter().cloned());
            if band.is_empty() || !seeds.iter().all(|seed| seed.is_sorted_by_key(|point| point.0)) {
                return Err(JobError::Refused(format!(
                    "the curve `{name}` needs points, in rising order of x"
                )));
            }
            figure.bands.push(band);
        }
        figure.log_x = self.log_x;
        Ok(figure)
    }

    fn figure(
        &self,
        settings: Vec<(String, Vec<PathBuf>)>,
    ) -> Result<(Figure, Vec<String>), JobError> {
        check_count(settings.len())?;
        let column = self.y.as_deref().unwrap_or("train_score").trim().to_lowercase();
        let x = named(self.x.as_deref().unwrap_or("moves"), &AMOUNTS)
            .map_err(|cause| JobError::Refused(format!("the setting `x`: {cause}")))?;
        let y = named(&column, &METRICS_BY_NAME)
            .map_err(|cause| JobError::Refused(format!("the setting `y`: {cause}")))?;
        let curve = |folder: &PathBuf| {
            let rows = read_metrics(folder)?;
            let points = match column.starts_with("train_") {
                true => game_means(&rows, y.value),
                false => rows.iter().filter_map(|row| Some((row, (y.value)(row)?))).collect(),
            };
            Ok(points
                .into_iter()
                .filter_map(|(row, value)| Some(((x.value)(row)?, value)))
                .collect())
        };
        let (mut bands, mut notices) = (Vec::new(), Vec::new());
        for (name, folders) in settings {
            let curves = folders.iter().map(curve).collect::<io::Result<Vec<Vec<(f64, f64)>>>>();
            let curves = curves.map_err(JobError::refused)?;
            match Band::across(name.clone(), curves) {
                band if band.is_empty() => notices.push(format!("{name} has logged no `{column}`")),
                band => bands.push(band),
            }
        }
        if bands.is_empty() {
            return Err(JobError::Refused(format!("none of these runs has logged any `{column}`")));
        }
        let mut figure = Figure::new(x.title, y.title, bands);
        figure.shares = column.ends_with("_rate");
        Ok((self.with_own_curves(figure)?, notices))
    }
}

/// What draws a figure in the format that a file's ending names.
pub(crate) fn picture(file: &Path) -> Result<fn(&Figure) -> Vec<u8>, JobError> {
    match &*file.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        "svg" => Ok(|figure| figure.svg().into_bytes()),
        "png" => Ok(Figure::png),
        _ => Err(JobError::Refused(format!(
            "{}: the ending names no picture: use .svg or .png",
            file.display()
        ))),
    }
}

fn check_count(curves: usize) -> Result<(), JobError> {
    match curves {
        1..=MOST_CURVES => Ok(()),
        _ => {
            Err(JobError::Refused(format!("a figure has 1 to {MOST_CURVES} curves, not {curves}")))
        }
    }
}

/// Each curve's name and run folders.
fn settings(runs: &[&String]) -> Result<Vec<(String, Vec<PathBuf>)>, JobError> {
    let mut settings: Vec<(String, Vec<PathBuf>)> = Vec::new();
    for run in runs {
        for (name, folder) in folders(run)? {
            match settings.iter_mut().find(|(known, _)| *known == name) {
                Some((_, folders)) => folders.push(folder),
                None => settings.push((name, vec![folder])),
            }
        }
    }
    Ok(settings)
}

/// The run folders that one argument stands for, each with the name of its curve.
fn folders(run: &str) -> Result<Vec<(String, PathBuf)>, JobError> {
    let Spec { source, options, name, .. } = Spec::new(run).map_err(JobError::refused)?;
    if !options.is_empty() {
        return Err(JobError::Refused(format!(
            "{run}: a run to plot takes only the option `name`"
        )));
    }
    let path = Path::new(&source);
    if !index::is_sweep(path) {
        let folder = path.parent().filter(|_| path.ends_with(METRICS)).unwrap_or(path).to_owned();
        return Ok(vec![(name.unwrap_or(source), folder)]);
    }
    let prefix = name.map_or(String::new(), |name| name + " ");
    let finished =
        index::read(path).map_err(JobError::refused)?.into_iter().filter(|run| run.error.is_none());
    Ok(finished.map(|run| (format!("{prefix}{}", run.label()), run.dir.into())).collect())
}
