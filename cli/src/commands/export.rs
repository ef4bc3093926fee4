//! `g2048 export`.

use std::path::PathBuf;

use g2048_agents::Format;
use g2048_eval::{GameRange, Monitor, report};
use g2048_train::{Export, Part};

use crate::failure::{Failure, Outcome};
use crate::output::{say, say_json};
use crate::watch::Watch;

/// Write a model as safetensors, as a compact .hint, or as TDL2048's .w
#[derive(clap::Args)]
pub struct Arguments {
    /// A model file or a run folder
    model: PathBuf,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// hint, safetensors or tdl2048 [default: by the file's ending]
    #[arg(long)]
    format: Option<Format>,
    /// Prune a .hint to at most this size, such as 4MB or 500kB, and measure what that costs
    #[arg(long, value_name = "SIZE", value_parser = super::byte_count)]
    max_size: Option<u64>,
    /// The games of that measurement [default: 1-200]
    #[arg(long, value_name = "N|FIRST-LAST", requires = "max_size")]
    games: Option<GameRange>,
    /// The node budget that a .hint searches with in a browser [default: 4000]
    #[arg(long, value_name = "N", value_parser = super::count)]
    nodes: Option<u64>,
    /// A .hint to pack into the first, for boards whose largest tiles fill a row; it is kept whole
    #[arg(long, value_name = "FILE")]
    rows: Option<PathBuf>,
    /// The chances for a .hint, from `g2048 calibrate --out` [default: a quick fit]
    #[arg(long, value_name = "FILE")]
    calibration: Option<PathBuf>,
    /// Leave out a part of the model: rows, downgrading or chances
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    drop: Vec<Part>,
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let mut export = Export::new(arguments.model, arguments.out);
    export.format = arguments.format;
    export.max_bytes = arguments.max_size;
    export.games = arguments.games;
    export.nodes = arguments.nodes;
    export.rows = arguments.rows;
    export.calibration = arguments.calibration;
    export.drop = arguments.drop;
    // A signal stops the games, but lets writing finish, so that it leaves no partial file.
    let watch = Watch::new()?;
    let (exported, strength) = export.run(&watch)?;
    watch.finish();
    if watch.stopped() {
        return Err(Failure::Interrupted);
    }
    if json {
        return say_json(&exported.json(strength.as_ref()));
    }
    let megabytes = exported.bytes as f64 / 1e6;
    say(format!("Wrote {} ({}, {megabytes:.2} MB).", exported.out, exported.format))?;
    match strength {
        Some(strength) => say(format!("\nGreedy play on {}", report::text(&strength).trim_end())),
        None => Ok(()),
    }
}
