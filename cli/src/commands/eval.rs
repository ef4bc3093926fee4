//! `g2048 eval`.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use g2048_agents::Player;
use g2048_agents::stored::model_path;
use g2048_env::{Rules, Size, notation};
use g2048_eval::game_csv::GameCsv;
use g2048_eval::report::{Curve, Section, Table};
use g2048_eval::suite::{Prepared, Request, prepare_all};
use g2048_eval::{EvalError, GameRange, GameResult, Observer, Report, evaluate, report};
use g2048_files::config::ConfigFile;
use g2048_files::{AtomicFile, Claims};
use g2048_train::{claim_model, learning_curve};

use super::RuleFlags;
use super::games::{NotationFlags, file_of, read_record};
use super::site::SiteHints;
use crate::failure::{Failure, Outcome};
use crate::interrupt::Interrupt;
use crate::output::{Meter, note, say, say_json};

/// Play agents on the same numbered games, and compare them
#[derive(clap::Args)]
pub struct Arguments {
    /// random, corner, alternate, expectimax, minimax, builtin or a model, with options such as :depth=2
    #[arg(value_name = "AGENT", required_unless_present_any = ["config", "site"])]
    agents: Vec<String>,
    /// A TOML file of evaluations, or the shipped `published` or `comparison`; flags override it
    #[arg(long, value_name = "FILE")]
    config: Option<String>,
    /// Measure the hints of a folder from `g2048 site`, as a browser plays them, on each of its sizes
    #[arg(long, value_name = "DIR", conflicts_with_all = ["config", "board", "record", "spawns", "four_probability"])]
    site: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
    /// Start every game from this board, such as "2 0 0/0 4 0/0 0 8", with a score of 0
    #[arg(long, allow_hyphen_values = true)]
    board: Option<String>,
    /// Start every game from the last board of this record
    #[arg(long, conflicts_with = "board")]
    record: Option<String>,
    /// Take the record as it stood after this many moves [default: all]
    #[arg(long, value_name = "N", requires = "record")]
    at: Option<usize>,
    #[command(flatten)]
    notation: NotationFlags,
    /// The game numbers [default: 1-1000, or 1-200 for a site]
    #[arg(long, value_name = "FIRST-LAST")]
    games: Option<GameRange>,
    /// Threads; the results do not depend on them [default: one a core]
    #[arg(long, value_name = "N", value_parser = super::threads)]
    threads: Option<usize>,
    /// Cut a game short after this many moves [default: 100000]
    #[arg(long, value_name = "N", value_parser = super::count)]
    max_moves: Option<u64>,
    /// Cut a game short when it reaches this tile
    #[arg(long, value_name = "TILE")]
    stop_at: Option<u64>,
    /// A table from `solve`, to measure each agent's loss against perfect play
    #[arg(long, value_name = "FILE")]
    exact: Option<PathBuf>,
    /// Write one row a game
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the tables and charts as one self-contained web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print the tables as Markdown
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

pub(super) struct Watch<'a> {
    /// The meter, and the games finished.
    meter: Mutex<(Meter, u64)>,
    total: f64,
    size: Size,
    csv: Option<&'a mut GameCsv<AtomicFile>>,
    interrupt: &'a Interrupt,
}

impl<'a> Watch<'a> {
    /// Also passes on what the players have to tell the user.
    pub(super) fn new(
        Prepared { plan, players, .. }: &Prepared,
        csv: Option<&'a mut GameCsv<AtomicFile>>,
        interrupt: &'a Interrupt,
    ) -> Watch<'a> {
        let size = plan.rules.size();
        players.iter().for_each(|player| super::introduce(player, size));
        plan.games.notice().into_iter().for_each(|notice| note(format!("note: {notice}")));
        let total = plan.games.count() as f64 * players.len() as f64;
        Watch { meter: Mutex::new((Meter::new(), 0)), total, size, csv, interrupt }
    }
}

impl Observer for Watch<'_> {
    fn progress(&self, agent: &str, games: u64) {
        if let Ok((meter, done)) = self.meter.lock().as_deref_mut() {
            *done += games;
            meter.show(*done as f64 / self.total, || format!("{} {agent}", self.size));
        }
    }

    fn stopped(&self) -> bool {
        self.interrupt.is_set()
    }

    fn results(&mut self, agent: &str, results: &[GameResult]) -> io::Result<()> {
        self.csv.as_mut().map_or(Ok(()), |csv| csv.write(agent, self.size, results))
    }
}

fn play(
    evaluation: &Prepared,
    csv: Option<&mut GameCsv<AtomicFile>>,
    interrupt: &Interrupt,
) -> Outcome<Report> {
    let entrants = evaluation.entrants().map_err(Failure::input)?;
    evaluate(&evaluation.plan, &entrants, &mut Watch::new(evaluation, csv, interrupt))
        .map_err(failure)
}

pub(super) fn failure(error: EvalError) -> Failure {
    match error {
        EvalError::Interrupted => Failure::Interrupted,
        EvalError::Observer(error) => Failure::writing(error),
        error => Failure::job(error),
    }
}

/// One evaluation a size. A game on a board above 4x4 may never end, so it stops at a tile.
fn prepare_site(site: &SiteHints, flags: &Request) -> Outcome<Vec<Prepared>> {
    let prepare = |size: Size| {
        let is_endless = size.cells() > Size::CLASSIC.cells() && flags.max_moves.is_none();
        let request = Request {
            size: Some(size),
            games: flags.games.or(GameRange::new(1, 200).ok()),
            stop_at: flags.stop_at.or(is_endless.then_some(8192)),
            // The page's, whatever a model has learned.
            spawns: Some(Rules::new(size).spawn_table()),
            ..flags.clone()
        };
        request.prepare_after(vec![site.player(size)?]).map_err(|fault| Failure::Input(fault.cause))
    };
    flags.size.map_or_else(|| site.sizes(), |size| vec![size]).into_iter().map(prepare).collect()
}

/// The evaluations asked for, and whether they are a site's, or a config's `[[evaluation]]` sections.
fn prepare(arguments: &Arguments, site: Option<&SiteHints>) -> Outcome<(Vec<Prepared>, bool)> {
    let mut flags = Request {
        agents: arguments.agents.clone(),
        size: arguments.rules.size,
        games: arguments.games,
        four_probability: arguments.rules.four_probability,
        spawns: arguments.rules.spawns,
        max_moves: arguments.max_moves,
        stop_at: arguments.stop_at,
        threads: arguments.threads,
        exact: arguments.exact.clone(),
        ..Request::default()
    };
    if let Some(site) = site {
        return Ok((prepare_site(site, &flags)?, true));
    }
    if let Some(text) = &arguments.board {
        let board = notation::parse(text, &arguments.notation.options(arguments.rules));
        flags.board =
            Some(board.map_err(|error| Failure::input(format!("--board: {error}")))?.to_line());
    }
    if let Some(source) = &arguments.record {
        let record = read_record(source, arguments.at, arguments.rules, arguments.notation)?;
        if record.env().terminated() {
            return Err(Failure::input("--record: that game is over; choose a move with --at"));
        }
        flags.board = Some(record.env().board().to_line());
        (flags.spawns, flags.four_probability) = (Some(record.env().rules().spawn_table()), None);
    }
    match &arguments.config {
        Some(name) => {
            let file =
                ConfigFile::find(name, g2048_eval::suite::SHIPPED).map_err(Failure::input)?;
            prepare_all(&file, &flags).map_err(Failure::input)
        }
        None => Ok((vec![flags.prepare().map_err(|fault| Failure::Input(fault.cause))?], false)),
    }
}

/// The learning curve of a network that lies in a run folder. A damaged log costs only the curve.
fn curve(player: &Player) -> Option<Curve> {
    let model = model_path(player.path().filter(|_| player.exact_table().is_none())?);
    let points = learning_curve(model.parent()?).inspect_err(|error| {
        if error.kind() != io::ErrorKind::NotFound {
            note(format!("note: no learning curve for {}: {error}", player.name()));
        }
    });
    let points = points.ok()?;
    (!points.is_empty()).then(|| Curve { name: player.name().to_owned(), points })
}

/// One curve for each run, under the name of the first agent from it.
fn curves(evaluation: &Prepared) -> Vec<Curve> {
    let mut curves: Vec<Curve> = Vec::new();
    for curve in evaluation.players.iter().filter_map(curve) {
        if curves.iter().all(|earlier| earlier.points != curve.points) {
            curves.push(curve);
        }
    }
    curves
}

fn page(evaluations: &[Prepared], reports: &[Report]) -> String {
    let curves: Vec<_> = evaluations.iter().map(curves).collect();
    let section = |nth: usize| Section {
        title: evaluations[nth].title.as_deref(),
        report: &reports[nth],
        curves: &curves[nth],
    };
    report::html(&(0..reports.len()).map(section).collect::<Vec<_>>())
}

/// The files that the evaluations read, which no output may replace.
fn inputs(arguments: &Arguments, evaluations: &[Prepared]) -> Claims {
    let mut claims = Claims::default();
    if let Some(config) = arguments.config.as_ref().filter(|name| Path::new(name).is_file()) {
        claims.read("the config", config);
    }
    let record = arguments.record.as_deref().and_then(file_of);
    record.into_iter().for_each(|path| claims.read("the record", path));
    for Prepared { players, exact, .. } in evaluations {
        let models = players.iter().filter_map(Player::path).chain(exact.as_deref());
        models.for_each(|model| claim_model(&mut claims, model));
    }
    claims
}

fn tables(evaluation: &Prepared, report: &Report, markdown: bool) -> String {
    match (&evaluation.title, markdown) {
        (Some(title), true) => {
            format!("### {}\n\n{}", report::markdown_text(title), report::markdown(report))
        }
        (None, true) => report::markdown(report),
        (Some(title), false) => format!("{}\n{}", report::printable(title), report::text(report)),
        (None, false) => report::text(report),
    }
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let site = arguments.site.as_deref().map(SiteHints::open).transpose()?;
    let (evaluations, sections) = prepare(&arguments, site.as_ref())?;
    let interrupt = Interrupt::catch()?;
    let mut claims = inputs(&arguments, &evaluations);
    site.iter().flat_map(SiteHints::files).for_each(|file| claims.read("the site's file", file));
    let mut create = |flag: &str, path: &Option<PathBuf>| {
        path.as_ref().map(|path| claims.create(flag, path)).transpose().map_err(Failure::input)
    };
    let (csv, html) = (create("--csv", &arguments.csv)?, create("--html", &arguments.html)?);
    let mut csv = csv.map(GameCsv::new).transpose().map_err(Failure::input)?;

    let mut reports = Vec::new();
    for evaluation in &evaluations {
        reports.push(play(evaluation, csv.as_mut(), &interrupt)?);
    }
    // Files come first, so that they are whole even if nobody reads the output. A file that fails
    // costs neither the other nor the printed results.
    let csv = csv.map_or(Ok(()), |csv| csv.finish()?.commit());
    let html =
        html.map_or(Ok(()), |html| html.commit_with(page(&evaluations, &reports).as_bytes()));
    let printed = match (json, sections) {
        (true, true) => say_json(&serde_json::json!({ "evaluations": reports })),
        (true, false) => say_json(&reports[0]),
        (false, _) if site.is_some() => {
            let write = if arguments.markdown { Table::markdown } else { Table::text };
            say(report::by_size(&reports).each_ref().map(write).join("\n")
                + "\n± is a 95% interval.")
        }
        (false, _) => {
            let both = evaluations.iter().zip(&reports);
            let parts =
                both.map(|(evaluation, report)| tables(evaluation, report, arguments.markdown));
            say(parts.collect::<Vec<_>>().join("\n").trim_end())
        }
    };
    csv.and(html).map_err(Failure::writing).and(printed)
}
