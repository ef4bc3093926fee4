//! What an agent's answer rests on, boiled down to the numbers that a calibration reads.

use g2048_env::{Direction, Grid, Rules, tile_of};

use super::bounds::{in_hand, risk};
use crate::{Answer, Unit};

/// Without a table, the *stretch* of a board is the moves that add this much to its tile sum.
const STRETCH: u64 = 200;
/// A table's goal is made once the small tiles add up to about this much more.
const LEFT_OVER: u64 = 48;

/// All that an agent has found on a board.
#[derive(Clone, Copy, Debug)]
pub struct Findings {
    pub(crate) answer: Answer,
    pub(crate) grounds: Option<Grounds>,
}

/// What the search and the tables say of a board, each by direction number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grounds {
    /// The search's values, in this unit.
    pub values: [Option<f64>; 4],
    pub unit: Unit,
    pub depth: u8,
    /// Which of a model's networks gave them.
    pub network: usize,
    /// The exact table's, where one decides.
    pub table: Option<TableBounds>,
    /// Where the ladder decides, its chances of the next stretch, which are 0 for the moves that it lacks.
    pub ladder: Option<[f64; 4]>,
}

/// The least and the most chance of a table's goal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TableBounds {
    pub goal: u64,
    pub bounds: [[f64; 2]; 4],
}

/// What is known of one move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Evidence {
    pub(super) network: usize,
    /// The search's value.
    pub(super) value: f64,
    pub(super) depth: u8,
    /// The tile sum of the board that the network saw.
    pub(super) seen_sum: u64,
    /// The points that merging all of that board's equal tiles would make.
    pub(super) pending: f64,
    /// The chance of living through the next few moves, at best.
    pub(super) survival: f64,
    /// An exact table's bounds on the chance of getting through the stretch.
    pub(super) table: Option<[f64; 2]>,
    /// The ladder's estimate of that.
    pub(super) ladder: Option<f64>,
    pub(super) sum: u64,
    pub(super) next_tile: u64,
    pub(super) goal_tile: u64,
    pub(super) empty: usize,
    /// The chance of making the next tile within those moves.
    pub(super) in_hand: f64,
    /// The tile sum at which the stretch ends.
    pub(super) milestone: u64,
}

impl Findings {
    /// Those of an agent that has nothing but its own values.
    pub(crate) fn of(answer: Answer) -> Findings {
        let grounds = answer.advice.zip(answer.unit).map(|(advice, unit)| Grounds {
            values: advice.values,
            unit,
            depth: answer.depth.unwrap_or(1),
            network: 0,
            table: None,
            ladder: None,
        });
        Findings { answer, grounds }
    }
}

impl Grounds {
    pub fn evidence(&self, board: &Grid, rules: &Rules) -> [Option<Evidence>; 4] {
        let (seen, sum, next_tile) = (self.unit.seen(board), board.tile_sum(), board.next_tile());
        // In binary, a tile sum lists the tiles that are left once all have merged.
        let (seen_sum, ranks) = (seen.tile_sum(), 2..u64::from(u64::BITS));
        let merged: u64 = ranks.map(|rank| (seen_sum & 1 << rank) * (rank - 1)).sum();
        let pending = if self.unit.goal().is_some() { 0 } else { merged - seen.points() };
        let milestone = self.table.map_or(sum + STRETCH, |TableBounds { goal, .. }| {
            let tiles = board.ranks().iter().map(|&rank| tile_of(rank));
            tiles.filter(|&tile| tile >= goal).sum::<u64>() + goal + LEFT_OVER
        });
        Direction::ALL.map(|way| {
            let (afterstate, way) = (board.slide(way)?.afterstate, way.index());
            Some(Evidence {
                network: self.network,
                value: self.values[way]?,
                depth: self.depth,
                seen_sum,
                pending: pending as f64,
                survival: 1.0 - risk(&afterstate, &rules.spawn_table(), next_tile),
                table: self.table.map(|table| table.bounds[way]),
                ladder: self.ladder.map(|ladder| ladder[way]),
                sum,
                next_tile,
                goal_tile: board.size().goal_tile(),
                empty: board.empty_cells().count(),
                in_hand: in_hand(&afterstate, &rules.spawn_table(), next_tile),
                milestone,
            })
        })
    }
}

impl Evidence {
    /// The tile sum at which the board's stretch ends: that of a table's goal, or about 90 moves on.
    pub fn milestone(&self) -> u64 {
        self.milestone
    }

    /// The same without what the tables say.
    #[must_use]
    pub fn by_search(self) -> Evidence {
        Evidence { table: None, ladder: None, milestone: self.sum + STRETCH, ..self }
    }

    /// The chance of the next tile, if the move settles it.
    pub fn certainty(&self) -> Option<f64> {
        (self.in_hand == 1.0).then_some(1.0).or((self.survival == 0.0).then_some(0.0))
    }
}
