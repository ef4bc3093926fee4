//! The text that names an agent: `NAME` or `PATH`, then `:key=value,key=value`.

use std::fmt;
use std::path::Path;

use g2048_env::named;

use super::error::{NAMES, PlayerError};
use crate::policy::Backend;
use crate::search::Options;

/// The option whose value may be a path.
const TABLES: &str = "tables=";

/// The parts of the text that names an agent.
///
/// ```
/// let spec = g2048_agents::Spec::new("runs/a:depth=2,name=deep")?;
/// assert_eq!((&*spec.source, &*spec.options, spec.name.as_deref()), ("runs/a", "depth=2", Some("deep")));
/// # Ok::<(), g2048_agents::PlayerError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spec {
    /// A baseline's name, or a path.
    pub source: String,
    /// The options but for `name`, as they were written.
    pub options: String,
    /// The option `name`.
    pub name: Option<String>,
    pub(super) search: Options,
    pub(super) tables: Option<String>,
    pub(super) device: Backend,
}

impl Spec {
    /// Checks the options, and opens nothing.
    pub fn new(text: &str) -> Result<Spec, PlayerError> {
        let (unnamed, name) = without_name(text);
        // A colon may also be part of a path.
        let before_tables = unnamed.split_once(TABLES).map_or(&*unnamed, |(before, _)| before);
        let is_options = |(source, rest): &(&str, &str)| {
            !Path::new(&unnamed).exists() && (NAMES.contains(source) || !rest.contains(['/', '\\']))
        };
        let (source, options) = match before_tables.rsplit_once(':').filter(is_options) {
            Some((source, _)) => (source, Some(&unnamed[source.len() + 1..])),
            None => (&*unnamed, None),
        };
        if name == Some("") {
            return Err(PlayerError::Options {
                spec: text.to_owned(),
                cause: "the name is empty".to_owned(),
            });
        }
        Ok(Spec { name: name.map(str::to_owned), ..Spec::of(source, options)? })
    }

    pub(super) fn of(source: &str, options: Option<&str>) -> Result<Spec, PlayerError> {
        let written = options.unwrap_or_default().to_owned();
        let mut spec = Spec { source: source.to_owned(), options: written, ..Spec::default() };
        for option in options.into_iter().flat_map(|options| options.split(',')) {
            spec.set(option.trim()).map_err(|cause| spec.fault(cause))?;
        }
        Ok(spec)
    }

    fn set(&mut self, option: &str) -> Result<(), String> {
        if let Some(tables) = option.strip_prefix(TABLES) {
            self.tables = Some(tables.to_owned());
        } else if let Some(device) = option.strip_prefix("device=") {
            self.device = named(
                device,
                &[("cpu", Backend::Cpu), ("wgpu", Backend::Wgpu), ("cuda", Backend::Cuda)],
            )?;
        } else {
            self.search.set(option)?;
        }
        Ok(())
    }

    pub(super) fn fault(&self, cause: impl ToString) -> PlayerError {
        PlayerError::Options { spec: self.to_string(), cause: cause.to_string() }
    }
}

/// The text, less any name.
impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}{}",
            self.source,
            if self.options.is_empty() { "" } else { ":" },
            self.options
        )
    }
}

/// The text without its option `name`, and that name. A name may hold any character, and ends where
/// the next `,key=` starts.
fn without_name(spec: &str) -> (String, Option<&str>) {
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
