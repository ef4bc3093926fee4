//! `g2048 hint`.

mod answer;
mod follow;
mod followed;
mod input;
mod reach;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use g2048_agents::{HintError, Hints};
use g2048_env::notation::ParseError;
use g2048_env::{Grid, Record};
use serde_json::json;

use self::answer::{ask, on_one_line, print};
pub use self::input::Input;
use super::RuleFlags;
use super::games::{NotationFlags, read_record};
use super::saves::SaveFlags;
use crate::failure::{Failure, Outcome};
use crate::output::{note, say, say_json, with_flags};

/// Give the best move for a board, and the value of each
#[derive(clap::Args)]
#[command(mut_arg("save", |save| save.requires("follow")))]
#[command(mut_arg("resume", |resume| resume.requires("follow").conflicts_with("image")))]
pub struct Arguments {
    /// The board, such as "2 0 0 0/0 4 0 0/0 0 0 0/0 0 0 2" [default: standard input]
    #[arg(conflicts_with = "batch", allow_hyphen_values = true, value_parser = no_flag)]
    board: Option<String>,
    /// The rest of a board that was not quoted
    #[arg(hide = true, allow_negative_numbers = true)]
    rest: Vec<String>,
    /// Take the board from a PNG or JPEG screenshot
    #[arg(long, value_name = "FILE", conflicts_with_all = ["board", "batch", "exponents", "hex_order"])]
    image: Option<PathBuf>,
    /// Take the last board of a saved game, or of any record that `analyse` reads
    #[arg(long, conflicts_with_all = ["board", "batch", "image"])]
    record: Option<String>,
    /// Give each move's chance of making this tile
    #[arg(long, value_name = "TILE", conflicts_with_all = ["batch", "follow"])]
    reach: Option<u64>,
    /// The games to play after each move, where no table has the chance [default: 2000, or ten seconds' worth]
    #[arg(long, value_name = "N", requires = "reach", value_parser = super::count)]
    rollouts: Option<u64>,
    /// The agent to ask
    #[arg(long, default_value = "builtin")]
    agent: String,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    notation: NotationFlags,
    /// Read a board a line from standard input, and answer each on a line
    #[arg(long, conflicts_with = "follow")]
    batch: bool,
    /// Follow a game: play each hint, and ask only for the new tile
    #[arg(long)]
    follow: bool,
    #[command(flatten)]
    saving: SaveFlags,
}

/// A board may start with a dash, as a frame or an empty cell. A mistyped flag is no board.
fn no_flag(text: &str) -> Result<String, &'static str> {
    match text.strip_prefix("--").or(text.strip_prefix('-')) {
        Some(name) if name.starts_with(char::is_alphabetic) => Err("there is no such flag"),
        _ => Ok(text.to_owned()),
    }
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let player = super::open_player(&arguments.agent)?;
    let (mut input, reading) = (Input::new(), arguments.notation.reading(arguments.rules));
    let (keeper, resumed) = arguments.saving.open("follow")?;
    let read = |source: &str| read_record(source, reading).map(|opened| opened.record);
    let record = resumed.or(arguments.record.as_deref().map(read).transpose()?);
    let rules =
        record.as_ref().map_or(arguments.rules.rules(Some(&player))?, |game| *game.env().rules());
    let mut hints = Hints::new(player.clone(), reading.notation(), Some(rules.spawn_table()));
    if arguments.batch {
        return batch(&mut input, &mut hints, json);
    }
    let record = match record {
        Some(record) => record,
        None => {
            let board = board(&arguments, &mut input, &mut hints)?;
            Record::from_board(hints.rules(board.size()), 0, board).map_err(Failure::input)?
        }
    };
    if arguments.follow {
        // A script's game is kept only where it asks for that.
        let SaveFlags { save, resume } = &arguments.saving;
        let is_kept = save.is_some() || resume.is_some() || io::stdin().is_terminal();
        return follow::run(record, is_kept.then_some(keeper), &mut input, hints, json);
    }
    let env = record.env();
    let answer = ask(&mut hints.for_single_question(), *env.board(), env.moves())?;
    match arguments.reach {
        Some(tile) => reach::run(&player, *env.rules(), &answer, (tile, arguments.rollouts), json),
        None => print(&answer, json),
    }
}

fn board(arguments: &Arguments, input: &mut Input, hints: &mut Hints) -> Outcome<Grid> {
    let words: Vec<&str> =
        arguments.board.iter().chain(&arguments.rest).map(String::as_str).collect();
    let text = match (&arguments.image, words.join(" ")) {
        (Some(image), _) => json!(super::read::board(image)?).to_string(),
        (_, text) if !words.is_empty() && text != "-" => text,
        _ if arguments.follow => input.one_board(|text| hints.parse(text).is_ok())?,
        _ => input.everything()?,
    };
    hints.read(&text).map_err(|error| match error {
        HintError::Text(ParseError::Several) => {
            Failure::input(format!("{error}, or add --batch and give one a line"))
        }
        error => Failure::input(error),
    })
}

/// Prints the hint for one board.
#[cfg(feature = "bot")]
pub fn advise(player: g2048_agents::Player, board: Grid, json: bool) -> Outcome {
    let mut hints = Hints::new(player, Default::default(), None).for_single_question();
    print(&ask(&mut hints, board, 0)?, json)
}

/// A bad line gets an error in its place, so answers stay in step with boards.
fn batch(input: &mut Input, hints: &mut Hints, json: bool) -> Outcome {
    let (mut number, mut refused) = (0, 0);
    while let Some(line) = input.line()? {
        number += 1;
        if line.trim().is_empty() {
            continue;
        }
        match hints.read(&line).map_err(Failure::input).and_then(|board| ask(hints, board, 0)) {
            Ok(answer) if json => print(&answer, true)?,
            Ok(answer) => say(on_one_line(&answer))?,
            Err(Failure::Input(cause)) => {
                refused += 1;
                note(format!("error: line {number}: {cause}"));
                if json {
                    say_json(&json!({"line": number, "error": with_flags(cause)}))?
                } else {
                    say("error")?
                }
            }
            Err(failure) => return Err(failure),
        }
    }
    if refused > 0 {
        Err(Failure::input(format!("{refused} of the lines could not be answered")))
    } else {
        Ok(())
    }
}
