//! `g2048 replay`.

use std::time::Duration;

use g2048_env::Record;
use g2048_eval::Plan;

use super::RuleFlags;
use super::play::{self, DEFAULT_DELAY_MS, next_turn, summary};
use crate::failure::{Failure, Outcome};
use crate::output::{say, say_json};

/// Replay a numbered game from its moves, or watch an agent play it
#[derive(clap::Args)]
pub struct Arguments {
    /// The game number
    #[arg(long, value_name = "N")]
    game: u64,
    #[command(flatten)]
    rules: RuleFlags,
    /// The moves, as the letters U, R, D and L
    #[arg(
        long,
        value_name = "URDL",
        num_args = 1..,
        required_unless_present = "agent",
        conflicts_with = "agent"
    )]
    moves: Vec<String>,
    /// The agent that plays
    #[arg(long)]
    agent: Option<String>,
    /// Stop the agent after this many moves
    #[arg(long, value_name = "N", default_value_t = Plan::MAX_MOVES, value_parser = super::count)]
    max_moves: u64,
    /// Milliseconds between the agent's moves, when it is watched on a terminal
    #[arg(long, value_name = "MS", default_value_t = DEFAULT_DELAY_MS, conflicts_with = "moves")]
    delay: u64,
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let player = arguments.agent.as_deref().map(super::open_player).transpose()?;
    let rules = arguments.rules.rules(player.as_ref())?;
    let mut record = Record::new(rules, arguments.game);
    if let Some(player) = player {
        super::introduce(&player, rules.size());
        record = record.with_max_moves(arguments.max_moves);
        if play::is_interactive() && !json {
            record = play::watch(record, &player, Duration::from_millis(arguments.delay))?;
        } else {
            let mut agent = player.agent(rules).map_err(Failure::input)?;
            while let Some(turn) = next_turn(&record) {
                record.step(agent.choose(&turn)).map_err(Failure::input)?;
            }
        }
    }
    let played = record.play(&arguments.moves.concat());
    played.map_err(|error| Failure::input(format!("--moves: {error}")))?;
    if json { say_json(&summary::json(&record)) } else { say(summary::text(&record)) }
}
