//! A training config's keys and their defaults. `docs/config.md` has a line for each.

mod check;

use std::path::PathBuf;

pub use check::{Checked, check_shared};

use g2048_agents::search::SMALLEST_GAP;
use g2048_env::{RankMap, Rules, Size};
use g2048_eval::Plan;
use g2048_eval::config_file::Fault;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub game: Game,
    pub agent: Agent,
    pub learning: Learning,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub phase: Vec<Phase>,
    pub run: Run,
    pub evaluation: Evaluation,
    /// A sweep's section, which training leaves alone.
    #[serde(skip_serializing)]
    pub sweep: Option<toml::Table>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Game {
    pub size: Size,
    pub four_probability: f64,
    pub max_moves: u64,
}

impl Game {
    pub fn rules(&self) -> Result<Rules, Fault> {
        let rules = Rules::new(self.size).with_four_probability(self.four_probability);
        rules.map_err(|error| Fault::new("game.four_probability", error))
    }
}

impl Default for Game {
    fn default() -> Game {
        Game { size: Size::CLASSIC, four_probability: 0.1, max_moves: Plan::MAX_MOVES }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", rename_all = "lowercase")]
pub enum Kind {
    NTuple,
    Policy,
}

impl TryFrom<String> for Kind {
    type Error = String;

    fn try_from(text: String) -> Result<Kind, String> {
        match text.trim().to_lowercase().as_str() {
            "ntuple" | "n-tuple" => Ok(Kind::NTuple),
            "policy" => Ok(Kind::Policy),
            _ => Err(format!("unknown value `{text}`, expected `ntuple` or `policy`")),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a preset such as \"4x6\", or lists of cell numbers such as [[0, 1, 2, 3]]"
)]
pub enum TupleChoice {
    Preset(String),
    Cells(Vec<Vec<usize>>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected \"score\" or a tile")]
pub enum Goal {
    Tile(u64),
    Word(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Agent {
    pub kind: Kind,
    pub tuples: TupleChoice,
    pub redundant: Vec<Vec<usize>>,
    pub rank_map: RankMap,
    pub stages: Vec<u64>,
    pub goal: Goal,
    pub discount: f64,
    pub downgrade: u64,
    pub downgrade_gap: u64,
}

impl Default for Agent {
    fn default() -> Agent {
        Agent {
            kind: Kind::NTuple,
            tuples: TupleChoice::Preset("auto".to_owned()),
            redundant: Vec::new(),
            rank_map: RankMap::default(),
            stages: Vec::new(),
            goal: Goal::Word("score".to_owned()),
            discount: 1.0,
            downgrade: 0,
            downgrade_gap: SMALLEST_GAP,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", rename_all = "lowercase")]
pub enum Rule {
    Td,
    Tc,
}

impl Rule {
    pub fn usual_alpha(self) -> f64 {
        match self {
            Rule::Td => 0.1,
            Rule::Tc => 1.0,
        }
    }
}

impl TryFrom<String> for Rule {
    type Error = String;

    fn try_from(text: String) -> Result<Rule, String> {
        match text.trim().to_lowercase().as_str() {
            "td" => Ok(Rule::Td),
            "tc" => Ok(Rule::Tc),
            _ => Err(format!("unknown value `{text}`, expected `td` or `tc`")),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Learning {
    pub rule: Rule,
    pub alpha: Option<f64>,
    pub lambda: f64,
    pub steps: usize,
    pub segment: usize,
    pub initial_value: f64,
    pub restarts: u64,
    pub carousel: bool,
    pub promote_after: u64,
    pub downgrade: u64,
}

impl Default for Learning {
    fn default() -> Learning {
        Learning {
            rule: Rule::Tc,
            alpha: None,
            lambda: 0.5,
            steps: 0,
            segment: 0,
            initial_value: 0.0,
            restarts: 0,
            carousel: false,
            promote_after: 1000,
            downgrade: 0,
        }
    }
}

/// From a point in the run on, other learning settings. What it leaves out stays as it was.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Phase {
    pub after_episodes: Option<u64>,
    pub after_moves: Option<u64>,
    pub after_minutes: Option<f64>,
    pub rule: Option<Rule>,
    pub alpha: Option<f64>,
    pub ramp: bool,
    pub lambda: Option<f64>,
    pub restarts: Option<u64>,
    pub carousel: Option<bool>,
    pub downgrade: Option<u64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub renew: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Run {
    pub episodes: Option<u64>,
    pub moves: Option<u64>,
    pub minutes: Option<f64>,
    pub seed: u64,
    pub threads: usize,
    pub init: Option<PathBuf>,
    pub checkpoint_minutes: f64,
    pub log_moves: u64,
}

impl Default for Run {
    fn default() -> Run {
        Run {
            episodes: None,
            moves: None,
            minutes: None,
            seed: 1,
            threads: 0,
            init: None,
            checkpoint_minutes: 5.0,
            log_moves: 5_000_000,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Evaluation {
    pub every_moves: u64,
    pub games: u64,
    pub stop_at: u64,
}

impl Default for Evaluation {
    fn default() -> Evaluation {
        Evaluation { every_moves: 100_000_000, games: 200, stop_at: 0 }
    }
}

/// A threshold for which 0 means none.
pub fn unless_zero<T: Default + PartialEq>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
}
