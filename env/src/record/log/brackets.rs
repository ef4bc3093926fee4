//! Logs whose boards are in brackets: JSON in any arrangement, Python's lists and dictionaries, and
//! either among lines of text.

use super::chain::{Chain, LONGEST_BOARD, unreadable};
use super::entry::{Entry, board_in};
use super::words::{Words, ends_in, has_any, is_number, numbers_in};
use crate::Direction;
use crate::record::{RecordError, spans};

/// The names of a list that has a move for each board of another.
const MOVE_LISTS: &str = "moves actions directions keys";

type Outcome = Result<(), RecordError>;

pub fn read(text: &str, chain: &mut Chain) -> Outcome {
    let (mut said, mut at) = (0, 0);
    while let Some(start) = text[at..].bytes().position(|byte| matches!(byte, b'[' | b'{')) {
        // A tuple may start with a board.
        let is_tuple = text[at..at + start].ends_with('(');
        let start = at + start - usize::from(is_tuple);
        let group = spans::group(&text[start..]).0;
        at = start + group.len();
        // Others, such as `[INFO]` or one row, are part of their line.
        if spans::first_group(&group[1..]).is_some() || is_object(group) || numbers_in(group) > 8 {
            text[said..start].lines().for_each(|line| chain.stated.line(line));
            said = at;
            if is_object(group) && !group.ends_with('}') {
                let line = text[..start].split('\n').count();
                return Err(unreadable(format!("the brace in line {line} is never closed")));
            }
            value(group, &mut Moves::default(), 0, chain)?;
        }
    }
    text[said..].lines().for_each(|line| chain.stated.line(line));
    Ok(())
}

fn is_object(value: &str) -> bool {
    value.starts_with('{') && spans::members(value).next().is_some()
}

/// Whether brackets hold boards or steps, and are not themselves a board or a list of numbers.
fn is_list_of_steps(value: &str, chain: &Chain) -> bool {
    if !spans::is_group(value) {
        return false;
    }
    let is_board_of_size =
        |first| chain.options().size.is_some_and(|it| it.cells() == numbers_in(first));
    match spans::first_group(&value[1..]) {
        Some(first) => {
            let is_nested = is_object(first) || spans::first_group(&first[1..]).is_some();
            is_nested || numbers_in(first) > 8 || is_board_of_size(first)
        }
        None => {
            let first = spans::parts(spans::inside(value), b',').next().unwrap_or_default().trim();
            let text = spans::unquoted(first);
            text.len() < first.len()
                && (text.len() > 8 || text.contains('/'))
                && numbers_in(&text) > 0
        }
    }
}

/// The rest of a list of moves that runs beside a list of boards.
#[derive(Default)]
struct Moves<'a>(Option<Box<dyn Iterator<Item = &'a str> + 'a>>);

impl<'a> Moves<'a> {
    fn new(value: &'a str) -> Moves<'a> {
        Moves(Some(match spans::is_group(value) {
            true => Box::new(spans::parts(spans::inside(value), b',').map(str::trim)),
            false => Box::new(Direction::read_all(value).map_while(|way| Some(way.ok()?.name()))),
        }))
    }

    fn next(&mut self) -> Option<&'a str> {
        self.0.as_mut()?.next().filter(|word| !word.is_empty())
    }
}

/// Reads a board, an object or a list.
fn value(text: &str, moves: &mut Moves, depth: usize, chain: &mut Chain) -> Outcome {
    if depth > spans::DEEPEST {
        return Ok(());
    }
    if is_object(text) {
        return object(text, depth, chain);
    }
    if !is_list_of_steps(text, chain) {
        // Unless it is within a list, a row of numbers may be anything.
        let is_board = depth > 0 || spans::first_group(&text[1..]).is_some();
        let board = board_in(if is_board { "board" } else { "" }, &spans::unquoted(text), chain)?;
        return board.filter(|board| board.max_tile() > 0).map_or(Ok(()), |it| chain.push(it));
    }
    // In a tuple, the move follows the board.
    let mut name = "";
    for element in spans::parts(spans::inside(text), b',').map(str::trim) {
        let before = chain.boards;
        value(element, &mut Moves::default(), depth + 1, chain)?;
        if chain.boards == before {
            chain.stated.field(name, &spans::unquoted(element));
            name = "other";
        } else {
            chain.stated.field("action", &spans::unquoted(moves.next().unwrap_or_default()));
            name = "move";
        }
    }
    Ok(())
}

/// An object's own values, with those of the objects in it; and apart from them its lists.
#[derive(Default)]
struct Object<'a> {
    entry: Entry,
    lists: Vec<&'a str>,
    moves: Moves<'a>,
}

impl<'a> Object<'a> {
    fn take(&mut self, path: &str, object: &'a str, depth: usize, chain: &Chain) -> Outcome {
        for (key, value) in spans::members(object) {
            // A review is a log too, but for its sums.
            let sums = [("stages", "from_sum"), ("table", "unknown_moves")];
            if sums.iter().any(|&(name, mark)| key == name && value.contains(mark)) {
                continue;
            }
            let name = &format!("{path:.40} {key}");
            let name = name.trim_start();
            // As in `{"0": …, "1": …}` or `{"game1": …}`.
            let is_numbered = Words(key).last().is_some_and(|(word, _)| is_number(word));
            let is_saved_game = key == "grid" && value.contains("\"cells\"") && is_object(value);
            // The original game lists these by column. Stated moves would show that.
            let may_be_saved = key == "cells"
                && spans::first_group(value.get(1..).unwrap_or_default()).is_some()
                && (value.contains('{') || !has_any(object, "move action direction"));
            if is_saved_game || may_be_saved {
                self.entry.board(path, chain.parse(object)?);
            } else if is_numbered && (key.len() > 2 || is_number(key)) && spans::is_group(value)
                || !is_object(value) && is_list_of_steps(value, chain)
            {
                self.lists.push(value);
            } else if is_object(value) && depth < spans::DEEPEST {
                self.take(name, value, depth + 1, chain)?;
            } else if ends_in(key, MOVE_LISTS) && !is_number(value) {
                if !has_any(name, "legal valid available possible best") {
                    self.moves = Moves::new(value);
                }
            } else if value.len() < LONGEST_BOARD {
                self.entry.field(name, value, chain)?;
            }
        }
        Ok(())
    }
}

fn object(text: &str, depth: usize, chain: &mut Chain) -> Outcome {
    let mut object = Object::default();
    let taken = object.take("", text, depth, chain);
    let Object { mut entry, mut lists, mut moves } = object;
    entry.join_numbered(chain);
    chain.is_certain |= taken.is_err() || entry.has_board();
    taken?;
    // The lists of a step are its merges, or the moves that were weighed.
    if entry.has_board() && entry.stated.is_played() {
        lists.clear();
    }
    let before = chain.boards;
    entry.open(chain)?;
    let opened = chain.boards;
    for list in lists {
        let (boards, codes) = (chain.boards, chain.stated.codes);
        value(list, &mut moves, depth + 1, chain)?;
        if chain.boards == boards {
            chain.stated.codes = codes;
        }
    }
    let has_steps = chain.boards > opened;
    entry.close(chain)?;
    chain.is_certain |= chain.boards > before;
    if moves.next().is_some() {
        if has_steps {
            return Err(unreadable("it lists more moves than boards"));
        }
        chain.stated.count += 2;
    }
    Ok(())
}
