//! `g2048 eval`.

use std::path::PathBuf;

use g2048_env::{Rules, Size, notation};
use g2048_eval::GameRange;
use g2048_eval::suite::{Prepared, Request};
use g2048_files::{Opened, OverwriteGuard};
use g2048_train::{Evaluation, Layout, Outputs};

use super::games::{NotationFlags, read_record};
use super::plan_flags::PlanFlags;
use super::site::SiteHints;
use super::stage_flags::StageFlags;
use super::table_flags::TableFlags;
use crate::failure::{Failure, Outcome};
use crate::output::{mention, say, say_json};
use crate::watch::Watch;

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
    #[arg(long, value_name = "DIR", conflicts_with_all = ["config", "board", "record", "starts", "spawns", "four_probability"])]
    site: Option<PathBuf>,
    #[command(flatten)]
    plan: PlanFlags,
    /// Start every game from this board, such as "2 0 0/0 4 0/0 0 8", with a score of 0
    #[arg(long, allow_hyphen_values = true, conflicts_with = "starts")]
    board: Option<String>,
    /// Start every game from the last board of this record
    #[arg(long, conflicts_with_all = ["board", "starts"])]
    record: Option<String>,
    #[command(flatten)]
    notation: NotationFlags,
    /// How many games, or their numbers [default: 1000; 200 for a site; up to a million until decided]
    #[arg(long, value_name = "N|FIRST-LAST")]
    games: Option<GameRange>,
    /// Stop once one of two agents is ahead, or both are within the margin: in score, or in the rate of --stop-at
    #[arg(long)]
    until_decided: bool,
    /// The difference that counts as none: a share of the mean score, or a difference of rates [default: 0.02]
    #[arg(long, value_name = "FRACTION", allow_negative_numbers = true)]
    margin: Option<f64>,
    /// Find node budgets at which a move takes this many milliseconds, print them, and play with those
    #[arg(long, value_name = "MS", allow_negative_numbers = true)]
    equal_time: Option<f64>,
    #[command(flatten)]
    by_stage: StageFlags,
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

/// The settings that the flags give. The file of a record is added to the `inputs`.
fn request(arguments: &Arguments, inputs: &mut OverwriteGuard) -> Outcome<Request> {
    let mut flags = arguments.plan.request(arguments.agents.clone());
    (flags.games, flags.exact) = (arguments.games, arguments.exact.clone());
    (flags.until_decided, flags.margin) =
        (arguments.until_decided.then_some(true), arguments.margin);
    (flags.stages, flags.tables) =
        (arguments.by_stage.stages.clone(), arguments.by_stage.tables.clone());
    flags.equal_time = arguments.equal_time;
    let reading = arguments.notation.reading(arguments.plan.rules);
    if let Some(text) = &arguments.board {
        let board = notation::parse(text, &reading.notation());
        flags.board =
            Some(board.map_err(|error| Failure::input(format!("--board: {error}")))?.to_line());
    }
    if let Some(source) = &arguments.record {
        let Opened { record, file, .. } = read_record(source, reading)?;
        file.iter().for_each(|file| inputs.read("the record", file));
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
        (flags.exponents, flags.hex_order) = (reading.exponents.then_some(true), reading.hex_order);
    }
    Ok(flags)
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let mut inputs = OverwriteGuard::default();
    let (request, style) = (request(&arguments, &mut inputs)?, arguments.tables.style());
    let Arguments { csv, html, tables, site, config, .. } = arguments;
    let mut outputs = Outputs { csv, html, tables: tables.table, inputs };
    let watch = Watch::new()?;
    let evaluation = match site.as_deref().map(SiteHints::open).transpose()? {
        Some(site) => {
            site.files().for_each(|file| outputs.inputs.read("the site's file", file));
            Evaluation::of(prepare_site(&site, &request)?, Layout::BySize, outputs)?
        }
        None => Evaluation::open(&request, config.as_deref(), outputs)?,
    };
    mention(evaluation.notices());
    let results = evaluation.run(&watch)?;
    watch.finish();
    let printed =
        if json { say_json(&results.json) } else { say((results.tables)(style).trim_end()) };
    results.unwritten.map_or(printed, |error| Err(Failure::writing(error)))
}
