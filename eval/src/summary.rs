//! What an evaluation found, and how games add up to it.

use std::collections::BTreeMap;

use g2048_env::{Size, SpawnTable};
use serde::Serialize;

use crate::numbers::{grouped, percent};
use crate::stages::{Course, GameRisks, StageTally};
use crate::statistics::Moments;
use crate::timing::Stopwatch;
use crate::{
    Comparison, Decision, Ending, EqualTime, Estimate, GameRange, GameResult, MoveTimes, Plan,
    Rate, Stage, TableRisk,
};

/// The results of one plan. It serialises to the JSON of `g2048 eval`.
///
/// ```
/// use g2048_agents::Player;
/// use g2048_eval::{Entrant, Plan, evaluate, report};
///
/// let plan = Plan::new(Default::default(), "1-50".parse()?);
/// let entrant = |name| Entrant::player(Player::open(name)?, plan.rules);
/// let results = evaluate(&plan, &[entrant("random")?, entrant("corner")?], &())?;
/// let gain = results.agents[1].difference.expect("it is not the first").score;
/// assert!(gain.ci95[0] > 0.0, "{}", report::text(&results));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The board.
    pub size: Size,
    /// The games that every agent played.
    pub game_range: GameRange,
    /// The board that they started from, if it was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<g2048_env::Grid>,
    /// The number of boards that they started from, if there were several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub starts: Option<usize>,
    /// The chance of a 4.
    pub four_probability: f64,
    /// The chance of each new tile.
    pub spawns: SpawnTable,
    /// The move limit.
    pub max_moves: u64,
    /// The tile at which games were stopped.
    pub stop_at: Option<u64>,
    /// The tile that counts as a win on this board.
    pub goal_tile: u64,
    /// With an exact table, what it maximises (`score` or a tile), which is the unit of each loss.
    pub exact_goal: Option<String>,
    /// With an exact table, the value of perfect play.
    pub exact_value: Option<f64>,
    /// One summary an agent, in the order given.
    pub agents: Vec<Summary>,
    /// The agents from the best down.
    pub comparison: Comparison,
    /// What a sequential test came to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
    /// The budgets that were found for the agents.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub equal_time: Option<EqualTime>,
}

/// One agent's results.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Its name.
    pub agent: String,
    /// Games played.
    pub games: u64,
    /// Moves made in all.
    pub moves: u64,
    /// Wall time of play.
    pub seconds: f64,
    /// Games cut short by the move limit or the stop tile.
    pub truncated: u64,
    /// Those of them that the stop tile ended.
    pub stopped: u64,
    /// Games that ended in an illegal move.
    pub illegal: u64,
    /// Final scores.
    pub score: Scores,
    /// For each tile from 4 to 131072 or the largest seen, the share of games that reached it.
    pub reach: BTreeMap<u64, Rate>,
    /// The first appearance of the goal tile, if any game had one.
    pub first_goal: Option<FirstGoal>,
    /// Time per move.
    pub move_seconds: MoveTimes,
    /// Game by game against the first agent; `None` for that one.
    pub difference: Option<Difference>,
    /// What it gives away a game against perfect play, given an exact table.
    pub loss: Option<Estimate>,
    /// The moves that a model's run trained on, if its file says.
    pub training_moves: Option<u64>,
    /// Survival in each stage that a game entered.
    pub stages: Vec<Stage>,
    /// What the plan's endgame tables say of whole games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<TableRisk>,
}

impl Summary {
    /// The share of the games that reached a tile.
    pub fn rate(&self, tile: u64) -> f64 {
        self.reach.get(&tile).map_or(0.0, |reach| reach.rate)
    }

    /// The mean, and the rates of the four largest tiles reached.
    pub fn brief(&self) -> String {
        let reached = self.reach.iter().filter(|(_, reach)| reach.rate > 0.0);
        let rates: Vec<String> =
            reached.map(|(tile, reach)| format!("{tile} in {}", percent(reach.rate))).collect();
        let largest = rates[rates.len().saturating_sub(4)..].join(", ");
        format!("mean {}; {largest}", grouped(self.score.mean))
    }
}

/// The distribution of final scores.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Scores {
    /// The mean.
    pub mean: f64,
    /// Its interval, as in [`Estimate`].
    pub ci95: [f64; 2],
    /// The median.
    pub median: f64,
    /// The best.
    pub max: u64,
    /// The standard deviation.
    pub deviation: f64,
    /// How many games had each score.
    #[serde(skip)]
    pub counts: BTreeMap<u64, u64>,
}

/// Means over the games that reached the goal tile, at the moment when they did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FirstGoal {
    /// How many games reached it.
    pub games: u64,
    /// Moves made.
    pub moves: f64,
    /// The fewest moves made in any of them.
    pub fewest_moves: u64,
    /// The score.
    pub score: f64,
}

/// An agent less the first agent, on the same games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// In score.
    pub score: Estimate,
    /// The tile at which games were stopped, or else the goal tile.
    pub tile: u64,
    /// In the share of games that reach that tile.
    pub goal_rate: Estimate,
}

/// Running totals. Their memory grows with the distinct scores, and not with the games.
pub(crate) struct Tally {
    pub seconds: f64,
    pub stopwatch: Stopwatch,
    moves: u64,
    score: Moments,
    counts: BTreeMap<u64, u64>,
    top_ranks: [u64; 64],
    endings: [u64; 4],
    goal_moves: Moments,
    fewest_goal_moves: u64,
    goal_score: Moments,
    loss: Moments,
    stages: StageTally,
}

impl Tally {
    pub fn new(plan: &Plan) -> Tally {
        let none = Moments::default();
        Tally {
            seconds: 0.0,
            stopwatch: Stopwatch::new(),
            moves: 0,
            score: none,
            counts: BTreeMap::new(),
            top_ranks: [0; 64],
            endings: [0; 4],
            goal_moves: none,
            fewest_goal_moves: u64::MAX,
            goal_score: none,
            loss: none,
            stages: StageTally::new(plan.stages.clone()),
        }
    }

    /// Adds a game. Games come in order, so sums are the same for any number of threads.
    pub fn add(&mut self, plan: &Plan, result: &GameResult, risks: Option<&GameRisks>) {
        let (game, is_lost) = (result.game, !result.ending.is_truncated());
        let start_sum = plan.starts.as_ref().map_or(0, |starts| starts.of_game(game).tile_sum());
        self.stages.add(Course { game, start_sum, last: result.board, is_lost }, risks);
        self.moves += result.moves;
        self.score.add(result.score as f64);
        *self.counts.entry(result.score).or_default() += 1;
        self.top_ranks[result.max_tile.ilog2() as usize] += 1;
        self.endings[result.ending as usize] += 1;
        self.loss.add(result.loss);
        if let Some((moves, score)) = result.first_goal {
            self.goal_moves.add(moves as f64);
            self.fewest_goal_moves = self.fewest_goal_moves.min(moves);
            self.goal_score.add(score as f64);
        }
    }

    fn median(&self) -> f64 {
        let nth = |place: u64| {
            let mut seen = 0;
            let passes = |&(_, count): &(&u64, &u64)| {
                seen += count;
                seen > place
            };
            self.counts.iter().find(passes).map_or(0.0, |(&score, _)| score as f64)
        };
        (nth((self.score.count - 1) / 2) + nth(self.score.count / 2)) / 2.0
    }

    pub fn summary(self, agent: &str, training_moves: Option<u64>, plan: &Plan) -> Summary {
        let games = self.score.count;
        let top = self.top_ranks.iter().rposition(|&count| count > 0).unwrap_or(0).max(17);
        let reach =
            |rank: usize| (1 << rank, Rate::new(self.top_ranks[rank..].iter().sum(), games));
        let ended = |ending: Ending| self.endings[ending as usize];
        let Estimate { mean, ci95 } = self.score.estimate();
        Summary {
            agent: agent.to_owned(),
            games,
            moves: self.moves,
            seconds: self.seconds,
            truncated: ended(Ending::MoveLimit) + ended(Ending::StopTile),
            stopped: ended(Ending::StopTile),
            illegal: ended(Ending::IllegalMove),
            reach: (2..=top).map(reach).collect(),
            first_goal: (self.goal_moves.count > 0).then(|| FirstGoal {
                games: self.goal_moves.count,
                moves: self.goal_moves.estimate().mean,
                fewest_moves: self.fewest_goal_moves,
                score: self.goal_score.estimate().mean,
            }),
            move_seconds: self.stopwatch.times(),
            difference: None,
            loss: plan.exact.is_some().then(|| self.loss.estimate()),
            training_moves,
            stages: self.stages.summary(),
            table: self.stages.table(),
            score: Scores {
                mean,
                ci95,
                median: self.median(),
                max: self.counts.keys().next_back().copied().unwrap_or(0),
                deviation: self.score.deviation(),
                counts: self.counts,
            },
        }
    }
}
