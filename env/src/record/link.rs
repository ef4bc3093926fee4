//! A link to the play page: `?size=4x4&game=7#moves=LDR`. The moves are in the fragment, where no
//! server limits their length.

use serde_json::Value;

use super::json::{Number, Written};
use super::reading::Context;
use super::{Record, RecordError};

fn unreadable(cause: impl ToString) -> RecordError {
    RecordError::Unreadable { form: "link", cause: cause.to_string() }
}

/// `None` for a text that names no game in this way.
pub(super) fn read(text: &str, context: Context) -> Option<Result<Record, RecordError>> {
    let bare = Some(text).filter(|text| !text.trim().contains(' '));
    let query = text.split_once('?').map(|(_, query)| query).or(bare)?;
    // A long link comes in several lines from a mail.
    let query = query.trim().trim_end_matches('>').replace('#', "&").replace(['\r', '\n'], "");
    let find = |key: &str| {
        let mut pairs = form_urlencoded::parse(query.as_bytes());
        pairs.find(|pair| pair.0 == key).map(|pair| pair.1.into_owned())
    };
    let game = find("daily").or_else(|| find("game"))?;
    let written = || {
        Ok(Written {
            size: find("size").map(|size| size.parse()).transpose()?,
            game: Number::try_from(Value::String(game)).map_err(unreadable)?,
            spawns: None,
            start: find("board").map(|board| board.parse()).transpose().map_err(unreadable)?,
            moves: find("moves").unwrap_or_default(),
            tiles: Vec::new(),
            board: None,
        })
    };
    Some(written().and_then(|written| written.record(context)))
}
