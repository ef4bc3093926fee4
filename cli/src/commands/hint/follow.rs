//! `hint --follow`: the user plays each hint elsewhere, and reports only the new tile.

use g2048_agents::Hints;
use g2048_env::{Direction, Grid, NewTile, Record, SpawnTable, rank_of, tile_of};

use super::answer::{self, print};
use super::followed::{Change, Followed, Scribe};
use super::input::Input;
use crate::commands::saves::Keeper;
use crate::failure::{Failure, Outcome};
use crate::output::note;

const HELP: &str = "Type the new tile as ROW COLUMN [TILE], counting from 1 at the top left; or another move \
                    that you made (up, right, down, left), a whole board with slashes, undo, or quit.";

pub fn run(
    record: Record,
    keeper: Option<Keeper>,
    input: &mut Input,
    hints: Hints,
    json: bool,
) -> Outcome {
    note(HELP);
    let game = Followed::new(record);
    let scribe = keeper.map(|keeper| Scribe::start(game.clone(), keeper)).transpose()?;
    let followed = follow(game, scribe.as_ref(), input, hints, json);
    scribe.map_or(Ok(()), Scribe::finish).and(followed)
}

fn follow(
    mut game: Followed,
    scribe: Option<&Scribe>,
    input: &mut Input,
    mut hints: Hints,
    json: bool,
) -> Outcome {
    let mut change = None;
    loop {
        let board = *game.record.env().board();
        let answer = answer::ask(&mut hints, board, game.moves())?;
        scribe.inspect(|scribe| scribe.save(change, &game));
        print(&answer, json)?;
        let Some(advice) = answer.advice else { return Ok(()) };
        let Some(next) = ask(board, advice.direction, input, &hints)? else { return Ok(()) };
        if game.apply(next)?.is_some() && matches!(next, Change::Board(_)) {
            note("no move leads to that board, so the record starts again from it");
        }
        change = Some(next);
    }
}

/// Asks until the reply makes sense, so that a slip does not lose the game. `None` ends it.
fn ask(
    board: Grid,
    mut direction: Direction,
    input: &mut Input,
    hints: &Hints,
) -> Outcome<Option<Change>> {
    let spawns = hints.rules(board.size()).spawn_table();
    let tiles: Vec<String> = spawns.ranks().map(|(rank, _)| tile_of(rank).to_string()).collect();
    let tiles = tiles.join("|");
    loop {
        let afterstate = board.slide(direction).map_or(board, |slide| slide.afterstate);
        note(format!("\nafter {direction}:\n{afterstate}\nnew tile (row column [{tiles}])?"));
        let mut lines = std::iter::from_fn(|| input.line().transpose());
        let reply = lines.find(|line| !line.as_ref().is_ok_and(|line| line.trim().is_empty()));
        let Some(line) = reply.transpose()? else { return Ok(None) };
        let word = line.trim().to_lowercase();
        let named =
            Direction::ALL.into_iter().find(|way| word == way.name() || word == way.name()[..1]);
        let next = match (word.as_str(), named) {
            ("quit" | "q", _) => return Ok(None),
            ("undo", _) => return Ok(Some(Change::Undo)),
            (_, Some(other)) if board.legal().contains(other) => {
                direction = other;
                continue;
            }
            (_, Some(other)) => Err(Failure::input(format!("{other} is illegal here"))),
            _ if word.contains(['/', '[']) => {
                hints.parse(&line).map(Change::Board).map_err(Failure::input)
            }
            _ => new_tile(afterstate, spawns, &word).map(|new| Change::Tile(direction, new)),
        };
        match next {
            Ok(Change::Board(next)) if next.size() != board.size() => {
                note(format!("that board is {}, and this game is {}", next.size(), board.size()))
            }
            Ok(change) => return Ok(Some(change)),
            Err(Failure::Input(cause)) => note(cause),
            Err(failure) => return Err(failure),
        }
    }
}

/// Without a tile, the smallest that spawns. A 2 or a 4 is always believed.
fn new_tile(afterstate: Grid, spawns: SpawnTable, text: &str) -> Outcome<NewTile> {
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
    Ok(NewTile { row: row - 1, column: column - 1, tile: tile_of(rank) })
}
