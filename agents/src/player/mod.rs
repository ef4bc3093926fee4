//! Agents by name or path, as the command line names them.

mod error;
mod hints;
mod judging;
mod kind;
mod spec;
pub mod stored;
mod tables;

use std::path::Path;
use std::sync::Arc;

use g2048_env::{Grid, Rules, Size};
use g2048_tables::{Endgames, ExactTable, Goal, OnDemand};

pub use self::error::PlayerError;
pub use self::hints::{HintError, Hints};
use self::kind::Kind;
pub use self::spec::Spec;
use self::tables::Tables;
use crate::baselines::{Alternate, Corner, Random};
use crate::endgames::Source;
use crate::ntuple::Network;
use crate::search::{Budget, Options};
use crate::{Agent, Unit, builtin, policy};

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
    spec: Spec,
    name: String,
    kind: Kind,
    tables: Tables,
    /// What its file says that it trained on, or 0.
    training_moves: u64,
    is_from_file: bool,
}

impl Player {
    /// Reads `NAME` or `PATH`, then options, such as `expectimax:depth=2-4`, and loads the model.
    pub fn open(spec: &str) -> Result<Player, PlayerError> {
        let mut spec = Spec::new(spec)?;
        let (name, path) = (&*spec.source, Path::new(&spec.source));
        let kind = match name {
            "random" => Kind::Rule(|| Box::new(Random)),
            "corner" => Kind::Rule(|| Box::new(Corner)),
            "alternate" => Kind::Rule(|| Box::new(Alternate)),
            "expectimax" => Kind::Heuristic,
            "minimax" => Kind::Minimax,
            "builtin" => Kind::Builtin,
            "master" => {
                spec.tables.get_or_insert("built+builtin".to_owned());
                Kind::Builtin
            }
            _ if name.chars().all(char::is_alphanumeric) && !path.exists() => {
                return Err(PlayerError::Unknown(spec.source));
            }
            _ => {
                let (kind, training_moves) = Kind::of(stored::load(path)?)?;
                return Ok(Player {
                    training_moves,
                    is_from_file: true,
                    ..Player::new(spec, kind)?
                });
            }
        };
        Player::new(spec, kind)
    }

    /// A player for the contents of a model file of any kind, with options as in [`Player::open`], or
    /// none.
    pub fn from_bytes(file: &[u8], options: &str) -> Result<Player, PlayerError> {
        let (kind, training_moves) = Kind::of(stored::from_bytes(file)?)?;
        Ok(Player { training_moves, ..Player::in_memory(kind, options)? })
    }

    /// Refuses the options that its kind has no use for.
    fn new(spec: Spec, kind: Kind) -> Result<Player, PlayerError> {
        let (kind, options) =
            (kind.on(spec.device).map_err(|cause| spec.fault(cause))?, spec.search);
        let cause = match kind {
            Kind::Rule(_) if options != Options::default() => "a fixed rule takes no options",
            Kind::Endgames(_) if options != Options::default() => "a table takes no options",
            Kind::Minimax if options.cutoff.is_some() || options.downgrade.is_some() => {
                "minimax takes only depth, nodes or ms"
            }
            Kind::Policy(ref weights, _) if options.searches() && !weights.has_values() => {
                "this policy's value head has learned nothing, so there is nothing to search over"
            }
            Kind::Exact(_) if options.downgrade.is_some() => "an exact table is not downgraded",
            _ => {
                let chosen = spec.tables.as_deref().map(Tables::open).transpose()?;
                let (name, tables) =
                    (spec.name.clone().unwrap_or_else(|| spec.to_string()), kind.tables());
                let player =
                    Player { spec, name, kind, tables, training_moves: 0, is_from_file: false };
                return chosen.into_iter().try_fold(player, Player::with_tables);
            }
        };
        Err(spec.fault(cause))
    }

    fn is_master(&self) -> bool {
        self.spec.source == "master"
    }

    /// Its search options, with the budget of `master`.
    fn options(&self) -> Options {
        let budget = self.spec.search.budget.or(self.is_master().then_some(MASTER_BUDGET));
        Options { budget, ..self.spec.search }
    }

    /// The same player with these tables, as the option `tables` gives it.
    pub fn joined_to(self, tables: Arc<Endgames>) -> Result<Player, PlayerError> {
        self.with_tables(Tables::Opened(tables))
    }

    fn with_tables(self, tables: Tables) -> Result<Player, PlayerError> {
        if !self.kind.takes_tables() {
            return Err(self
                .spec
                .fault("only an n-tuple network or expectimax is joined to tables"));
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

    fn in_memory(kind: Kind, options: &str) -> Result<Player, PlayerError> {
        Player::new(Spec::of("network", Some(options).filter(|text| !text.is_empty()))?, kind)
    }

    /// The same player under another name.
    #[must_use]
    pub fn named(self, name: &str) -> Player {
        Player { name: name.to_owned(), ..self }
    }

    /// The same player with a budget of nodes, or `None` if it does not search. One that was given a
    /// budget is refused.
    pub fn with_nodes(&self, nodes: u64) -> Result<Option<Player>, PlayerError> {
        if matches!(self.kind, Kind::Rule(_) | Kind::Exact(_) | Kind::Endgames(_)) {
            return Ok(None);
        }
        if self.spec.search.budget.is_some() {
            return Err(self.spec.fault("it has a budget already: leave out depth, nodes and ms"));
        }
        let mut spec = self.spec.clone();
        spec.options += &format!("{}nodes={nodes}", if spec.options.is_empty() { "" } else { "," });
        spec.search.budget = Some(Budget::Nodes(nodes));
        let is_named = self.name != self.spec.to_string();
        let name = if is_named { self.name.clone() } else { spec.to_string() };
        Ok(Some(Player { spec, name, ..self.clone() }))
    }

    /// The endgame tables that a value of the option `tables` names, if it names any for this game.
    pub fn tables_named(choice: &str, rules: Rules) -> Result<Option<Arc<Endgames>>, PlayerError> {
        let tables = Tables::open(choice)?;
        tables.verify()?;
        Ok(tables.source(rules).map(Source::get))
    }

    /// The endgame tables that it was joined to, unless they are the built-in ones.
    pub fn opened_tables(&self) -> Option<Arc<Endgames>> {
        self.tables.source(self.tables.rules()?).map(Source::get)
    }

    /// The name that it was given, or else the text that it was opened with.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text that it was opened with.
    pub fn spec(&self) -> &Spec {
        &self.spec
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
        self.is_from_file.then(|| Path::new(&self.spec.source))
    }

    /// Something that the user should be told before it plays this game, such as a fallback.
    pub fn notice_for(&self, rules: Rules) -> Option<String> {
        let size = rules.size();
        let design = match (&self.kind, &self.spec.source) {
            (Kind::Builtin, _) if OnDemand::suits(rules) => return None,
            (Kind::Builtin, _) if builtin::place(size).is_none() => {
                return Some(format!(
                    "no model is built in for {size}, so `builtin` is `expectimax`"
                ));
            }
            (Kind::Compact(network), path)
                if self.is_from_file && self.options().budget.is_none() =>
            {
                let nodes = network.nodes();
                return Some(format!(
                    "{path} plays at depth=1 here; a browser plays it as {path}:nodes={nodes}"
                ));
            }
            (Kind::Network(network), _) => network.design(),
            (Kind::Compact(network), _) => network.design(),
            _ => return None,
        };
        (design.goal.is_some()
            && self.options().over(design.greedy()).downgrading.threshold.is_some())
        .then(|| "downgrading would hide this network's goal tile, so it is off".to_owned())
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
            Kind::Builtin => builtin::model(size)?.1,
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
        self.check_whole_games(rules)?;
        let unpacked = self.is_master().then(|| builtin::unpacked(rules.size())).flatten();
        let unpacked = unpacked.transpose().map_err(PlayerError::Unpacking)?;
        match unpacked.and_then(|unpacked| Some((builtin::network(rules.size())?, unpacked))) {
            Some(both) => Ok(Kind::unpacked_agent(both, &self.tables, rules, self.options())),
            None => self.adviser(rules),
        }
    }

    /// An agent for single boards, each of which has passed [`Player::check_board`]. It starts at once.
    fn adviser(&self, rules: Rules) -> Result<Box<dyn Agent>, PlayerError> {
        self.check_rules(rules)?;
        Ok(self.kind.agent(&self.tables, rules, self.options())?)
    }

    fn check_whole_games(&self, rules: Rules) -> Result<(), PlayerError> {
        if let Kind::Endgames(_) = self.kind {
            return Err(PlayerError::OnlyEndgames(self.name.clone()));
        }
        self.check_rules(rules)?;
        self.tables.verify()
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
