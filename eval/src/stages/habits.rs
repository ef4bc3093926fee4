//! A player's reviewed games, summed up by stage.

use std::collections::BTreeMap;
use std::sync::Arc;

use g2048_agents::review::{Grade, Review, Verdict};
use g2048_env::Grid;
use g2048_tables::Endgames;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Course, RiskFollower, Stage, StageTally, Stages, TableRisk};
use crate::follow::follow_record;

/// How the moves of a stage, or of all stages, were graded.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StageHabits {
    /// The moves that were judged.
    pub moves: u64,
    /// The mean credit of those that have a grade and were not forced, if there were any.
    pub accuracy: Option<f64>,
    /// The moves with the grade `mistake`.
    pub mistakes: u64,
    /// The moves with the grade `blunder`.
    pub blunders: u64,
}

#[derive(Clone, Copy, Default)]
struct Grades {
    moves: u64,
    counts: [u64; Grade::ALL.len()],
    chosen: u64,
    credit: f64,
}

impl Grades {
    fn add(&mut self, verdict: &Verdict) {
        self.moves += 1;
        let Some(grade) = verdict.grade() else { return };
        self.counts[grade as usize] += 1;
        if !verdict.is_forced() {
            self.chosen += 1;
            self.credit += grade.credit();
        }
    }

    fn summary(self) -> StageHabits {
        StageHabits {
            moves: self.moves,
            accuracy: (self.chosen > 0).then(|| self.credit / self.chosen as f64),
            mistakes: self.counts[Grade::Mistake as usize],
            blunders: self.counts[Grade::Blunder as usize],
        }
    }
}

/// One game among the [`Reviews`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReviewedGame {
    /// Where it came from.
    pub record: String,
    /// The object of [`Review::summary`].
    #[serde(flatten)]
    pub summary: Value,
    /// Its score.
    #[serde(skip)]
    pub score: u64,
    /// Its last board.
    #[serde(skip)]
    pub last: Grid,
    /// Its grades.
    #[serde(skip)]
    pub habits: StageHabits,
}

/// What some reviews have in common. It serialises to the JSON of `g2048 analyse` for several games.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reviews {
    /// The games, in the order given.
    pub games: Vec<ReviewedGame>,
    /// The grades of all their moves.
    #[serde(flatten)]
    pub habits: StageHabits,
    /// The stages that they entered. A game that is not over counts as cut short.
    pub stages: Vec<Stage>,
    /// What the endgame tables say of whole games, if they were asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<TableRisk>,
}

impl Reviews {
    /// The [summary](Review::summary) of its only game, with the stages.
    pub fn summary_of(&self, review: &Review) -> Value {
        let mut summary = review.summary();
        summary["stages"] = json!(self.stages);
        if let Some(table) = self.table {
            summary["table"] = json!(table);
        }
        summary
    }
}

/// Adds reviews up as they are made, so that only one needs to be in memory.
pub struct Habits {
    tally: StageTally,
    tables: Option<Arc<Endgames>>,
    games: Vec<ReviewedGame>,
    by_stage: BTreeMap<usize, Grades>,
    all: Grades,
}

impl Habits {
    /// Any `tables` come from [`super::measuring_tables`].
    pub fn new(stages: Stages, tables: Option<Arc<Endgames>>) -> Habits {
        let (games, by_stage, all) = Default::default();
        Habits { tally: StageTally::new(stages), tables, games, by_stage, all }
    }

    /// Adds a finished review, of the record that has this name.
    pub fn add(&mut self, name: &str, review: &Review) {
        let (record, stages) = (review.record(), self.tally.stages());
        let mut own = Grades::default();
        for verdict in review.moves() {
            let stage = self.by_stage.entry(stages.of(verdict.ply.board.tile_sum())).or_default();
            [stage, &mut own, &mut self.all].into_iter().for_each(|grades| grades.add(verdict));
        }
        let mut risks = None;
        if let Some(tables) = &self.tables {
            follow_record(record, &mut RiskFollower::new(tables, stages, |all| risks = Some(all)));
        }
        // Another program's game comes with its opening as a board.
        let start =
            record.start().filter(|board| board.size().cells() - board.empty_cells().count() > 2);
        let (env, game) = (record.env(), self.games.len() as u64 + 1);
        let (start_sum, last) = (start.map_or(0, Grid::tile_sum), *env.board());
        self.tally.add(Course { game, start_sum, last, is_lost: env.terminated() }, risks.as_ref());
        let (record, summary) = (name.to_owned(), review.summary());
        self.games.push(ReviewedGame {
            record,
            summary,
            score: env.score(),
            last,
            habits: own.summary(),
        });
    }

    /// The sums.
    pub fn summary(self) -> Reviews {
        let mut stages = self.tally.summary();
        for stage in &mut stages {
            let grades = self.by_stage.get(&self.tally.stages().of(stage.from_sum));
            stage.habits = Some(grades.copied().unwrap_or_default().summary());
        }
        Reviews { games: self.games, habits: self.all.summary(), stages, table: self.tally.table() }
    }
}
