//! `hint --follow`: the user plays each hint elsewhere, and reports only the new tile.

use std::io;
use std::path::Path;

use g2048_agents::Hints;
use g2048_env::{Direction, Grid, NewTile, Record, SpawnTable, rank_of, tile_of};

use super::answer::{self, print};
use super::input::Input;
use crate::commands::saves::{Keeper, unsaved};
use crate::failure::{Failure, Outcome};
use crate::output::{note, program, quoted};

const HELP: &str = "Type the new tile as ROW COLUMN [TILE], counting from 1 at the top left; or another move \
                    that you made (up, right, down, left), a whole board with slashes, undo, or quit.";

enum Reply {
    Tile(Direction, NewTile),
    Board(Grid),
    Undo,
    Quit,
}

/// The game so far. A typed board that no move leads to starts a new part, with a file of its own.
struct Followed {
    record: Record,
    earlier: Vec<Record>,
    keeper: Option<Keeper>,
    /// Why the present part is not saved, and why an earlier one never was.
    failed: Option<io::Error>,
    lost: Option<io::Error>,
}

impl Followed {
    fn go_on_with(&mut self, record: Record) -> Record {
        self.lost = self.lost.take().or(self.failed.take());
        self.keeper.iter_mut().for_each(Keeper::turn_page);
        std::mem::replace(&mut self.record, record)
    }

    fn jump_to(&mut self, board: Grid) -> Outcome {
        if board != *self.record.env().board() && self.record.step_to(board).is_err() {
            note("no move leads to that board, so the record starts again from it");
            let part = Record::from_board(*self.record.env().rules(), 0, board);
            let earlier = self.go_on_with(part.map_err(Failure::input)?);
            self.earlier.push(earlier);
        }
        Ok(())
    }

    fn undo(&mut self) {
        if !self.record.undo()
            && let Some(earlier) = self.earlier.pop()
        {
            self.go_on_with(earlier);
        }
    }

    /// A file that fails does not stop the hints, since the next move may be saved again.
    fn save(&mut self) {
        let Some(keeper) = &mut self.keeper else { return };
        let before = keeper.path().map(Path::to_owned);
        self.failed = keeper.save(&self.record).err();
        match (&self.failed, keeper.path()) {
            (Some(error), _) => note(format!("warning: the game is not saved: {error}")),
            (_, Some(path)) if Some(path) != before.as_deref() => {
                let (program, path) = (program(), quoted(path.display()));
                note(format!("To carry on later: {program} hint --follow --resume {path}"));
            }
            _ => {}
        }
    }
}

pub fn run(
    record: Record,
    keeper: Option<Keeper>,
    input: &mut Input,
    hints: Hints,
    json: bool,
) -> Outcome {
    note(HELP);
    let mut game = Followed { record, earlier: Vec::new(), keeper, failed: None, lost: None };
    let followed = follow(&mut game, input, hints, json);
    game.lost.or(game.failed).map_or(followed, |cause| Err(unsaved(cause)))
}

fn follow(game: &mut Followed, input: &mut Input, mut hints: Hints, json: bool) -> Outcome {
    loop {
        let board = *game.record.env().board();
        let earlier: u64 = game.earlier.iter().map(|part| part.env().moves() + 1).sum();
        let answer = answer::ask(&mut hints, board, earlier + game.record.env().moves())?;
        game.save();
        print(&answer, json)?;
        let Some(advice) = answer.advice else { return Ok(()) };
        match ask(board, advice.direction, input, &hints)? {
            Reply::Tile(way, new) => game.record.step_with(way, new).map_err(Failure::input)?,
            Reply::Board(board) => game.jump_to(board)?,
            Reply::Undo => game.undo(),
            Reply::Quit => return Ok(()),
        }
    }
}

/// Asks until the reply makes sense, so that a slip does not lose the game.
fn ask(board: Grid, mut direction: Direction, input: &mut Input, hints: &Hints) -> Outcome<Reply> {
    let spawns = hints.rules(board.size()).spawn_table();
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
            _ if word.contains(['/', '[']) => {
                hints.parse(&line).map(Reply::Board).map_err(Failure::input)
            }
            _ => new_tile(afterstate, spawns, &word).map(|new| Reply::Tile(direction, new)),
        };
        match next {
            Ok(Reply::Board(next)) if next.size() != board.size() => {
                note(format!("that board is {}, and this game is {}", next.size(), board.size()))
            }
            Ok(reply) => return Ok(reply),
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
