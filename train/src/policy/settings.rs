//! The config sections of a neural policy, their defaults and their ranges. `docs/config.md` has more
//! on each key.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use g2048_agents::policy::{Backend, Design, Head};
use g2048_agents::search::Downgrading;
use g2048_files::config::Fault;
use serde::{Deserialize, Serialize};

use crate::Config;
use crate::kind::Kind;
use crate::run::unless_zero;

/// Positions that one thread takes through the network at a time. It does not depend on the number
/// of threads, and so neither do the weights.
pub const SHARD: usize = 128;

/// The sections that the policy trainer reads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PolicySettings {
    /// `[agent]`.
    pub agent: AgentSection,
    /// `[learning]`.
    pub learning: LearningSection,
    /// `[distill]`, for that method only.
    pub distill: Option<Distill>,
    /// `[ppo]`, for that method only.
    pub ppo: Option<Ppo>,
    /// `[td]`, for that method only.
    pub td: Option<Td>,
}

/// The network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AgentSection {
    kind: Kind,
    /// Whether it judges afterstates, or all four moves at once.
    pub head: Head,
    /// Ranks told apart, the empty cell included.
    pub ranks: usize,
    /// Whether it also sees how each tile compares with its neighbours.
    pub neighbours: bool,
    /// The channels of each 2x2 convolution.
    pub convolutions: Vec<usize>,
    /// The widths of the dense layers.
    pub layers: Vec<usize>,
    /// What the future is worth a move later; by default the method's.
    pub discount: Option<f64>,
    /// The points in one unit of the value head; by default the method's.
    pub value_scale: Option<f64>,
    /// It learns and plays on boards that are downgraded from this threshold; 0 is off.
    pub downgrade: u64,
    /// The smallest missing tile that downgrading closes up.
    pub downgrade_gap: u64,
    /// Whether a missing tile that the smaller ones add up to is no gap.
    pub downgrade_foresight: bool,
}

impl Default for AgentSection {
    fn default() -> AgentSection {
        AgentSection {
            kind: Kind::Policy,
            head: Head::Afterstates,
            ranks: 16,
            neighbours: true,
            convolutions: Vec::new(),
            layers: vec![128, 64],
            discount: None,
            value_scale: None,
            downgrade: 0,
            downgrade_gap: Downgrading::OFF.gap,
            downgrade_foresight: false,
        }
    }
}

/// Where the targets come from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Algorithm {
    /// A teacher's opinions.
    #[serde(alias = "distil")]
    Distill,
    /// The score alone, for the policy head.
    Ppo,
    /// The score alone, for the value head.
    Td,
}

/// How the network learns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LearningSection {
    /// Distillation, TD learning or PPO.
    pub method: Algorithm,
    /// Adam's step size.
    pub alpha: f64,
    /// The step size falls towards 0 at this many moves; 0 keeps it level.
    pub decay_moves: u64,
    /// Games played side by side.
    pub games: usize,
    /// A position set that some games start from.
    pub starts: Option<PathBuf>,
    /// The share of the games that do; by default half.
    pub starts_share: Option<f64>,
    /// Positions in one update.
    pub batch: usize,
    /// The weight of the value head's loss.
    pub value_weight: f64,
    /// A longer gradient is scaled down to this norm.
    pub max_gradient: f64,
    /// Where it is computed.
    pub device: Backend,
}

impl Default for LearningSection {
    fn default() -> LearningSection {
        LearningSection {
            method: Algorithm::Distill,
            alpha: 0.002,
            decay_moves: 0,
            games: 512,
            starts: None,
            starts_share: None,
            batch: 256,
            value_weight: 0.5,
            max_gradient: 1.0,
            device: Backend::Cpu,
        }
    }
}

/// Learning from a teacher.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Distill {
    /// Any agent, as the command line names it.
    pub teacher: String,
    /// A move worth this many points less than another is e times less likely in the target.
    pub temperature: f64,
    /// The share of the games that follow the student's moves.
    pub student_share: f64,
    /// The weight of the points that the student's moves would lose.
    pub regret: f64,
    /// For each empty cell, the chance that a position is passed over.
    pub thinning: f64,
}

impl Default for Distill {
    fn default() -> Distill {
        Distill {
            teacher: "master:depth=2,tables=off".to_owned(),
            temperature: 300.0,
            student_share: 0.75,
            regret: 0.0,
            thinning: 0.0,
        }
    }
}

/// Proximal policy optimisation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Ppo {
    /// Moves of each game in a rollout.
    pub steps: usize,
    /// Passes over each rollout.
    pub epochs: usize,
    /// Of the advantage estimate.
    pub lambda: f64,
    /// How far from 1 a move's probability ratio still earns anything.
    pub clip: f64,
    /// The weight of the entropy bonus.
    pub entropy: f64,
}

impl Default for Ppo {
    fn default() -> Ppo {
        Ppo { steps: 16, epochs: 1, lambda: 0.8, clip: 0.2, entropy: 0.01 }
    }
}

/// Afterstate TD learning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Td {
    /// Moves of each game in a rollout.
    pub steps: usize,
    /// Of the return.
    pub lambda: f64,
}

impl Default for Td {
    fn default() -> Td {
        Td { steps: 16, lambda: 0.5 }
    }
}

impl Config<PolicySettings> {
    /// Fills in the defaults, and gives the network that the settings describe. Afterwards just one
    /// of the methods' sections is there.
    pub(crate) fn check(&mut self) -> Result<Design, Fault> {
        let config = &mut self.method;
        let method = config.learning.method;
        for (name, owner, is_there) in [
            ("distill", Algorithm::Distill, config.distill.is_some()),
            ("ppo", Algorithm::Ppo, config.ppo.is_some()),
            ("td", Algorithm::Td, config.td.is_some()),
        ] {
            let cause = format!("needs `learning.method = \"{name}\"`");
            Fault::unless(!is_there || owner == method, name, cause)?;
        }
        let (discount, value_scale) = match method {
            Algorithm::Distill => {
                config.distill.get_or_insert_default();
                (1.0, 3000.0)
            }
            Algorithm::Ppo => {
                config.ppo.get_or_insert_default();
                (0.995, 300.0)
            }
            Algorithm::Td => {
                config.td.get_or_insert_default();
                (0.995, 300.0)
            }
        };
        check_ranges(config)?;
        crate::starts::settle(
            config.learning.starts.as_deref(),
            &mut config.learning.starts_share,
        )?;
        let agent = &mut config.agent;
        let mut design = Design::new(self.game.rules()?, agent.layers.clone());
        design.head = agent.head;
        design.ranks = agent.ranks;
        design.neighbours = agent.neighbours;
        design.convolutions = agent.convolutions.clone();
        design.discount = *agent.discount.get_or_insert(discount) as f32;
        design.value_scale = *agent.value_scale.get_or_insert(value_scale) as f32;
        design.by_value = method == Algorithm::Td;
        let (gap, foresight) = (agent.downgrade_gap, agent.downgrade_foresight);
        design.downgrading =
            Downgrading { threshold: unless_zero(agent.downgrade), gap, foresight };
        design.check().map_err(|error| Fault::new(format!("agent.{}", error.field), error))?;
        Ok(design)
    }
}

impl PolicySettings {
    /// Roughly, the bytes of the weights, Adam's moments, and a batch's gradients and units.
    pub(crate) fn memory(&self, design: &Design) -> u64 {
        let (batch, cells) = (self.learning.batch, design.rules.size().cells());
        let channels = design.planes() + design.convolutions.iter().sum::<usize>();
        let units = 4 * cells * channels + design.layers.iter().sum::<usize>();
        let copies = 4 + batch.div_ceil(SHARD) as u64;
        4 * (copies * design.weights() + 4 * batch as u64 * units as u64)
    }
}

fn check_ranges(
    PolicySettings { learning, distill, ppo, td, .. }: &PolicySettings,
) -> Result<(), Fault> {
    let within = |key: &str, value: f64, range: RangeInclusive<f64>| {
        let cause = format!("must be from {} to {}, not {value}", range.start(), range.end());
        Fault::unless(range.contains(&value), key, cause)
    };
    within("learning.alpha", learning.alpha, 0.0..=1.0)?;
    within("learning.games", learning.games as f64, 1.0..=16384.0)?;
    within("learning.batch", learning.batch as f64, 1.0..=65536.0)?;
    within("learning.value_weight", learning.value_weight, 0.0..=1000.0)?;
    within("learning.max_gradient", learning.max_gradient, 0.001..=1e6)?;
    if let Some(distill) = distill {
        within("distill.temperature", distill.temperature, 0.01..=1e9)?;
        within("distill.student_share", distill.student_share, 0.0..=1.0)?;
        within("distill.thinning", distill.thinning, 0.0..=0.9)?;
        within("distill.regret", distill.regret, 0.0..=1000.0)?;
    }
    if let Some(td) = td {
        within("td.lambda", td.lambda, 0.0..=1.0)?;
    }
    if let Some(ppo) = ppo {
        within("ppo.epochs", ppo.epochs as f64, 1.0..=100.0)?;
        within("ppo.lambda", ppo.lambda, 0.0..=1.0)?;
        within("ppo.clip", ppo.clip, 0.001..=1.0)?;
        within("ppo.entropy", ppo.entropy, 0.0..=10.0)?;
    }
    let rollout = ppo.as_ref().map(|ppo| ("ppo.steps", ppo.steps));
    let (moves, source) = match rollout.or(td.as_ref().map(|td| ("td.steps", td.steps))) {
        Some((key, steps)) => {
            within(key, steps as f64, 1.0..=((1 << 22) / learning.games) as f64)?;
            (learning.games * steps, format!("`learning.games` times `{key}`"))
        }
        None => (learning.games, "`learning.games`".to_owned()),
    };
    let cause = format!("must be at most {source}, which is {moves}");
    Fault::unless(learning.batch <= moves, "learning.batch", cause)
}
