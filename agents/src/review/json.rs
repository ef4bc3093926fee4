//! A review as the command, Python and the play page all give it.

use std::fmt;

use g2048_env::Direction;
use serde_json::{Map, Value, json};

use super::{Grade, Reason, Review, Scale, Verdict};
use crate::Unit;

impl Verdict {
    /// One of the `moves` of [`Review::json`].
    pub fn json(&self) -> Value {
        let Verdict { ply, answer, choice, luck, .. } = self;
        let chance = |way: Direction| answer.chance(way).map(|it| it.chance);
        let scale = if self.scale == Scale::Chance { "chance" } else { "value" };
        let mut object = json!({
            "number": self.number,
            "board": ply.board,
            "played": ply.direction.name(),
            "best": self.best.name(),
            "grade": self.grade().map(Grade::name),
            "graded_by": choice.map(|_| scale),
            "cost": choice.map(|choice| choice.cost),
            "loss": choice.map(|choice| choice.loss),
            "ratio": choice.map(|choice| choice.ratio),
            "reason": self.reason.map(|reason| reason.json(ply.board.size().columns())),
            "next_tile": answer.next_tile(),
            "chance": chance(ply.direction),
            "best_chance": chance(self.best),
            "exact": answer.chance(ply.direction).is_some_and(|it| it.is_exact),
            "value": answer.value(self.best),
            "unit": self.unit().name(),
            "real_points": answer.has_real_points,
            "goal": self.unit().goal(),
            "at_least": matches!(self.unit(), Unit::ChanceAtLeast { .. }),
            "score": ply.score,
            "new_tile": ply.new_tile.json(),
            "luck": luck.map(|luck| 0.0 - luck.loss),
            "luck_ratio": luck.map(|luck| luck.ratio),
            "luck_share": luck.map(|luck| 0.0 - luck.cost),
        });
        for direction in Direction::ALL {
            object[direction.name()] = json!(answer.value(direction));
            object["chances"][direction.name()] = json!(chance(direction));
        }
        object
    }
}

impl Reason {
    fn json(self, columns: usize) -> Value {
        let at = |cell: usize| [cell / columns + 1, cell % columns + 1];
        match self {
            Reason::Dies(risk) => json!({"kind": "dies", "risk": risk}),
            Reason::LeavesCorner { cell, tile } => {
                json!({"kind": "leaves_corner", "tile": tile, "cell": at(cell)})
            }
            Reason::RisksCorner { cell, tile, risk } => {
                json!({"kind": "risks_corner", "tile": tile, "cell": at(cell), "risk": risk})
            }
        }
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
        let uses = |name: &&str| self.moves.iter().filter(|it| it.unit().name() == *name).count();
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
