//! Agents by name or path, as the command line names them.

mod error;
mod kind;
mod spec;
pub mod stored;
mod tables;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use g2048_env::{Grid, Record, Rules, Size};
use g2048_tables::{Endgames, ExactTable, Goal};

pub use self::error::PlayerError;
use self::kind::Kind;
pub use self::spec::Spec;
use self::spec::Written;
use self::tables::Tables;
use crate::baselines::{Alternate, Corner, Random};
use crate::compact::CompactNetwork;
use crate::ntuple::Network;
use crate::search::{Budget, Options};
use crate::{Agent, Unit, builtin, policy};

const NAMES: [&str; 7] =
    ["random", "corner", "alternate", "expectimax", "minimax", "builtin", "master"];

/// The budget of `master`, unless it is given one.
const MASTER_BUDGET: Budget = Budget::Nodes(40_000);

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
    /// What reports call it, if that is not its `name`.
    label: Option<String>,
    kind: Kind,
    options: Options,
    tables: Tables,
    path: Option<PathBuf>,
    /// What its file says that it trained on, or 0.
    training_moves: u64,
    /// Whether whole games are worth unpacking the built-in model for.
    unpacks: bool,
    /// Whether its budget was written out.
    budget_is_given: bool,
}

impl Player {
    /// Reads `NAME` or `PATH`, then options, such as `expectimax:depth=2-4`, and loads the model.
    pub fn open(spec: &str) -> Result<Player, PlayerError> {
        let (unnamed, label) = spec::without_name(spec);
        if label == Some("") {
            return Err(PlayerError::Options {
                spec: spec.to_owned(),
                cause: "the name is empty".to_owned(),
            });
        }
        Ok(Player { label: label.map(str::to_owned), ..Player::unnamed(&unnamed)? })
    }

    fn unnamed(spec: &str) -> Result<Player, PlayerError> {
        let (name, written) = spec::split(spec)?;
        let (is_word, path) = (name.chars().all(char::is_alphanumeric), Path::new(name));
        let kind = match name {
            "random" => Kind::Rule(|| Box::new(Random)),
            "corner" => Kind::Rule(|| Box::new(Corner)),
            "alternate" => Kind::Rule(|| Box::new(Alternate)),
            "expectimax" => Kind::Heuristic,
            "builtin" => Kind::Builtin,
            "minimax" => Kind::Minimax,
            // A model of the user's may have this name.
            "master" if !stored::model_path(path).exists() => return Player::master(spec, written),
            _ if is_word && !path.exists() => return Err(PlayerError::Unknown(name.to_owned())),
            _ => {
                let (kind, training_moves) = Kind::of(stored::load(path)?)?;
                let player = Player::new(spec.to_owned(), kind, written)?;
                return Ok(Player { path: Some(path.into()), training_moves, ..player });
            }
        };
        Player::new(spec.to_owned(), kind, written)
    }

    fn master(spec: &str, mut written: Written) -> Result<Player, PlayerError> {
        let budget_is_given = written.search.budget.is_some();
        written.search.budget.get_or_insert(MASTER_BUDGET);
        written.tables.get_or_insert("built");
        let player = Player::new(spec.to_owned(), Kind::Builtin, written)?;
        Ok(Player { unpacks: true, budget_is_given, ..player })
    }

    /// A player for the contents of a model file of any kind, with options as in [`Player::open`], or
    /// none.
    pub fn from_bytes(file: &[u8], options: &str) -> Result<Player, PlayerError> {
        let (kind, training_moves) = Kind::of(stored::from_bytes(file)?)?;
        Ok(Player { training_moves, ..Player::in_memory(kind, options)? })
    }

    /// Refuses the options that its kind has no use for.
    fn new(name: String, kind: Kind, written: Written) -> Result<Player, PlayerError> {
        let fault = |cause| PlayerError::Options { spec: name.clone(), cause };
        let (kind, options) = (kind.on(written.device).map_err(fault)?, written.search);
        let cause = match kind {
            Kind::Rule(_) if options != Options::default() => "a fixed rule takes no options",
            Kind::Endgames(_) if options != Options::default() => "a table takes no options",
            Kind::Minimax if options.cutoff.is_some() || options.downgrade.is_some() => {
                "minimax takes only depth, nodes or ms"
            }
            Kind::Exact(_) if options.downgrade.is_some() => "an exact table is not downgraded",
            _ => {
                let tables = kind.tables();
                let player = Player {
                    name,
                    label: None,
                    kind,
                    options,
                    tables,
                    path: None,
                    training_moves: 0,
                    unpacks: false,
                    budget_is_given: options.budget.is_some(),
                };
                return match written.tables {
                    Some(choice) => player.with_tables(Tables::open(choice)?),
                    None => Ok(player),
                };
            }
        };
        Err(PlayerError::Options { spec: name, cause: cause.to_owned() })
    }

    /// The same player with these tables, as the option `tables` gives it.
    pub fn joined_to(self, tables: Arc<Endgames>) -> Result<Player, PlayerError> {
        self.with_tables(Tables::Opened(tables))
    }

    fn with_tables(self, tables: Tables) -> Result<Player, PlayerError> {
        if !self.kind.takes_tables() {
            let cause = "only an n-tuple network or expectimax is joined to tables".to_owned();
            return Err(PlayerError::Options { spec: self.name, cause });
        }
        let sizes = [self.rules(), tables.rules()].map(|rules| rules.map(|rules| rules.size()));
        if let [Some(made_for), Some(size)] = sizes
            && made_for != size
        {
            return Err(PlayerError::OtherSize { name: self.name, made_for, size });
        }
        Ok(Player { tables, ..self })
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
            if options.is_empty() { Written::default() } else { spec::options(&name, options)? };
        Player::new(name, kind, options)
    }

    /// The same player under another name.
    #[must_use]
    pub fn named(self, name: &str) -> Player {
        Player { label: Some(name.to_owned()), ..self }
    }

    /// The same player for a single question: a built-in model for the size takes this budget in
    /// place of its own, which suits whole games. One that was written out stays.
    #[must_use]
    pub fn pondering(mut self, size: Size, budget: Budget) -> Player {
        let has_model = builtin::place(size).is_some();
        if matches!(self.kind, Kind::Builtin) && has_model && !self.budget_is_given {
            self.options.budget = Some(budget);
        }
        self
    }

    /// Whether the chances that it may give under these rules are solved, and not learned.
    pub fn has_solved_chances(&self, rules: Rules) -> bool {
        match &self.kind {
            Kind::Exact(table) => table.rules() == rules,
            Kind::Network(network) => network.design().goal.is_none(),
            Kind::Compact(network) => network.design().goal.is_none(),
            _ => true,
        }
    }

    /// The name that it was given, or else the text that it was opened with.
    pub fn name(&self) -> &str {
        self.label.as_ref().unwrap_or(&self.name)
    }

    /// The text that it was opened with, less any name.
    pub fn spec(&self) -> &str {
        &self.name
    }

    /// Its n-tuple network, if it has one in whole tables.
    pub fn network(&self) -> Option<&Arc<Network>> {
        match &self.kind {
            Kind::Network(network) => Some(network),
            _ => None,
        }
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
            && let Budget::Nodes(nodes) = network.settings().budget
        {
            let path = path.display();
            return Some(format!(
                "{path} plays at depth=1 here; a browser plays it as {path}:nodes={nodes}"
            ));
        }
        let falls_back = matches!(self.kind, Kind::Builtin) && builtin::place(size).is_none();
        if falls_back {
            return Some(format!("no model is built in for {size}, so `builtin` is `expectimax`"));
        }
        self.notice().map(str::to_owned)
    }

    /// The rules that its tables or its model were made for. Baselines play any.
    pub fn rules(&self) -> Option<Rules> {
        self.tables.rules().or(self.kind.rules())
    }

    /// The rules that it expects on a board of this size: with the new tiles of its model, or the usual ones.
    pub fn rules_on(&self, size: Size) -> Rules {
        Rules::new(size).with_spawn_table(self.rules().unwrap_or_default().spawn_table())
    }

    /// The moves that its model for a size was trained on, if that is known.
    pub fn training_moves(&self, size: Size) -> Option<u64> {
        let moves = match self.kind {
            Kind::Builtin => builtin::file(size)?.training.moves,
            _ => self.training_moves,
        };
        (moves > 0).then_some(moves)
    }

    /// Whether, on a board of this size, it plays the move with the most expected points, where no
    /// endgame table decides.
    pub fn goes_by_points(&self, size: Size) -> bool {
        match &self.kind {
            Kind::Builtin => builtin::network(size).is_some_and(|own| own.design().goal.is_none()),
            Kind::Network(network) => network.design().scoring().unit() == Unit::Points,
            Kind::Compact(network) => network.design().goal.is_none(),
            Kind::Exact(table) => table.goal() == Goal::Score,
            _ => false,
        }
    }

    /// The table of an exact player.
    pub fn exact_table(&self) -> Option<&Arc<ExactTable>> {
        match &self.kind {
            Kind::Exact(table) => Some(table),
            _ => None,
        }
    }

    /// Checks that it can play boards of this size. An n-tuple network for 3x4 also plays 4x3.
    pub fn check_size(&self, size: Size) -> Result<(), PlayerError> {
        let transposes = matches!(self.kind, Kind::Network(_) | Kind::Compact(_));
        match self.rules().map(|rules| rules.size()) {
            Some(made_for)
                if made_for != size && !(transposes && made_for == size.transposed()) =>
            {
                Err(PlayerError::OtherSize { name: self.name.clone(), made_for, size })
            }
            _ => Ok(()),
        }
    }

    /// Checks that it can advise on a board from outside.
    pub fn check_board(&self, board: &Grid) -> Result<(), PlayerError> {
        self.check_size(board.size())?;
        match &self.kind {
            _ if board.legal().is_empty() || self.tables.hold(board)? => Ok(()),
            Kind::Exact(table) if table.move_values(board).is_none() => {
                Err(PlayerError::Unreachable(self.name.clone()))
            }
            Kind::Endgames(tables) => {
                let holds: Vec<_> = tables.tables().map(|one| one.endgame().to_string()).collect();
                Err(PlayerError::Outside { name: self.name.clone(), holds: holds.join("; ") })
            }
            _ => Ok(()),
        }
    }

    /// An agent for one thread. It panics on a board of another size than the rules'.
    ///
    /// The first call reads any endgame tables whole, so that no game stops at a damaged one.
    pub fn agent(&self, rules: Rules) -> Result<Box<dyn Agent>, PlayerError> {
        if let Kind::Endgames(_) = self.kind {
            return Err(PlayerError::OnlyEndgames(self.name.clone()));
        }
        self.check_rules(rules)?;
        self.tables.verify()?;
        let unpacked = self.unpacks.then(|| builtin::unpacked(rules.size())).flatten();
        let unpacked = unpacked.transpose().map_err(PlayerError::Unpacking)?;
        match unpacked.and_then(|unpacked| Some((builtin::network(rules.size())?, unpacked))) {
            Some(both) => Ok(Kind::unpacked_agent(both, &self.tables, rules, self.options)),
            None => self.adviser(rules),
        }
    }

    /// An agent to [review](crate::review) a game with.
    pub fn reviewer(&self, record: &Record) -> Result<Box<dyn Agent>, PlayerError> {
        let (rules, mut options) = (*record.env().rules(), self.options);
        let model = match &self.kind {
            Kind::Builtin => builtin::network(rules.size()).inspect(|model| {
                options.budget.get_or_insert(Budget::Nodes(model.nodes()));
            }),
            Kind::Compact(model) => Some(model.clone()),
            _ => None,
        };
        match model.and_then(|model| model.rows_for(record).cloned()).map(Kind::Compact) {
            Some(kind) => Player { kind, options, unpacks: false, ..self.clone() }.agent(rules),
            None => self.agent(rules),
        }
    }

    /// An agent for single boards, each of which has passed [`Player::check_board`]. It starts at once.
    pub fn adviser(&self, rules: Rules) -> Result<Box<dyn Agent>, PlayerError> {
        self.check_rules(rules)?;
        Ok(self.kind.agent(&self.tables, rules, self.options)?)
    }

    fn check_rules(&self, rules: Rules) -> Result<(), PlayerError> {
        self.check_size(rules.size())?;
        if let Some(own) =
            self.tables.rules().filter(|own| own.spawn_table() != rules.spawn_table())
        {
            let (made_for, spawns) = (own.spawn_table().into(), rules.spawn_table().into());
            return Err(PlayerError::OtherSpawns { name: self.name.clone(), made_for, spawns });
        }
        Ok(())
    }
}
