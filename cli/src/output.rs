//! Results go to standard output; progress and warnings to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use g2048_files::at;
use indicatif::{ProgressBar, ProgressStyle};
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
    let _ = writeln!(io::stderr(), "{line}");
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

/// A bar on a terminal, and elsewhere a line now and then.
pub struct Meter {
    bar: ProgressBar,
    last_line: Instant,
}

impl Meter {
    const STEPS: u64 = 10_000;
    const LINE_EVERY: Duration = Duration::from_secs(10);

    pub fn new() -> Meter {
        let style =
            ProgressStyle::with_template("{bar:20} {percent:>3}% {eta:>3} left  {wide_msg}");
        let bar = ProgressBar::new(Meter::STEPS).with_style(style.expect("the template is valid"));
        Meter { bar, last_line: Instant::now() }
    }

    pub fn show(&mut self, fraction: f64, message: impl FnOnce() -> String) {
        if !self.bar.is_hidden() {
            self.bar.set_position((fraction * Meter::STEPS as f64) as u64);
            self.bar.set_message(message());
        } else if self.last_line.elapsed() >= Meter::LINE_EVERY {
            self.last_line = Instant::now();
            note(format!("{:3.0}%  {}", 100.0 * fraction, message()));
        }
    }

    /// Prints a line above the bar.
    pub fn note(&self, line: impl Display) {
        self.bar.suspend(|| note(line));
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
