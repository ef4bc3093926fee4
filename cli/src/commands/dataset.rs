//! `g2048 dataset`.

use std::path::PathBuf;

use g2048_env::FIRST_TRAINING_GAME;
use g2048_eval::GameRange;
use g2048_eval::numbers::grouped;
use g2048_eval::suite::Request;
use g2048_files::Claims;
use g2048_train::claim_model;
use g2048_train::dataset::Dataset;

use super::RuleFlags;
use crate::failure::{Failure, Outcome};
use crate::output::{mention, say, say_json};
use crate::watch::Watch;

/// Write an agent's positions, moves and move values as NumPy's .npz
#[derive(clap::Args)]
pub struct Arguments {
    /// The agent that plays, as for `eval`
    agent: String,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    rules: RuleFlags,
    /// How many games from number 2^33, which no evaluation uses unasked; or their numbers
    #[arg(long, value_name = "N|FIRST-LAST", default_value = "100")]
    games: GameRange,
    /// Threads; the file does not depend on them [default: one a core]
    #[arg(long, value_name = "N", value_parser = super::threads)]
    threads: Option<usize>,
    /// Cut a game short after this many moves [default: 100000]
    #[arg(long, value_name = "N", value_parser = super::count)]
    max_moves: Option<u64>,
    /// Cut a game short when it reaches this tile
    #[arg(long, value_name = "TILE")]
    stop_at: Option<u64>,
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let Arguments { agent, out, rules, games, threads, max_moves, stop_at } = arguments;
    // Past users' evaluation games, and past those that pick a run's best model.
    let first_game = 2 * FIRST_TRAINING_GAME;
    let request = Request {
        agents: vec![agent],
        size: rules.size,
        games: Some(games.counted_from(first_game)),
        four_probability: rules.four_probability,
        spawns: rules.spawns,
        max_moves,
        stop_at,
        threads,
        ..Request::default()
    };
    let prepared = request.prepare().map_err(|fault| Failure::Input(fault.cause))?;
    let (player, plan) = (&prepared.players[0], &prepared.plan);
    let mut claims = Claims::default();
    player.path().into_iter().for_each(|model| claim_model(&mut claims, model));
    claims.write("--out", &out).map_err(Failure::input)?;
    player.agent(plan.rules).map_err(Failure::input)?;
    mention(prepared.notices());
    let watch = Watch::new()?;
    let dataset = Dataset::create(&out, plan).map_err(Failure::input)?;
    let agent = || player.agent(plan.rules).expect("it made an agent before");
    let written = dataset.fill(player.name(), agent, &watch)?;
    watch.finish();
    if json {
        return say_json(&written);
    }
    say(format!(
        "Wrote {} ({} positions from {} games, {:.2} MB).",
        written.out,
        grouped(written.positions as f64),
        grouped(written.games as f64),
        written.bytes as f64 / 1e6
    ))
}
