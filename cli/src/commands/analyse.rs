//! `g2048 analyse`.

use std::io::Write;
use std::path::PathBuf;

use g2048_agents::review::Review;
use g2048_eval::Monitor;
use g2048_eval::report::{review_html, review_text};
use g2048_files::Claims;
use g2048_train::claim_model;

use super::games::{GameFlags, file_of};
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
    let record = arguments.game.open(Some(&player), 1)?;
    let last = arguments.last.map(|last| usize::try_from(last).unwrap_or(usize::MAX));
    let mut review = Review::new(&record, last).map_err(Failure::input)?;

    let mut claims = Claims::default();
    let source = arguments.game.record.as_deref().and_then(file_of);
    source.into_iter().for_each(|path| claims.read("the record", path));
    player.path().into_iter().for_each(|model| claim_model(&mut claims, model));
    let html = arguments.html.map(|path| claims.create("--html", path));
    let html = html.transpose().map_err(Failure::input)?;

    let mut agent = player.reviewer(&record).map_err(Failure::input)?;
    super::introduce(&player, record.env().rules().size());
    let watch = Watch::new()?;
    while review.next_board().is_some() {
        if watch.stopped() {
            return Err(Failure::Interrupted);
        }
        review.judge_next(agent.as_mut()).map_err(Failure::input)?;
        watch.progress(review.progress(), &format_args!("{} moves judged", review.moves().len()));
    }
    watch.finish();

    let page = |mut html: g2048_files::AtomicFile| {
        write!(html, "{}", review_html(&review, player.name()))?;
        html.commit()
    };
    let written = html.map_or(Ok(()), page);
    let printed = if json { say(review.json()) } else { say(review_text(&review, player.name())) };
    written.map_err(Failure::writing).and(printed)
}
