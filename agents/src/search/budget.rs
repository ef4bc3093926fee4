//! How far a search goes.

use std::time::Duration;

use super::clock::now;

/// The deepest search, in the player's own moves.
pub const MAX_DEPTH: u8 = 24;

/// A limit on one move's search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Budget {
    /// `low` with half the cells or more empty, `high` with an eighth or fewer, and a straight line
    /// between. Both are kept from 1 to [`MAX_DEPTH`], and `high` from `low` up.
    Depth {
        /// The depth on an open board.
        low: u8,
        /// The depth on a crowded one.
        high: u8,
    },
    /// Deepen while fewer afterstates than this have been visited.
    Nodes(u64),
    /// Deepen until this much time has passed.
    Time(Duration),
}

/// The depth of [`Budget::Depth`] for a board with `empty` of its `cells` empty.
#[inline(always)]
pub(crate) fn depth_for(low: u8, high: u8, empty: u32, cells: usize) -> u8 {
    let low = low.clamp(1, MAX_DEPTH);
    let high = high.clamp(low, MAX_DEPTH);
    let crowding = ((4.0 - 8.0 * empty as f32 / cells as f32) / 3.0).clamp(0.0, 1.0);
    low + (f32::from(high - low) * crowding + 0.5) as u8
}

/// Counts one move's nodes against its budget.
#[derive(Debug)]
pub(crate) struct Meter {
    pub nodes: u64,
    /// That of the search which gave the answer.
    pub depth: u8,
    /// The count at which the budget is next looked at.
    next_check: u64,
    deadline: Option<Duration>,
    spent: bool,
    /// The count when the last search of a deepening began, and the cost of the one before it.
    deepening: Option<(u64, u64)>,
}

impl Meter {
    /// Reading the clock costs about as much as a few nodes.
    const NODES_PER_CLOCK_READ: u64 = 256;

    pub fn new(budget: Budget) -> Meter {
        let (next_check, deadline) = match budget {
            Budget::Depth { .. } => (u64::MAX, None),
            Budget::Nodes(nodes) => (nodes, None),
            Budget::Time(time) => (0, Some(now() + time)),
        };
        Meter { nodes: 0, depth: 1, next_check, deadline, spent: false, deepening: None }
    }

    /// Whether the search has to stop. Once true, it stays true.
    #[inline(always)]
    pub fn check(&mut self) -> bool {
        if self.nodes >= self.next_check {
            match self.deadline {
                Some(deadline) if now() < deadline => {
                    self.next_check = self.nodes + Meter::NODES_PER_CLOCK_READ;
                }
                _ => (self.spent, self.next_check) = (true, u64::MAX),
            }
        }
        self.spent
    }

    /// The same before a board is evaluated on its own, which takes a neural network as long as a
    /// batch does. It brings the next look at the clock nearer, and leaves a node budget alone.
    #[inline(always)]
    pub fn check_clock(&mut self) -> bool {
        if self.deadline.is_none() {
            return self.spent;
        }
        self.next_check = self.next_check.saturating_sub(Meter::NODES_PER_CLOCK_READ / 16);
        self.check()
    }

    /// Whether a check has stopped the search.
    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.spent
    }

    /// After each search of a deepening, whether to start the next. One that is broken off is wasted.
    /// Each depth multiplies the cost by less than the one before, though rarely by less than a
    /// quarter as much.
    pub fn goes_deeper(&mut self) -> bool {
        let cost = self.nodes - self.deepening.map_or(0, |(start, _)| start);
        let Some((_, last_cost)) = self.deepening.replace((self.nodes, cost)) else { return true };
        let next_at_least = cost.max(cost.saturating_mul(cost) / (4 * last_cost.max(1)));
        self.deadline.is_some() || self.nodes.saturating_add(next_at_least) <= self.next_check
    }
}

/// A search that counts its nodes.
pub(crate) trait Metered {
    fn meter(&mut self) -> &mut Meter;

    /// Searches ever deeper, and answers with the last search that finished within the budget.
    fn deepen<T: PartialEq>(&mut self, search: impl Fn(&mut Self, u8) -> T) -> T {
        let mut answer = search(self, 1);
        for depth in 2..=MAX_DEPTH {
            if !self.meter().goes_deeper() {
                break;
            }
            let deeper = search(self, depth);
            // Equal answers mean that every line ends in death, a win or the cutoff.
            if self.meter().is_spent() || deeper == answer {
                break;
            }
            (answer, self.meter().depth) = (deeper, depth);
        }
        answer
    }
}

#[cfg(test)]
mod tests {
    use super::depth_for;

    #[test]
    fn a_depth_range_follows_the_empty_cells() {
        let depths: Vec<u8> = (0..=10).map(|empty| depth_for(2, 4, empty, 16)).collect();
        assert_eq!(depths, [4, 4, 4, 4, 3, 3, 3, 2, 2, 2, 2]);
        let odd = [(0, 3, 16), (3, 2, 0), (2, 99, 0)];
        assert_eq!(odd.map(|(low, high, empty)| depth_for(low, high, empty, 16)), [1, 3, 24]);
    }
}
