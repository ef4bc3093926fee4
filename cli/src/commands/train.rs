//! `g2048 train`.

use std::path::PathBuf;

use g2048_agents::stored::open_network;
use g2048_eval::numbers::grouped;
use g2048_train::{Job, Run};

use crate::failure::{Failure, Outcome};
use crate::output::{mention, note, program, quoted, say, say_json};
use crate::watch::Watch;

/// Train a player from a config
#[derive(clap::Args)]
pub struct Arguments {
    /// A TOML file, or a shipped config: quick, strong, flagship, block, 3x3, 3x4, 4x5, 5x5, 6x6, 7x7, 8x8, policy-distill, policy-long, policy-td, policy-ppo
    config: String,
    /// The run folder [default: runs/CONFIG]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Override a config value, such as learning.lambda=0
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The seed of the training games
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=i64::MAX as u64))]
    seed: Option<u64>,
    /// Threads; only one gives an n-tuple network the same weights every time [default: one a core]
    #[arg(long, value_name = "N", value_parser = super::threads)]
    threads: Option<usize>,
    /// The run's total episodes, in place of the config's budget
    #[arg(long, value_name = "N", value_parser = super::count, conflicts_with = "minutes")]
    episodes: Option<u64>,
    /// The run's total training time, in place of the config's budget
    #[arg(long, value_name = "M")]
    minutes: Option<f64>,
    /// Start from this model's weights
    #[arg(long, value_name = "MODEL")]
    init: Option<PathBuf>,
    /// What the finished run leaves: model, best (also the best model) or all (also the checkpoint) [default: all]
    #[arg(long, value_name = "WHAT")]
    keep: Option<String>,
    /// Carry on the run in the folder
    #[arg(long)]
    resume: bool,
    /// Print the resolved config and the memory and disk needed, and stop
    #[arg(long)]
    dry_run: bool,
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let mut job = Job::new(arguments.config);
    (job.out, job.set, job.resume) = (arguments.out, arguments.set, arguments.resume);
    job.set.extend(arguments.keep.map(|keep| format!("run.keep={keep}")));
    (job.seed, job.threads, job.init) = (arguments.seed, arguments.threads, arguments.init);
    (job.episodes, job.minutes) = (arguments.episodes, arguments.minutes);
    if arguments.dry_run {
        let plan = job.dry_run().map_err(Failure::input)?;
        let fit = if plan.fits { "" } else { ", more than is free here" };
        let weights = grouped(plan.weights as f64);
        let [memory, disk] =
            [plan.memory_bytes, plan.disk_bytes].map(|bytes| grouped(bytes as f64 / 1e6));
        let text = format!(
            "{}\n# {weights} weights; training needs {memory} MB of memory{fit}, and leaves up to {disk} MB on disk",
            plan.config
        );
        return if json { say_json(&plan) } else { say(text) };
    }

    let watch = Watch::new()?;
    let run = Run::open(&job).map_err(Failure::input)?;
    note(format!("g2048 {}: {}", env!("CARGO_PKG_VERSION"), run.describe()));
    mention(run.notices());
    let outcome = run.train(&watch).map_err(Failure::job)?;
    watch.finish();
    let (program, folder) = (program(), job.folder());
    // Ctrl-C also ends whatever reads the output, which must not hide the interruption.
    let printed = if json { say_json(&outcome) } else { Ok(()) };
    if outcome.interrupted {
        let config = quoted(folder.join("config.toml").display());
        note(format!("interrupted and saved; carry on with: {program} train {config} --resume"));
        return Err(Failure::Interrupted);
    }
    if json {
        return printed;
    }

    let (episodes, moves) = (grouped(outcome.episodes as f64), grouped(outcome.moves as f64));
    say(format!("Trained {episodes} episodes ({moves} moves) in {:.1} s.", outcome.seconds))?;
    if let Some(summary) = &outcome.evaluation {
        say(format!("Greedy play on {} held-out games: {}.", summary.games, summary.brief()))?;
    }
    say(format!("The model is {}.\n\nNext:", outcome.model.display()))?;
    let (model, searching) =
        (quoted(folder.display()), quoted(format!("{}:depth=2", folder.display())));
    say(format!("  {program} eval {model} {searching} --games 1-100"))?;
    say(format!("  {program} play --agent {model}"))?;
    say(format!("  {program} hint --agent {model} --follow"))?;
    if open_network(&outcome.model).is_ok_and(|file| !file.design.is_ablated()) {
        say(format!("  {program} export {model} --out player.hint"))?;
    }
    Ok(())
}
