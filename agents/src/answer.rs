//! A hint, and the JSON that the command and the browser's engine both give.

use g2048_env::{Direction, Grid, Slide};
use serde_json::{Map, Value, json};

use crate::{Advice, Agent, Turn, Unit};

/// What an agent makes of one board.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The board that was asked about.
    pub board: Grid,
    /// `None` if no move is legal.
    pub advice: Option<Advice>,
    /// What the values measure, if there are any.
    pub unit: Option<Unit>,
    /// How many moves ahead it looked; `None` for a rule, a policy or an endgame table.
    pub depth: Option<u8>,
    pub(crate) model: usize,
}

impl Answer {
    /// Asks an agent. Rule-based ones go by the number of `moves` made so far.
    pub fn new(agent: &mut dyn Agent, board: Grid, moves: u64) -> Answer {
        let turn = Turn::new(board, 0, moves);
        let advice = turn.map(|turn| agent.advise(&turn));
        let has_values = advice.is_some_and(|advice| advice.values != [None; 4]);
        let unit = turn.filter(|_| has_values).and_then(|turn| agent.unit(&turn));
        Answer { board, advice, unit, depth: turn.and(agent.depth()), model: agent.model() }
    }

    /// A move's value, if it is legal and the agent has values.
    pub fn value(&self, direction: Direction) -> Option<f64> {
        self.advice?.values[direction.index()]
    }

    /// The same board, with chances of a tile that were found in another way, and their best move.
    #[must_use]
    pub fn with_chances(
        self,
        tile: u64,
        best: Option<Direction>,
        chance: impl Fn(Direction) -> Option<f64>,
    ) -> Answer {
        let advice = best.map(|direction| Advice { direction, values: Direction::ALL.map(chance) });
        Answer { advice, unit: advice.map(|_| Unit::Chance { tile }), depth: None, ..self }
    }

    /// An object with the keys `board`, `move`, `moves` and `unit`. A search adds its `depth`.
    /// A chance adds its `goal`, and
    /// `at_least` if it is a bound. The points of a downgraded board add that board as `downgraded`.
    pub fn json(&self) -> Value {
        let entry = |direction: Direction| {
            let facts = self.board.slide(direction).map(|Slide { afterstate, reward }| {
                json!({"afterstate": afterstate, "reward": reward, "value": self.value(direction)})
            });
            (direction.name().to_owned(), facts.unwrap_or(Value::Null))
        };
        let moves: Map<String, Value> = Direction::ALL.into_iter().map(entry).collect();
        let best = self.advice.map(|advice| advice.direction.name());
        let unit = self.unit.map(Unit::name);
        let mut object = json!({"board": self.board, "move": best, "moves": moves, "unit": unit});
        if let Some(depth) = self.depth {
            object["depth"] = json!(depth);
        }
        match self.unit {
            Some(Unit::Chance { tile }) => object["goal"] = json!(tile),
            Some(Unit::ChanceAtLeast { tile }) => {
                (object["goal"], object["at_least"]) = (json!(tile), json!(true));
            }
            Some(Unit::DowngradedPoints { board }) => object["downgraded"] = json!(board),
            _ => {}
        }
        object
    }
}
