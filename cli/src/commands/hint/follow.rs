//! `hint --follow`: the user plays each hint elsewhere, and reports only the new tile.

use g2048_env::{Direction, Grid, SpawnTable, rank_of, tile_of};

use super::answer::{Adviser, print};
use super::input::Input;
use super::reader::Reader;
use crate::failure::{Failure, Outcome};
use crate::output::note;

const HELP: &str = "Type the new tile as ROW COLUMN [TILE], counting from 1 at the top left; or another move \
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
        match ask(board, advice.direction, adviser.spawn_table(), input, reader)? {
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
    spawns: SpawnTable,
    input: &mut Input,
    reader: &Reader,
) -> Outcome<Reply> {
    let tiles: Vec<String> = spawns.ranks().map(|(rank, _)| tile_of(rank).to_string()).collect();
    let tiles = tiles.join("|");
    loop {
        let afterstate = board.slide(direction).map_or(board, |slide| slide.afterstate);
        note(format!("\nafter {direction}:\n{afterstate}\nnew tile (row column [{tiles}])?"));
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
            _ => with_new_tile(afterstate, spawns, &word),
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

/// Without a tile, the smallest that spawns. A 2 or a 4 is always believed.
fn with_new_tile(afterstate: Grid, spawns: SpawnTable, text: &str) -> Outcome<Grid> {
    let words = text.split([' ', ',', '\t']).filter(|word| !word.is_empty());
    let numbers: Vec<usize> = words.map(str::parse).collect::<Result<_, _>>().unwrap_or_default();
    let (row, column, rank) = match numbers[..] {
        [row, column] => (row, column, spawns.ranks().next().map(|(rank, _)| rank)),
        [row, column, tile] => {
            let can_spawn = matches!(tile, 2 | 4) || spawns.chance(tile as u64) > 0.0;
            (row, column, rank_of(tile as u64).filter(|_| can_spawn))
        }
        _ => return Err(Failure::input(HELP)),
    };
    let rank = rank.ok_or_else(|| Failure::input(format!("the new tiles are {spawns}")))?;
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
