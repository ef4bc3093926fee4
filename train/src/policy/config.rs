//! A policy config's keys, their defaults and their ranges. `docs/config.md` has a line for each.

use std::ops::RangeInclusive;

use g2048_agents::policy::{Design, Head};
use g2048_eval::config_file::{ConfigError, ConfigFile, Fault};
use serde::{Deserialize, Serialize};

use crate::config::{Evaluation, Game, Kind, Run, check_shared};
use crate::schedule::Mark;

/// Positions that one thread takes through the network at a time. It does not depend on the number
/// of threads, and so neither do the weights.
pub const SHARD: usize = 128;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub game: Game,
    pub agent: Agent,
    pub learning: Learning,
    pub distill: Option<Distill>,
    pub ppo: Option<Ppo>,
    pub run: Run,
    pub evaluation: Evaluation,
    /// A sweep's section, which training leaves alone.
    #[serde(skip_serializing)]
    pub sweep: Option<toml::Table>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Agent {
    pub kind: Kind,
    pub head: Head,
    pub ranks: usize,
    pub neighbours: bool,
    pub convolutions: Vec<usize>,
    pub layers: Vec<usize>,
    pub discount: Option<f64>,
    pub value_scale: Option<f64>,
}

impl Default for Agent {
    fn default() -> Agent {
        Agent {
            kind: Kind::Policy,
            head: Head::Afterstates,
            ranks: 16,
            neighbours: true,
            convolutions: Vec::new(),
            layers: vec![128, 64],
            discount: None,
            value_scale: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", rename_all = "lowercase")]
pub enum Method {
    Distill,
    Ppo,
}

impl TryFrom<String> for Method {
    type Error = String;

    fn try_from(text: String) -> Result<Method, String> {
        match text.trim().to_lowercase().as_str() {
            "distill" | "distil" => Ok(Method::Distill),
            "ppo" => Ok(Method::Ppo),
            _ => Err(format!("unknown value `{text}`, expected `distill` or `ppo`")),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", rename_all = "lowercase")]
pub enum Backend {
    Cpu,
    Wgpu,
    Cuda,
}

impl TryFrom<String> for Backend {
    type Error = String;

    fn try_from(text: String) -> Result<Backend, String> {
        match text.trim().to_lowercase().as_str() {
            "cpu" => Ok(Backend::Cpu),
            "wgpu" => Ok(Backend::Wgpu),
            "cuda" => Ok(Backend::Cuda),
            _ => Err(format!("unknown value `{text}`, expected `cpu`, `wgpu` or `cuda`")),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Learning {
    pub method: Method,
    pub alpha: f64,
    pub decay_moves: u64,
    pub games: usize,
    pub batch: usize,
    pub value_weight: f64,
    pub max_gradient: f64,
    pub device: Backend,
}

impl Default for Learning {
    fn default() -> Learning {
        Learning {
            method: Method::Distill,
            alpha: 0.002,
            decay_moves: 0,
            games: 512,
            batch: 256,
            value_weight: 0.5,
            max_gradient: 1.0,
            device: Backend::Cpu,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Distill {
    pub teacher: String,
    pub temperature: f64,
    pub student_share: f64,
}

impl Default for Distill {
    fn default() -> Distill {
        Distill { teacher: "builtin:depth=1".to_owned(), temperature: 300.0, student_share: 0.75 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ppo {
    pub steps: usize,
    pub epochs: usize,
    pub lambda: f64,
    pub clip: f64,
    pub entropy: f64,
}

impl Default for Ppo {
    fn default() -> Ppo {
        Ppo { steps: 16, epochs: 1, lambda: 0.8, clip: 0.2, entropy: 0.01 }
    }
}

/// A config with every default filled in, and what it describes. Just one of its `distill` and
/// `ppo` sections is there.
#[derive(Clone, Debug)]
pub struct Checked {
    pub config: Config,
    pub design: Design,
    pub budget: Mark,
}

impl Checked {
    pub fn new(file: &ConfigFile) -> Result<Checked, ConfigError> {
        Checked::from_config(file.typed()?).map_err(|fault| file.locate(&fault))
    }

    fn from_config(mut config: Config) -> Result<Checked, Fault> {
        let (discount, value_scale) = match config.learning.method {
            Method::Distill => {
                Fault::unless(config.ppo.is_none(), "ppo", "needs `learning.method = \"ppo\"`")?;
                config.distill.get_or_insert_default();
                (1.0, 3000.0)
            }
            Method::Ppo => {
                let cause = "needs `learning.method = \"distill\"`";
                Fault::unless(config.distill.is_none(), "distill", cause)?;
                config.ppo.get_or_insert_default();
                (0.995, 300.0)
            }
        };
        let budget = check_shared(&config.game, &mut config.run, &config.evaluation)?;
        check_ranges(&config)?;
        let agent = &mut config.agent;
        let design = Design {
            rules: config.game.rules()?,
            head: agent.head,
            ranks: agent.ranks,
            neighbours: agent.neighbours,
            convolutions: agent.convolutions.clone(),
            layers: agent.layers.clone(),
            discount: *agent.discount.get_or_insert(discount) as f32,
            value_scale: *agent.value_scale.get_or_insert(value_scale) as f32,
        };
        design.check().map_err(|error| Fault::new(format!("agent.{}", error.field), error))?;
        Ok(Checked { config, design, budget })
    }

    /// Roughly, the bytes of the weights, Adam's moments, and a batch's gradients and units.
    pub fn memory(&self) -> u64 {
        let Checked { config, design, .. } = self;
        let (batch, cells) = (config.learning.batch, design.rules.size().cells());
        let channels = design.planes() + design.convolutions.iter().sum::<usize>();
        let units = 4 * cells * channels + design.layers.iter().sum::<usize>();
        let copies = 4 + batch.div_ceil(SHARD) as u64;
        4 * (copies * design.weights() + 4 * batch as u64 * units as u64)
    }
}

fn check_ranges(Config { learning, distill, ppo, .. }: &Config) -> Result<(), Fault> {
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
    }
    if let Some(ppo) = ppo {
        within("ppo.steps", ppo.steps as f64, 1.0..=((1 << 22) / learning.games) as f64)?;
        within("ppo.epochs", ppo.epochs as f64, 1.0..=100.0)?;
        within("ppo.lambda", ppo.lambda, 0.0..=1.0)?;
        within("ppo.clip", ppo.clip, 0.001..=1.0)?;
        within("ppo.entropy", ppo.entropy, 0.0..=10.0)?;
    }
    let (moves, source) = match ppo {
        Some(ppo) => (learning.games * ppo.steps, "`learning.games` times `ppo.steps`"),
        None => (learning.games, "`learning.games`"),
    };
    let cause = format!("must be at most {source}, which is {moves}");
    Fault::unless(learning.batch <= moves, "learning.batch", cause)
}
