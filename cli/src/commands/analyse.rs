//! `g2048 analyse`.

use std::path::PathBuf;

use g2048_agents::Player;
use g2048_files::{Opened, Source};
use g2048_train::Analysis;

use super::games::GameFlags;
use super::stage_flags::StageFlags;
use crate::failure::{Failure, Outcome};
use crate::output::{mention, say, say_json};
use crate::watch::Watch;

/// Review a game: grade each move, and show where it was lost. Of several games, sum up the habits
#[derive(clap::Args)]
#[command(mut_arg("record", |record| record.index(1).required_unless_present("moves")))]
#[command(mut_arg("game", |game| game.required_unless_present_any(["record", "board"])))]
pub struct Arguments {
    #[command(flatten)]
    game: GameFlags,
    /// Further games of the same player
    #[arg(index = 2, value_name = "MORE", conflicts_with = "moves")]
    more: Vec<String>,
    /// The agent whose values grade the moves
    #[arg(long, default_value = "builtin")]
    agent: String,
    /// Review only the last moves
    #[arg(long, value_name = "N", value_parser = super::count)]
    last: Option<u64>,
    /// Write the review as one web page, with the game's curve and a board to step through
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    by_stage: StageFlags,
}

/// Every game of every record, or else the one that the flags describe.
fn games(
    Arguments { game, more, .. }: &Arguments,
    player: &Player,
) -> Outcome<Vec<(String, Opened)>> {
    if !game.moves.is_empty() {
        return Ok(vec![(String::new(), game.open(Some(player), 1)?)]);
    }
    let (reading, mut games) = (game.notation.reading(game.rules), Vec::new());
    for source in game.record.iter().chain(more) {
        let read = Source::named(source).and_then(|source| reading.games(&source));
        games.extend(read.map_err(Failure::Input)?);
    }
    mention(games.iter().find_map(|(_, game)| game.notice.as_ref()));
    Ok(games)
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let player = super::open_player(&arguments.agent)?;
    let games = games(&arguments, &player)?;
    let Arguments { last, html, by_stage: StageFlags { stages, tables }, .. } = arguments;
    let last = last.map(|last| usize::try_from(last).unwrap_or(usize::MAX));
    super::introduce(&player, *games[0].1.record.env().rules());
    let watch = Watch::new()?;
    let reviewed = Analysis { last, html, tables, stages }.run(&games, &player, &watch)?;
    watch.finish();
    let printed = match (&reviewed.single, json) {
        (Some(review), true) => say(review.json_with(reviewed.summary())),
        (None, true) => say_json(&reviewed.all),
        (_, false) => say(reviewed.text(player.name())),
    };
    reviewed.unwritten.map_or(printed, |error| Err(Failure::writing(error)))
}
