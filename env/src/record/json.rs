//! Our own record. `docs/files.md` has the format.

use std::fmt;

use serde::Deserialize;
use serde_json::{Value, json};

use super::context::Context;
use super::spans;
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
    /// A text or a list.
    #[serde(skip)]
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

/// Whether an object is our record, rightly written or not. A program's log may have a game, a
/// version and moves too, but then it has boards under other keys.
fn is_ours(object: &str, is_alone: bool) -> bool {
    let (mut has_version, mut has_game, mut has_moves, mut is_log) = (false, false, false, false);
    for (key, value) in spans::members(object) {
        let is_nested = spans::is_group(value) && spans::first_group(&value[1..]).is_some();
        match key {
            "version" => has_version = value.parse::<u64>().is_ok(),
            "game" => has_game = true,
            "moves" if !is_nested => has_moves = value.starts_with(['"', '\'', '[']),
            "board" | "start" | "tiles" | "spawns" => {}
            _ => is_log |= is_nested,
        }
    }
    has_game && has_moves && (has_version || !is_log) || has_version && is_alone && !is_log
}

/// Finds our records: under a title, a line each, or inside other JSON.
pub(super) fn find<'a>(text: &'a str, depth: usize, found: &mut dyn FnMut(&'a str)) {
    let mut rest = text;
    while let Some(start) = rest.bytes().position(|byte| byte == b'{') {
        let (object, after) = spans::group(&rest[start..]);
        let is_alone = depth == 0 && rest.len() == text.len() && !after.contains('{');
        if is_ours(object, is_alone) {
            found(object);
        } else if depth < spans::DEEPEST {
            find(&object[1..], depth + 1, found);
        }
        rest = after;
    }
}

pub(super) fn read(object: &str, context: Context) -> Result<Record, RecordError> {
    let member = |name| spans::members(object).find(|member| member.0 == name).map(|it| it.1);
    if let Some(version) = member("version").and_then(|version| version.parse().ok())
        && version > VERSION
    {
        return Err(RecordError::Newer(version));
    }
    let written: Written = serde_json::from_str(object).map_err(unreadable)?;
    let moves = member("moves").ok_or_else(|| unreadable("missing field `moves`"))?;
    Written { moves: spans::unquoted(moves).into(), ..written }.record(context)
}

impl Record {
    /// The record as it is saved, with the keys `version`, `size`, `game`, `spawns` and `moves`; if
    /// they were given, `start` and `tiles`; and the result: `board`, `score` and `over`.
    pub fn json(&self) -> Value {
        let mut object = self.json_without_tiles();
        if self.has_given_tiles() {
            object["tiles"] = self.given_tiles().map(|new| new.json()).collect();
        }
        object
    }

    fn given_tiles(&self) -> impl Iterator<Item = NewTile> {
        self.tiles.iter().map(|&packed| NewTile::unpacked(self.env.rules().size(), packed))
    }

    fn json_without_tiles(&self) -> Value {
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
        object
    }
}

/// The text of [`Record::json`], which a long game never has to hold in memory as a tree.
impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let head = self.json_without_tiles().to_string();
        f.write_str(&head[..head.len() - 1])?;
        for (index, new) in self.given_tiles().enumerate() {
            write!(f, "{}{}", if index == 0 { r#","tiles":["# } else { "," }, new.json())?;
        }
        f.write_str(if self.has_given_tiles() { "]}" } else { "}" })
    }
}

impl NewTile {
    /// `[row, column, tile]`, counted from 1.
    pub fn json(&self) -> Value {
        json!([self.row + 1, self.column + 1, self.tile])
    }
}
