//! A hint, and the JSON that the command and the browser's engine both give.

use g2048_env::{Direction, Grid, Slide};
use serde_json::{Map, Value, json};

use crate::chances::Prospect;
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
    /// Whether the values are the points to come, and no mere rating in their unit.
    pub has_real_points: bool,
    pub(crate) chances: [Option<Prospect>; 4],
    /// Which of a model's networks gave the values. Those of two cannot be compared.
    pub(crate) network: usize,
}

impl Answer {
    /// Asks an agent. Rule-based ones go by the number of `moves` made so far. For chances, ask a
    /// [`Judge`](crate::chances::Judge).
    pub fn new(agent: &mut dyn Agent, board: Grid, moves: u64) -> Answer {
        Turn::new(board, 0, moves).map_or(Answer::none(board), |turn| agent.examine(&turn).answer)
    }

    /// That of a board with no move.
    pub(crate) fn none(board: Grid) -> Answer {
        let (advice, unit, depth, has_real_points, chances, network) = Default::default();
        Answer { board, advice, unit, depth, has_real_points, chances, network }
    }

    pub(crate) fn of(board: Grid, advice: Advice, unit: Option<Unit>, depth: Option<u8>) -> Answer {
        Answer { advice: Some(advice), unit, depth, ..Answer::none(board) }
    }

    /// A move's value, if it is legal and the agent has one.
    pub fn value(&self, direction: Direction) -> Option<f64> {
        self.advice?.values[direction.index()]
    }

    /// The unit of the values, as people are told it. Only the points to come are called points.
    pub fn unit_name(&self) -> Option<String> {
        self.unit.map(|unit| match unit {
            Unit::Points if !self.has_real_points => "rating".to_owned(),
            Unit::DowngradedPoints { .. } => "rating".to_owned(),
            unit => unit.to_string(),
        })
    }

    /// The tile that the chances are of.
    pub fn next_tile(&self) -> u64 {
        self.board.next_tile()
    }

    /// A move's chance of the next tile, if it is legal and the agent has chances.
    pub fn chance(&self, direction: Direction) -> Option<Prospect> {
        self.chances[direction.index()]
    }

    /// The best move's chance.
    pub fn best_chance(&self) -> Option<Prospect> {
        self.chance(self.advice?.direction)
    }

    /// The same board, with values that are chances of a tile, and their best move.
    #[must_use]
    pub fn with_chances(
        self,
        tile: u64,
        best: Option<Direction>,
        chance: impl Fn(Direction) -> Option<f64>,
    ) -> Answer {
        let advice = best.map(|direction| Advice { direction, values: Direction::ALL.map(chance) });
        let unit = advice.map(|_| Unit::Chance { tile });
        Answer { advice, unit, depth: None, has_real_points: false, ..self }
    }

    /// The object of `g2048 hint --json`.
    pub fn json(&self) -> Value {
        let entry = |direction: Direction| {
            let facts = self.board.slide(direction).map(|Slide { afterstate, reward }| {
                let prospect = self.chance(direction);
                json!({
                    "afterstate": afterstate,
                    "reward": reward,
                    "value": self.value(direction),
                    "chance": prospect.map(|it| it.chance),
                    "exact": prospect.is_some_and(|it| it.is_exact),
                })
            });
            (direction.name().to_owned(), facts.unwrap_or(Value::Null))
        };
        let moves: Map<String, Value> = Direction::ALL.into_iter().map(entry).collect();
        let mut object = json!({
            "board": self.board,
            "move": self.advice.map(|advice| advice.direction.name()),
            "moves": moves,
            "next_tile": self.next_tile(),
            "unit": self.unit.map(Unit::name),
            "real_points": self.has_real_points,
        });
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
