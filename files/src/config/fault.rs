//! What can be wrong with a config.

use g2048_env::near_miss;

/// A fault in a config, with its file, line and key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct ConfigError {
    pub(super) place: String,
    pub(super) cause: String,
}

/// A value that is wrong, by its dotted key. Array items are numbered from 0: `phase.1.alpha`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{key}`: {cause}")]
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

    pub(super) fn at(&self, place: String) -> ConfigError {
        ConfigError { place, cause: self.to_string() }
    }
}

/// Serde's message in a user's words, with the near miss for an unknown name.
pub(super) fn reworded(message: &str) -> String {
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
