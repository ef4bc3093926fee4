//! Agents by name or path, as the command line names them.

mod spec;
pub mod stored;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use g2048_env::{Grid, Rules, Size, near_miss};

use self::stored::{LoadError, Stored};
use crate::baselines::{Alternate, Corner, Random, minimax};
use crate::compact::{CompactEvaluator, CompactNetwork};
use crate::ntuple::{Network, NetworkEvaluator};
use crate::search::{Options, Settings};
use crate::solver::{ExactEvaluator, ExactTable, Goal};
use crate::{Agent, Evaluator, MissingFeature, builtin, policy};

const NAMES: [&str; 6] = ["random", "corner", "alternate", "expectimax", "minimax", "builtin"];

/// An agent that cannot be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum PlayerError {
    #[error("`{0}` is no agent ({names}) and there is no such file{hint}", names = NAMES.join(", "), hint = near_miss(.0, NAMES))]
    Unknown(String),
    #[error("agent `{spec}`: {cause}")]
    Options { spec: String, cause: String },
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error("{name}: the model is for a {made_for} board, not {size}")]
    OtherSize { name: String, made_for: Size, size: Size },
    #[error("{0}: no game reaches this board, so the exact table does not hold it")]
    Unreachable(String),
    #[error(transparent)]
    MissingFeature(#[from] MissingFeature),
}

#[derive(Clone)]
enum Kind {
    Rule(fn() -> Box<dyn Agent>),
    Heuristic,
    Minimax,
    /// The built-in model for the size, or else the heuristic.
    Builtin,
    Network(Arc<Network>),
    Compact(Arc<CompactNetwork>),
    Policy(Arc<policy::Weights>),
    Exact(Arc<ExactTable>),
}

impl Kind {
    fn policy(weights: policy::Weights) -> Result<Kind, MissingFeature> {
        cfg!(feature = "policy").then(|| Kind::Policy(weights.into())).ok_or(MissingFeature::POLICY)
    }

    /// The kind that plays a model, and the moves that it trained on, or 0.
    fn of(model: Stored) -> Result<(Kind, u64), MissingFeature> {
        Ok(match model {
            Stored::Network(network, training, _) => {
                (Kind::Network(network.into()), training.moves)
            }
            Stored::Compact(network, training) => (Kind::Compact(network.into()), training.moves),
            Stored::Policy(file) => (Kind::policy(file.weights)?, file.training.moves),
            Stored::Exact(table) => (Kind::Exact(table.into()), 0),
        })
    }
}

/// A baseline or a loaded model, with its search options. It makes agents, which share its tables.
///
/// ```
/// use g2048_agents::{Player, Turn};
/// use g2048_env::{Grid, Rules};
///
/// let board: Grid = "2 2 0 0/0 0 0 0/0 4 0 0/0 0 0 0".parse()?;
/// let mut agent = Player::open("expectimax:depth=2")?.agent(Rules::default())?;
/// let turn = Turn::new(board, 0, 0).expect("the board has a move");
/// assert!(turn.legal.contains(agent.advise(&turn).direction));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Player {
    name: String,
    kind: Kind,
    options: Options,
    path: Option<PathBuf>,
    /// What its file says that it trained on, or 0.
    training_moves: u64,
}

impl Player {
    /// Reads `NAME` or `PATH`, then options, such as `expectimax:depth=2-4`, and loads the model.
    pub fn open(spec: &str) -> Result<Player, PlayerError> {
        let (name, options) = spec::split(spec)?;
        let is_word = name.chars().all(char::is_alphanumeric);
        let mut training_moves = 0;
        let kind = match name {
            "random" => Kind::Rule(|| Box::new(Random)),
            "corner" => Kind::Rule(|| Box::new(Corner)),
            "alternate" => Kind::Rule(|| Box::new(Alternate)),
            "expectimax" => Kind::Heuristic,
            "builtin" => Kind::Builtin,
            "minimax" => Kind::Minimax,
            _ if is_word && !Path::new(name).exists() => {
                return Err(PlayerError::Unknown(name.to_owned()));
            }
            _ => {
                let (kind, moves) = Kind::of(stored::load(Path::new(name))?)?;
                training_moves = moves;
                kind
            }
        };
        let path = (!NAMES.contains(&name)).then(|| name.into());
        Player { name: spec.to_owned(), kind, options, path, training_moves }.checked()
    }

    /// A player for the contents of a model file of any kind, with options as in [`Player::open`], or
    /// none.
    pub fn from_bytes(file: &[u8], options: &str) -> Result<Player, PlayerError> {
        let (kind, training_moves) = Kind::of(stored::from_bytes(file)?)?;
        Ok(Player { training_moves, ..Player::in_memory(kind, options)? })
    }

    /// Refuses the options that its kind has no use for.
    fn checked(self) -> Result<Player, PlayerError> {
        let options = self.options;
        let cause = match self.kind {
            Kind::Rule(_) if options != Options::default() => "a fixed rule takes no options",
            Kind::Minimax if options.cutoff.is_some() || options.downgrade.is_some() => {
                "minimax takes only depth, nodes or ms"
            }
            Kind::Exact(_) if options.downgrade.is_some() => "an exact table is not downgraded",
            _ => return Ok(self),
        };
        Err(PlayerError::Options { spec: self.name, cause: cause.to_owned() })
    }

    /// A player for a network in memory, with options as in [`Player::open`], or none.
    pub fn from_network(network: Arc<Network>, options: &str) -> Result<Player, PlayerError> {
        Player::in_memory(Kind::Network(network), options)
    }

    /// The same for a neural policy.
    pub fn from_policy(weights: policy::Weights, options: &str) -> Result<Player, PlayerError> {
        Player::in_memory(Kind::policy(weights)?, options)
    }

    /// A greedy player for a hint model in memory.
    pub fn from_compact(network: CompactNetwork) -> Player {
        Player::in_memory(Kind::Compact(network.into()), "").expect("there are no options")
    }

    fn in_memory(kind: Kind, options: &str) -> Result<Player, PlayerError> {
        let name =
            if options.is_empty() { "network".to_owned() } else { format!("network:{options}") };
        let options =
            if options.is_empty() { Options::default() } else { spec::options(&name, options)? };
        Player { name, kind, options, path: None, training_moves: 0 }.checked()
    }

    /// The same player under another name.
    #[must_use]
    pub fn named(self, name: &str) -> Player {
        Player { name: name.to_owned(), ..self }
    }

    /// The text that it was opened with.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file or folder that it came from.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Something that the user should be told, whatever the board. See also [`Player::notice_for`].
    pub fn notice(&self) -> Option<&str> {
        let design = match &self.kind {
            Kind::Builtin if builtin::files().next().is_none() => {
                return Some("this build has no built-in models, so `builtin` is `expectimax`");
            }
            Kind::Network(network) => network.design(),
            Kind::Compact(network) => network.design(),
            _ => return None,
        };
        (design.goal.is_some() && self.options.over(design.greedy()).downgrade.is_some())
            .then_some("downgrading would hide this network's goal tile, so it is off")
    }

    /// Something that the user should be told before it plays this size, such as a fallback.
    pub fn notice_for(&self, size: Size) -> Option<String> {
        if let (Kind::Compact(network), Some(path), None) =
            (&self.kind, &self.path, self.options.budget)
            && let crate::search::Budget::Nodes(nodes) = network.settings().budget
        {
            let path = path.display();
            return Some(format!(
                "{path} plays at depth=1 here; a browser plays it as {path}:nodes={nodes}"
            ));
        }
        let falls_back =
            matches!(self.kind, Kind::Builtin) && builtin::files().all(|file| file.0 != size);
        if falls_back {
            return Some(format!("no model is built in for {size}, so `builtin` is `expectimax`"));
        }
        self.notice().map(str::to_owned)
    }

    /// The rules that a model was made for. Baselines play any.
    pub fn rules(&self) -> Option<Rules> {
        match &self.kind {
            Kind::Network(network) => Some(network.design().rules),
            Kind::Compact(network) => Some(network.design().rules),
            Kind::Policy(weights) => Some(weights.design.rules),
            Kind::Exact(table) => Some(table.rules()),
            _ => None,
        }
    }

    /// The moves that its model for a size was trained on, if that is known.
    pub fn training_moves(&self, size: Size) -> Option<u64> {
        let moves = match self.kind {
            Kind::Builtin => builtin::training(size)?.moves,
            _ => self.training_moves,
        };
        (moves > 0).then_some(moves)
    }

    /// Whether, on a board of this size, it plays the move with the most expected points.
    pub fn goes_by_points(&self, size: Size) -> bool {
        match &self.kind {
            Kind::Builtin => builtin::network(size).is_some_and(|own| own.design().goal.is_none()),
            Kind::Network(network) => network.design().goal.is_none(),
            Kind::Compact(network) => network.design().goal.is_none(),
            Kind::Exact(table) => table.goal() == Goal::Score,
            Kind::Rule(_) | Kind::Heuristic | Kind::Minimax | Kind::Policy(_) => false,
        }
    }

    /// The table of an exact player.
    pub fn exact_table(&self) -> Option<&Arc<ExactTable>> {
        match &self.kind {
            Kind::Exact(table) => Some(table),
            _ => None,
        }
    }

    /// Checks that it can play boards of this size.
    pub fn check_size(&self, size: Size) -> Result<(), PlayerError> {
        match self.rules().map(|rules| rules.size()) {
            Some(made_for) if made_for != size => {
                Err(PlayerError::OtherSize { name: self.name.clone(), made_for, size })
            }
            _ => Ok(()),
        }
    }

    /// Checks that it can advise on a board from outside.
    pub fn check_board(&self, board: &Grid) -> Result<(), PlayerError> {
        self.check_size(board.size())?;
        match self.exact_table() {
            Some(table) if !board.legal().is_empty() && table.move_values(board).is_none() => {
                Err(PlayerError::Unreachable(self.name.clone()))
            }
            _ => Ok(()),
        }
    }

    /// An agent for one thread. It panics on a board of another size than the rules'.
    pub fn agent(&self, rules: Rules) -> Result<Box<dyn Agent>, PlayerError> {
        self.check_size(rules.size())?;
        Ok(match &self.kind {
            Kind::Rule(make) => make(),
            Kind::Minimax => minimax(rules, self.options.budget),
            Kind::Heuristic => builtin::agent(None, rules, self.options),
            Kind::Builtin => builtin::agent(builtin::network(rules.size()), rules, self.options),
            Kind::Network(network) => {
                let defaults = network.design().greedy();
                self.search(NetworkEvaluator::new(network.clone()), rules, defaults)
            }
            Kind::Compact(network) => {
                let defaults = network.design().greedy();
                self.search(CompactEvaluator::new(network.clone()), rules, defaults)
            }
            #[cfg(feature = "policy")]
            Kind::Policy(weights) => {
                policy::agent(weights, rules, self.options.over(Settings::depth(1)))
            }
            #[cfg(not(feature = "policy"))]
            Kind::Policy(_) => return Err(MissingFeature::POLICY.into()),
            Kind::Exact(table) => {
                self.search(ExactEvaluator::new(table.clone()), rules, Settings::depth(1))
            }
        })
    }

    fn search(
        &self,
        evaluator: impl Evaluator,
        rules: Rules,
        defaults: Settings,
    ) -> Box<dyn Agent> {
        self.options.over(defaults).agent(evaluator, rules)
    }
}
