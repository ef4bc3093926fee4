//! `g2048 play`, and the animation of `g2048 replay`.

mod board;
mod event_loop;
pub mod keys;
pub mod layout;
mod state;
pub mod summary;
mod terminal;
#[cfg(test)]
mod tests;
mod thinker;
mod view;

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use g2048_agents::Player;
use g2048_env::Record;

pub use self::event_loop::{FRAME, broken};
pub use self::state::{Action, DEFAULT_DELAY_MS, Ending, Mode, State, next_turn};
pub use self::terminal::{Terminal, is_interactive};
use super::games::GameFlags;
use super::saves::{Keeper, SaveFlags, unsaved};
use crate::failure::{Failure, Outcome};
use crate::output::{say, say_json};

/// Random game numbers go up to this, so that they are easy to pass on.
const RANDOM_GAMES: u64 = 999_999;
/// A kill loses no more of a game than this.
const SAVE_EVERY: Duration = Duration::from_secs(2);

/// Play in the terminal, with undo, hints and autoplay
#[derive(clap::Args)]
#[command(mut_arg("resume", |resume| resume.conflicts_with_all(["game", "moves", "size", "spawns", "four_probability"])))]
pub struct Arguments {
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    saving: SaveFlags,
    /// The agent behind hints and autoplay
    #[arg(long, default_value = "builtin")]
    agent: String,
}

pub fn random_game() -> u64 {
    1 + RandomState::new().hash_one(0) % RANDOM_GAMES
}

/// Saves the games that were left for a new one, and then the present one.
fn save(keeper: &mut Keeper, state: &mut State) -> std::io::Result<()> {
    while let Some(left) = state.left.front() {
        keeper.save(left)?;
        keeper.turn_page();
        state.left.pop_front();
    }
    keeper.save(&state.record)
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    if !is_interactive() {
        return Err(Failure::input(
            "`play` needs a terminal for its input and output; scripts can use `replay` and `hint`",
        ));
    }
    let player = super::open_player(&arguments.agent)?;
    let (mut keeper, resumed) = arguments.saving.open("play")?;
    let record = resumed.map_or_else(
        || arguments.game.open(Some(&player), random_game()).map(|game| game.record),
        Ok,
    )?;
    super::introduce(&player, *record.env().rules());

    let (mut state, mut last_save) = (State::playing(record), Instant::now());
    let ending = event_loop::run(&mut state, &player, |state| {
        if last_save.elapsed() >= SAVE_EVERY {
            state.is_unsaved = save(&mut keeper, state).is_err();
            last_save = Instant::now();
        }
    });
    let saved = save(&mut keeper, &mut state);
    let ending = ending?;

    let told = if json {
        say_json(&state.record.json())
    } else {
        say(summary::farewell(&state.record, keeper.path().filter(|_| saved.is_ok())))
    };
    saved.map_err(unsaved)?;
    if ending == Ending::Interrupted { Err(Failure::Interrupted) } else { told }
}

/// Shows a game that the person cannot change, and returns it as it stood at the end.
pub fn watch(mut state: State, player: &Player) -> Outcome<Record> {
    match event_loop::run(&mut state, player, |_| {})? {
        Ending::Done => Ok(state.record.until(state.made())),
        Ending::Interrupted => Err(Failure::Interrupted),
    }
}
