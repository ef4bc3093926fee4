//! `g2048 tables distil`.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use g2048_agents::{Player, Turn};
use g2048_env::{Env, Grid};
use g2048_eval::GameRange;
use g2048_eval::Monitor;
use g2048_eval::numbers::grouped;
use g2048_files::OverwriteGuard;
use g2048_tables::{Endgames, Folder};
use rayon::prelude::*;
use serde_json::json;

use crate::commands::solve::sources::open_tables;
use crate::commands::{byte_count, open_player};
use crate::failure::{Failure, Outcome};
use crate::output::{bytes, say, say_json};
use crate::watch::Watch;

#[derive(clap::Args)]
pub struct Arguments {
    /// Tables from `solve --pattern`, and extracts to carry over as they are [default: the built tables]
    #[arg(value_name = "TABLE")]
    sources: Vec<PathBuf>,
    /// The file to write, such as 4x4.endgames
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The most that it may take
    #[arg(long, value_name = "SIZE", default_value = "3MB", value_parser = byte_count)]
    max_size: u64,
    /// The network whose games show where play comes into the tables
    #[arg(long, default_value = "builtin:depth=2")]
    agent: String,
    /// How many of those games, from number 1000001; or their numbers
    #[arg(long, value_name = "N|FIRST-LAST", default_value = "200")]
    games: GameRange,
    /// In place of games, a position set of the boards on which play comes in
    #[arg(long, value_name = "FILE", conflicts_with_all = ["agent", "games"])]
    starts: Option<PathBuf>,
}

pub fn run(folder: &Folder, arguments: Arguments, json: bool) -> Outcome {
    let Arguments { sources, out, max_size, agent, games, starts } = arguments;
    // Past the games that figures are reported on.
    let games = games.counted_from(1_000_001);
    let tables = Arc::new(if sources.is_empty() {
        folder.open().map_err(Failure::input)?
    } else {
        open_tables(&sources)?
    });
    tables.verify_for_play().map_err(Failure::input)?;
    let player = open_player(&agent)?.joined_to(tables.clone()).map_err(Failure::input)?;
    let mut guard = OverwriteGuard::default();
    g2048_train::guard_player(&mut guard, &player);
    for (name, _) in folder.sets().into_iter().flat_map(|set| set.tables()) {
        guard.read("the table", folder.file(&name));
    }
    folder.others().iter().for_each(|path| guard.read("the table", path));
    starts.iter().for_each(|path| guard.read("--starts", path));
    let file = guard.create("--out", &out).map_err(Failure::input)?;

    let (watch, done) = (Watch::new()?, AtomicU64::new(0));
    let played = (games.first()..=games.last()).into_par_iter().map(|game| {
        let started = done.fetch_add(1, Ordering::Relaxed);
        watch.progress(
            started as f64 / games.count() as f64,
            &format_args!("{started} games played"),
        );
        entries(&player, &tables, game, &watch)
    });
    let entries = match starts.map(|path| g2048_files::read_positions(&path, &Default::default())) {
        Some(starts) => starts.map_err(Failure::input)?.boards().to_vec(),
        None => played.collect::<Outcome<Vec<_>>>()?.concat(),
    };
    watch.finish();

    let distilled = tables.distil(&entries, max_size).map_err(Failure::input)?;
    let kept = Endgames::read(&distilled).map_err(Failure::job)?;
    let kept: u64 = kept.tables().map(|table| table.afterstates()).sum();
    if watch.stopped() {
        return Err(Failure::Interrupted);
    }
    file.commit_with(&distilled).map_err(Failure::writing)?;
    let (out, size) = (out.display().to_string(), distilled.len() as u64);
    if json {
        return say_json(&json!({"out": out, "bytes": size, "afterstates": kept}));
    }
    say(format!("{out} holds {} afterstates in {}.", grouped(kept as f64), bytes(size)))
}

/// The boards of one game at which play comes into a table.
fn entries(player: &Player, tables: &Endgames, game: u64, watch: &Watch) -> Outcome<Vec<Grid>> {
    let rules = tables.rules().unwrap_or_default();
    let mut agent = player.agent(rules).map_err(Failure::input)?;
    let (mut env, mut moves) = (Env::new(rules, game), 0);
    let (mut entries, mut last_goal) = (Vec::new(), None);
    while let Some(turn) = Turn::new(*env.board(), game, moves) {
        if watch.stopped() {
            return Err(Failure::Interrupted);
        }
        let outlook = tables.outlook(&turn.board, 0).map_err(Failure::input)?;
        let route = tables.route(&turn.board, 256, 0).map_err(Failure::input)?;
        let route = route.filter(|route| route.footing > 0.5).map(|route| route.outlook);
        let goal = outlook.or(route).map(|outlook| outlook.goal);
        if goal.is_some() && goal != last_goal {
            entries.push(turn.board);
        }
        env.step(agent.choose(&turn));
        (moves, last_goal) = (moves + 1, goal);
    }
    Ok(entries)
}
