//! A network's design and history, as the text fields that safetensors and `.hint` both store.

use std::collections::BTreeMap;

use g2048_env::{RULES_VERSION, Rules, Tuples};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::{FormatError, damaged};
use crate::ntuple::{Design, ValueKind};
use crate::search::Downgrading;

/// The most bytes that a header may take.
pub const HEADER_LIMIT: u64 = 16 << 20;

pub type Fields = BTreeMap<String, String>;

/// How a network was made.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Training {
    /// Episodes trained.
    pub episodes: u64,
    /// Moves trained.
    pub moves: u64,
    /// The resolved config, as TOML; empty if it is not known.
    pub config: String,
}

/// The fields that every kind of model has.
pub fn common_fields(rules: Rules, downgrading: Downgrading, training: &Training) -> Fields {
    let fields = [
        ("rules_version", rules.version().to_string()),
        ("size", rules.size().to_string()),
        ("four_probability", json!(rules.four_probability()).to_string()),
        ("downgrade", json!(downgrading.threshold).to_string()),
        ("downgrade_gap", downgrading.gap.to_string()),
        ("downgrade_foresight", downgrading.foresight.to_string()),
        ("episodes", training.episodes.to_string()),
        ("moves", training.moves.to_string()),
        ("config", training.config.clone()),
    ];
    let table = rules.spawn_table();
    let spawns = (!table.is_twos_and_fours()).then(|| ("spawns", json!(table).to_string()));
    fields.into_iter().chain(spawns).map(|(key, value)| (key.to_owned(), value)).collect()
}

pub fn describe(design: &Design, training: &Training) -> Fields {
    let own = [
        ("tuples", json!(design.tuples.cells())),
        ("rank_map", json!(design.ranks)),
        ("stages", json!(design.stages)),
        ("goal", json!(design.goal)),
        ("discount", json!(design.discount)),
        ("symmetry", json!(design.tuples.is_symmetric())),
        ("features", json!(design.tuples.counts())),
        ("values", json!(design.value_kind)),
        ("reward", json!(design.reward)),
        ("death_penalty", json!(design.death_penalty)),
    ];
    let mut fields = common_fields(design.rules, design.downgrading, training);
    fields.extend(own.map(|(key, value)| (key.to_owned(), value.to_string())));
    fields
}

pub fn text<'a>(fields: &'a Fields, key: &str) -> Result<&'a String, FormatError> {
    fields.get(key).ok_or_else(|| damaged(format!("`{key}` is missing")))
}

pub fn field<T: DeserializeOwned>(fields: &Fields, key: &str) -> Result<T, FormatError> {
    serde_json::from_str(text(fields, key)?).map_err(|error| damaged(format!("`{key}`: {error}")))
}

/// A field that files may leave out.
pub fn field_or<T: DeserializeOwned>(
    fields: &Fields,
    key: &str,
    usual: T,
) -> Result<T, FormatError> {
    if fields.contains_key(key) { field(fields, key) } else { Ok(usual) }
}

pub fn check_version(what: &'static str, found: u32, known: u32) -> Result<(), FormatError> {
    match found {
        0 => Err(damaged(format!("its {what} version is 0"))),
        _ if found > known => Err(FormatError::Newer { what, found, known }),
        _ => Ok(()),
    }
}

pub fn rules(fields: &Fields) -> Result<Rules, FormatError> {
    let has_table = fields.contains_key("spawns");
    let known = if has_table { Rules::LATEST_VERSION } else { RULES_VERSION };
    check_version("rules", field(fields, "rules_version")?, known)?;
    let rules = Rules::new(text(fields, "size")?.parse().map_err(damaged)?);
    if has_table {
        return Ok(rules.with_spawn_table(field(fields, "spawns")?));
    }
    rules.with_four_probability(field(fields, "four_probability")?).map_err(damaged)
}

pub fn downgrading(fields: &Fields) -> Result<Downgrading, FormatError> {
    Ok(Downgrading {
        threshold: field_or(fields, "downgrade", None)?,
        gap: field_or(fields, "downgrade_gap", Downgrading::OFF.gap)?,
        foresight: field_or(fields, "downgrade_foresight", false)?,
    })
}

pub fn training(fields: &Fields) -> Result<Training, FormatError> {
    let config = text(fields, "config")?.clone();
    Ok(Training { episodes: field(fields, "episodes")?, moves: field(fields, "moves")?, config })
}

pub fn interpret(fields: &Fields) -> Result<(Design, Training), FormatError> {
    let rules = rules(fields)?;
    let value_kind = field_or(fields, "values", ValueKind::Afterstate)?;
    let make =
        if field_or(fields, "symmetry", true)? { Tuples::new } else { Tuples::without_symmetry };
    let tuples = make(rules.size(), field(fields, "tuples")?).map_err(damaged)?;
    let tuples = tuples.with_counts(&field_or(fields, "features", Vec::new())?);
    let design = Design {
        rules,
        tuples: tuples.by_move(value_kind == ValueKind::Action),
        value_kind,
        reward: field_or(fields, "reward", Default::default())?,
        death_penalty: field_or(fields, "death_penalty", 0.0)?,
        ranks: field(fields, "rank_map")?,
        stages: field(fields, "stages")?,
        goal: field(fields, "goal")?,
        discount: field(fields, "discount")?,
        downgrading: downgrading(fields)?,
    };
    design.check().map_err(damaged)?;
    Ok((design, training(fields)?))
}
