//! Evaluations as the command line and TOML files describe them.

mod prepare;

use std::path::PathBuf;

use g2048_env::notation::HexOrder;
use g2048_env::{Size, SpawnTable, Starts};
use g2048_files::config::{ConfigError, ConfigFile, Fault, Shelf};
use serde::Deserialize;

pub use self::prepare::Prepared;
use crate::GameRange;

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
    pub starts: Option<PathBuf>,
    /// A position set in memory, in place of the file `starts`.
    #[serde(skip)]
    pub positions: Option<Starts>,
    pub exponents: Option<bool>,
    pub hex_order: Option<HexOrder>,
    pub games: Option<GameRange>,
    pub four_probability: Option<f64>,
    pub spawns: Option<SpawnTable>,
    pub max_moves: Option<u64>,
    pub stop_at: Option<u64>,
    pub threads: Option<usize>,
    pub exact: Option<PathBuf>,
    pub tables: Option<String>,
    pub stages: Option<Vec<u64>>,
    pub until_decided: Option<bool>,
    pub margin: Option<f64>,
    pub equal_time: Option<f64>,
    /// Several evaluations, for which the keys above are defaults.
    pub evaluation: Vec<Request>,
}

impl Request {
    /// This request, with its gaps filled from another.
    fn or(&self, other: &Request) -> Request {
        // Either key settles the new tiles, so the other is not filled in beside it.
        let tiles =
            if self.gives("four_probability") || self.gives("spawns") { self } else { other };
        let start = if self.gives("board") || self.gives("starts") { self } else { other };
        Request {
            title: self.title.clone().or(other.title.clone()),
            agents: if self.agents.is_empty() { other.agents.clone() } else { self.agents.clone() },
            size: self.size.or(other.size),
            board: start.board.clone(),
            starts: start.starts.clone(),
            positions: start.positions.clone(),
            exponents: self.exponents.or(other.exponents),
            hex_order: self.hex_order.or(other.hex_order),
            games: self.games.or(other.games),
            four_probability: tiles.four_probability,
            spawns: tiles.spawns,
            max_moves: self.max_moves.or(other.max_moves),
            stop_at: self.stop_at.or(other.stop_at),
            threads: self.threads.or(other.threads),
            exact: self.exact.clone().or(other.exact.clone()),
            tables: self.tables.clone().or(other.tables.clone()),
            stages: self.stages.clone().or(other.stages.clone()),
            until_decided: self.until_decided.or(other.until_decided),
            margin: self.margin.or(other.margin),
            equal_time: self.equal_time.or(other.equal_time),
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
            "starts" => self.starts.is_some() || self.positions.is_some(),
            "tables" => self.tables.is_some(),
            "stages" => self.stages.is_some(),
            "until_decided" => self.until_decided.is_some(),
            "margin" => self.margin.is_some(),
            "equal_time" => self.equal_time.is_some(),
            _ => false,
        }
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
