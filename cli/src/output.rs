//! Results go to standard output; progress and warnings to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use g2048_files::{at, spelled};
use serde::Serialize;

use crate::failure::{Failure, Outcome};

/// Prints a line of the result.
pub fn say(line: impl Display) -> Outcome {
    writeln!(io::stdout(), "{line}")
        .map_err(|error| Failure::writing(at(Path::new("standard output"), error)))
}

pub fn say_json(value: &impl Serialize) -> Outcome {
    say(serde_json::to_string(value).map_err(Failure::job)?)
}

/// Prints a line for the person watching. If nobody is, the job goes on.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", with_flags(line));
}

/// Passes on what a library has to tell the user.
pub fn mention(notices: impl IntoIterator<Item = impl Display>) {
    notices.into_iter().for_each(|notice| note(format!("note: {notice}")));
}

/// A library's message, with flags for the settings that it names.
pub fn with_flags(message: impl Display) -> String {
    spelled(&message.to_string(), |name, value| {
        let value = value.filter(|&value| value != "true").map(|value| format!(" {value}"));
        format!("--{}{}", name.replace('_', "-"), value.unwrap_or_default())
    })
}

/// A size in a unit that suits it.
pub fn bytes(count: u64) -> String {
    indicatif::DecimalBytes(count).to_string()
}

/// A word that a shell passes on as it is, for commands to copy.
pub fn quoted(word: impl Display) -> String {
    let word = word.to_string();
    let plain = word.chars().all(|c| c.is_alphanumeric() || "/._-:=,+".contains(c));
    if plain { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// The command that runs this program: through Cargo, if that is how it was started.
pub fn program() -> &'static str {
    let through_cargo = std::env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == "g2048");
    if through_cargo { "cargo run --release --" } else { "g2048" }
}
