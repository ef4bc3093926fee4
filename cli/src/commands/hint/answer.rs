//! One hint, as text and as JSON.

use g2048_agents::{Advice, Agent, Player, Turn};
use g2048_env::{Direction, Grid, Rules, Size};
use g2048_eval::report::Table;
use serde_json::{Map, Value, json};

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

    pub fn answer(&mut self, board: Grid) -> Outcome<Answer> {
        self.player.check_board(&board).map_err(Failure::input)?;
        let (_, agent) = match &mut self.agent {
            Some(made) if made.0 == board.size() => made,
            slot => {
                let rules = self.rules.changed(Some(board.size()), None).map_err(Failure::input)?;
                crate::commands::introduce(&self.player, board.size());
                slot.insert((board.size(), self.player.agent(rules).map_err(Failure::input)?))
            }
        };
        Ok(Answer {
            board,
            advice: Turn::new(board, 0, self.moves).map(|turn| agent.advise(&turn)),
        })
    }
}

pub struct Answer {
    board: Grid,
    /// `None` if no move is legal.
    pub advice: Option<Advice>,
}

/// Points to a tenth, probabilities to six places, and a heuristic's huge units in short.
pub fn written_value(value: f64) -> String {
    match value.abs() {
        ..=1.5 => format!("{value:.6}"),
        ..1e12 => format!("{value:.1}"),
        _ => format!("{value:.3e}"),
    }
}

impl Answer {
    fn value(&self, direction: Direction) -> Option<f64> {
        self.advice?.values[direction.index()]
    }

    fn verdict(&self) -> &'static str {
        match self.advice {
            Some(advice) => advice.direction.name(),
            None if self.board.max_tile() == 0 => "no move",
            None => "game over",
        }
    }

    fn value_text(&self, direction: Direction) -> String {
        match self.board.slide(direction) {
            Some(_) => self.value(direction).map_or("-".to_owned(), written_value),
            None => "illegal".to_owned(),
        }
    }

    /// The move, the four values and the board, between tabs.
    pub fn on_one_line(&self) -> String {
        let values = Direction::ALL.map(|direction| self.value_text(direction)).join("\t");
        format!("{}\t{values}\t{}", self.verdict(), self.board.to_line())
    }

    pub fn print(&self, json: bool) -> Outcome {
        if json {
            let entry = |direction: Direction| {
                let slide = self.board.slide(direction);
                let facts = slide.map(|slide| json!({"afterstate": slide.afterstate, "reward": slide.reward, "value": self.value(direction)}));
                (direction.name().to_owned(), facts.unwrap_or(Value::Null))
            };
            let moves: Map<String, Value> = Direction::ALL.into_iter().map(entry).collect();
            let best = self.advice.map(|advice| advice.direction.name());
            return say_json(&json!({"board": self.board, "move": best, "moves": moves}));
        }
        if self.advice.is_none() {
            return say(format!("{}\n\n{}", self.board, self.verdict()));
        }
        let mut table = Table::default();
        table.column("move", &Direction::ALL, Direction::to_string);
        table.column("value", &Direction::ALL, |&direction| self.value_text(direction));
        table.column("reward", &Direction::ALL, |&direction| {
            self.board.slide(direction).map_or(String::new(), |slide| slide.reward.to_string())
        });
        say(format!("{}\n\n{}\nbest: {}", self.board, table.text(), self.verdict()))
    }
}
