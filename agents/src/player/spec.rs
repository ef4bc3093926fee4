//! The text that names an agent: `NAME` or `PATH`, then `:key=value,key=value`.

use std::path::Path;

use super::PlayerError;
use crate::search::Options;

/// The option whose value may be a path.
const TABLES: &str = "tables=";

/// An agent's options.
#[derive(Default)]
pub struct Written<'a> {
    pub search: Options,
    pub tables: Option<&'a str>,
}

/// Splits off the options. A colon may also be part of a path.
pub fn split(spec: &str) -> Result<(&str, Written<'_>), PlayerError> {
    let before_tables = spec.split_once(TABLES).map_or(spec, |(before, _)| before);
    let is_options = |(name, rest): &(&str, &str)| {
        !Path::new(spec).exists() && (super::NAMES.contains(name) || !rest.contains(['/', '\\']))
    };
    match before_tables.rsplit_once(':').filter(is_options) {
        Some((name, _)) => Ok((name, options(spec, &spec[name.len() + 1..])?)),
        None => Ok((spec, Written::default())),
    }
}

/// Reads the options that are `written` in `spec`.
pub fn options<'a>(spec: &str, written: &'a str) -> Result<Written<'a>, PlayerError> {
    let mut options = Written::default();
    for option in written.split(',') {
        match option.trim().strip_prefix(TABLES) {
            Some(tables) => options.tables = Some(tables),
            None => options
                .search
                .set(option)
                .map_err(|cause| PlayerError::Options { spec: spec.to_owned(), cause })?,
        }
    }
    Ok(options)
}
