//! `g2048 dataset`.

use std::path::PathBuf;

use g2048_env::FIRST_TRAINING_GAME;
use g2048_eval::GameRange;
use g2048_eval::numbers::grouped;
use g2048_files::OverwriteGuard;
use g2048_train::dataset::Dataset;
use g2048_train::guard_inputs;

use super::games::CellFlags;
use super::plan_flags::PlanFlags;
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
    plan: PlanFlags,
    #[command(flatten)]
    cells: CellFlags,
    /// How many games from number 2^33, which no evaluation uses unasked; or their numbers
    #[arg(long, value_name = "N|FIRST-LAST", default_value = "100")]
    games: GameRange,
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let Arguments { agent, out, plan, cells, games } = arguments;
    let mut request = plan.request(vec![agent]);
    (request.exponents, request.hex_order) = (Some(cells.exponents), cells.hex_order);
    // Past users' evaluation games, and past those that pick a run's best model.
    request.games = Some(games.counted_from(2 * FIRST_TRAINING_GAME));
    let prepared = request.prepare().map_err(|fault| Failure::Input(fault.cause))?;
    let (player, plan) = (&prepared.players[0], &prepared.plan);
    let mut guard = OverwriteGuard::default();
    guard_inputs(&mut guard, &prepared);
    guard.write("--out", &out).map_err(Failure::input)?;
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
