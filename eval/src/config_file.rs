//! TOML configs: lenient about spelling that cannot mislead, exact about where a fault is.

use std::io::Read;
use std::path::Path;

use g2048_agents::near_miss;
use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

const SIZE_LIMIT: u64 = 1 << 20;

/// A fault in a config, with its file, line and key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct ConfigError {
    place: String,
    cause: String,
}

/// A value that is wrong, by its dotted key. Array items are numbered from 0: `phase.1.alpha`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The key.
    pub key: String,
    /// What is wrong.
    pub cause: String,
}

impl Fault {
    /// A fault at `key`.
    pub fn new(key: impl ToString, cause: impl ToString) -> Fault {
        Fault { key: key.to_string(), cause: cause.to_string() }
    }

    /// A fault at `key` unless the condition holds.
    pub fn unless(holds: bool, key: impl ToString, cause: impl ToString) -> Result<(), Fault> {
        if holds { Ok(()) } else { Err(Fault::new(key, cause)) }
    }

    fn at(&self, place: String) -> ConfigError {
        ConfigError { place, cause: format!("`{}`: {}", self.key, self.cause) }
    }
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark, as Windows tools write it.
pub fn decode(bytes: &[u8]) -> String {
    let units = |read: fn([u8; 2]) -> u16| {
        bytes[2..].as_chunks().0.iter().copied().map(read).collect::<Vec<_>>()
    };
    match bytes {
        [0xFF, 0xFE, ..] => String::from_utf16_lossy(&units(u16::from_le_bytes)),
        [0xFE, 0xFF, ..] => String::from_utf16_lossy(&units(u16::from_be_bytes)),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    }
}

/// A config's text and the values that override it.
#[derive(Clone, Debug)]
pub struct ConfigFile {
    name: String,
    text: String,
    table: Table,
    overridden: Vec<String>,
    /// The key whose values the overrides are, if they are not the command line's.
    source: Option<&'static str>,
}

impl ConfigFile {
    /// Reads a file of up to 1 MiB.
    pub fn read(path: &Path) -> Result<ConfigFile, ConfigError> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        match std::fs::File::open(path)
            .and_then(|file| file.take(SIZE_LIMIT).read_to_end(&mut bytes))
        {
            Ok(length) if length < SIZE_LIMIT as usize => ConfigFile::parse(&name, &decode(&bytes)),
            Ok(_) => Err(ConfigError {
                place: name,
                cause: "a config is a TOML file of under 1 MiB".to_owned(),
            }),
            Err(error) => Err(ConfigError { place: name, cause: error.to_string() }),
        }
    }

    /// Parses text; `name` is for messages.
    pub fn parse(name: &str, text: &str) -> Result<ConfigFile, ConfigError> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        match text.parse() {
            Ok(table) => Ok(ConfigFile {
                name: name.to_owned(),
                text,
                table,
                overridden: Vec::new(),
                source: None,
            }),
            Err::<_, toml::de::Error>(error) => {
                let line = line_at(&text, error.span().map_or(0, |span| span.start));
                let shown: String =
                    text.lines().nth(line - 1).unwrap_or("").trim().chars().take(60).collect();
                let cause = format!(
                    "`{}`: {}",
                    shown.replace(char::is_control, "?"),
                    error.message().trim()
                );
                Err(ConfigError { place: format!("{name}, line {line}"), cause })
            }
        }
    }

    /// Overrides a value, given as `section.key=value`. Quotes around a string are optional.
    pub fn set(&mut self, assignment: &str) -> Result<(), ConfigError> {
        let refuse = |cause: &str| ConfigError {
            place: format!("--set {assignment}"),
            cause: cause.to_owned(),
        };
        let (key, written) =
            assignment.split_once('=').ok_or_else(|| refuse("write it as KEY=VALUE"))?;
        let (key, written) = (key.trim(), written.trim());
        let mut parts: Vec<&str> = key.split('.').collect();
        let last = parts.pop().unwrap_or_default();
        let mut table = &mut self.table;
        for part in parts {
            let inner = table.entry(part).or_insert_with(|| Table::new().into()).as_table_mut();
            table = inner
                .ok_or_else(|| refuse(&format!("`{part}` is not a section; set it as a whole")))?;
        }
        table.insert(last.to_owned(), written.parse().unwrap_or_else(|_| Value::from(written)));
        self.overridden.push(key.to_owned());
        Ok(())
    }

    /// Says that the overrides to come are the values of one of its own keys, where their faults are.
    #[must_use]
    pub fn overridden_by(self, key: &'static str) -> ConfigFile {
        ConfigFile { source: Some(key), ..self }
    }

    /// Removes a key of a section.
    pub fn unset(&mut self, section: &str, key: &str) {
        self.table.get_mut(section).and_then(Value::as_table_mut).map(|table| table.remove(key));
    }

    /// Reads the config into its type, which should deny unknown fields.
    pub fn typed<T: DeserializeOwned>(&self) -> Result<T, ConfigError> {
        let mut value = Value::Table(self.table.clone());
        whole_numbers(&mut value);
        serde_path_to_error::deserialize(value).map_err(|error| {
            let key = error.path().to_string().replace('[', ".").replace(']', "");
            self.locate(&Fault::new(key, reworded(error.inner().message())))
        })
    }

    /// Gives a fault its file and line, or its override.
    pub fn locate(&self, fault: &Fault) -> ConfigError {
        let related = |key: &&String| {
            let (set, faulty) = (format!("{key}."), format!("{}.", fault.key));
            set.starts_with(&faulty) || faulty.starts_with(&set)
        };
        match (self.overridden.iter().find(related), self.line_of(&fault.key)) {
            (Some(_), _) => self.locate_flag(fault),
            (None, Some(line)) => fault.at(format!("{}, line {line}", self.name)),
            (None, None) => fault.at(self.name.clone()),
        }
    }

    /// Places a fault in a value that the command line gave.
    pub fn locate_flag(&self, fault: &Fault) -> ConfigError {
        fault.at(match self.source.and_then(|key| Some((key, self.line_of(key)?))) {
            Some((key, line)) => format!("{}, line {line}, as set by `{key}`", self.name),
            None => format!("{}, as set on the command line", self.name),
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

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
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

/// Serde's message in a user's words, with the near miss for an unknown name.
fn reworded(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let hint = match quoted.next() {
        Some(word) if message.starts_with("unknown") => near_miss(word, quoted),
        _ => String::new(),
    };
    let whole = "expected a whole number, not negative";
    let plain = [
        ("unknown field", "unknown key"),
        ("unknown variant", "unknown value"),
        ("expected u64", whole),
        ("expected usize", whole),
        ("expected u8", "expected a small whole number"),
        ("expected f64", "expected a number"),
    ];
    plain.iter().fold(message.trim().to_owned(), |text, (from, to)| text.replace(from, to)) + &hint
}
