//! A checked config, for either kind of agent.

use g2048_env::Rules;
use g2048_eval::config_file::{ConfigError, ConfigFile};
use g2048_eval::{GameRange, Plan};
use serde::Deserialize;

use crate::config::{self, Evaluation, Game, Kind, Run, unless_zero};
use crate::schedule::Mark;
use crate::trainee::Trainee;
use crate::{TrainError, policy, trainer};

#[derive(Clone, Debug)]
pub enum Setup {
    NTuple(config::Checked),
    Policy(policy::Checked),
}

/// The same expression, on whichever kind it is.
macro_rules! either {
    ($setup:expr, $checked:ident => $expression:expr) => {
        match $setup {
            Setup::NTuple($checked) => $expression,
            Setup::Policy($checked) => $expression,
        }
    };
}

/// The one key that says what the others are.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Outline {
    agent: AgentOutline,
}

#[derive(Default, Deserialize)]
#[serde(expecting = "a section")]
struct AgentOutline {
    kind: Option<Kind>,
}

impl Setup {
    pub fn new(file: &ConfigFile) -> Result<Setup, ConfigError> {
        match file.typed::<Outline>()?.agent.kind {
            Some(Kind::Policy) => policy::Checked::new(file).map(Setup::Policy),
            _ => config::Checked::new(file).map(Setup::NTuple),
        }
    }

    pub fn trainee(&self) -> Result<Box<dyn Trainee>, TrainError> {
        match self.clone() {
            Setup::NTuple(checked) => Ok(Box::new(trainer::Trainer::new(checked)?)),
            #[cfg(feature = "policy")]
            Setup::Policy(checked) => Ok(Box::new(policy::Trainer::new(checked)?)),
            #[cfg(not(feature = "policy"))]
            Setup::Policy(_) => Err(g2048_agents::MissingFeature::POLICY.into()),
        }
    }

    pub fn game(&self) -> &Game {
        either!(self, checked => &checked.config.game)
    }

    pub fn run(&self) -> &Run {
        either!(self, checked => &checked.config.run)
    }

    pub fn evaluation(&self) -> &Evaluation {
        either!(self, checked => &checked.config.evaluation)
    }

    pub fn rules(&self) -> Rules {
        either!(self, checked => checked.design.rules)
    }

    /// The tile that it learns to make, if it does not learn the score.
    pub fn goal(&self) -> Option<u64> {
        match self {
            Setup::NTuple(checked) => checked.design.goal,
            Setup::Policy(_) => None,
        }
    }

    /// An evaluation within its own limits.
    pub fn plan(&self, games: GameRange) -> Plan {
        let mut plan = Plan::new(self.rules(), games);
        plan.threads = self.run().threads;
        plan.max_moves = self.game().max_moves;
        plan.stop_at = unless_zero(self.evaluation().stop_at).or(self.goal());
        plan
    }

    pub fn weights(&self) -> u64 {
        either!(self, checked => checked.design.weights())
    }

    pub fn memory(&self) -> u64 {
        either!(self, checked => checked.memory())
    }

    pub fn budget(&self) -> Mark {
        either!(self, checked => checked.budget)
    }

    pub fn take_budget_of(&mut self, other: &Setup) {
        let (run, budget) =
            either!(self, checked => (&mut checked.config.run, &mut checked.budget));
        let Run { episodes, moves, minutes, .. } = *other.run();
        (run.episodes, run.moves, run.minutes, *budget) =
            (episodes, moves, minutes, other.budget());
    }

    /// Whether a key that differs in `other` makes that another network, board or method.
    pub fn rules_out(&self, other: &Setup, key: &str) -> bool {
        match (key, self, other) {
            ("agent.tuples" | "agent.redundant", Setup::NTuple(one), Setup::NTuple(other)) => {
                one.design.tuples != other.design.tuples
            }
            ("agent.downgrade" | "agent.downgrade_gap", ..) => false,
            ("game.size" | "game.four_probability" | "learning.method" | "learning.games", ..) => {
                true
            }
            _ => key.starts_with("agent."),
        }
    }

    pub fn has_phases(&self) -> bool {
        matches!(self, Setup::NTuple(checked) if !checked.config.phase.is_empty())
    }

    pub fn to_toml(&self) -> String {
        either!(self, checked => toml::to_string(&checked.config))
            .expect("a config that came from TOML goes back to it")
    }

    /// Every key's value, by its dotted name.
    pub fn values(&self) -> Vec<(String, String)> {
        let table = either!(self, checked => toml::Table::try_from(&checked.config))
            .expect("a config that came from TOML goes back to it");
        let mut values = Vec::new();
        for (section, contents) in table {
            match contents {
                toml::Value::Table(keys) => values.extend(
                    keys.iter().map(|(key, value)| (format!("{section}.{key}"), value.to_string())),
                ),
                phases => values.push((section, phases.to_string())),
            }
        }
        values
    }
}
