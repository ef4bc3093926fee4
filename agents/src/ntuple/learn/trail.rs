//! A bounded record of an episode's boards, for restarts.

const CAPACITY: usize = 256;

/// Evenly spaced boards of an episode of any length. When it fills up, it drops every other one.
pub(super) struct Trail<B> {
    boards: Vec<B>,
    /// A power of two.
    stride: u64,
}

impl<B: Copy> Trail<B> {
    pub fn new() -> Trail<B> {
        Trail { boards: Vec::with_capacity(CAPACITY), stride: 1 }
    }

    /// Takes the board after `moves` moves, for each count in turn from 0.
    #[inline(always)]
    pub fn offer(&mut self, moves: u64, board: B) {
        if moves & (self.stride - 1) == 0 {
            if self.boards.len() == CAPACITY {
                self.thin();
            }
            self.boards.push(board);
        }
    }

    #[cold]
    fn thin(&mut self) {
        for kept in 0..CAPACITY / 2 {
            self.boards[kept] = self.boards[2 * kept];
        }
        self.boards.truncate(CAPACITY / 2);
        self.stride *= 2;
    }

    /// The middle board, to within 1% of the episode.
    pub fn midpoint(&self) -> B {
        self.boards[self.boards.len() / 2]
    }
}

#[test]
fn the_midpoint_is_found_in_bounded_memory() {
    for (last, middle) in [(0, 0), (10, 5), (255, 128), (1000, 500), (1_000_000, 499_712)] {
        let mut trail = Trail::new();
        (0..=last).for_each(|moves| trail.offer(moves, moves));
        assert_eq!(trail.midpoint(), middle);
        assert_eq!(trail.boards.capacity(), CAPACITY);
    }
}
