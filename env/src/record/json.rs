//! Our own record. `docs/files.md` has the format.

use serde::Deserialize;
use serde_json::{Value, json};

use super::reading::Context;
use super::{NewTile, Record, RecordError};
use crate::{Grid, Size, SpawnTable};

const VERSION: u64 = 1;

/// A game's number, as text since JavaScript's numbers end at 2^53, or as a person would write it.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Number(pub u64);

impl TryFrom<Value> for Number {
    type Error = String;

    fn try_from(value: Value) -> Result<Number, String> {
        let text = value.as_str().map_or(value.to_string(), str::to_owned);
        let refusal =
            |_| format!("`{text:.30}` is not a game number (a whole number from 0 to 2^64 - 1)");
        text.parse().map(Number).map_err(refusal)
    }
}

#[derive(Deserialize)]
pub(super) struct Written {
    pub size: Option<Size>,
    pub game: Number,
    pub spawns: Option<SpawnTable>,
    pub start: Option<Grid>,
    pub moves: String,
    /// Row, column and tile, counted from 1.
    #[serde(default)]
    pub tiles: Vec<[u32; 3]>,
    /// The last board, as a check.
    pub board: Option<Vec<Vec<u64>>>,
}

fn unreadable(cause: impl ToString) -> RecordError {
    RecordError::Unreadable { form: "record", cause: cause.to_string() }
}

impl Written {
    pub fn record(self, context: Context) -> Result<Record, RecordError> {
        let of_board =
            self.board.as_ref().map(|rows| Size::new(rows.len(), rows.first().map_or(0, Vec::len)));
        let size = self.size.or(self.start.map(|start| start.size())).or(of_board.transpose()?);
        let context = Context { spawns: self.spawns.or(context.spawns), ..context };
        let rules = context.rules(size.or(context.notation.size).unwrap_or_default());
        let mut record = match self.start {
            Some(start) => Record::from_board(rules, self.game.0, start)?,
            None => Record::new(rules, self.game.0),
        };
        if self.tiles.iter().flatten().any(|&number| number == 0) {
            return Err(unreadable("rows and columns count from 1, and 0 is no tile"));
        }
        let new_tile = |&[row, column, tile]: &[u32; 3]| NewTile {
            row: row as usize - 1,
            column: column as usize - 1,
            tile: tile.into(),
        };
        record.play_with(&self.moves, self.tiles.iter().map(new_tile))?;
        if self.tiles.len() > record.moves.len() {
            return Err(unreadable("it has more new tiles than moves"));
        }
        match record.env.board() {
            end if self.board.is_some_and(|board| board != end.rows()) => {
                Err(unreadable(format!("its moves lead to {}, not to its `board`", end.to_line())))
            }
            _ => Ok(record),
        }
    }
}

/// `None` for a text that is no object with a game number. Objects with boards are a list of those.
pub(super) fn read(text: &str, context: Context) -> Option<Result<Record, RecordError>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let is_ours = text.contains("\"game\"") && text.contains("\"moves\"");
    let is_list = || text.lines().filter(|line| line.starts_with('{')).nth(1).is_some();
    (text.starts_with('{') && (is_ours || text.contains("\"version\"")) && !is_list()).then(|| {
        match serde_json::from_str(text) {
            Ok(Versioned { version }) if version > VERSION => Err(RecordError::Newer(version)),
            _ => serde_json::from_str::<Written>(text).map_err(unreadable)?.record(context),
        }
    })
}

impl Record {
    /// The record as it is saved, with the keys `version`, `size`, `game`, `spawns` and `moves`; if
    /// they were given, `start` and `tiles`; and the result: `board`, `score` and `over`.
    pub fn json(&self) -> Value {
        let env = &self.env;
        let mut object = json!({
            "version": VERSION,
            "size": env.rules().size(),
            "game": self.game.to_string(),
            "spawns": env.rules().spawn_table(),
            "board": env.board(),
            "score": env.score(),
            "over": env.terminated(),
            "moves": self.letters(),
        });
        if let Some(start) = self.start {
            object["start"] = json!(start);
        }
        if self.has_given_tiles() {
            object["tiles"] = self.tiles.iter().map(NewTile::json).collect();
        }
        object
    }
}

impl NewTile {
    /// `[row, column, tile]`, counted from 1.
    pub fn json(&self) -> Value {
        json!([self.row + 1, self.column + 1, self.tile])
    }
}
