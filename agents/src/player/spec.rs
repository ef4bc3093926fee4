//! The text that names an agent: `NAME` or `PATH`, then `:key=value,key=value`.

use std::path::Path;

use super::PlayerError;
use crate::policy::Backend;
use crate::search::Options;

/// The option whose value may be a path.
const TABLES: &str = "tables=";

/// An agent's options.
#[derive(Default)]
pub struct Written<'a> {
    pub search: Options,
    pub tables: Option<&'a str>,
    pub device: Backend,
}

/// The parts of the text that names an agent.
///
/// ```
/// let spec = g2048_agents::Spec::new("runs/a:depth=2,name=deep")?;
/// assert_eq!((&*spec.source, &*spec.options, spec.name.as_deref()), ("runs/a", "depth=2", Some("deep")));
/// # Ok::<(), g2048_agents::PlayerError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spec {
    /// A baseline's name, or a path.
    pub source: String,
    /// The options but for `name`, as they were written.
    pub options: String,
    /// The option `name`.
    pub name: Option<String>,
}

impl Spec {
    /// Checks the options, and opens nothing.
    pub fn new(spec: &str) -> Result<Spec, PlayerError> {
        let (unnamed, name) = without_name(spec);
        let (source, _) = split(&unnamed)?;
        let options = unnamed.get(source.len() + 1..).unwrap_or_default().to_owned();
        Ok(Spec { source: source.to_owned(), options, name: name.map(str::to_owned) })
    }
}

/// The text without its option `name`, and that name. A name may hold any character, and ends where
/// the next `,key=` starts.
pub fn without_name(spec: &str) -> (String, Option<&str>) {
    let start = [":name=", ",name=", ", name="]
        .iter()
        .find_map(|mark| Some((spec.find(mark)?, mark.len())));
    let Some((start, length)) = start.filter(|_| !Path::new(spec).exists()) else {
        return (spec.to_owned(), None);
    };
    let rest = &spec[start + length..];
    let starts_an_option = |&(comma, _): &(usize, &str)| {
        let key = rest[comma + 1..].split_once('=').map(|(key, _)| key);
        key.is_some_and(|key| key.chars().all(|c| c.is_ascii_lowercase()))
    };
    match rest.match_indices(',').find(starts_an_option) {
        Some((end, _)) => {
            (format!("{}{}", &spec[..=start], &rest[end + 1..]), Some(rest[..end].trim()))
        }
        None => (spec[..start].to_owned(), Some(rest.trim())),
    }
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
    let fault = |cause| PlayerError::Options { spec: spec.to_owned(), cause };
    for option in written.split(',') {
        if let Some(tables) = option.trim().strip_prefix(TABLES) {
            options.tables = Some(tables);
        } else if let Some(device) = option.trim().strip_prefix("device=") {
            options.device = device.to_owned().try_into().map_err(fault)?;
        } else {
            options.search.set(option).map_err(fault)?;
        }
    }
    Ok(options)
}

#[test]
fn a_name_is_taken_from_any_place_among_the_options() {
    let cases = [
        ("runs/a:name=TD(0), α=1/2: fast", "runs/a", Some("TD(0), α=1/2: fast")),
        ("runs/a:name=A,depth=2", "runs/a:depth=2", Some("A")),
        ("runs/a:depth=2,name=A,B,cutoff=0", "runs/a:depth=2,cutoff=0", Some("A,B")),
        ("runs/name=a:depth=2", "runs/name=a:depth=2", None),
    ];
    for (spec, rest, name) in cases {
        assert_eq!(without_name(spec), (rest.to_owned(), name));
    }
}
