//! `g2048 drill`.

mod deck;
mod keyboard;
mod piped;
mod progress;
mod report;
mod round;
mod session;

use self::deck::Deck;
use self::progress::Store;
use self::session::Session;
use super::games::CellFlags;
use super::play::is_interactive;
use crate::failure::{Failure, Outcome};
use crate::output::{say, say_json};

/// Practise positions, with each move graded at once. Misses come back until they are played right
#[derive(clap::Args)]
pub struct Arguments {
    /// 2048, block, snake, broken, mistakes, a position set, or a record [default: show the progress]
    #[arg(value_name = "SET|FILE")]
    source: Option<String>,
    /// The first position's game number, which picks its line and its new tiles [default: random]
    #[arg(long, value_name = "N", requires = "source")]
    game: Option<u64>,
    /// The agent whose values grade the moves
    #[arg(long, default_value = "builtin")]
    agent: String,
    #[command(flatten)]
    cells: CellFlags,
}

pub fn run(Arguments { source, game, agent, cells }: Arguments, json: bool) -> Outcome {
    let store = Store::open().map_err(Failure::input)?;
    let Some(source) = source else {
        let sets = report::sets(store.progress());
        return if json { say_json(&report::sets_json(&sets)) } else { say(report::menu(&sets)) };
    };
    let player = super::open_player(&agent)?;
    let deck = Deck::open(&source, cells, &player, store.progress())?;
    deck.starts.iter().for_each(|starts| super::introduce(&player, player.rules_on(starts.size())));
    let mut session = Session::start(deck, player, store, game)?;
    let played = match &session.round {
        None => Ok(()),
        Some(_) if is_interactive() => keyboard::run(&mut session),
        Some(_) => piped::run(&mut session, !json),
    };
    let saved = session.close_round();
    played.and(saved)?;
    if json { say_json(&report::json(&session)) } else { say(report::farewell(&session)) }
}
