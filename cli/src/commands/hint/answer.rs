//! One hint, as text and as JSON.

use g2048_agents::{Agent, Answer, Player, Unit};
use g2048_env::{Direction, Grid, Rules, Size, SpawnTable};
use g2048_eval::report::Table;

use crate::failure::{Failure, Outcome};
use crate::output::{say, say_json};

/// Asks a player about boards of any size that it plays.
pub struct Adviser {
    player: Player,
    rules: Rules,
    agent: Option<(Size, Box<dyn Agent>)>,
    /// Stands for the move count, which rule-based agents go by.
    pub moves: u64,
}

impl Adviser {
    pub fn new(rules: Rules, player: Player) -> Adviser {
        Adviser { player, rules, agent: None, moves: 0 }
    }

    pub fn spawn_table(&self) -> SpawnTable {
        self.rules.spawn_table()
    }

    pub fn answer(&mut self, board: Grid) -> Outcome<Answer> {
        self.player.check_board(&board).map_err(Failure::input)?;
        let (_, agent) = match &mut self.agent {
            Some(made) if made.0 == board.size() => made,
            slot => {
                let rules = self.rules.changed(Some(board.size()), None).map_err(Failure::input)?;
                crate::commands::introduce(&self.player, board.size());
                slot.insert((board.size(), self.player.adviser(rules).map_err(Failure::input)?))
            }
        };
        Ok(Answer::new(agent.as_mut(), board, self.moves))
    }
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
    match answer.unit {
        None => String::new(),
        Some(Unit::DowngradedPoints { board }) => format!(
            "unit: heuristic (points and rewards of the downgraded board {})\n",
            board.to_line()
        ),
        Some(unit) => format!("unit: {unit}\n"),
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
    table.column("value", &Direction::ALL, |&direction| value_text(answer, direction));
    table.column("reward", &Direction::ALL, |&direction| {
        board.slide(direction).map_or(String::new(), |slide| slide.reward.to_string())
    });
    let (table, unit) = (table.text(), unit_line(answer));
    let depth = answer.depth.map_or(String::new(), |depth| format!("depth: {depth}\n"));
    say(format!("{board}\n\n{table}{unit}{depth}\nbest: {}", verdict(answer)))
}
