//! The config sections of an n-tuple network, and their defaults. `docs/config.md` has more on each key.

use std::path::PathBuf;

use g2048_agents::Reward;
use g2048_agents::ntuple::ValueKind;
use g2048_agents::search::Downgrading;
use g2048_env::{Count, RankMap};
use serde::{Deserialize, Serialize};

use crate::kind::Kind;

/// The sections that [`NTupleTrainer`](super::NTupleTrainer) reads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct NTupleSettings {
    /// `[agent]`.
    pub agent: AgentSection,
    /// `[learning]`.
    pub learning: LearningSection,
    /// Each `[[phase]]`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub phase: Vec<Phase>,
}

/// A network's tuples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, try_from = "toml::Value")]
pub enum TupleChoice {
    /// A name, such as `4x6`, or cells as hex digits, such as `0123 4567`.
    Preset(String),
    /// Cells, numbered row by row from 0.
    Cells(Vec<Vec<usize>>),
}

impl TryFrom<toml::Value> for TupleChoice {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<TupleChoice, &'static str> {
        let words = || value.clone().try_into::<Vec<String>>().map(|words| words.join(" "));
        match &value {
            toml::Value::String(text) => Ok(TupleChoice::Preset(text.clone())),
            // What the override `agent.tuples=4567` comes to.
            toml::Value::Integer(digits @ 100..) => Ok(TupleChoice::Preset(digits.to_string())),
            _ => value.clone().try_into().map(TupleChoice::Cells).or_else(|_| words().map(TupleChoice::Preset)).map_err(|_| {
                "expected a preset such as \"4x6\", or cells, as in \"0123 4567\" or [[0, 1, 2, 3]]"
            }),
        }
    }
}

/// What a network's values measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "toml::Value")]
pub enum Goal {
    /// The points to come.
    Score,
    /// The chance of making this tile.
    Tile(u64),
}

impl TryFrom<toml::Value> for Goal {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Goal, &'static str> {
        match value.as_str().map_or_else(|| value.to_string(), str::to_lowercase).trim() {
            "score" => Ok(Goal::Score),
            tile => tile.parse().map(Goal::Tile).map_err(|_| "must be \"score\" or a tile"),
        }
    }
}

impl From<Goal> for toml::Value {
    fn from(goal: Goal) -> toml::Value {
        match goal {
            Goal::Score => "score".into(),
            Goal::Tile(tile) => (tile as i64).into(),
        }
    }
}

/// The network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AgentSection {
    kind: Kind,
    /// What it looks at.
    pub tuples: TupleChoice,
    /// Further tuples, each inside one of the others.
    pub redundant: Vec<Vec<usize>>,
    /// Whether the rotations and reflections of a tuple share its table.
    pub symmetry: bool,
    /// Counts over the whole board, each with a table of its own.
    pub features: Vec<Count>,
    /// What the tables judge.
    pub values: ValueKind,
    /// What a move is paid.
    pub reward: Reward,
    /// What the end of a game costs.
    pub death_penalty: f64,
    /// The table entry of each rank.
    pub rank_map: RankMap,
    /// A new set of tables starts at each of these sums of distinct tiles.
    pub stages: Vec<u64>,
    /// What its values measure.
    pub goal: Goal,
    /// What the future is worth a move later.
    pub discount: f64,
    /// The downgrading threshold that the model plays with; 0 takes that of `[learning]`.
    pub downgrade: u64,
    /// The smallest missing tile that downgrading closes up.
    pub downgrade_gap: u64,
    /// Whether downgrading leaves room for a missing tile that the smaller ones add up to.
    pub downgrade_foresight: bool,
}

impl Default for AgentSection {
    fn default() -> AgentSection {
        AgentSection {
            kind: Kind::NTuple,
            tuples: TupleChoice::Preset("auto".to_owned()),
            redundant: Vec::new(),
            symmetry: true,
            features: Vec::new(),
            values: ValueKind::Afterstate,
            reward: Reward::Score,
            death_penalty: 0.0,
            rank_map: RankMap::default(),
            stages: Vec::new(),
            goal: Goal::Score,
            discount: 1.0,
            downgrade: 0,
            downgrade_gap: Downgrading::OFF.gap,
            downgrade_foresight: false,
        }
    }
}

/// How an error becomes a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Rule {
    /// One step size for every weight.
    Td,
    /// Temporal coherence: each weight's steps shrink as its errors cancel.
    Tc,
}

impl Rule {
    /// The step size that it has by default.
    pub fn usual_alpha(self) -> f64 {
        match self {
            Rule::Td => 0.1,
            Rule::Tc => 1.0,
        }
    }
}

/// How the network learns, until a [`Phase`] says otherwise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LearningSection {
    /// TD or TC.
    pub rule: Rule,
    /// The step size for a whole board; by default the rule's.
    pub alpha: Option<f64>,
    /// 0 is TD(0).
    pub lambda: f64,
    /// The chance that a move is drawn at random.
    pub epsilon: f64,
    /// Returns are cut off after this many moves; 0 is never.
    pub steps: usize,
    /// Moves per backward pass; 0 chooses by `lambda`.
    pub segment: usize,
    /// Every board's value at the start.
    pub initial_value: f64,
    /// How often an episode is played again from its midpoint.
    pub restarts: u64,
    /// A position set that some games start from.
    pub starts: Option<PathBuf>,
    /// The share of the games that do; by default half.
    pub starts_share: Option<f64>,
    /// Whether episodes start in each stage in turn.
    pub carousel: bool,
    /// The episodes that start in each later stage, for each new game.
    pub carousel_turns: u64,
    /// A stage opens once this many games have entered it.
    pub promote_after: u64,
    /// Every board's value in a stage that opens; by default it is a copy of the stage before.
    pub promoted_value: Option<f64>,
    /// Boards are downgraded from this threshold; 0 is off.
    pub downgrade: u64,
    /// The cells that the largest tiles are steered into, as a pattern.
    pub formation: Option<String>,
    /// The points that a move costs while they are elsewhere.
    pub steering: f64,
    /// Whether the second of two threads works on a copy of the busiest weights; by default it does in
    /// a run that starts with TC and has no optimistic values.
    pub own_copy: Option<bool>,
    /// Each thread plays two episodes at once, so that one moves while the other waits for memory.
    pub interleave: bool,
}

impl LearningSection {
    /// TD, and any optimistic start, lose more learning to the copy.
    pub(super) fn has_own_copy(&self) -> bool {
        let is_optimistic = self.initial_value > 0.0 || self.promoted_value > Some(0.0);
        self.own_copy.unwrap_or(self.rule == Rule::Tc && !is_optimistic)
    }
}

impl Default for LearningSection {
    fn default() -> LearningSection {
        LearningSection {
            rule: Rule::Tc,
            alpha: None,
            lambda: 0.5,
            epsilon: 0.0,
            steps: 0,
            segment: 0,
            initial_value: 0.0,
            restarts: 0,
            starts: None,
            starts_share: None,
            carousel: false,
            carousel_turns: 1,
            promote_after: 1000,
            promoted_value: None,
            downgrade: 0,
            formation: None,
            steering: 0.0,
            own_copy: None,
            interleave: false,
        }
    }
}

/// From a point in the run on, other values for [`LearningSection`]. What it leaves out stays.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Phase {
    /// Its start in episodes. It has one of the three starts.
    pub after_episodes: Option<u64>,
    /// Its start in moves.
    pub after_moves: Option<u64>,
    /// Its start in time.
    pub after_minutes: Option<f64>,
    /// A new rule, which brings its own step size.
    pub rule: Option<Rule>,
    /// A new step size.
    pub alpha: Option<f64>,
    /// A new chance of a random move.
    pub epsilon: Option<f64>,
    /// Whether the step size and that chance move here in a straight line from the phase before.
    pub ramp: bool,
    /// A new lambda.
    pub lambda: Option<f64>,
    /// A new number of restarts.
    pub restarts: Option<u64>,
    /// Turns the carousel on or off.
    pub carousel: Option<bool>,
    /// A new downgrading threshold.
    pub downgrade: Option<u64>,
    /// A new cost of leaving the formation.
    pub steering: Option<f64>,
    /// Whether the last open stage starts again from zero here.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub renew: bool,
}
