//! A hint, and the JSON that the command and the browser's engine both give.

use g2048_env::{Direction, Grid, Slide};
use serde_json::{Map, Value, json};

use crate::{Advice, Agent, Turn};

/// What an agent makes of one board.
#[derive(Clone, Copy, Debug)]
pub struct Answer {
    /// The board that was asked about.
    pub board: Grid,
    /// `None` if no move is legal.
    pub advice: Option<Advice>,
}

impl Answer {
    /// Asks an agent. Rule-based ones go by the number of `moves` made so far.
    pub fn new(agent: &mut dyn Agent, board: Grid, moves: u64) -> Answer {
        Answer { board, advice: Turn::new(board, 0, moves).map(|turn| agent.advise(&turn)) }
    }

    /// A move's value, if it is legal and the agent has values.
    pub fn value(&self, direction: Direction) -> Option<f64> {
        self.advice?.values[direction.index()]
    }

    /// An object with the keys `board`, `move` and `moves`.
    pub fn json(&self) -> Value {
        let entry = |direction: Direction| {
            let facts = self.board.slide(direction).map(|Slide { afterstate, reward }| {
                json!({"afterstate": afterstate, "reward": reward, "value": self.value(direction)})
            });
            (direction.name().to_owned(), facts.unwrap_or(Value::Null))
        };
        let moves: Map<String, Value> = Direction::ALL.into_iter().map(entry).collect();
        let best = self.advice.map(|advice| advice.direction.name());
        json!({"board": self.board, "move": best, "moves": moves})
    }
}
