//! `g2048 hint`.

mod answer;
mod follow;
mod input;
mod reader;

use std::path::PathBuf;

use g2048_env::notation::{HexOrder, Options};
use serde_json::json;

use self::answer::{Adviser, on_one_line, print};
use self::input::Input;
use self::reader::Reader;
use super::RuleFlags;
use crate::failure::{Failure, Outcome};
use crate::output::{note, say, say_json};

/// Give the best move for a board, and the value of each
#[derive(clap::Args)]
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
    /// The agent to ask
    #[arg(long, default_value = "builtin")]
    agent: String,
    #[command(flatten)]
    rules: RuleFlags,
    /// Cells are exponents (11), not tiles (2048)
    #[arg(long)]
    exponents: bool,
    /// Which end of a hexadecimal word is the top left cell
    #[arg(long, value_name = "ORDER")]
    hex_order: Option<Order>,
    /// Read a board a line from standard input, and answer each on a line
    #[arg(long, conflicts_with = "follow")]
    batch: bool,
    /// Follow a game: play each hint, and ask only for the new tile
    #[arg(long)]
    follow: bool,
}

/// A board may start with a dash, as a frame or an empty cell. A mistyped flag is no board.
fn no_flag(text: &str) -> Result<String, &'static str> {
    match text.strip_prefix("--").or(text.strip_prefix('-')) {
        Some(name) if name.starts_with(char::is_alphabetic) => Err("there is no such flag"),
        _ => Ok(text.to_owned()),
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Order {
    TopLeftFirst,
    TopLeftLast,
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let player = super::open_player(&arguments.agent)?;
    let mut options = Options::default();
    options.size = arguments.rules.size;
    options.exponents = arguments.exponents;
    options.hex_order = arguments.hex_order.map(|order| match order {
        Order::TopLeftFirst => HexOrder::TopLeftFirst,
        Order::TopLeftLast => HexOrder::TopLeftLast,
    });
    let (mut input, reader) =
        (Input::new(), Reader::new(options, player.rules().map(|rules| rules.size())));
    let mut adviser = Adviser::new(arguments.rules.rules(Some(&player))?, player);
    if arguments.batch {
        return batch(&mut input, &reader, &mut adviser, json);
    }
    let words: Vec<String> = arguments.board.into_iter().chain(arguments.rest).collect();
    let board = reader.check_size(match (&arguments.image, words.join(" ")) {
        (Some(image), _) => super::read::board(image)?,
        (_, text) if !words.is_empty() && text != "-" => reader.parse(&text)?,
        _ if arguments.follow => {
            reader.parse(&input.one_board(|text| reader.parse(text).is_ok())?)?
        }
        _ => reader.parse(&input.everything()?)?,
    })?;
    if arguments.follow {
        follow::run(board, &mut input, &reader, &mut adviser, json)
    } else {
        print(&adviser.answer(board)?, json)
    }
}

/// Prints the hint for one board.
#[cfg(feature = "bot")]
pub fn advise(player: g2048_agents::Player, board: g2048_env::Grid, json: bool) -> Outcome {
    print(&Adviser::new(player.rules().unwrap_or_default(), player).answer(board)?, json)
}

/// A bad line gets an error in its place, so answers stay in step with boards.
fn batch(input: &mut Input, reader: &Reader, adviser: &mut Adviser, json: bool) -> Outcome {
    let (mut number, mut refused) = (0, 0);
    while let Some(line) = input.line()? {
        number += 1;
        if line.trim().is_empty() {
            continue;
        }
        let board = reader.parse(&line).and_then(|board| reader.check_size(board));
        match board.and_then(|board| adviser.answer(board)) {
            Ok(answer) if json => print(&answer, true)?,
            Ok(answer) => say(on_one_line(&answer))?,
            Err(Failure::Input(cause)) => {
                refused += 1;
                note(format!("error: line {number}: {cause}"));
                if json {
                    say_json(&json!({"line": number, "error": cause}))?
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
