//! The hand-made evaluator of the `expectimax` baseline.
//!
//! A board's value is minus its cost. Filled cells cost, so do neighbours that differ or that run
//! against the better direction of their line, and so does a largest tile outside the corners.
//! Costs are integers, so the order of a sum changes nothing: symmetric boards have equal values,
//! and tables give exactly what the formulas give.
//!
//! The weights come from an evolution strategy on 4x4 training games at depth 1-2.

use std::sync::LazyLock;

use g2048_env::Size;
use g2048_env::fast::{Board, Shape};

use crate::search::{Budget, Settings};
use crate::{Evaluator, Scoring};

/// More ranks than play can reach.
const RANKS: usize = 64;

/// The longest line that has a table, and the ranks that such a table covers.
const SHORT_LINE: usize = 4;
const SMALL_RANKS: usize = 16;

const FILLED_CELL: u64 = 100;

/// Below every live board; a unit test checks the bound.
const DEATH: f32 = -1e9;

/// Paid once for each neighbour, so a large tile is cheapest in a corner and dearest in the middle.
fn bulk(rank: u64) -> u64 {
    60 * rank + 30 * rank.pow(2) + 2 * rank.pow(3)
}

/// What a line pays for climbing to a rank, where it ought to fall.
fn height(rank: u64) -> u64 {
    60 * rank + 200 * rank.pow(2) + 7 * rank.pow(3)
}

/// What keeps two neighbours from merging.
fn roughness(low: u64, high: u64) -> u64 {
    if low == 0 || low == high {
        return 0;
    }
    630 + 40 * high + 100 * (high - low) + 7 * (high.pow(2) - low.pow(2))
}

/// The cost of a largest tile of rank `top`, when the best corner holds `corner`.
#[inline(always)]
fn displacement(top: u64, corner: u64) -> u64 {
    u64::from(corner < top) * (40 * top + 2 * (top.pow(2) - corner.pow(2)))
}

/// The cost of two neighbours in a line that ought to fall from `first` to `second`.
fn step(first: u64, second: u64) -> u64 {
    let climb = height(second).saturating_sub(height(first));
    bulk(first) + bulk(second) + climb + roughness(first.min(second), first.max(second))
}

/// The costs of two neighbours in a falling line and in a rising one, as the halves of a word, so
/// that one addition sums both. No line's sum overflows a half.
fn both_steps(first: usize, second: usize) -> u64 {
    step(first as u64, second as u64) << 32 | step(second as u64, first as u64)
}

/// The cost of a line, from the sum of its [`both_steps`].
#[inline(always)]
fn better_way(steps: u64) -> u32 {
    (steps as u32).min((steps >> 32) as u32)
}

/// [`both_steps`] for every two ranks.
static PAIRS: LazyLock<[[u64; RANKS]; RANKS]> =
    LazyLock::new(|| std::array::from_fn(|a| std::array::from_fn(|b| both_steps(a, b))));

/// The cost of every short line of small ranks, at four bits a cell.
static LINES: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let cost = |index: usize| {
        let rank = |k: usize| (index >> (4 * k)) % SMALL_RANKS;
        better_way((1..SHORT_LINE).map(|k| PAIRS[rank(k - 1)][rank(k)]).sum())
    };
    (0..1 << (4 * SHORT_LINE)).map(cost).collect()
});

/// Values boards of one size by their empty cells, their order and their corners.
#[derive(Clone)]
pub struct Heuristic {
    shape: Shape,
    pairs: &'static [[u64; RANKS]; RANKS],
    /// Only for 4x4, where search is deepest. Other sizes add up pairs.
    lines: Option<&'static [u32]>,
}

impl Heuristic {
    /// The heuristic for a size. Its tables are built once and shared by all threads.
    pub fn new(size: Size) -> Heuristic {
        let lines = (size == Size::CLASSIC).then(|| LINES.as_slice());
        Heuristic { shape: Shape::new(size), pairs: &PAIRS, lines }
    }

    /// How the heuristic is searched unless told otherwise.
    pub fn settings() -> Settings {
        Settings { budget: Budget::Depth { low: 2, high: 4 }, ..Settings::depth(1) }
    }

    /// The value of a board without any table: the oracle for [`Evaluator::values`].
    pub fn plain_value<B: Board>(&self, board: B) -> f32 {
        let size = self.shape.size();
        let lines = sum_lines(board.bytes(), size.rows(), size.columns(), both_steps);
        self.value(board, top_rank(board), lines)
    }

    /// The value of a board whose `lines` are already summed.
    #[inline(always)]
    fn value<B: Board>(&self, board: B, top: u8, lines: u64) -> f32 {
        let (cells, columns) = (self.shape.size().cells(), self.shape.size().columns());
        let ranks = board.bytes();
        let corner =
            ranks[0].max(ranks[columns - 1]).max(ranks[cells - columns]).max(ranks[cells - 1]);
        let filled = cells as u64 - u64::from(board.empty_mask(&self.shape).count_ones());
        let cost = lines + FILLED_CELL * filled + displacement(top.into(), corner.into());
        // Costs fit an `i64`, which converts in one instruction.
        -(cost as i64) as f32
    }

    #[inline(always)]
    fn line_costs(&self, ranks: &[u8], top: u8) -> u64 {
        if let (Some(lines), Some(ranks)) = (self.lines, ranks.first_chunk())
            && usize::from(top) < SMALL_RANKS
        {
            return sum_short_lines(ranks, lines);
        }
        let pair = |first: usize, second: usize| self.pairs[first % RANKS][second % RANKS];
        // Constant sides let the loops unroll.
        match (self.shape.size().rows(), self.shape.size().columns()) {
            (3, 3) => sum_lines(ranks, 3, 3, pair),
            (5, 5) => sum_lines(ranks, 5, 5, pair),
            (6, 6) => sum_lines(ranks, 6, 6, pair),
            (8, 8) => sum_lines(ranks, 8, 8, pair),
            (rows, columns) => sum_lines(ranks, rows, columns, pair),
        }
    }
}

impl Evaluator for Heuristic {
    fn scoring(&self) -> Scoring {
        Scoring::heuristic(DEATH)
    }

    #[inline(always)]
    fn values<B: Board>(&mut self, afterstates: &[B], values: &mut [f32]) {
        for (board, value) in afterstates.iter().zip(values) {
            let top = top_rank(*board);
            *value = self.value(*board, top, self.line_costs(board.bytes(), top));
        }
    }
}

#[inline(always)]
fn top_rank<B: Board>(board: B) -> u8 {
    board.bytes().iter().fold(0, |top, &rank| top.max(rank))
}

/// The cost of all rows and columns, where `pair` gives [`both_steps`].
#[inline(always)]
fn sum_lines(ranks: &[u8], rows: usize, columns: usize, pair: impl Fn(usize, usize) -> u64) -> u64 {
    let ranks = &ranks[..rows * columns];
    let mut cost = 0;
    for row in 0..rows {
        cost += line_cost(&ranks[row * columns..], columns, 1, &pair);
    }
    for column in 0..columns {
        cost += line_cost(&ranks[column..], rows, columns, &pair);
    }
    cost
}

#[inline(always)]
fn line_cost(
    ranks: &[u8],
    length: usize,
    stride: usize,
    pair: &impl Fn(usize, usize) -> u64,
) -> u64 {
    let mut steps = 0;
    for k in 1..length {
        steps += pair(ranks[(k - 1) * stride].into(), ranks[k * stride].into());
    }
    better_way(steps).into()
}

/// [`sum_lines`] for a 4x4 board of small ranks, by one look-up a line.
#[inline(always)]
fn sum_short_lines(ranks: &[u8; SHORT_LINE * SHORT_LINE], lines: &[u32]) -> u64 {
    let mut cost = 0;
    for line in 0..SHORT_LINE {
        let (mut row, mut column) = (0, 0);
        for k in 0..SHORT_LINE {
            row |= usize::from(ranks[SHORT_LINE * line + k]) << (4 * k);
            column |= usize::from(ranks[SHORT_LINE * k + line]) << (4 * k);
        }
        cost += u64::from(lines[row]) + u64::from(lines[column]);
    }
    cost
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_board_overflows_a_line_or_costs_as_much_as_death() {
        let top = RANKS as u64 - 1;
        let steps = (0..=top).flat_map(|first| (0..=top).map(move |second| step(first, second)));
        let line = 7 * steps.max().unwrap();
        assert!(line <= u64::from(u32::MAX));
        assert!(((16 * line + 64 * FILLED_CELL + displacement(top, 0)) as f32) < -DEATH);
    }
}
