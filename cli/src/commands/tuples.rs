//! `g2048 tuples`.

use std::path::PathBuf;

use g2048_eval::numbers::{grouped, percent};
use g2048_eval::{Estimate, EvalError};
use g2048_train::{FoundTuples, JobError, TupleSearch};

use crate::failure::Outcome;
use crate::output::{note, program, quoted, say, say_json};
use crate::watch::Watch;

/// Search for the tuples that learn most in a given time, and write their config
#[derive(clap::Args)]
pub struct Arguments {
    /// A TOML file, or a shipped config's name. The search starts from its tuples
    config: String,
    /// The folder for the search and its result
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Override a config value, such as game.size=4x5
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The time in all [default: 30]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    minutes: Option<f64>,
    /// The most memory that training a set may take [default: 1GB]
    #[arg(long, value_name = "SIZE", value_parser = super::byte_count)]
    memory: Option<u64>,
    /// Trials at once [default: one a core]
    #[arg(long, value_name = "N", value_parser = super::threads)]
    jobs: Option<usize>,
    /// Carry on the search in the folder
    #[arg(long)]
    resume: bool,
}

fn text(FoundTuples { config, tuples, seconds, given, found, lead, .. }: &FoundTuples) -> String {
    // No mean score is as low as a rate.
    let number =
        |merit: f64| if given.mean.max(found.mean) > 1.0 { grouped(merit) } else { percent(merit) };
    let [given, found, least, most] =
        [given.mean, found.mean, lead.ci95[0], lead.ci95[1]].map(number);
    let verdict = match lead {
        lead if lead.is_above_zero() => "The new set is ahead.",
        Estimate { mean, .. } if *mean > 0.0 => "The new set may be ahead by chance.",
        _ => "The config keeps its own tuples.",
    };
    format!(
        "On new seeds, after {seconds:.1} s of training each: {given} with the config's tuples, and {found} \
         with those found.\nThe lead is {least} to {most} (95% interval). {verdict}\n\n\
         tuples = {tuples:?}\n\nNext:\n  {} train {}",
        program(),
        quoted(config)
    )
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let Arguments { config, out, set, minutes, memory, jobs, resume } = arguments;
    let mut search = TupleSearch::new(config, out);
    (search.set, search.minutes, search.memory) = (set, minutes, memory);
    (search.jobs, search.resume) = (jobs, resume);
    let watch = Watch::new()?;
    let found = search.run(&watch);
    watch.finish();
    if let Err(JobError::Eval(EvalError::Interrupted)) = found {
        note("interrupted and saved; carry on with the same command and --resume");
    }
    let found = found?;
    if json { say_json(&found) } else { say(text(&found)) }
}
