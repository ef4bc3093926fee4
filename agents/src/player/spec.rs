//! The text that names an agent: `NAME` or `PATH`, then `:key=value,key=value`.

use std::path::Path;

use super::PlayerError;
use crate::search::Options;

/// Splits off the options. A colon may also be part of a path.
pub fn split(spec: &str) -> Result<(&str, Options), PlayerError> {
    let is_options = |(name, rest): &(&str, &str)| {
        !Path::new(spec).exists() && (super::NAMES.contains(name) || !rest.contains(['/', '\\']))
    };
    match spec.rsplit_once(':').filter(is_options) {
        Some((name, written)) => Ok((name, options(spec, written)?)),
        None => Ok((spec, Options::default())),
    }
}

/// Reads the options that are `written` in `spec`.
pub fn options(spec: &str, written: &str) -> Result<Options, PlayerError> {
    let mut options = Options::default();
    for option in written.split(',') {
        options
            .set(option)
            .map_err(|cause| PlayerError::Options { spec: spec.to_owned(), cause })?;
    }
    Ok(options)
}
