//! `g2048 calibrate`.

use std::path::PathBuf;

use g2048_env::Size;
use g2048_eval::Check;
use g2048_files::{OverwriteGuard, read_positions};
use g2048_train::{check_calibration, write_calibration};

use crate::failure::{Failure, Outcome};
use crate::output::{say, say_json};
use crate::watch::Watch;

/// Check the chances that an agent states against its play, or fit new ones
#[derive(clap::Args)]
pub struct Arguments {
    /// The agent, as for `eval`
    #[arg(default_value = "builtin")]
    agent: String,
    /// The board [default: the model's, or 4x4]
    #[arg(long, conflicts_with = "starts")]
    size: Option<Size>,
    /// The boards to check on, spread evenly over the scale
    #[arg(long, value_name = "N", value_parser = super::count, default_value = "2000")]
    boards: u64,
    /// The games from each
    #[arg(long, value_name = "N", value_parser = super::count, default_value = "2")]
    rollouts: u64,
    /// Take them from this position set
    #[arg(long, value_name = "FILE")]
    starts: Option<PathBuf>,
    /// Draw the check, as .svg or .png
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Fit a calibration in place of the check, and write it for `export --calibration`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["boards", "rollouts", "starts", "chart"])]
    out: Option<PathBuf>,
    /// The moves to fit it on
    #[arg(long, value_name = "N", value_parser = super::count, default_value = "3000000", requires = "out")]
    moves: u64,
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let Arguments { agent, size, boards, rollouts, starts, chart, out, moves } = arguments;
    let player = super::open_player(&agent)?;
    let mut rules = player.rules_on(size.unwrap_or(player.rules().unwrap_or_default().size()));
    let watch = Watch::new()?;
    if let Some(out) = out {
        write_calibration((&player, rules), moves, &out, &watch)?;
        watch.finish();
        let out = out.display().to_string();
        return if json {
            say_json(&serde_json::json!({"out": out}))
        } else {
            say(format!("Wrote {out}."))
        };
    }
    let (mut check, mut guard) = (Check::default(), OverwriteGuard::default());
    (check.boards, check.rollouts) = (usize::try_from(boards).unwrap_or(usize::MAX), rollouts);
    if let Some(file) = starts {
        guard.read("the position set", &file);
        let starts = read_positions(&file, &Default::default()).map_err(Failure::input)?;
        rules = rules.with_size(starts.size());
        check.starts = Some(starts.boards().to_vec());
    }
    let found = check_calibration((&player, rules), &check, (chart.as_deref(), guard), &watch)?;
    watch.finish();
    if json { say_json(&found) } else { say(found.text().trim_end()) }
}
