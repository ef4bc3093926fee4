//! Evaluations as the command line and TOML files describe them.

use std::path::{Path, PathBuf};

use g2048_agents::stored::{self, Stored};
use g2048_agents::{Player, PlayerError};
use g2048_env::notation::{self, HexOrder, Options};
use g2048_env::{Grid, Size, SpawnTable, rank_of};
use g2048_files::config::{ConfigError, ConfigFile, Fault, Shelf};
use serde::Deserialize;

use crate::{Entrant, GameRange, MAX_THREADS, Plan};

/// The configs that `eval --config` knows by name.
pub const SHIPPED: Shelf = g2048_configs::EVALUATIONS;

/// One evaluation's settings, as far as they were given.
///
/// ```
/// use g2048_eval::{evaluate, suite::Request};
///
/// let request: Request = serde_json::from_str(r#"{"agents": ["corner"], "games": "1-5", "spawns": {"8": 1}}"#)?;
/// let prepared = request.prepare().map_err(|fault| fault.cause)?;
/// let report = evaluate(&prepared.plan, &prepared.entrants()?, &())?;
/// assert_eq!(report.spawns.largest_tile(), 8);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[allow(missing_docs, reason = "the fields are the documented config keys")]
pub struct Request {
    pub title: Option<String>,
    pub agents: Vec<String>,
    pub size: Option<Size>,
    pub board: Option<String>,
    pub exponents: Option<bool>,
    pub hex_order: Option<HexOrder>,
    pub games: Option<GameRange>,
    pub four_probability: Option<f64>,
    pub spawns: Option<SpawnTable>,
    pub max_moves: Option<u64>,
    pub stop_at: Option<u64>,
    pub threads: Option<usize>,
    pub exact: Option<PathBuf>,
    /// Several evaluations, for which the keys above are defaults.
    pub evaluation: Vec<Request>,
}

/// An evaluation with its models loaded.
#[derive(Clone)]
#[non_exhaustive]
pub struct Prepared {
    /// A heading for its table.
    pub title: Option<String>,
    /// Its settings.
    pub plan: Plan,
    /// Its agents.
    pub players: Vec<Player>,
    /// The file that the plan's exact table was read from, unless it is an agent's.
    pub exact: Option<PathBuf>,
}

impl Prepared {
    /// What the user should be told before the games.
    pub fn notices(&self) -> impl Iterator<Item = String> {
        self.players.iter().filter_map(|player| player.notice_for(self.plan.rules.size()))
    }

    /// The players as the runner takes them.
    pub fn entrants(&self) -> Result<Vec<Entrant<'static>>, PlayerError> {
        self.players.iter().map(|player| Entrant::player(player.clone(), self.plan.rules)).collect()
    }
}

impl Request {
    /// This request, with its gaps filled from another.
    fn or(&self, other: &Request) -> Request {
        // Either key settles the new tiles, so the other is not filled in beside it.
        let tiles =
            if self.gives("four_probability") || self.gives("spawns") { self } else { other };
        Request {
            title: self.title.clone().or(other.title.clone()),
            agents: if self.agents.is_empty() { other.agents.clone() } else { self.agents.clone() },
            size: self.size.or(other.size),
            board: self.board.clone().or(other.board.clone()),
            exponents: self.exponents.or(other.exponents),
            hex_order: self.hex_order.or(other.hex_order),
            games: self.games.or(other.games),
            four_probability: tiles.four_probability,
            spawns: tiles.spawns,
            max_moves: self.max_moves.or(other.max_moves),
            stop_at: self.stop_at.or(other.stop_at),
            threads: self.threads.or(other.threads),
            exact: self.exact.clone().or(other.exact.clone()),
            evaluation: Vec::new(),
        }
    }

    /// Whether it has a value for a key that [`Request::prepare`] can find fault with.
    fn gives(&self, key: &str) -> bool {
        match key {
            "agents" => !self.agents.is_empty(),
            "board" => self.board.is_some(),
            "four_probability" => self.four_probability.is_some(),
            "spawns" => self.spawns.is_some(),
            "max_moves" => self.max_moves.is_some(),
            "stop_at" => self.stop_at.is_some(),
            "threads" => self.threads.is_some(),
            "exact" => self.exact.is_some(),
            _ => false,
        }
    }

    /// Checks the settings and loads the models. A size or new tiles that were not given come
    /// from the first model, and an exact table among the agents also measures loss.
    pub fn prepare(&self) -> Result<Prepared, Fault> {
        Fault::unless(!self.agents.is_empty(), "agents", "name at least one agent")?;
        self.prepare_after(Vec::new())
    }

    /// The same, with some players ahead of `agents`.
    pub fn prepare_after(&self, mut players: Vec<Player>) -> Result<Prepared, Fault> {
        self.check_limits()?;
        for spec in &self.agents {
            players.push(Player::open(spec).map_err(|error| Fault::new("agents", error))?);
        }
        Ok(Prepared {
            title: self.title.clone(),
            plan: self.plan(&players)?,
            players,
            exact: self.exact.clone(),
        })
    }

    fn check_limits(&self) -> Result<(), Fault> {
        let is_tile = |tile| rank_of(tile).is_some_and(|rank| rank > 0);
        Fault::unless(
            self.stop_at.is_none_or(is_tile),
            "stop_at",
            "the tile to stop at must be a power of two, such as 2048",
        )?;
        Fault::unless(self.max_moves != Some(0), "max_moves", "the move limit must be at least 1")?;
        Fault::unless(
            self.threads.unwrap_or(0) <= MAX_THREADS,
            "threads",
            format!("at most {MAX_THREADS} threads can be used"),
        )
    }

    fn start(&self) -> Result<Option<Grid>, Fault> {
        let mut options = Options::default();
        (options.size, options.hex_order) = (self.size, self.hex_order);
        options.exponents = self.exponents.unwrap_or_default();
        let board = self.board.as_ref().map(|text| notation::parse(text, &options));
        let board = board.transpose().map_err(|error| Fault::new("board", error))?;
        let is_alive = board.is_none_or(|board| !board.legal().is_empty());
        Fault::unless(is_alive, "board", "no move is legal on the board to start from")?;
        let fits = board.zip(self.size).is_none_or(|(board, size)| board.size() == size);
        Fault::unless(fits, "board", crate::EvalError::OtherStart)?;
        Ok(board)
    }

    fn plan(&self, players: &[Player]) -> Result<Plan, Fault> {
        let start = self.start()?;
        let given = self.exact.as_deref().map(exact_table).transpose()?;
        let implied = players
            .iter()
            .find_map(Player::rules)
            .or(given.as_ref().map(|table| table.rules()))
            .unwrap_or_default();
        let size = self.size.or(start.map(|board| board.size())).unwrap_or(implied.size());
        let rules = implied.with_size(size).with_new_tiles(self.four_probability, self.spawns);
        let rules = rules.map_err(|error| Fault::new("four_probability", error))?;
        for player in players {
            player.check_size(rules.size()).map_err(|error| Fault::new("agents", error))?;
            let checked = start.iter().try_for_each(|board| player.check_board(board));
            checked.map_err(|error| Fault::new("board", error))?;
        }
        let fits = given.as_ref().is_none_or(|table| table.rules() == rules);
        Fault::unless(fits, "exact", crate::EvalError::OtherRules)?;

        let mut plan = Plan::new(rules, self.games.unwrap_or_default());
        plan.start = start;
        plan.threads = self.threads.unwrap_or(0);
        plan.max_moves = self.max_moves.unwrap_or(plan.max_moves);
        plan.stop_at = self.stop_at;
        let among_agents = || {
            players
                .iter()
                .filter_map(Player::exact_table)
                .find(|table| table.rules() == rules)
                .cloned()
        };
        plan.exact = given.or_else(among_agents);
        let is_solved = plan.exact.is_none() || plan.exact_value().is_some();
        Fault::unless(
            is_solved,
            "board",
            "no game reaches this board, so the exact table lacks it",
        )?;
        Ok(plan)
    }
}

fn exact_table(path: &Path) -> Result<std::sync::Arc<g2048_tables::ExactTable>, Fault> {
    match stored::load(path).map_err(|error| Fault::new("exact", error))? {
        Stored::Exact(table) => Ok(table.into()),
        _ => Err(Fault::new(
            "exact",
            format!("{} is not a table from `g2048 solve`", path.display()),
        )),
    }
}

/// Prepares every evaluation of a config, so that a fault in the last one shows before the first is
/// played. `flags` override the file. Also says whether the file has `[[evaluation]]` sections.
pub fn prepare_all(
    file: &ConfigFile,
    flags: &Request,
) -> Result<(Vec<Prepared>, bool), ConfigError> {
    let top: Request = file.typed()?;
    let prepare = |prefix: String, section: &Request| {
        let prepared = flags.or(&section.or(&top)).prepare();
        prepared.map_err(|fault| match fault.key.as_str() {
            key if flags.gives(key) => file.locate_given(&fault),
            key if top.gives(key) && !section.gives(key) => file.locate(&fault),
            key => file.locate(&Fault::new(prefix + key, &fault.cause)),
        })
    };
    if top.evaluation.is_empty() {
        return Ok((vec![prepare(String::new(), &top)?], false));
    }
    let prepare_section = |(number, section): (usize, &Request)| {
        let prefix = format!("evaluation.{number}.");
        Fault::unless(
            section.evaluation.is_empty(),
            format!("{prefix}evaluation"),
            "evaluations do not nest",
        )
        .map_err(|fault| file.locate(&fault))?;
        prepare(prefix, section)
    };
    Ok((top.evaluation.iter().enumerate().map(prepare_section).collect::<Result<_, _>>()?, true))
}
