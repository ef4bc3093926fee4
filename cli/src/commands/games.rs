//! The flags that say which game is meant, and where it starts.

use g2048_agents::Player;
use g2048_env::Record;
use g2048_env::notation::{self, HexOrder};
use g2048_files::{Opened, Reading, Source};

use super::RuleFlags;
use crate::failure::{Failure, Outcome};
use crate::output::mention;

/// What the text of a board cannot say for itself.
#[derive(clap::Args, Clone, Copy, Default)]
pub struct CellFlags {
    /// Cells are exponents (11), not tiles (2048)
    #[arg(long)]
    pub exponents: bool,
    /// Which end of a hexadecimal word is the top left cell: top-left-first or top-left-last
    #[arg(long, value_name = "ORDER", value_parser = hex_order)]
    pub hex_order: Option<HexOrder>,
}

/// The same for a board or a record.
#[derive(clap::Args, Clone, Copy, Default)]
pub struct NotationFlags {
    #[command(flatten)]
    cells: CellFlags,
    /// Which of the record's games is meant, counting from 1
    #[arg(long, value_name = "N", requires = "record", value_parser = super::count)]
    pick: Option<u64>,
    /// Take the record as it stood after this many moves [default: all]
    #[arg(long, value_name = "N", requires = "record")]
    pub at: Option<usize>,
}

fn hex_order(name: &str) -> serde_json::Result<HexOrder> {
    serde_json::from_value(name.into())
}

impl NotationFlags {
    pub fn reading(self, RuleFlags { size, four_probability, spawns }: RuleFlags) -> Reading {
        let NotationFlags { cells: CellFlags { exponents, hex_order }, pick, at } = self;
        let pick = pick.map(|pick| usize::try_from(pick).unwrap_or(usize::MAX));
        Reading { size, exponents, hex_order, four_probability, spawns, pick, at }
    }
}

/// Reads a file, standard input (`-`), or a link or replay that stands in the argument itself.
pub fn read_record(source: &str, reading: Reading) -> Outcome<Opened> {
    let opened = Source::named(source).and_then(|source| reading.only(&source));
    opened.inspect(|opened| mention(&opened.notice)).map_err(Failure::Input)
}

#[derive(clap::Args)]
pub struct GameFlags {
    /// A saved game, a link, a log of boards, or a replay of 2048verse or 2048next; - is standard input
    #[arg(value_name = "RECORD", conflicts_with_all = ["game", "board"])]
    pub record: Option<String>,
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
    pub fn open(&self, player: Option<&Player>, usual_game: u64) -> Outcome<Opened> {
        let (rules, game) = (self.rules.rules(player)?, self.game.unwrap_or(usual_game));
        let reading = self.notation.reading(self.rules);
        let mut opened = match (&self.record, &self.board) {
            (Some(source), _) => read_record(source, reading)?,
            (_, Some(text)) => {
                let refused = |cause: String| Failure::input(format!("--board: {cause}"));
                let board = notation::parse(text, &reading.notation());
                let board = board.map_err(|error| refused(error.to_string()))?;
                if board.max_tile() == 0 {
                    return Err(refused("it has no tile, and so no move".to_owned()));
                }
                let rules = rules.with_size(self.rules.size.unwrap_or(board.size()));
                let record = Record::from_board(rules, game, board);
                record.map_err(|error| refused(error.to_string()))?.into()
            }
            _ => Record::new(rules, game).into(),
        };
        let played = opened.record.play(&self.moves.join(" "));
        played.map_err(|error| Failure::input(format!("--moves: {error}")))?;
        Ok(opened)
    }
}
