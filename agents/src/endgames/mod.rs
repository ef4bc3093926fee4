//! Play from the exact tables of [`g2048_tables`], alone or joined to a search.
//!
//! [`Player`](crate::Player) opens both by name. [`joined`] gives any search the tables' help:
//!
//! ```
//! use g2048_agents::baselines::Heuristic;
//! use g2048_agents::endgames::joined;
//! use g2048_agents::{Answer, Unit};
//! use g2048_env::{Direction, Rules};
//! use g2048_tables::{Endgame, Endgames, PatternTable, build};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("rows.table");
//! let endgame = Endgame::new(&["XXXX/XXXX/..../....".parse()?], 32, Default::default())?;
//! build(&endgame.with_slack(8), &path, &mut |_| std::ops::ControlFlow::Continue(()))?;
//! let tables = Endgames::of(PatternTable::open(&path)?, "rows");
//!
//! let rules = Rules::default();
//! let search = |settings: g2048_agents::search::Settings| {
//!     settings.agent(Heuristic::new(rules.size()), rules)
//! };
//! let mut agent = joined(|| tables.into(), Heuristic::settings(), search);
//! let board = "8192 4096 2048 1024/64 128 256 512/16 0 0 0/16 0 0 0".parse()?;
//! let answer = Answer::new(agent.as_mut(), board, 0);
//! assert_eq!((answer.unit, answer.value(Direction::Up)), (Some(Unit::Chance { tile: 32 }), Some(1.0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alone;
#[cfg(not(target_family = "wasm"))]
mod guide;
mod joined;
mod ladder;

use g2048_env::{Direction, Grid};
use g2048_tables::{Endgames, Outlook};

pub(crate) use self::alone::Alone;
#[cfg(not(target_family = "wasm"))]
pub use self::guide::NetworkGuide;
pub use self::joined::joined;
pub(crate) use self::joined::{Source, joined_if};
use crate::chances::TableBounds;
use crate::{Advice, Unit};

/// The look-ups that may go into settling a board that a whole table lacks.
const PATIENCE: u64 = 300_000;
/// A lower bound is shown if it is this close to the upper one, or to that of the best move.
const SETTLED: f64 = 0.02;

/// What the tables say of a board, with this many look-ups in a distilled one.
fn outlook(tables: &Endgames, board: &Grid, distilled: u64) -> Option<Outlook> {
    tables.outlook_within(board, [PATIENCE, distilled]).unwrap_or_else(|fault| panic!("{fault}"))
}

/// Reads as much of the tables as advice on a board does, and says whether they hold it.
pub(crate) fn hold(tables: &Endgames, board: &Grid) -> Result<bool, g2048_tables::Unsound> {
    let outlook = tables.outlook(board, PATIENCE)?;
    ladder::route(tables, board, outlook.map(|outlook| outlook.goal))?;
    let route = ladder::route(tables, board, None)?;
    Ok(outlook.is_some() || route.is_some())
}

/// A table's chances, as an agent gives them.
#[derive(Clone, Copy)]
struct Chances {
    /// The least chances.
    values: [Option<f64>; 4],
    unit: Unit,
    table: TableBounds,
}

impl Chances {
    fn of(found: Outlook) -> Chances {
        let is_exact = found.chances.iter().flatten().all(|chance| chance.exact().is_some());
        let (tile, bounds) = (found.goal, found.chances.map(|it| it.map(|it| [it.least, it.most])));
        Chances {
            values: found.chances.map(|chance| chance.map(|chance| chance.least)),
            unit: if is_exact && !found.is_distilled {
                Unit::Chance { tile }
            } else {
                Unit::ChanceAtLeast { tile }
            },
            table: TableBounds { goal: tile, bounds: bounds.map(Option::unwrap_or_default) },
        }
    }

    /// Advice without the bounds that leave open how a move compares with the best.
    fn settled(&self, mut advice: Advice) -> Advice {
        let top = best_of(self.values).map_or(0.0, |best| best.1);
        for (value, [least, most]) in advice.values.iter_mut().zip(self.table.bounds) {
            value.take_if(|_| most.min(top) - least > SETTLED);
        }
        advice
    }
}

/// The first of the moves with the largest value.
pub(crate) fn best_of(values: [Option<f64>; 4]) -> Option<(Direction, f64)> {
    let valued = Direction::ALL.into_iter().filter_map(|way| Some((way, values[way.index()]?)));
    valued.reduce(|best, other| if other.1 > best.1 { other } else { best })
}
