//! An evaluation whose games are played elsewhere, in slices, and added up here.

use serde::{Deserialize, Serialize};

use crate::evaluate::{Played, add_up, measure, thread_pool};
use crate::runner::Match;
use crate::timing::Stopwatch;
use crate::{Entrant, EvalError, GameRange, Monitor, Plan, Report};

/// What comes back from one agent's slice of games.
#[derive(Serialize, Deserialize)]
pub struct Slice {
    played: Played,
    /// Nanoseconds a move, each with the number of moves that took so long.
    times: Vec<(u64, u64)>,
}

/// Plays some of a plan's games.
pub fn play_slice(
    plan: &Plan,
    games: GameRange,
    entrant: &Entrant,
    monitor: &dyn Monitor,
) -> Result<Slice, EvalError> {
    plan.check(std::slice::from_ref(entrant))?;
    let mut stopwatch = Stopwatch::new();
    let game = Match { plan, entrant, monitor, ended: &|| {}, followers: None };
    let played = measure(game, &thread_pool(plan.threads)?, games, &mut stopwatch);
    if monitor.stopped() {
        return Err(EvalError::Interrupted);
    }
    Ok(Slice { played, times: stopwatch.counts() })
}

/// The report of [`crate::evaluate`], from games that `elsewhere` plays. It is given an entrant's
/// number and up to `slices` ranges at a time, and answers in their order.
pub fn evaluate_in_slices(
    plan: &Plan,
    entrants: &[Entrant],
    monitor: &dyn Monitor,
    slices: u64,
    mut elsewhere: impl FnMut(usize, Vec<GameRange>) -> Result<Vec<Slice>, EvalError>,
) -> Result<Report, EvalError> {
    add_up(plan, entrants, monitor, |number, games, _, stopwatch| {
        // Whole batches, so that an agent sees the games side by side as it would in one piece.
        let batch = (entrants[number].make)().batch_size().max(1) as u64;
        let length = games.count().div_ceil(slices.max(1)).next_multiple_of(batch);
        let parts = (0..).map_while(|part| games.part(part, length)).collect();
        let mut played = Played::default();
        for slice in elsewhere(number, parts)? {
            played.results.extend(slice.played.results);
            played.risks.extend(slice.played.risks);
            stopwatch.add_counts(&slice.times);
        }
        let whole =
            played.results.iter().map(|result| result.game).eq(games.first()..=games.last());
        whole.then_some(played).ok_or(EvalError::OtherGames)
    })
}
