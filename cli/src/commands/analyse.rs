//! `g2048 analyse`.

use std::path::PathBuf;

use g2048_eval::report::review_text;

use super::games::GameFlags;
use crate::failure::{Failure, Outcome};
use crate::output::say;
use crate::watch::Watch;

/// Review a game: grade each move, and show where it was lost
#[derive(clap::Args)]
#[command(mut_arg("record", |record| record.required_unless_present("moves")))]
#[command(mut_arg("game", |game| game.required_unless_present_any(["record", "board"])))]
pub struct Arguments {
    #[command(flatten)]
    game: GameFlags,
    /// The agent whose values grade the moves
    #[arg(long, default_value = "builtin")]
    agent: String,
    /// Review only the last moves
    #[arg(long, value_name = "N", value_parser = super::count)]
    last: Option<u64>,
    /// Write the review as one web page, with the game's curve and a board to step through
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let player = super::open_player(&arguments.agent)?;
    let game = arguments.game.open(Some(&player), 1)?;
    let last = arguments.last.map(|last| usize::try_from(last).unwrap_or(usize::MAX));
    super::introduce(&player, game.record.env().rules().size());
    let (watch, html) = (Watch::new()?, arguments.html.as_deref());
    let (review, written) = g2048_train::review(&game, &player, (last, html), &watch)?;
    watch.finish();
    let printed = if json { say(review.json()) } else { say(review_text(&review, player.name())) };
    written.map_err(Failure::writing).and(printed)
}
