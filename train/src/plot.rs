//! Any column of some runs' logs against moves, episodes or time, as SVG or PNG.

use std::io;
use std::path::{Path, PathBuf};

use g2048_agents::Spec;
use g2048_env::named;
use g2048_eval::report::{Band, Figure};
use g2048_files::OverwriteGuard;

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
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plot {
    /// Run folders, their logs, or sweep folders, each with `:name=` if it is to have one. Runs of
    /// one name are drawn as the seeds of one setting.
    pub runs: Vec<String>,
    /// A column of `metrics.csv`.
    pub y: String,
    /// `moves`, `episodes`, or `seconds`, which is also spelled `time`.
    pub x: String,
    /// Whether that axis is logarithmic.
    pub log_x: bool,
}

impl Plot {
    /// The training score against moves.
    pub fn new(runs: Vec<String>) -> Plot {
        Plot { runs, y: "train_score".to_owned(), x: "moves".to_owned(), log_x: false }
    }

    /// Writes each file, as SVG or PNG by its ending, and returns what the user should be told.
    pub fn write(&self, files: &[PathBuf]) -> Result<Vec<String>, JobError> {
        let (settings, mut guard) = (self.settings()?, OverwriteGuard::default());
        for folder in settings.iter().flat_map(|(_, folders)| folders) {
            guard.read("the log", folder.join(METRICS));
            guard_model(&mut guard, folder);
        }
        let (figure, notices) = self.figure(settings)?;
        let mut pictures = Vec::new();
        for file in files {
            let picture =
                match &*file.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
                    "svg" => figure.svg().into_bytes(),
                    "png" => figure.png(),
                    _ => {
                        return Err(JobError::Refused(format!(
                            "{}: the ending names no picture: use .svg or .png",
                            file.display()
                        )));
                    }
                };
            pictures.push((guard.create("the figure", file)?, picture));
        }
        for (file, picture) in pictures {
            file.commit_with(&picture).map_err(JobError::Unwritten)?;
        }
        Ok(notices)
    }

    /// Each curve's name and run folders.
    fn settings(&self) -> Result<Vec<(String, Vec<PathBuf>)>, JobError> {
        let mut settings: Vec<(String, Vec<PathBuf>)> = Vec::new();
        for run in &self.runs {
            for (name, folder) in folders(run)? {
                match settings.iter_mut().find(|(known, _)| *known == name) {
                    Some((_, folders)) => folders.push(folder),
                    None => settings.push((name, vec![folder])),
                }
            }
        }
        match settings.len() {
            1..=MOST_CURVES => Ok(settings),
            count => Err(JobError::Refused(format!(
                "a figure has 1 to {MOST_CURVES} curves, not {count}"
            ))),
        }
    }

    fn figure(
        &self,
        settings: Vec<(String, Vec<PathBuf>)>,
    ) -> Result<(Figure, Vec<String>), JobError> {
        let column = self.y.trim().to_lowercase();
        let x = named(&self.x, &AMOUNTS)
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
        (figure.shares, figure.log_x) = (column.ends_with("_rate"), self.log_x);
        Ok((figure, notices))
    }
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
