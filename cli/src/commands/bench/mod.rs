//! `g2048 bench`.

mod peer;
mod task;
mod timing;

use std::path::PathBuf;

use g2048_env::fast::CodePath;
use g2048_eval::numbers::grouped;
use serde_json::json;

use self::task::Task;
use self::timing::{Bench, Timing};
use crate::failure::Outcome;
use crate::interrupt::Interrupt;
use crate::output::{note, say, say_json};

/// Measure moves a second, alone or against TDL2048
#[derive(clap::Args)]
pub struct Arguments {
    /// A TDL2048 binary to run in alternation on the same weights; may be repeated
    #[arg(long, value_name = "PATH")]
    peer: Vec<PathBuf>,
    /// Trained 4x4 weights to start from [default: train some first]
    #[arg(long)]
    model: Option<PathBuf>,
    /// The preset to train first
    #[arg(long, default_value = "4x6", conflicts_with = "model")]
    tuples: String,
    /// How long to train first
    #[arg(long, value_name = "N", default_value = "20000", value_parser = super::count, conflicts_with = "model")]
    episodes: u64,
    /// What to time; there is also td2, which is TD with two episodes interleaved
    #[arg(long, value_delimiter = ',', default_value = "td,tc,greedy,depth2,depth3", value_parser = task)]
    tasks: Vec<Task>,
    /// The thread counts to time, such as 1,2
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "1", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Vec<u16>,
    /// Alternations, whose median is reported
    #[arg(long, value_name = "N", default_value = "5", value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Games a thread in one timing; depth 2 plays a 50th of them, and depth 3 a 500th
    #[arg(long, value_name = "N", default_value = "1000", value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
}

fn task(name: &str) -> Result<Task, String> {
    let known = Task::ALL.into_iter().find(|task| task.0 == name).map(|task| task.1);
    known.ok_or_else(|| format!("expected one of {}", Task::ALL.map(|task| task.0).join(", ")))
}

fn line(timing: &Timing) -> String {
    let mut line = format!(
        "{:<7} {:>7} {:>12}",
        timing.task,
        timing.threads,
        grouped(timing.moves_per_second)
    );
    for peer in &timing.peers {
        line += &format!(" {:>14} {:>5.2}x", grouped(peer.moves_per_second), peer.ratio);
    }
    line
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let Arguments { peer: peers, model, tuples, episodes, tasks, threads, rounds, games } =
        arguments;
    let threads = threads.into_iter().map(usize::from).collect();
    let bench = Bench {
        model,
        tuples,
        episodes,
        peers,
        tasks,
        threads,
        rounds: rounds.into(),
        games: games.into(),
    };
    let interrupt = Interrupt::catch()?;
    if bench.model.is_none() {
        note(format!(
            "training {} for {} episodes, to time on its weights",
            bench.tuples,
            grouped(episodes as f64)
        ));
    }

    let peer_titles: String = (1..=bench.peers.len())
        .map(|peer| format!(" {:>14} {:>6}", format!("peer {peer}"), "ratio"))
        .collect();
    let path = CodePath::current().name();
    let mut header = Some(format!("path: {path}\ntask    threads      moves/s{peer_titles}\n"));
    let mut printed = Ok(());
    let timings = bench.run(&|| interrupt.is_set(), &mut |timing| {
        if !json && printed.is_ok() {
            printed = say(header.take().unwrap_or_default() + &line(timing));
        }
    })?;
    if json { say_json(&json!({"path": path, "timings": timings})) } else { printed }
}
