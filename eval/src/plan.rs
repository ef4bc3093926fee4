//! Which games are played, and how far.

use std::sync::Arc;

use g2048_agents::PlayerError;
use g2048_env::{Grid, Rules, Starts};
use g2048_tables::{Endgames, ExactTable};

use crate::{Entrant, EvalError, GameRange, Merit, Stages};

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
    /// The boards that games start from, with a score of 0, in place of their own openings.
    pub starts: Option<Starts>,
    /// Threads to play on; 0 for one a core.
    pub threads: usize,
    /// A game is cut short after this many moves.
    pub max_moves: u64,
    /// A game is cut short once it has this tile.
    pub stop_at: Option<u64>,
    /// A solved board to measure every agent's loss against. It has the same rules.
    pub exact: Option<Arc<ExactTable>>,
    /// Endgame tables to measure every agent's risk and regret against. They have the same rules.
    pub tables: Option<Arc<Endgames>>,
    /// The stages that survival is reported by.
    pub stages: Stages,
    /// With a margin, two agents play only until a [`SequentialTest`](crate::SequentialTest) decides.
    pub until_decided: Option<f64>,
}

impl Plan {
    /// The usual move limit.
    pub const MAX_MOVES: u64 = 100_000;

    /// Whole games on all cores, up to [`Plan::MAX_MOVES`].
    pub fn new(rules: Rules, games: GameRange) -> Plan {
        Plan {
            rules,
            games,
            starts: None,
            threads: 0,
            max_moves: Plan::MAX_MOVES,
            stop_at: None,
            exact: None,
            tables: None,
            stages: Stages::usual(rules.size()),
            until_decided: None,
        }
    }

    /// Checks that its parts and the entrants go together.
    pub(crate) fn check(&self, entrants: &[Entrant]) -> Result<(), EvalError> {
        let solved_for = self.exact.iter().map(|table| table.rules());
        let mut solved_for = solved_for.chain(self.tables.iter().filter_map(|all| all.rules()));
        if solved_for.any(|rules| rules != self.rules) {
            return Err(EvalError::OtherRules);
        }
        if self.starts.as_ref().is_some_and(|starts| starts.size() != self.rules.size()) {
            return Err(EvalError::OtherStart);
        }
        self.tables.iter().try_for_each(|tables| tables.verify()).map_err(PlayerError::from)?;
        entrants.iter().try_for_each(|entrant| entrant.check(self))
    }

    /// What agents are ranked by, and the tile whose rates are compared.
    pub(crate) fn merit(&self) -> (Merit, u64) {
        let by_score = (Merit::Score, self.rules.size().goal_tile());
        self.stop_at.map_or(by_score, |tile| (Merit::GoalRate, tile))
    }

    /// What perfect play makes of these games, by the exact table, if it holds all their first boards.
    pub(crate) fn exact_value(&self, games: GameRange) -> Option<f64> {
        let table = self.exact.as_ref()?;
        let Some(starts) = &self.starts else { return Some(table.value()) };
        let value = |board: Grid| {
            Some(table.move_values(&board)?.into_iter().flatten().fold(0.0, f64::max))
        };
        let (count, boards) = (games.count(), starts.boards().len() as u64);
        let weighted = |nth: u64| {
            let share = (count - nth).div_ceil(boards) as f64 / count as f64;
            Some(share * value(starts.of_game(games.first() + nth))?)
        };
        (0..count.min(boards)).map(weighted).sum()
    }
}
