//! `g2048 export`.

use std::path::PathBuf;

use g2048_agents::Format;
use g2048_train::{ExportError, export};

use crate::failure::{Failure, Outcome};
use crate::interrupt::Interrupt;
use crate::output::{say, say_json};

/// Write a model as safetensors, as a compact .hint, or as TDL2048's .w
#[derive(clap::Args)]
pub struct Arguments {
    /// A model file or a run folder
    model: PathBuf,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The format [default: by the file's ending]
    #[arg(long, ignore_case = true)]
    format: Option<FormatName>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatName {
    Hint,
    Safetensors,
    Tdl2048,
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let format = arguments.format.map(|name| match name {
        FormatName::Hint => Format::Hint,
        FormatName::Safetensors => Format::Safetensors,
        FormatName::Tdl2048 => Format::Tdl2048,
    });
    // An export takes seconds, so a signal lets it finish and leaves no partial file.
    let interrupt = Interrupt::catch()?;
    let exported =
        export(&arguments.model, &arguments.out, format).map_err(|error| match error {
            ExportError::Write(_) => Failure::job(error),
            _ => Failure::input(error),
        })?;
    if interrupt.is_set() {
        return Err(Failure::Interrupted);
    }
    if json {
        return say_json(&exported);
    }
    say(format!(
        "Wrote {} ({}, {:.2} MB).",
        exported.out,
        exported.format,
        exported.bytes as f64 / 1e6
    ))
}
