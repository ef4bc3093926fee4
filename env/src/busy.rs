//! The busy entries of six-cell tables: those whose tiles are all below 256. They are a 64th of the
//! entries, and take half of a 4x4 game's look-ups. A thread may be diverted to a copy of them.

use crate::spread::{RUN, RUN_BITS, spread_length};

/// The top bit of each of the six ranks, in an index.
pub(crate) const LARGE: u32 = 0xAA_A000;
/// In a busy index those six bits are zero. This shift moves the bits above a run into the three gaps
/// within it.
pub(crate) const FOLD: i32 = 5;

/// Entries that differ in the low bits of their ranks alone, and lie together.
#[derive(Clone, Copy, Debug)]
pub struct BusyBlock {
    /// Its first index, within its table.
    pub start: u32,
    /// Its cells that hold 16 to 128. Each makes it about four times less busy.
    pub middling: u32,
}

impl BusyBlock {
    /// The entries of a block.
    pub const LENGTH: u32 = 1 << 12;

    /// Those of one table.
    pub fn all() -> impl Iterator<Item = BusyBlock> {
        // Counting with the carry passed through every other bit.
        let free = LARGE >> 1;
        let next = move |&start: &u32| (start != free).then(|| ((start | !free) + 1) & free);
        let starts = std::iter::successors(Some(0), next);
        starts.map(|start| BusyBlock { start, middling: start.count_ones() })
    }
}

/// A copy of the busy entries below an index. It takes every other run, and leaves the runs between for a
/// spare.
#[derive(Clone, Copy, Debug)]
pub struct BusyCopy {
    pub(crate) first: u32,
    pub(crate) below: u64,
}

impl BusyCopy {
    pub(crate) const NONE: BusyCopy = BusyCopy::new(0, 0);

    /// The copy that starts at index `first`, of the entries before index `below`.
    pub const fn new(first: u32, below: u64) -> BusyCopy {
        BusyCopy { first, below }
    }

    /// The same, for fewer entries.
    #[must_use]
    pub fn cut(self, below: u64) -> BusyCopy {
        BusyCopy { below, ..self }
    }

    /// A number above its addresses and the spare's.
    #[inline(always)]
    pub fn end(self) -> u64 {
        spread_length(u64::from(self.first) + spread_length(self.below >> FOLD))
    }

    /// The indices of a busy entry's copy and of its spare.
    #[inline(always)]
    pub fn places(self, index: u32) -> [u32; 2] {
        [diverted(index, self.first), diverted(index, self.first) + RUN]
    }
}

/// The index of a busy entry's copy. Any other entry keeps its own.
#[inline(always)]
pub(crate) fn diverted(index: u32, first: u32) -> u32 {
    let folded = index & (RUN - 1) | index >> RUN_BITS << (RUN_BITS - FOLD);
    if index & LARGE == 0 { first.wrapping_add(folded) } else { index }
}

#[test]
fn the_copy_and_its_spare_fill_their_room() {
    let copy = BusyCopy::new(2 << 24, 2 << 24);
    let busy = [0, 1 << 24].into_iter().flat_map(|table| {
        BusyBlock::all().flat_map(move |block| (table + block.start..).take(4096))
    });
    let mut places: Vec<u32> = busy.flat_map(|index| copy.places(index)).collect();
    places.sort_unstable();
    assert!(places.into_iter().eq(2 << 24..copy.end() as u32));
}
