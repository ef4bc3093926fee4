//! `g2048 replay`.

use std::time::Duration;

use g2048_eval::Plan;

use super::games::GameFlags;
use super::play::{self, DEFAULT_DELAY_MS, State, next_turn, summary};
use crate::failure::{Failure, Outcome};
use crate::output::say;

/// Step through a recorded game, repeat one from its moves, or watch an agent play
#[derive(clap::Args)]
#[command(mut_arg("game", |game| game.required_unless_present_any(["record", "board"])))]
#[command(mut_arg("moves", |moves| moves.required_unless_present_any(["record", "agent"])))]
pub struct Arguments {
    #[command(flatten)]
    game: GameFlags,
    /// The agent that plays on
    #[arg(long, conflicts_with = "moves")]
    agent: Option<String>,
    /// Stop the agent after this many moves
    #[arg(long, value_name = "N", default_value_t = Plan::MAX_MOVES, value_parser = super::count)]
    max_moves: u64,
    /// Milliseconds between moves, on a terminal
    #[arg(long, value_name = "MS", default_value_t = DEFAULT_DELAY_MS, conflicts_with = "moves")]
    delay: u64,
}

pub fn run(mut arguments: Arguments, json: bool) -> Outcome {
    let player = arguments.agent.as_deref().map(super::open_player).transpose()?;
    let (is_shown, delay) =
        (play::is_interactive() && !json, Duration::from_millis(arguments.delay));
    let is_viewed = is_shown && player.is_none() && arguments.game.record.is_some();
    // The viewer opens at that move, and can still go past it.
    let at = arguments.game.notation.at.take_if(|_| is_viewed).unwrap_or(0);
    let mut record = arguments.game.open(player.as_ref(), 1)?.record;
    let rules = *record.env().rules();
    if let Some(player) = player {
        super::introduce(&player, rules);
        let limit = arguments.max_moves.saturating_add(record.env().moves());
        record = record.with_max_moves(limit);
        if is_shown {
            record = play::watch(State::watching(record, delay), &player)?;
        } else {
            let mut agent = player.agent(rules).map_err(Failure::input)?;
            while let Some(turn) = next_turn(&record) {
                record.step(agent.choose(&turn)).map_err(Failure::input)?;
            }
        }
    } else if is_viewed {
        record = play::watch(State::viewing(record, at, delay), &super::open_player("builtin")?)?;
    }
    if json { say(&record) } else { say(summary::text(&record)) }
}
