//! Play from a *ladder*: a pruned table, which looks much further ahead than a whole one but knows fewer
//! boards.

use g2048_env::{Direction, Grid};
use g2048_tables::{Endgames, Route, Unsound};

use super::{Chances, best_of};
use crate::Advice;
use crate::search::Downgrading;

/// The tile that a ladder is judged by where no whole table names one.
const STRETCH: u64 = 256;
/// A whole table's chance leaves out the risk of the merges after its goal, and a ladder's has that in it.
const SEAM: f64 = 0.01;
/// With less footing than this, a move that the ladder lacks may be the best, and is searched.
const DOUBT: f64 = 0.99;
/// The look-ups of that search.
const PATIENCE: u64 = 300;

/// What the pruned tables say of a board. One that is past their goal is downgraded.
pub(super) fn route(
    tables: &Endgames,
    board: &Grid,
    tile: Option<u64>,
) -> Result<Option<Route>, Unsound> {
    let Some(goal) = tables.farthest_goal() else { return Ok(None) };
    let tile = tile.unwrap_or(STRETCH);
    let downgrading = Downgrading { threshold: Some(2 * goal), gap: STRETCH, foresight: true };
    for board in [*board, downgrading.apply(*board)] {
        match tables.route(&board, tile, 0)? {
            Some(route) if route.footing >= DOUBT => return Ok(Some(route)),
            Some(_) => return tables.route(&board, tile, PATIENCE),
            None => {}
        }
    }
    Ok(None)
}

/// The ladder's move.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub direction: Direction,
    /// By direction number, each move's [footing](Route::footing); 0 for those that the ladder lacks.
    pub footings: [f64; 4],
}

/// The ladder's move, if it is to be played in place of that of a whole table's `ruling`, or of search.
pub(super) fn next_step(tables: &Endgames, board: &Grid, ruling: Option<&Chances>) -> Option<Step> {
    let tile = ruling.and_then(|ruling| ruling.unit.goal());
    let route = route(tables, board, tile).unwrap_or_else(|fault| panic!("{fault}"))?;
    let exact = ruling.and_then(|ruling| best_of(ruling.values));
    let needed = exact.map_or(Route::SURE, |best| best.1 - SEAM);
    let (direction, chance) = best_of(route.outlook.chances.map(|chance| Some(chance?.least)))?;
    let footings =
        route.outlook.chances.map(|it| it.map_or(0.0, |it| route.footing * it.least / chance));
    (route.footing >= needed && chance > 0.0).then_some(Step { direction, footings })
}

/// Other advice, with the ladder's move as its best. A ladder lacks most poor moves, so the values stay
/// those of the advice, but none is above that move's.
pub(super) fn overruled(advice: Advice, direction: Direction) -> Advice {
    let own = advice.values[direction.index()].unwrap_or(f64::INFINITY);
    Advice { direction, values: advice.values.map(|value| Some(value?.min(own))) }
}
