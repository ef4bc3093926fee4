//! The kinds of player, and the agent that each makes.

use std::sync::Arc;

use g2048_env::Rules;
use g2048_tables::{Endgames, ExactTable};

use super::stored::Stored;
use super::tables::Tables;
use crate::baselines::minimax;
use crate::compact::CompactNetwork;
use crate::endgames::{Alone, joined_if};
use crate::ntuple::{self, Network};
use crate::search::{Options, Settings};
use crate::solver::ExactEvaluator;
use crate::transposed::fitted;
use crate::{Agent, MissingFeature, builtin, policy};

#[derive(Clone)]
pub enum Kind {
    Rule(fn() -> Box<dyn Agent>),
    Heuristic,
    Minimax,
    /// The built-in model for the size, or else the heuristic.
    Builtin,
    Network(Arc<Network>),
    Compact(Arc<CompactNetwork>),
    /// Its back end has been opened once.
    #[cfg_attr(not(feature = "policy"), allow(dead_code, reason = "this build plays no policy"))]
    Policy(Arc<policy::Weights>, policy::Backend),
    Exact(Arc<ExactTable>),
    /// Endgame tables with no search behind them.
    Endgames(Arc<Endgames>),
}

impl Kind {
    pub fn policy(weights: policy::Weights) -> Result<Kind, MissingFeature> {
        let kind = Kind::Policy(weights.into(), policy::Backend::Cpu);
        cfg!(feature = "policy").then_some(kind).ok_or(MissingFeature::POLICY)
    }

    /// The same kind on another back end, or why it cannot run there.
    pub fn on(self, backend: policy::Backend) -> Result<Kind, String> {
        match self {
            #[cfg(feature = "policy")]
            Kind::Policy(weights, _) => {
                backend.open().map_err(|error| error.to_string())?;
                Ok(Kind::Policy(weights, backend))
            }
            _ if backend == policy::Backend::Cpu => Ok(self),
            _ => Err("only a neural policy runs on a GPU".to_owned()),
        }
    }

    /// The kind that plays a model, and the moves that it trained on, or 0.
    pub fn of(model: Stored) -> Result<(Kind, u64), MissingFeature> {
        Ok(match model {
            Stored::Network(network, training, _) => {
                (Kind::Network(network.into()), training.moves)
            }
            Stored::Compact(network, training) => (Kind::Compact(network.into()), training.moves),
            Stored::Policy(file) => (Kind::policy(file.weights)?, file.training.moves),
            Stored::Exact(table) => (Kind::Exact(table.into()), 0),
            Stored::Endgames(tables) => (Kind::Endgames(tables.into()), 0),
        })
    }

    /// The tables that it has unless others are asked for.
    pub fn tables(&self) -> Tables {
        match self {
            Kind::Builtin => Tables::Builtin,
            Kind::Endgames(tables) => Tables::Opened(tables.clone()),
            _ => Tables::Off,
        }
    }

    /// Whether tables can be joined to it.
    pub fn takes_tables(&self) -> bool {
        matches!(self, Kind::Heuristic | Kind::Builtin | Kind::Network(_) | Kind::Compact(_))
    }

    /// The rules that its model was made for.
    pub fn rules(&self) -> Option<Rules> {
        match self {
            Kind::Network(network) => Some(network.design().rules),
            Kind::Compact(network) => Some(network.design().rules),
            Kind::Policy(weights, _) => Some(weights.design.rules),
            Kind::Exact(table) => Some(table.rules()),
            _ => None,
        }
    }

    /// The agent of a built-in model that plays from its `unpacked` tables.
    pub fn unpacked_agent(
        (model, unpacked): (Arc<CompactNetwork>, Arc<Network>),
        tables: &Tables,
        rules: Rules,
        options: Options,
    ) -> Box<dyn Agent> {
        joined_if(tables.source(rules), rules, options.over(model.settings()), |settings| {
            let usual = ntuple::agent(unpacked.clone(), rules, settings);
            model.with_row_agent(usual, rules, (settings, options))
        })
    }

    pub fn agent(
        &self,
        tables: &Tables,
        rules: Rules,
        options: Options,
    ) -> Result<Box<dyn Agent>, MissingFeature> {
        let model = if let Kind::Builtin = self { builtin::network(rules.size()) } else { None };
        let made_for = self.rules().or(model.as_ref().map(|model| model.design().rules));
        let seen = made_for.unwrap_or(rules).with_spawn_table(rules.spawn_table());
        let (tables, greedy) = (tables.source(seen), options.over(Settings::depth(1)));
        Ok(match self {
            Kind::Rule(make) => make(),
            Kind::Minimax => minimax(rules, options.budget),
            Kind::Heuristic => builtin::searcher(None, tables, rules, options),
            Kind::Builtin => builtin::agent(model, tables, rules, options),
            Kind::Network(network) => fitted(network.design().rules.size(), rules, |rules| {
                joined_if(tables, rules, options.over(network.design().greedy()), |settings| {
                    ntuple::agent(network.clone(), rules, settings)
                })
            }),
            Kind::Compact(network) => fitted(network.design().rules.size(), rules, |rules| {
                joined_if(tables, rules, options.over(network.design().greedy()), |settings| {
                    builtin::search(Some(network), rules, (settings, options))
                })
            }),
            #[cfg(feature = "policy")]
            Kind::Policy(weights, backend) => {
                policy::agent(weights, &backend.open().expect("it opened before"), rules, options)
            }
            #[cfg(not(feature = "policy"))]
            Kind::Policy(..) => return Err(MissingFeature::POLICY),
            Kind::Exact(table) => greedy.agent(ExactEvaluator::new(table.clone()), rules),
            Kind::Endgames(tables) => Box::new(Alone(tables.clone())),
        })
    }
}
