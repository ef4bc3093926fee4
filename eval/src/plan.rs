//! Which games are played, and how far.

use std::sync::Arc;

use g2048_env::{Grid, Rules};
use g2048_tables::ExactTable;

use crate::GameRange;

/// The most threads that a job may ask for.
pub const MAX_THREADS: usize = 1024;

/// An evaluation's settings. Only timings depend on `threads`.
///
/// ```
/// use g2048_agents::Player;
/// use g2048_env::Rules;
/// use g2048_eval::{Entrant, Plan, evaluate};
///
/// let mut plan = Plan::new(Rules::new("5x5".parse()?), "1-20".parse()?);
/// plan.stop_at = Some(64);
/// let report = evaluate(&plan, &[Entrant::player(Player::open("corner")?, plan.rules)?], &())?;
/// assert_eq!(report.agents[0].stopped, 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Plan {
    /// The board and its new tiles.
    pub rules: Rules,
    /// The games that every agent plays.
    pub games: GameRange,
    /// The board that every game starts from, with a score of 0, in place of its own opening.
    pub start: Option<Grid>,
    /// Threads to play on; 0 for one a core.
    pub threads: usize,
    /// A game is cut short after this many moves.
    pub max_moves: u64,
    /// A game is cut short once it has this tile.
    pub stop_at: Option<u64>,
    /// A solved board to measure every agent's loss against. It has the same rules.
    pub exact: Option<Arc<ExactTable>>,
}

impl Plan {
    /// The usual move limit.
    pub const MAX_MOVES: u64 = 100_000;

    /// Whole games on all cores, up to [`Plan::MAX_MOVES`].
    pub fn new(rules: Rules, games: GameRange) -> Plan {
        let max_moves = Plan::MAX_MOVES;
        Plan { rules, games, start: None, threads: 0, max_moves, stop_at: None, exact: None }
    }

    /// What perfect play makes of a game, by the exact table.
    pub(crate) fn exact_value(&self) -> Option<f64> {
        let table = self.exact.as_ref()?;
        let Some(start) = self.start else { return Some(table.value()) };
        Some(table.move_values(&start)?.into_iter().flatten().fold(0.0, f64::max))
    }
}
