//! TOML configs: lenient about spelling that cannot mislead, exact about where a fault is.

mod fault;

use std::path::Path;
use std::sync::Arc;

use g2048_env::near_miss;
use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use self::fault::reworded;
pub use self::fault::{ConfigError, Fault};

/// The bytes of an override's key, which also bounds how deeply it nests.
const LONGEST_KEY: usize = 100;

/// Names and texts of configs that a program carries.
pub type Shelf = &'static [(&'static str, &'static str)];

/// A config's text and the values that override it.
///
/// ```
/// use g2048_files::config::{ConfigFile, Fault};
///
/// let file = ConfigFile::parse("mine.toml", "[learning]\nalpha = -1")?;
/// let error = file.locate(&Fault::new("learning.alpha", "must be above 0"));
/// assert_eq!(error.to_string(), "mine.toml, line 2: `learning.alpha`: must be above 0");
/// # Ok::<(), g2048_files::config::ConfigError>(())
/// ```
#[derive(Clone, Debug)]
pub struct ConfigFile {
    name: String,
    text: Arc<str>,
    table: Table,
    /// Each overridden key, with the `source` of its time.
    overridden: Vec<(String, Option<&'static str>)>,
    /// The key whose values the overrides are, if they are not the caller's.
    source: Option<&'static str>,
}

impl ConfigFile {
    /// The config in the file `name`, or else the shipped one of that name.
    pub fn find(name: &str, shelf: Shelf) -> Result<ConfigFile, ConfigError> {
        let path = Path::new(name);
        if path.exists() && !path.is_dir() {
            return ConfigFile::read(path);
        }
        if let Some((_, text)) = shelf.iter().find(|config| config.0 == name) {
            return ConfigFile::parse(name, text);
        }
        let names: Vec<&str> = shelf.iter().map(|config| config.0).collect();
        let (known, hint) = (names.join(", "), near_miss(name, names));
        let cause = format!("there is no such file, and the shipped configs are {known}{hint}");
        Err(ConfigError { place: name.to_owned(), cause })
    }

    /// Reads a file of up to 1 MiB, in UTF-8 or, after a byte-order mark, UTF-16.
    pub fn read(path: &Path) -> Result<ConfigFile, ConfigError> {
        let name = path.display().to_string();
        match std::fs::File::open(path).and_then(crate::short_text) {
            Ok(text) => ConfigFile::parse(&name, &text),
            Err(error) => Err(ConfigError { place: name, cause: error.to_string() }),
        }
    }

    /// Parses text; `name` is for messages.
    pub fn parse(name: &str, text: &str) -> Result<ConfigFile, ConfigError> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        match text.parse::<Table>() {
            Ok(table) if table.is_empty() => Err(ConfigError {
                place: name.to_owned(),
                cause: "the config is empty: it sets no key".to_owned(),
            }),
            Ok(table) => Ok(ConfigFile {
                name: name.to_owned(),
                text: text.into(),
                table,
                overridden: Vec::new(),
                source: None,
            }),
            Err(error) => {
                let line = line_at(&text, error.span().map_or(0, |span| span.start));
                let shown = excerpt(text.lines().nth(line - 1).unwrap_or(""));
                let cause = format!("`{shown}`: {}", error.message().trim());
                Err(ConfigError { place: format!("{name}, line {line}"), cause })
            }
        }
    }

    /// A config that no file holds. A key at its top may be dotted, as in `learning.alpha`.
    pub fn of_table(name: &str, table: &Table) -> Result<ConfigFile, ConfigError> {
        let (dotted, sections): (Table, Table) =
            table.clone().into_iter().partition(|(key, _)| key.contains('.'));
        let mut file = ConfigFile {
            name: name.to_owned(),
            text: Arc::default(),
            table: sections,
            overridden: Vec::new(),
            source: None,
        };
        dotted.iter().try_for_each(|(key, value)| file.set(&format!("{key}={value}")))?;
        Ok(ConfigFile { overridden: Vec::new(), ..file })
    }

    /// The keys that have been overridden.
    pub fn overridden(&self) -> impl Iterator<Item = &str> {
        self.overridden.iter().map(|(key, _)| key.as_str())
    }

    /// Overrides a value, given as `section.key=value`. Quotes around a string are optional.
    pub fn set(&mut self, assignment: &str) -> Result<(), ConfigError> {
        let refuse = |cause: &str| ConfigError {
            place: format!("the setting `set={}`", excerpt(assignment)),
            cause: cause.to_owned(),
        };
        let (key, written) =
            assignment.split_once('=').ok_or_else(|| refuse("write it as KEY=VALUE"))?;
        let (key, written) = (key.trim(), written.trim());
        if key.len() > LONGEST_KEY {
            return Err(refuse(&format!("a key has at most {LONGEST_KEY} characters")));
        }
        let mut parts: Vec<&str> = key.split('.').collect();
        let last = parts.pop().unwrap_or_default();
        let mut table = &mut self.table;
        for part in parts {
            let inner = table.entry(part).or_insert_with(|| Table::new().into()).as_table_mut();
            table = inner
                .ok_or_else(|| refuse(&format!("`{part}` is not a section; set it as a whole")))?;
        }
        table.insert(last.to_owned(), written.parse().unwrap_or_else(|_| Value::from(written)));
        self.overridden.push((key.to_owned(), self.source));
        Ok(())
    }

    /// Says that the overrides to come are the values of one of its own keys, where their faults are.
    #[must_use]
    pub fn overridden_by(self, key: &'static str) -> ConfigFile {
        ConfigFile { source: Some(key), ..self }
    }

    /// Whether a key of a section has a value.
    pub fn has(&self, section: &str, key: &str) -> bool {
        self.table.get(section).is_some_and(|keys| keys.get(key).is_some())
    }

    /// Removes a key of a section.
    pub fn unset(&mut self, section: &str, key: &str) {
        self.table.get_mut(section).and_then(Value::as_table_mut).map(|table| table.remove(key));
    }

    /// The same without a section's values. Faults are still placed by the lines of the whole text.
    #[must_use]
    pub fn without(mut self, section: &str) -> ConfigFile {
        self.table.remove(section);
        self
    }

    /// Reads the config into its type, which should deny unknown fields.
    pub fn typed<T: DeserializeOwned>(&self) -> Result<T, ConfigError> {
        self.typed_without(&[])
    }

    /// The same for all but some sections, which another type reads.
    pub fn typed_without<T: DeserializeOwned>(&self, others: &[&str]) -> Result<T, ConfigError> {
        let mut table = self.table.clone();
        table.retain(|section, _| !others.contains(&section));
        let mut value = Value::Table(table);
        whole_numbers(&mut value);
        loop {
            let error = match serde_path_to_error::deserialize(value.clone()) {
                Ok(typed) => return Ok(typed),
                Err(error) => error,
            };
            let key = error.path().to_string().replace('[', ".").replace(']', "");
            let mut message = error.inner().message().trim().to_owned();
            // A choice such as "TC" may be written in any case.
            if message.starts_with("unknown variant") && lower_case(&mut value, &key).is_some() {
                continue;
            }
            if message.starts_with("unknown field") && !key.contains('.') {
                message.extend(others.iter().map(|section| format!(", `{section}`")));
            }
            return Err(self.locate(&Fault::new(key, reworded(&message))));
        }
    }

    /// Gives a fault its file and line, or its override.
    pub fn locate(&self, fault: &Fault) -> ConfigError {
        let related = |(key, _): &&(String, _)| {
            let (set, faulty) = (format!("{key}."), format!("{}.", fault.key));
            set.starts_with(&faulty) || faulty.starts_with(&set)
        };
        match (self.overridden.iter().rfind(related), self.line_of(&fault.key)) {
            (Some(&(_, source)), _) => self.locate_override(fault, source),
            (None, Some(line)) => fault.at(format!("{}, line {line}", self.name)),
            (None, None) => fault.at(self.name.clone()),
        }
    }

    /// Places a fault in a value that the caller gave in place of the file's.
    pub fn locate_given(&self, fault: &Fault) -> ConfigError {
        self.locate_override(fault, None)
    }

    fn locate_override(&self, fault: &Fault, source: Option<&str>) -> ConfigError {
        fault.at(match source.map(|key| (key, self.line_of(key))) {
            Some((key, Some(line))) => format!("{}, line {line}, as set by `{key}`", self.name),
            Some((key, None)) => format!("{}, as set by `{key}`", self.name),
            None => format!("{}, as overridden", self.name),
        })
    }

    /// The line of the key, or of the nearest section around it that is written out.
    fn line_of(&self, key: &str) -> Option<usize> {
        let root = DeValue::Table(DeTable::parse(&self.text).ok()?.into_inner());
        let (mut value, mut start) = (&root, None);
        for part in key.split('.') {
            let inner = match value {
                DeValue::Array(items) => {
                    part.parse().ok().and_then(|index: usize| items.get(index))
                }
                _ => value.get(part),
            };
            let Some(inner) = inner else { break };
            (value, start) = (inner.get_ref(), Some(inner.span().start));
        }
        start.map(|start| line_at(&self.text, start))
    }
}

/// As much of a user's text as a message shows.
fn excerpt(text: &str) -> String {
    text.trim().chars().take(60).collect::<String>().replace(char::is_control, "?")
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Puts the text at a key in lower case, unless it is already.
fn lower_case(config: &mut Value, key: &str) -> Option<()> {
    let value = key.split('.').try_fold(config, |value, part| match part.parse::<usize>() {
        Ok(index) => value.get_mut(index),
        Err(_) => value.get_mut(part),
    })?;
    let lower = Value::from(value.as_str()?.trim().to_lowercase());
    (lower != *value).then(|| *value = lower)
}

/// Makes `1e6` an integer. Fields that want a float take integers too.
fn whole_numbers(value: &mut Value) {
    match value {
        Value::Float(number) if number.fract() == 0.0 && number.abs() < 9e18 => {
            *value = Value::Integer(*number as i64)
        }
        Value::Array(items) => items.iter_mut().for_each(whole_numbers),
        Value::Table(table) => table.iter_mut().for_each(|(_, item)| whole_numbers(item)),
        _ => {}
    }
}
