//! A game by its number and its moves, in a link or a command.

use serde_json::Value;

use super::context::Context;
use super::json::{Number, Written};
use super::{Record, RecordError, spans};
use crate::{Direction, Rules};

type Pairs = Vec<(String, String)>;

fn game(form: &'static str, pairs: &Pairs, context: Context) -> Result<Record, RecordError> {
    let find = |key: &str| pairs.iter().find(|pair| pair.0 == key).map(|pair| pair.1.as_str());
    let unreadable =
        |cause: &dyn ToString| RecordError::Unreadable { form, cause: cause.to_string() };
    let of_fours = |text: &str| {
        let chance = text.parse().map_err(|error| unreadable(&error))?;
        let rules = Rules::default().with_four_probability(chance);
        rules.map(|rules| rules.spawn_table()).map_err(|error| unreadable(&error))
    };
    let game = find("daily").or_else(|| find("game")).or(find("board").and(Some("1")));
    let game = Value::from(game.ok_or_else(|| unreadable(&"it has no game number"))?);
    let spawns = find("spawns").map(|table| table.parse().map_err(|error| unreadable(&error)));
    let written = Written {
        size: find("size").map(str::parse).transpose()?,
        game: Number::try_from(game).map_err(|error| unreadable(&error))?,
        spawns: spawns.or(find("four-probability").map(of_fours)).transpose()?,
        start: find("board").map(str::parse).transpose().map_err(|error| unreadable(&error))?,
        moves: find("moves").unwrap_or_default().to_owned(),
        tiles: Vec::new(),
        board: None,
    };
    written.record(context)
}

fn is_moves(text: &str) -> bool {
    Direction::read_all(text).all(|read| read.is_ok())
}

/// Where a link's query starts in a line.
pub(super) fn find_link(line: &str) -> Option<usize> {
    let key = line.find("game=").or_else(|| line.find("daily="))?;
    let before = line[..key].rsplit(' ').next()?;
    match before.find('?') {
        Some(mark) => Some(key - before.len() + mark + 1),
        None => (!line.trim().contains(' ')).then_some(key - before.len()),
    }
}

/// `size=4x4&game=7#moves=LDR`. The moves are in the fragment, where no server limits their length.
pub(super) fn read_link(text: &str, context: Context) -> Result<Record, RecordError> {
    // A long link comes in several lines from a mail.
    let text: String = text.lines().map(str::trim).collect();
    let link = text.split_once(' ').filter(|(_, rest)| !is_moves(rest)).map_or(&*text, |it| it.0);
    let query = spans::before_closing(link).replace('#', "&");
    game("link", &form_urlencoded::parse(query.as_bytes()).into_owned().collect(), context)
}

pub(super) fn find_command(line: &str) -> Option<usize> {
    line.contains("--moves").then_some(0)
}

/// `g2048 replay --game 7 --moves LDR`. A terminal may have broken its moves into lines.
pub(super) fn read_command(text: &str, context: Context) -> Result<Record, RecordError> {
    let lines = text.lines().enumerate().take_while(|&(index, line)| index == 0 || is_moves(line));
    let command: String = lines.map(|(_, line)| line).collect();
    let flags = command.split("--").filter_map(|flag| flag.split_once([' ', '=']));
    let pair = |(key, value): (&str, &str)| {
        let value = value.split('`').next().unwrap_or_default();
        (key.to_owned(), spans::unquoted(value.trim()).into_owned())
    };
    game("command", &flags.map(pair).collect(), context)
}
