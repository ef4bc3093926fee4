//! One hint, as text and as JSON.

use g2048_agents::{Answer, Hints, Unit};
use g2048_env::{Direction, Grid};
use g2048_eval::numbers::chance;
use g2048_eval::report::Table;

use crate::failure::{Failure, Outcome};
use crate::output::{mention, say, say_json};

/// Gets a hint, and passes on what the user should be told.
pub fn ask(hints: &mut Hints, board: Grid, moves: u64) -> Outcome<Answer> {
    let answer = hints.answer(board, moves);
    mention(hints.notices.drain(..));
    answer.map_err(Failure::input)
}

fn verdict(answer: &Answer) -> &'static str {
    match answer.advice {
        Some(advice) => advice.direction.name(),
        None if answer.board.max_tile() == 0 => "no move",
        None => "game over",
    }
}

fn value_text(answer: &Answer, direction: Direction) -> String {
    let unit = answer.unit.unwrap_or(Unit::Heuristic);
    match answer.board.slide(direction) {
        Some(_) => answer.value(direction).map_or("-".to_owned(), |value| unit.format(value)),
        None => "illegal".to_owned(),
    }
}

/// The move, the four values and the board, between tabs.
pub fn on_one_line(answer: &Answer) -> String {
    let values = Direction::ALL.map(|direction| value_text(answer, direction)).join("\t");
    format!("{}\t{values}\t{}", verdict(answer), answer.board.to_line())
}

fn unit_line(answer: &Answer) -> String {
    let seen = match answer.unit {
        Some(Unit::DowngradedPoints { board }) => {
            format!(" of the downgraded board {}", board.to_line())
        }
        _ => String::new(),
    };
    answer.unit_name().map_or(String::new(), |unit| format!("unit: {unit}{seen}\n"))
}

fn chance_text(answer: &Answer, direction: Direction) -> String {
    match answer.chance(direction) {
        Some(it) if it.is_exact => format!("{} (exact)", chance(it.chance)),
        Some(it) => chance(it.chance),
        None => String::new(),
    }
}

pub fn print(answer: &Answer, json: bool) -> Outcome {
    if json {
        return say_json(&answer.json());
    }
    let board = answer.board;
    if answer.advice.is_none() {
        return say(format!("{board}\n\n{}", verdict(answer)));
    }
    let mut table = Table::default();
    table.column("move", &Direction::ALL, Direction::to_string);
    if answer.best_chance().is_some() {
        let title = format!("chance of {}", answer.next_tile());
        table.column(title, &Direction::ALL, |&direction| chance_text(answer, direction));
    }
    table.column("value", &Direction::ALL, |&direction| value_text(answer, direction));
    table.column("reward", &Direction::ALL, |&direction| {
        board.slide(direction).map_or(String::new(), |slide| slide.reward.to_string())
    });
    let (table, unit) = (table.text(), unit_line(answer));
    let depth = answer.depth.map_or(String::new(), |depth| format!("depth: {depth}\n"));
    say(format!("{board}\n\n{table}{unit}{depth}\nbest: {}", verdict(answer)))
}
