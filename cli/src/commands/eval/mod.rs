//! `g2048 eval`.

mod watch;

use std::io;
use std::path::{Path, PathBuf};

use g2048_agents::Player;
use g2048_agents::stored::model_path;
use g2048_env::{Rules, Size, notation};
use g2048_eval::GameRange;
use g2048_eval::report::numbers::grouped;
use g2048_eval::report::{self, Curve, ReportFiles, Section, Style};
use g2048_eval::suite::{Prepared, Request, prepare_all};
use g2048_files::Claims;
use g2048_files::config::ConfigFile;
use g2048_train::{SweepEvaluation, claim_model, learning_curve};
use serde_json::json;

use self::watch::play;
pub(super) use self::watch::{Watch, failure};
use super::RuleFlags;
use super::games::{NotationFlags, file_of, read_record};
use super::site::SiteHints;
use super::table_flags::TableFlags;
use crate::failure::{Failure, Outcome};
use crate::interrupt::Interrupt;
use crate::output::{note, say, say_json};

/// Play agents on the same numbered games, and compare them
#[derive(clap::Args)]
pub struct Arguments {
    /// random, corner, alternate, expectimax, minimax, builtin, a model or a sweep folder, with options such as :depth=2,name=deep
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
    /// How many games, or their numbers [default: 1-1000, or 1-200 for a site]
    #[arg(long, value_name = "N|FIRST-LAST")]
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
    #[command(flatten)]
    tables: TableFlags,
}

impl Arguments {
    fn files(&self, inputs: Claims) -> Outcome<ReportFiles> {
        ReportFiles::create(self.csv.as_ref(), self.html.as_ref(), &self.tables.table, inputs)
            .map_err(Failure::input)
    }

    /// Files come first, so that they are whole even if nobody reads the output. One that fails does
    /// not cost the printed results.
    fn finish(
        &self,
        files: ReportFiles,
        json: Option<&impl serde::Serialize>,
        tables: impl Fn(Style) -> String,
        page: impl FnOnce() -> String,
    ) -> Outcome {
        let written = files.commit(&tables, page);
        let printed = json.map_or_else(|| say(tables(self.tables.style()).trim_end()), say_json);
        written.map_err(Failure::writing).and(printed)
    }
}

/// One evaluation a size. A game on a board above 4x4 may never end, so it stops at a tile.
fn prepare_site(site: &SiteHints, flags: &Request) -> Outcome<Vec<Prepared>> {
    let prepare = |size: Size| {
        let is_endless = size.cells() > Size::CLASSIC.cells() && flags.max_moves.is_none();
        let request = Request {
            size: Some(size),
            games: flags.games.or(Some(GameRange::of_count(200))),
            stop_at: flags.stop_at.or(is_endless.then_some(8192)),
            // The page's, whatever a model has learned.
            spawns: Some(Rules::new(size).spawn_table()),
            ..flags.clone()
        };
        request.prepare_after(vec![site.player(size)?]).map_err(|fault| Failure::Input(fault.cause))
    };
    flags.size.map_or_else(|| site.sizes(), |size| vec![size]).into_iter().map(prepare).collect()
}

/// The settings that the flags give.
fn request(arguments: &Arguments) -> Outcome<Request> {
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
    if flags.board.is_some() {
        // It is in tiles now, whatever a config says of its own.
        flags.exponents = Some(false);
    } else {
        let notation = arguments.notation.options(arguments.rules);
        (flags.exponents, flags.hex_order) =
            (notation.exponents.then_some(true), notation.hex_order);
    }
    Ok(flags)
}

/// The evaluations asked for, and whether they are a site's, or a config's `[[evaluation]]` sections.
fn prepare(
    arguments: &Arguments,
    flags: &Request,
    site: Option<&SiteHints>,
) -> Outcome<(Vec<Prepared>, bool)> {
    if let Some(site) = site {
        return Ok((prepare_site(site, flags)?, true));
    }
    match &arguments.config {
        Some(name) => {
            let file =
                ConfigFile::find(name, g2048_eval::suite::SHIPPED).map_err(Failure::input)?;
            prepare_all(&file, flags).map_err(Failure::input)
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

fn claim_record(arguments: &Arguments, claims: &mut Claims) {
    let record = arguments.record.as_deref().and_then(file_of);
    record.into_iter().for_each(|path| claims.read("the record", path));
}

/// The files that the evaluations read, which no output may replace.
fn inputs(arguments: &Arguments, evaluations: &[Prepared]) -> Claims {
    let mut claims = Claims::default();
    if let Some(config) = arguments.config.as_ref().filter(|name| Path::new(name).is_file()) {
        claims.read("the config", config);
    }
    claim_record(arguments, &mut claims);
    for Prepared { players, exact, .. } in evaluations {
        let models = players.iter().filter_map(Player::path).chain(exact.as_deref());
        models.for_each(|model| claim_model(&mut claims, model));
    }
    claims
}

fn run_sweeps(arguments: &Arguments, sweeps: &SweepEvaluation, json: bool) -> Outcome {
    let interrupt = Interrupt::catch()?;
    let mut claims = sweeps.inputs();
    claim_record(arguments, &mut claims);
    let mut files = arguments.files(claims)?;
    let mut reports = Vec::new();
    for number in 0..sweeps.agents() {
        let evaluation = sweeps.prepare(number).map_err(|fault| Failure::Input(fault.cause))?;
        let report = play(&evaluation, files.games.as_mut(), &interrupt)?;
        let (name, mean) =
            (report::printable(&report.agents[0].agent), grouped(report.agents[0].score.mean));
        note(format!("{} of {}, {name}: mean {mean}", number + 1, sweeps.agents()));
        reports.push(report);
    }
    let report = sweeps.report(&reports);
    arguments.finish(files, json.then_some(&report), |style| report.tables(style), || report.html())
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let site = arguments.site.as_deref().map(SiteHints::open).transpose()?;
    let flags = request(&arguments)?;
    if site.is_none()
        && arguments.config.is_none()
        && let Some(sweeps) =
            SweepEvaluation::new(&flags).map_err(|fault| Failure::Input(fault.cause))?
    {
        return run_sweeps(&arguments, &sweeps, json);
    }
    let (evaluations, has_sections) = prepare(&arguments, &flags, site.as_ref())?;
    let interrupt = Interrupt::catch()?;
    let mut claims = inputs(&arguments, &evaluations);
    site.iter().flat_map(SiteHints::files).for_each(|file| claims.read("the site's file", file));
    let mut files = arguments.files(claims)?;

    let mut reports = Vec::new();
    for evaluation in &evaluations {
        reports.push(play(evaluation, files.games.as_mut(), &interrupt)?);
    }
    let curves_of =
        |evaluation| if arguments.html.is_some() { curves(evaluation) } else { Vec::new() };
    let curves: Vec<_> = evaluations.iter().map(curves_of).collect();
    let section = |nth: usize| Section {
        title: evaluations[nth].title.as_deref(),
        report: &reports[nth],
        curves: &curves[nth],
    };
    let sections: Vec<Section> = (0..reports.len()).map(section).collect();
    let object = if has_sections { json!({ "evaluations": reports }) } else { json!(reports[0]) };
    let tables = |style| match site {
        Some(_) => report::by_size(&reports, style),
        None => report::tables(&sections, style),
    };
    arguments.finish(files, json.then_some(&object), tables, || report::html(&sections))
}
