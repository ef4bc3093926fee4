//! `g2048 positions`.

use std::path::PathBuf;

use g2048_eval::numbers::grouped;
use g2048_eval::{GameRange, Pick};
use g2048_train::Positions;

use super::games::NotationFlags;
use super::plan_flags::PlanFlags;
use crate::failure::Outcome;
use crate::output::{mention, say, say_json};
use crate::watch::Watch;

/// Write a position set: boards from agents' games or from records, for other games to start from
#[derive(clap::Args)]
pub struct Arguments {
    /// An agent, as for `eval`, or one or more records, as for `analyse`
    #[arg(id = "record", value_name = "AGENT|RECORD", required = true)]
    sources: Vec<String>,
    /// The file to write, with a board a line
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many games each agent plays, or their numbers [default: 100]
    #[arg(long, value_name = "N|FIRST-LAST")]
    games: Option<GameRange>,
    /// Take each game's first board whose tiles sum to N or more
    #[arg(long, value_name = "N", value_parser = super::count, group = "boards")]
    at_sum: Option<u64>,
    /// Take the board N moves before the end of each lost game
    #[arg(long, value_name = "N", value_parser = super::count, group = "boards")]
    before_loss: Option<u64>,
    /// Take N boards in all, at random from every move of every game
    #[arg(long, value_name = "N", value_parser = super::count, group = "boards", default_value = "1000")]
    sample: u64,
    #[command(flatten)]
    plan: PlanFlags,
    #[command(flatten)]
    notation: NotationFlags,
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let Arguments { sources, out, games, at_sum, before_loss, sample, plan, notation } = arguments;
    let pick = at_sum.map(Pick::AtSum).or(before_loss.map(Pick::BeforeLoss));
    let (mut request, reading) = (plan.request(Vec::new()), notation.reading(plan.rules));
    (request.games, request.exponents) = (games, Some(reading.exponents));
    request.hex_order = reading.hex_order;
    let job =
        Positions::open(&sources, &request, reading, pick.unwrap_or(Pick::Sample(sample)), &out)?;
    mention(job.notices());
    let watch = Watch::new()?;
    let written = job.run(&watch)?;
    watch.finish();
    if json {
        return say_json(&written);
    }
    let [positions, games] = [written.positions as f64, written.games as f64].map(grouped);
    say(format!("Wrote {} ({positions} positions from {games} games).", written.out))
}
