//! `g2048 site`.

mod catalogue;
mod contents;
mod folder;
mod hints;
mod json;
mod manifest;
mod models;
mod strings;

use std::path::PathBuf;

use g2048_agents::stored;
use g2048_env::Size;
use g2048_files::OverwriteGuard;
use serde_json::json;

pub use self::contents::Site;
pub use self::hints::SiteHints;
use crate::failure::{Failure, Outcome};
use crate::interrupt::Interrupt;
use crate::output::{say, say_json};

/// Write the play page, the hint engine and its models as a static folder
#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to write; files of your own in it are left alone
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Send results and statistics to api/ beside the page, which your host passes to `g2048 serve`
    #[arg(long)]
    ranking: bool,
    #[command(flatten)]
    site: SiteFlags,
}

/// The flags that make a site the operator's own.
#[derive(clap::Args)]
pub struct SiteFlags {
    /// The board sizes to offer, such as 4x4,5x5 [default: 3x3,3x4 and 4x4 to 8x8]
    #[arg(long, value_name = "SIZES", value_delimiter = ',', num_args = 1..)]
    sizes: Vec<Size>,
    /// The page's title and heading [default: the strings', 2048]
    #[arg(long, value_name = "TEXT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    title: Option<String>,
    /// The page's words: en, ja, or a JSON file like web/strings/en.json
    #[arg(long, value_name = "FILE", default_value = "en")]
    strings: PathBuf,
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
    let site = Site::gather(&arguments.site, arguments.ranking)?;
    let mut guard = OverwriteGuard::default();
    for path in arguments.site.paths.iter().chain(&arguments.site.endgames) {
        guard.read("the model", stored::model_path(path));
    }
    guard.read("the strings", &arguments.site.strings);
    folder::write(&arguments.out, &site.files, guard)?;
    if interrupt.is_set() {
        return Err(Failure::Interrupted);
    }
    let out = arguments.out.display().to_string();
    let bytes: usize = site.files.values().map(|contents| contents.len()).sum();
    if json {
        return say_json(&json!({"out": out, "bytes": bytes, "sizes": site.sizes}));
    }
    let sizes: Vec<String> = site.sizes.iter().map(ToString::to_string).collect();
    let sizes = if sizes.is_empty() { "no size".to_owned() } else { sizes.join(", ") };
    say(format!(
        "Wrote {out} ({:.2} MB), with models for {sizes}.\nCopy it to any static host.",
        bytes as f64 / 1e6
    ))
}
