//! `g2048 site`.

mod contents;
mod folder;
mod models;

use std::path::PathBuf;

use g2048_agents::stored;
use g2048_files::Claims;
use serde_json::json;

pub use self::contents::{Files, Site};
use crate::failure::{Failure, Outcome};
use crate::interrupt::Interrupt;
use crate::output::{say, say_json};

/// Write the play page, the hint engine and its models as a static folder
#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to write; files of your own in it are left alone
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    models: ModelFlags,
}

/// The flag that chooses a site's models.
#[derive(clap::Args)]
pub struct ModelFlags {
    /// A model or run folder to use for its board size, in place of the built-in one; repeatable
    #[arg(long = "model", value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Tables from `tables distil` to join a size's model to; repeatable
    #[arg(long, value_name = "FILE")]
    endgames: Vec<PathBuf>,
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    // This takes seconds at most, so a signal lets it finish and leaves no partial file.
    let interrupt = Interrupt::catch()?;
    let site = Site::gather(&arguments.models)?;
    let mut claims = Claims::default();
    for path in arguments.models.paths.iter().chain(&arguments.models.endgames) {
        claims.read("the model", stored::model_path(path));
    }
    folder::write(&arguments.out, &site.files, claims)?;
    if interrupt.is_set() {
        return Err(Failure::Interrupted);
    }
    let out = arguments.out.display().to_string();
    let bytes: usize = site.files.values().map(|contents| contents.len()).sum();
    if json {
        return say_json(&json!({"out": out, "bytes": bytes, "sizes": site.sizes}));
    }
    let sizes: Vec<String> = site.sizes.iter().map(ToString::to_string).collect();
    say(format!(
        "Wrote {out} ({:.2} MB), with models for {}.\nCopy it to any static host.",
        bytes as f64 / 1e6,
        sizes.join(", ")
    ))
}
