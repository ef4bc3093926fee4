//! `g2048 play`, and the animation of `g2048 replay`.

mod board;
mod event_loop;
mod keys;
mod state;
pub mod summary;
mod terminal;
#[cfg(test)]
mod tests;
mod thinker;
mod view;

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use g2048_agents::Player;
use g2048_env::Record;

pub use self::state::{DEFAULT_DELAY_MS, next_turn};
use self::state::{Ending, State};
pub use self::terminal::is_interactive;
use super::RuleFlags;
use crate::failure::{Failure, Outcome};
use crate::output::{say, say_json};

/// Random game numbers go up to this, so that they are easy to pass on.
const RANDOM_GAMES: u64 = 999_999;

/// Play in the terminal, with undo, hints and autoplay
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    rules: RuleFlags,
    /// The game number, which decides every new tile [default: a random one]
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// The agent behind hints and autoplay
    #[arg(long, default_value = "builtin")]
    agent: String,
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    if !is_interactive() {
        return Err(Failure::input(
            "`play` needs a terminal for its input and output; scripts can use `replay` and `hint`",
        ));
    }
    let player = super::open_player(&arguments.agent)?;
    let rules = arguments.rules.rules(Some(&player))?;
    super::introduce(&player, rules.size());
    let game = arguments.game.unwrap_or_else(|| 1 + RandomState::new().hash_one(0) % RANDOM_GAMES);
    let mut state = State::playing(Record::new(rules, game));
    let ending = event_loop::run(&mut state, &player)?;

    let record = &state.record;
    let told = if json {
        say_json(&summary::json(record))
    } else {
        // The score comes last, since the moves of a long game fill the screen.
        let (command, result) = (summary::replay_command(record), summary::text(record));
        say(format!("To repeat this game:\n{command}\n\n{result}"))
    };
    if ending == Ending::Interrupted { Err(Failure::Interrupted) } else { told }
}

/// Shows a player finishing a game, and returns the finished game.
pub fn watch(record: Record, player: &Player, delay: Duration) -> Outcome<Record> {
    let mut state = State::watching(record, delay);
    match event_loop::run(&mut state, player)? {
        Ending::Done => Ok(state.record),
        Ending::Interrupted => Err(Failure::Interrupted),
    }
}
