//! `hint --follow`: the user plays each hint elsewhere, and reports only the new tile.

use g2048_env::{Direction, Grid};

use super::answer::{Adviser, print};
use super::input::Input;
use super::reader::Reader;
use crate::failure::{Failure, Outcome};
use crate::output::note;

const HELP: &str = "Type the new tile as ROW COLUMN [2|4], counting from 1 at the top left; or another move \
                    that you made (up, right, down, left), a whole board with slashes, undo, or quit.";

enum Reply {
    Next(Grid),
    Undo,
    Quit,
}

pub fn run(
    first: Grid,
    input: &mut Input,
    reader: &Reader,
    adviser: &mut Adviser,
    json: bool,
) -> Outcome {
    note(HELP);
    let mut boards = vec![first];
    loop {
        let board = boards[boards.len() - 1];
        adviser.moves = boards.len() as u64 - 1;
        let answer = adviser.answer(board)?;
        print(&answer, json)?;
        let Some(advice) = answer.advice else { return Ok(()) };
        match ask(board, advice.direction, input, reader)? {
            Reply::Next(board) => boards.push(board),
            Reply::Undo => boards.truncate((boards.len() - 1).max(1)),
            Reply::Quit => return Ok(()),
        }
    }
}

/// Asks until the reply makes sense, so that a slip does not lose the game.
fn ask(
    board: Grid,
    mut direction: Direction,
    input: &mut Input,
    reader: &Reader,
) -> Outcome<Reply> {
    loop {
        let afterstate = board.slide(direction).map_or(board, |slide| slide.afterstate);
        note(format!("\nafter {direction}:\n{afterstate}\nnew tile (row column [2|4])?"));
        let mut lines = std::iter::from_fn(|| input.line().transpose());
        let reply = lines.find(|line| !line.as_ref().is_ok_and(|line| line.trim().is_empty()));
        let Some(line) = reply.transpose()? else { return Ok(Reply::Quit) };
        let word = line.trim().to_lowercase();
        let named =
            Direction::ALL.into_iter().find(|way| word == way.name() || word == way.name()[..1]);
        let next = match (word.as_str(), named) {
            ("quit" | "q", _) => return Ok(Reply::Quit),
            ("undo", _) => return Ok(Reply::Undo),
            (_, Some(other)) if board.legal().contains(other) => {
                direction = other;
                continue;
            }
            (_, Some(other)) => Err(Failure::input(format!("{other} is illegal here"))),
            _ if word.contains(['/', '[']) => reader.parse(&line),
            _ => with_new_tile(afterstate, &word),
        };
        match next {
            Ok(next) if next.size() == board.size() => return Ok(Reply::Next(next)),
            Ok(next) => {
                note(format!("that board is {}, and this game is {}", next.size(), board.size()))
            }
            Err(Failure::Input(cause)) => note(cause),
            Err(failure) => return Err(failure),
        }
    }
}

fn with_new_tile(afterstate: Grid, text: &str) -> Outcome<Grid> {
    let words = text.split([' ', ',', '\t']).filter(|word| !word.is_empty());
    let numbers: Vec<usize> = words.map(str::parse).collect::<Result<_, _>>().unwrap_or_default();
    let (row, column, rank) = match numbers[..] {
        [row, column] | [row, column, 2] => (row, column, 1),
        [row, column, 4] => (row, column, 2),
        _ => return Err(Failure::input(HELP)),
    };
    let size = afterstate.size();
    if !(1..=size.rows()).contains(&row) || !(1..=size.columns()).contains(&column) {
        return Err(Failure::input(format!("row {row}, column {column} is not on a {size} board")));
    }
    let cell = (row - 1) * size.columns() + column - 1;
    if afterstate.ranks()[cell] != 0 {
        return Err(Failure::input(format!("row {row}, column {column} is not empty")));
    }
    Ok(afterstate.with_rank(cell, rank))
}
