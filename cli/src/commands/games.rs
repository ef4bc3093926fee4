//! The flags that say which game is meant, and where it starts.

use std::fs::File;
use std::io;
use std::path::Path;

use g2048_agents::Player;
use g2048_env::notation::{self, HexOrder, Options};
use g2048_env::{Record, RecordError};
use g2048_files::record_text;

use super::RuleFlags;
use crate::failure::{Failure, Outcome};
use crate::output::note;

/// What the text of a board or a record cannot say for itself.
#[derive(clap::Args, Clone, Copy, Default)]
pub struct NotationFlags {
    /// Cells are exponents (11), not tiles (2048)
    #[arg(long)]
    exponents: bool,
    /// Which end of a hexadecimal word is the top left cell
    #[arg(long, value_name = "ORDER")]
    hex_order: Option<Order>,
    /// Which of the record's games is meant, counting from 1
    #[arg(long, value_name = "N", requires = "record", value_parser = super::count)]
    pick: Option<u64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Order {
    TopLeftFirst,
    TopLeftLast,
}

impl NotationFlags {
    pub fn options(self, rules: RuleFlags) -> Options {
        let mut options = Options::default();
        options.size = rules.size;
        options.exponents = self.exponents;
        options.hex_order = self.hex_order.map(|order| match order {
            Order::TopLeftFirst => HexOrder::TopLeftFirst,
            Order::TopLeftLast => HexOrder::TopLeftLast,
        });
        options
    }
}

/// The file that a record's argument names, unless it is standard input or the record itself.
pub fn file_of(source: &str) -> Option<&Path> {
    Some(Path::new(source)).filter(|path| source != "-" && path.exists())
}

/// Reads a file, standard input (`-`), or a link or replay that stands in the argument itself.
/// `at` keeps so many of its moves.
pub fn read_record(
    source: &str,
    at: Option<usize>,
    rules: RuleFlags,
    notation: NotationFlags,
) -> Outcome<Record> {
    let is_given = rules.spawns.is_some() || rules.four_probability.is_some();
    let spawns = is_given.then(|| rules.rules(None)).transpose()?.map(|rules| rules.spawn_table());
    let pick = notation.pick.map(|pick| usize::try_from(pick).unwrap_or(usize::MAX));
    let read = |text: &str| Record::read_picking(text, &notation.options(rules), spawns, pick);
    let explained = |error: RecordError| match error {
        RecordError::Several(games) => {
            format!("{error}: choose one with --pick, from 1 to {games}")
        }
        _ => error.to_string(),
    };
    let stored = |name: &str, text: io::Result<String>| {
        let record = text.map_err(|error| error.to_string());
        let record = record.and_then(|text| read(&text).map_err(explained));
        record.map_err(|cause| Failure::input(format!("{name}: {cause}")))
    };
    let record = match file_of(source) {
        Some(path) => stored(source, File::open(path).and_then(record_text))?,
        None if source == "-" => stored("standard input", record_text(io::stdin()))?,
        None => read(source).map_err(|error| match error {
            RecordError::Unknown | RecordError::Empty => {
                Failure::input(format!("{source:.200}: there is no such file"))
            }
            error => Failure::input(format!(
                "{source:.40} is no file, and as a record: {}",
                explained(error)
            )),
        })?,
    };
    if let Some(last) = record.made_up_tile().filter(|&last| at.is_none_or(|at| at as u64 == last))
    {
        note(format!(
            "note: the log does not show the tile after its last move, so one is made up; --at {} \
             ends on its last board",
            last - 1
        ));
    }
    match (at, record.moves().len()) {
        (Some(at), moves) if at > moves => {
            Err(Failure::input(format!("--at {at}: the game has only {moves} moves")))
        }
        _ => Ok(at.map(|at| record.until(at)).unwrap_or(record)),
    }
}

#[derive(clap::Args)]
pub struct GameFlags {
    /// A saved game, a link, a log of boards, or a replay of 2048verse or 2048next; - is standard input
    #[arg(value_name = "RECORD", conflicts_with_all = ["game", "board"])]
    pub record: Option<String>,
    /// Take the record as it stood after this many moves [default: all]
    #[arg(long, value_name = "N", requires = "record")]
    pub at: Option<usize>,
    /// The game number, which decides every new tile
    #[arg(long, value_name = "N")]
    pub game: Option<u64>,
    /// Start from this board, such as "2 0 0/0 4 0/0 0 8", with a score of 0
    #[arg(long, allow_hyphen_values = true)]
    pub board: Option<String>,
    /// Moves to make from there, as the letters U, R, D and L, as words or as arrows
    #[arg(long, value_name = "URDL", num_args = 1..)]
    pub moves: Vec<String>,
    #[command(flatten)]
    pub rules: RuleFlags,
    #[command(flatten)]
    pub notation: NotationFlags,
}

impl GameFlags {
    /// The game so far. Rules that are left open are the player's, and the number is `usual_game`.
    pub fn open(&self, player: Option<&Player>, usual_game: u64) -> Outcome<Record> {
        let (rules, game) = (self.rules.rules(player)?, self.game.unwrap_or(usual_game));
        let mut record = match (&self.record, &self.board) {
            (Some(source), _) => read_record(source, self.at, self.rules, self.notation)?,
            (_, Some(text)) => {
                let refused = |cause: String| Failure::input(format!("--board: {cause}"));
                let board = notation::parse(text, &self.notation.options(self.rules));
                let board = board.map_err(|error| refused(error.to_string()))?;
                if board.max_tile() == 0 {
                    return Err(refused("it has no tile, and so no move".to_owned()));
                }
                let size = self.rules.size.unwrap_or(board.size());
                let rules = rules.changed(Some(size), None).map_err(Failure::input)?;
                Record::from_board(rules, game, board)
                    .map_err(|error| refused(error.to_string()))?
            }
            _ => Record::new(rules, game),
        };
        let played = record.play(&self.moves.join(" "));
        played.map_err(|error| Failure::input(format!("--moves: {error}")))?;
        Ok(record)
    }
}
