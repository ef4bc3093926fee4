//! How a long job reports to whoever started it.

use std::fmt::Display;
use std::io;

use g2048_env::Size;
use serde_json::Value;

use crate::GameResult;

/// Follows an evaluation, a run, a sweep or an export. Any of the job's threads may call it. `()` ignores
/// everything, and a closure that returns a `bool` only says when to stop.
///
/// ```
/// use g2048_agents::Player;
/// use g2048_eval::{Entrant, EvalError, Plan, evaluate};
///
/// let plan = Plan::new(Default::default(), "1-10".parse()?);
/// let entrants = [Entrant::player(Player::open("random")?, plan.rules)?];
/// assert!(matches!(evaluate(&plan, &entrants, &|| true), Err(EvalError::Interrupted)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Monitor: Sync {
    /// Whether to stop. It is asked often, and a run saves first.
    fn stopped(&self) -> bool {
        false
    }

    /// This share of the work is done. `doing` says in a few words what is going on.
    fn progress(&self, _fraction: f64, _doing: &dyn Display) {}

    /// A line for the person watching, such as the result of one part of the job.
    fn note(&self, _line: &str) {}

    /// An agent's next games, in the order of their numbers.
    fn results(&self, _agent: &str, _size: Size, _games: &[GameResult]) -> io::Result<()> {
        Ok(())
    }

    /// A run has added a line to its log. It is an object with the columns of `metrics.csv`.
    fn logged(&self, _row: Value) {}
}

impl Monitor for () {}

impl<F: Fn() -> bool + Sync> Monitor for F {
    fn stopped(&self) -> bool {
        self()
    }
}
