//! How far a search goes.

use std::time::Duration;

use super::clock::now;

/// The deepest search, in the player's own moves.
pub const MAX_DEPTH: u8 = 24;

/// A limit on one move's search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Budget {
    /// `low` with half the cells or more empty, `high` with an eighth or fewer, and a straight line
    /// between.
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
pub(super) fn depth_for(low: u8, high: u8, empty: u32, cells: usize) -> u8 {
    let crowding = ((4.0 - 8.0 * empty as f32 / cells as f32) / 3.0).clamp(0.0, 1.0);
    low + (f32::from(high - low) * crowding + 0.5) as u8
}

/// Counts one move's nodes against its budget.
#[derive(Debug)]
pub(super) struct Meter {
    pub nodes: u64,
    /// The count at which the budget is next looked at.
    next_check: u64,
    deadline: Option<Duration>,
    spent: bool,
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
        Meter { nodes: 0, next_check, deadline, spent: false }
    }

    /// Whether the search has to stop. Once true, it stays true.
    #[inline(always)]
    pub fn check(&mut self) -> bool {
        if self.nodes >= self.next_check {
            match self.deadline {
                Some(deadline) if now() < deadline => {
                    self.next_check = self.nodes + Meter::NODES_PER_CLOCK_READ;
                }
                _ => self.spent = true,
            }
        }
        self.spent
    }

    /// Whether a check has stopped the search.
    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.spent
    }

    /// Whether a node budget has this many nodes left.
    pub fn allows(&self, nodes: u64) -> bool {
        self.deadline.is_some() || self.nodes.saturating_add(nodes) <= self.next_check
    }
}

#[cfg(test)]
mod tests {
    use super::depth_for;

    #[test]
    fn a_depth_range_follows_the_empty_cells() {
        let depths: Vec<u8> = (0..=10).map(|empty| depth_for(2, 4, empty, 16)).collect();
        assert_eq!(depths, [4, 4, 4, 4, 3, 3, 3, 2, 2, 2, 2]);
    }
}
