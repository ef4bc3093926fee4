//! What can be timed.

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Task {
    /// TD(0) training with alpha 0.1
    Td,
    /// The same with two episodes interleaved
    Td2,
    /// TC(0.5) training with alpha 1, from zeroed counters
    Tc,
    Greedy,
    /// Search, with no pruning that changes a value
    Depth2,
    Depth3,
}

impl Task {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The depth of play, unless it is training.
    pub fn depth(self) -> Option<usize> {
        [Task::Greedy, Task::Depth2, Task::Depth3].iter().position(|&it| it == self).map(|n| n + 1)
    }

    /// Search is far slower, so it plays fewer games.
    pub fn games_a_thread(self, greedy: u64) -> u64 {
        (greedy / [1, 1, 50, 500][self.depth().unwrap_or(0)]).max(1)
    }
}
