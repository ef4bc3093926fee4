//! `g2048 bench`.

mod peer;
mod task;
mod timing;

use g2048_env::fast::CodePath;
use g2048_eval::numbers::grouped;
use serde_json::json;

pub use self::timing::Bench;
use self::timing::Timing;
use crate::failure::Outcome;
use crate::interrupt::Interrupt;
use crate::output::{note, say, say_json};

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

pub fn run(bench: Bench, json: bool) -> Outcome {
    let interrupt = Interrupt::catch()?;
    if bench.model.is_none() {
        note(format!(
            "training {} for {} episodes, to time on its weights",
            bench.tuples,
            grouped(bench.episodes as f64)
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
