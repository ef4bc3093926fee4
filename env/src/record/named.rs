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
        tiles: tiles(find("tiles").unwrap_or_default())
            .ok_or_else(|| unreadable(&"its `tiles` are not three digits each"))?,
        board: None,
    };
    written.record(context)
}

/// Three digits of base 36 for each new tile: its row and column, from 1, and its rank.
fn tiles(text: &str) -> Option<Vec<[u32; 3]>> {
    let tile = |digits: &[u8]| {
        let digit = |place: usize| char::from(*digits.get(place)?).to_digit(36);
        Some([digit(0)?, digit(1)?, 1u32.checked_shl(digit(2)?)?])
    };
    text.as_bytes().chunks(3).map(tile).collect()
}

fn is_moves(text: &str) -> bool {
    Direction::read_all(text).all(|read| read.is_ok())
}

/// Where a link's query starts in a line.
pub(super) fn find_link(line: &str) -> Option<usize> {
    let key = line.find("game=").or_else(|| line.find("daily="));
    let key = key.or_else(|| line.find("?board=").map(|mark| mark + 1))?;
    let before = line[..key].rsplit(' ').next()?;
    match before.find('?') {
        Some(mark) => Some(key - before.len() + mark + 1),
        None => (!line.trim().contains(' ')).then_some(key - before.len()),
    }
}

/// A fragment without the end of its sentence and what follows that. A decimal point ends none.
fn before_full_stop(text: &str) -> &str {
    let is_end = |&(at, letter): &(usize, char)| match letter {
        '.' => !text.as_bytes().get(at + 1).is_some_and(u8::is_ascii_digit),
        _ => matches!(letter, '!' | '?' | '。' | '、' | '！' | '？'),
    };
    text.char_indices().find(is_end).map_or(text, |(at, _)| &text[..at])
}

/// `size=4x4&game=7#moves=LDR`. The moves are in the fragment, where no server limits their length,
/// and any other key may be there too.
pub(super) fn read_link(text: &str, context: Context) -> Result<Record, RecordError> {
    // A long link comes in several lines from a mail.
    let text: String = text.lines().map(str::trim).collect();
    let link = text.split_once(' ').filter(|(_, rest)| !is_moves(rest)).map_or(&*text, |it| it.0);
    let link = spans::before_closing(link);
    let (query, fragment) = link.split_once('#').unwrap_or((link, ""));
    let query = format!("{query}&{}", before_full_stop(fragment));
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
