//! `g2048 solve`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use g2048_agents::solver::{Goal, Progress, SolveError, solve};
use g2048_env::{Rules, Size};
use g2048_eval::files::AtomicFile;
use g2048_eval::report::numbers::grouped;
use serde_json::json;

use crate::failure::{Failure, Outcome};
use crate::interrupt::Interrupt;
use crate::output::{Meter, program, quoted, say, say_json};

/// Compute perfect play on a board of up to nine cells
#[derive(clap::Args)]
pub struct Arguments {
    /// The board, ROWSxCOLUMNS
    #[arg(long)]
    size: Size,
    /// What to maximise: the mean score, or the chance of a tile
    #[arg(long, value_name = "score|TILE", default_value = "score")]
    goal: Goal,
    /// Save the table, which then plays and hints as an agent
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The chance that a new tile is a 4 [default: 0.1]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    four_probability: Option<f64>,
    /// Threads; the table does not depend on them [default: one a core]
    #[arg(long, value_name = "N", value_parser = super::threads)]
    threads: Option<usize>,
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let Arguments { size, goal, out, four_probability, threads } = arguments;
    let rules = Rules::new(size).changed(None, four_probability).map_err(Failure::input)?;
    let interrupt = Interrupt::catch()?;
    let file = out.as_deref().map(AtomicFile::create).transpose().map_err(Failure::input)?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0))
        .build()
        .map_err(Failure::job)?;

    let solved = pool.install(|| {
        let mut meter = Meter::new();
        solve(rules, goal, &mut |Progress { done, total, .. }| {
            // The number of layers is known only after the forward pass; the top tile bounds it.
            let layers = total.unwrap_or(2 << size.cells().min(16)) as f64;
            let (half, pass) = if total.is_some() { (0.5, "valuing") } else { (0.0, "listing") };
            meter.show(half + 0.5 * done as f64 / layers, || {
                format!("{pass} positions, layer {done}")
            });
            if interrupt.is_set() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    });
    let table = solved.map_err(|error| match error {
        SolveError::Interrupted => Failure::Interrupted,
        error => Failure::input(error),
    })?;
    if let Some(mut file) = file {
        table.write(&mut file).and_then(|()| file.commit()).map_err(Failure::writing)?;
    }

    let (states, afterstates, value) = (table.states(), table.afterstates(), table.value());
    if json {
        let goal = goal.to_string();
        return say_json(
            &json!({"size": size, "goal": goal, "states": states, "afterstates": afterstates, "value": value}),
        );
    }
    say(format!(
        "{size} has {} states and {} afterstates, up to symmetry.",
        grouped(states as f64),
        grouped(afterstates as f64)
    ))?;
    say(match goal {
        Goal::Score => format!("Perfect play averages {value:.5} points."),
        _ => format!("Perfect play reaches {goal} with probability {value:.8}."),
    })?;
    match out {
        Some(path) => {
            say(format!("\nNext:\n  {} eval {} expectimax", program(), quoted(path.display())))
        }
        None => Ok(()),
    }
}
