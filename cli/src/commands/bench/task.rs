//! What can be timed.

/// Something to time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// TD(0) training with alpha 0.1.
    Td,
    /// The same with `learning.interleave`.
    InterleavedTd,
    /// TC(0.5) training with alpha 1, from zeroed counters.
    Tc,
    /// Play at a depth, with no pruning that changes a value. Depth 1 is greedy.
    Play(u8),
}

impl Task {
    /// The tasks by their names.
    pub const ALL: [(&str, Task); 6] = [
        ("td", Task::Td),
        ("td2", Task::InterleavedTd),
        ("tc", Task::Tc),
        ("greedy", Task::Play(1)),
        ("depth2", Task::Play(2)),
        ("depth3", Task::Play(3)),
    ];

    pub fn name(self) -> &'static str {
        Task::ALL.iter().find(|task| task.1 == self).map_or("search", |task| task.0)
    }

    /// Search is far slower, so it plays fewer games.
    pub fn games_a_thread(self, greedy: u64) -> u64 {
        match self {
            Task::Play(2) => greedy / 50,
            Task::Play(3..) => greedy / 500,
            _ => greedy,
        }
        .max(1)
    }
}
