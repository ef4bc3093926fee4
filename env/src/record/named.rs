//! A game by its number and its moves, in a link or a command.

use serde_json::Value;

use super::json::{Number, Written};
use super::reading::Context;
use super::{Record, RecordError};
use crate::Rules;

type Pairs = Vec<(String, String)>;

fn game(
    form: &'static str,
    pairs: &Pairs,
    context: Context,
) -> Option<Result<Record, RecordError>> {
    let find = |key: &str| pairs.iter().find(|pair| pair.0 == key).map(|pair| pair.1.as_str());
    let unreadable =
        |cause: &dyn ToString| RecordError::Unreadable { form, cause: cause.to_string() };
    let of_fours = |text: &str| {
        let chance = text.parse().map_err(|error| unreadable(&error))?;
        let rules = Rules::default().with_four_probability(chance);
        rules.map(|rules| rules.spawn_table()).map_err(|error| unreadable(&error))
    };
    let game = Value::from(find("daily").or_else(|| find("game"))?);
    let written = || {
        let spawns = find("spawns").map(|table| table.parse().map_err(|error| unreadable(&error)));
        Ok(Written {
            size: find("size").map(str::parse).transpose()?,
            game: Number::try_from(game).map_err(|error| unreadable(&error))?,
            spawns: spawns.or(find("four-probability").map(of_fours)).transpose()?,
            start: find("board").map(str::parse).transpose().map_err(|error| unreadable(&error))?,
            moves: find("moves").unwrap_or_default().to_owned(),
            tiles: Vec::new(),
            board: None,
        })
    };
    Some(written().and_then(|written| written.record(context)))
}

/// `?size=4x4&game=7#moves=LDR`. The moves are in the fragment, where no server limits their length.
pub(super) fn read_link(text: &str, context: Context) -> Option<Result<Record, RecordError>> {
    let bare = Some(text).filter(|text| !text.trim().contains(' '));
    let query = text.split_once('?').map(|(_, query)| query).or(bare)?;
    // A long link comes in several lines from a mail.
    let query = query.trim().trim_end_matches('>').replace('#', "&").replace(['\r', '\n'], "");
    game("link", &form_urlencoded::parse(query.as_bytes()).into_owned().collect(), context)
}

/// `g2048 replay --game 7 --moves LDR`, among whatever else `play` printed.
pub(super) fn read_command(text: &str, context: Context) -> Option<Result<Record, RecordError>> {
    let command = text.lines().find(|line| line.contains("--moves"))?;
    let flags = command.split("--").filter_map(|flag| flag.split_once([' ', '=']));
    let pairs = flags.map(|(key, value)| (key.into(), value.trim_matches([' ', '\'', '"']).into()));
    game("command", &pairs.collect(), context)
}
