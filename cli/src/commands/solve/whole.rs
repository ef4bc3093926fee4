//! Solving a whole board.

use std::path::PathBuf;

use g2048_env::Rules;
use g2048_eval::numbers::grouped;
use g2048_files::AtomicFile;
use g2048_tables::{Goal, Progress, SolveError, solve};
use serde_json::json;

use crate::failure::{Failure, Outcome};
use crate::output::{program, quoted, say, say_json};
use crate::watch::Watch;

pub fn run(rules: Rules, goal: Goal, out: Option<PathBuf>, json: bool) -> Outcome {
    let size = rules.size();
    let watch = Watch::new()?;
    let file = out.as_deref().map(AtomicFile::create).transpose().map_err(Failure::input)?;
    let solved = solve(rules, goal, &mut |Progress { done, total, .. }| {
        // The number of layers is known only after the forward pass; the top tile bounds it.
        let layers = total.unwrap_or(2 << size.cells().min(16)) as f64;
        let (half, pass) = if total.is_some() { (0.5, "valuing") } else { (0.0, "listing") };
        watch.step(
            half + 0.5 * done as f64 / layers,
            &format_args!("{pass} positions, layer {done}"),
        )
    });
    watch.finish();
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
