//! `g2048 plot`.

use std::path::PathBuf;

use g2048_train::Plot;

use crate::failure::Outcome;
use crate::output::{mention, say, say_json};

/// Draw a metric of some runs against moves, episodes or time, or an evaluation's survival by stage
#[derive(clap::Args)]
pub struct Arguments {
    /// A run folder or a sweep folder, with :name=NAME for the legend; runs of one name are seeds. Or a .json file from `eval --json`
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<String>,
    /// The picture, .svg or .png; give it twice for both
    #[arg(long, value_name = "FILE", required = true)]
    out: Vec<PathBuf>,
    /// A column of metrics.csv: train_score, train_goal_rate, eval_score, eval_goal_rate, best, alpha, moves_per_second [default: train_score]
    #[arg(long, visible_alias = "metric", value_name = "METRIC")]
    y: Option<String>,
    /// moves, episodes or time [default: moves]
    #[arg(long, value_name = "AMOUNT")]
    x: Option<String>,
    /// Make that axis logarithmic
    #[arg(long)]
    log_x: bool,
}

pub fn run(Arguments { runs, out, y, x, log_x }: Arguments, json: bool) -> Outcome {
    let mut plot = Plot::new(runs);
    (plot.y, plot.x, plot.log_x) = (y, x, log_x);
    mention(plot.write(&out)?);
    let files: Vec<String> = out.iter().map(|file| file.display().to_string()).collect();
    if json {
        say_json(&serde_json::json!({ "out": files }))
    } else {
        say(format!("Wrote {}.", files.join(" and ")))
    }
}
