//! A review as the command, Python and the play page all give it.

use std::fmt;

use g2048_env::Direction;
use serde_json::{Map, Value, json};

use super::{Grade, Review, Verdict};
use crate::Unit;

impl Verdict {
    /// One of the `moves` of [`Review::json`].
    pub fn json(&self) -> Value {
        let mut object = json!({
            "number": self.number,
            "board": self.ply.board,
            "played": self.ply.direction.name(),
            "best": self.best.name(),
            "loss": self.choice.loss,
            "grade": self.grade().name(),
            "ratio": self.choice.ratio,
            "value": self.value,
            "unit": self.unit.name(),
            "goal": self.unit.goal(),
            "at_least": matches!(self.unit, Unit::ChanceAtLeast { .. }),
            "score": self.ply.score,
            "new_tile": self.ply.new_tile.json(),
            "luck": self.luck.map(|luck| 0.0 - luck.loss),
            "luck_ratio": self.luck.map(|luck| luck.ratio),
        });
        for direction in Direction::ALL {
            object[direction.name()] = json!(self.answer.value(direction));
        }
        object
    }
}

impl Review {
    /// The object of `g2048 analyse --json`. It is written a move at a time, since a long game's would
    /// take gigabytes as a tree.
    pub fn json(&self) -> impl fmt::Display {
        self.json_with(self.summary())
    }

    /// The same, with another object in place of the [summary](Review::summary).
    pub fn json_with(&self, summary: Value) -> impl fmt::Display {
        let summary = summary.to_string();
        fmt::from_fn(move |f| {
            write!(f, r#"{},"moves":["#, &summary[..summary.len() - 1])?;
            for (index, verdict) in self.moves.iter().enumerate() {
                f.write_str(if index == 0 { "" } else { "," })?;
                f.write_str(&verdict.json().to_string())?;
            }
            f.write_str("]}")
        })
    }

    /// That object without its `moves`.
    pub fn summary(&self) -> Value {
        let env = self.record.env();
        let uses = |name: &&str| self.moves.iter().filter(|it| it.unit.name() == *name).count();
        let numbers = |moves: Vec<&Verdict>| moves.iter().map(|it| it.number).collect::<Vec<_>>();
        let counted = |grade: Grade| (grade.name().to_owned(), self.count(grade).into());
        let cause = |is_luck| if is_luck { "luck" } else { "move" };
        let turning_point = self.turning_point();
        json!({
            "size": env.rules().size(),
            "score": env.score(),
            "max_tile": env.board().max_tile(),
            "board": env.board(),
            "over": env.terminated(),
            "unit": (["heuristic", "chance", "points"].into_iter().max_by_key(uses)),
            "accuracy": self.accuracy(),
            "fit": self.fit(),
            "grades": Grade::ALL.into_iter().map(counted).collect::<Map<_, _>>(),
            "worst": numbers(self.worst()),
            "unluckiest": numbers(self.unluckiest()),
            "turning_point": turning_point.map(|(it, luck)| json!({"number": it.number, "cause": cause(luck)})),
            "story": self.story(),
        })
    }
}
