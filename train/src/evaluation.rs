//! What `g2048 eval` and Python's `evaluate` do: load the rivals, play them, and write the reports.
//!
//! It is in this crate since a rival may be a sweep, and a report shows a run's learning curve.

use std::fmt::Display;
use std::io;
use std::path::PathBuf;
use std::sync::Mutex;

use g2048_agents::Player;
use g2048_agents::stored::model_path;
use g2048_env::Size;
use g2048_eval::game_csv::GameCsv;
use g2048_eval::numbers::grouped;
use g2048_eval::report::{self, Band, ReportFiles, Section, Style};
use g2048_eval::suite::{Prepared, Request, SHIPPED, prepare_all};
use g2048_eval::{EqualTime, GameResult, Monitor, Report, evaluate};
use g2048_files::config::ConfigFile;
use g2048_files::{AtomicFile, OverwriteGuard};
use serde_json::{Value, json};

use crate::{JobError, SweepEvaluation, guard_player, guard_tables, learning_curve};

/// The files that an evaluation writes.
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    /// A row a game.
    pub csv: Option<PathBuf>,
    /// The tables and charts as a page.
    pub html: Option<PathBuf>,
    /// The tables, in the style that each file's ending names.
    pub tables: Vec<PathBuf>,
    /// Files that none of them may replace, besides the models and the config.
    pub inputs: OverwriteGuard,
}

/// How the results of some evaluations are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// There is one.
    Single,
    /// One after another.
    Sections,
    /// In one table, with a row for each board and agent.
    BySize,
}

enum Rivals {
    Loaded(Vec<Prepared>, Layout),
    Sweeps(Box<SweepEvaluation>),
}

/// An evaluation whose settings are sound and whose files have been started.
///
/// ```
/// use g2048_eval::suite::Request;
/// use g2048_train::{Evaluation, Outputs};
///
/// let request = Request { agents: vec!["corner".into()], games: "5".parse().ok(), ..Request::default() };
/// let results = Evaluation::open(&request, None, Outputs::default())?.run(&())?;
/// assert_eq!(results.json["game_range"], "1-5");
/// # Ok::<(), g2048_train::JobError>(())
/// ```
pub struct Evaluation {
    rivals: Rivals,
    files: ReportFiles,
}

/// What an evaluation found.
pub struct Results {
    /// The JSON of `g2048 eval`.
    pub json: Value,
    /// The tables in any style.
    pub tables: Box<dyn Fn(Style) -> String + Send>,
    /// The error of a file that failed after the games, which costs no result.
    pub unwritten: Option<io::Error>,
}

impl Evaluation {
    /// Opens the agents of a request, or of a config that it overrides.
    pub fn open(
        request: &Request,
        config: Option<&str>,
        mut outputs: Outputs,
    ) -> Result<Evaluation, JobError> {
        if let Some(name) = config {
            outputs.inputs.read("the config", name);
            let file = ConfigFile::find(name, SHIPPED).map_err(JobError::refused)?;
            let (all, has_sections) = prepare_all(&file, request).map_err(JobError::refused)?;
            return Evaluation::of(
                all,
                if has_sections { Layout::Sections } else { Layout::Single },
                outputs,
            );
        }
        let Some(sweeps) = SweepEvaluation::new(request, &mut outputs.inputs)? else {
            return Evaluation::of(vec![request.prepare()?], Layout::Single, outputs);
        };
        Evaluation::start(Rivals::Sweeps(sweeps.into()), outputs)
    }

    /// The same for players that are loaded already.
    pub fn of(
        all: Vec<Prepared>,
        layout: Layout,
        mut outputs: Outputs,
    ) -> Result<Evaluation, JobError> {
        all.iter().for_each(|prepared| guard_inputs(&mut outputs.inputs, prepared));
        Evaluation::start(Rivals::Loaded(all, layout), outputs)
    }

    fn start(
        rivals: Rivals,
        Outputs { csv, html, tables, inputs }: Outputs,
    ) -> Result<Evaluation, JobError> {
        Ok(Evaluation {
            rivals,
            files: ReportFiles::create(csv.as_ref(), html.as_ref(), &tables, inputs)?,
        })
    }

    /// What the user should be told before the games.
    pub fn notices(&self) -> Vec<String> {
        let Rivals::Loaded(all, _) = &self.rivals else { return Vec::new() };
        all.iter().flat_map(Prepared::notices).collect()
    }

    /// Plays the games, and writes the files.
    pub fn run(self, monitor: &dyn Monitor) -> Result<Results, JobError> {
        self.run_with(monitor, &|prepared, monitor| {
            Ok(evaluate(&prepared.plan, &prepared.entrants().map_err(JobError::refused)?, monitor)?)
        })
    }

    /// The same, where `play` gets each report: with further entrants, or on other machines.
    pub fn run_with(
        self,
        monitor: &dyn Monitor,
        play: &dyn Fn(&Prepared, &dyn Monitor) -> Result<Report, JobError>,
    ) -> Result<Results, JobError> {
        let Evaluation { rivals, mut files } = self;
        let has_page = files.has_page();
        let recorder = Recorder { monitor, csv: Mutex::new(files.games.as_mut()) };
        let (json, tables, page): (_, Box<dyn Fn(Style) -> String + Send>, _) = match rivals {
            Rivals::Sweeps(sweeps) => {
                let mut reports = Vec::new();
                for number in 0..sweeps.agents() {
                    reports.push(play(&sweeps.prepare(number)?, &recorder)?);
                    let (agent, all) = (&reports[number].agents[0], sweeps.agents());
                    let (name, mean) = (report::printable(&agent.agent), grouped(agent.score.mean));
                    monitor.note(&format!("{} of {all}, {name}: mean {mean}", number + 1));
                }
                let report = sweeps.report(&reports);
                let page = has_page.then(|| report.html());
                (json!(report), Box::new(move |style| report.tables(style)), page)
            }
            Rivals::Loaded(mut all, layout) => {
                let mut reports = Vec::new();
                for prepared in &mut all {
                    let budgets = equalise(prepared, monitor)?;
                    let mut report = play(prepared, &recorder)?;
                    report.equal_time = budgets;
                    reports.push(report);
                }
                let section = |(prepared, report): (Prepared, Report)| Section {
                    curves: if has_page { curves(&prepared.players, monitor) } else { Vec::new() },
                    title: prepared.title,
                    report,
                };
                let json = if layout == Layout::Single {
                    json!(reports[0])
                } else {
                    json!({"evaluations": reports})
                };
                let sections: Vec<Section> = all.into_iter().zip(reports).map(section).collect();
                let page = has_page.then(|| report::html(&sections));
                let tables =
                    if layout == Layout::BySize { report::by_size } else { report::tables };
                (json, Box::new(move |style| tables(&sections, style)), page)
            }
        };
        let unwritten = files.commit(&tables, || page.unwrap_or_default()).err();
        Ok(Results { json, tables, unwritten })
    }
}

/// Names the files that some games were prepared from as a job's inputs.
pub fn guard_inputs(guard: &mut OverwriteGuard, prepared: &Prepared) {
    prepared.players.iter().for_each(|player| guard_player(guard, player));
    prepared.plan.tables.iter().for_each(|tables| guard_tables(guard, tables));
    prepared.inputs.iter().for_each(|(role, file)| guard.read(role, file));
}

/// Gives the players budgets of equal time if that was asked for, and says which before the long games.
fn equalise(prepared: &mut Prepared, monitor: &dyn Monitor) -> Result<Option<EqualTime>, JobError> {
    let Some(ms) = prepared.equal_time else { return Ok(None) };
    let found = EqualTime::find(ms, &prepared.plan, &mut prepared.players, monitor)?;
    monitor.note(&report::printable(&found.text()));
    Ok(Some(found))
}

/// Writes each game's row as it comes.
struct Recorder<'a> {
    monitor: &'a dyn Monitor,
    csv: Mutex<Option<&'a mut GameCsv<AtomicFile>>>,
}

impl Monitor for Recorder<'_> {
    fn stopped(&self) -> bool {
        self.monitor.stopped()
    }

    fn progress(&self, fraction: f64, doing: &dyn Display) {
        self.monitor.progress(fraction, doing);
    }

    fn results(&self, agent: &str, size: Size, games: &[GameResult]) -> io::Result<()> {
        let mut csv = self.csv.lock().expect("nothing panics under this lock");
        csv.iter_mut().try_for_each(|csv| csv.write(agent, games))?;
        self.monitor.results(agent, size, games)
    }
}

/// The learning curve of each run, under the name of the first player from it. A damaged log costs only
/// its curve.
fn curves(players: &[Player], monitor: &dyn Monitor) -> Vec<Band> {
    let (mut curves, mut drawn) = (Vec::new(), Vec::new());
    for player in players.iter().filter(|player| player.exact_table().is_none()) {
        let Some(model) = player.path().map(model_path) else { continue };
        match learning_curve(&model.with_file_name("")) {
            Ok(points) if !points.is_empty() && !drawn.contains(&points) => {
                let curve = points.iter().map(|&(moves, score)| (moves as f64, score));
                curves.push(Band::across(player.name().to_owned(), [curve]));
                drawn.push(points);
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                monitor.note(&format!("note: no learning curve for {}: {error}", player.name()));
            }
            _ => {}
        }
    }
    curves
}
