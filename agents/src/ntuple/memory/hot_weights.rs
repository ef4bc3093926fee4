//! The busy entries of six-cell tables: those whose tiles are all below 256. They are a 64th of the
//! entries, and take half of a 4x4 game's look-ups. A thread may be diverted to a copy of them.

use super::spread::{RUN, RUN_BITS, spread_length};
use crate::ntuple::Design;

/// The top bit of each of the six ranks, in an index.
const LARGE: u32 = 0xAA_A000;
/// In a busy index those six bits are zero. This shift moves the bits above a run into the three gaps
/// within it.
const FOLD: i32 = 5;

/// Entries that differ in the low bits of their ranks alone, and lie together.
#[derive(Clone, Copy, Debug)]
pub struct HotBlock {
    /// Its first index, within its table.
    pub start: u32,
    /// Its cells that hold 16 to 128. Each makes it about four times less busy.
    pub middling: u32,
}

impl HotBlock {
    /// The entries of a table.
    pub const TABLE: u64 = 1 << 24;
    /// The entries of a block.
    pub const LENGTH: u32 = 1 << 12;

    /// Those of one table.
    pub fn all() -> impl Iterator<Item = HotBlock> {
        // Counting with the carry passed through every other bit.
        let free = LARGE >> 1;
        let next = move |&start: &u32| (start != free).then(|| ((start | !free) + 1) & free);
        let starts = std::iter::successors(Some(0), next);
        starts.map(|start| HotBlock { start, middling: start.count_ones() })
    }
}

/// A copy of the busy entries. It takes every other run, and leaves the runs between for a spare.
#[derive(Clone, Copy, Debug)]
pub struct HotWeights {
    /// Its first index, which is the number of weights.
    first: u32,
}

impl HotWeights {
    /// The copy that follows a design's weights, if it can have one. On larger boards than 4x4 an
    /// episode is too long to wait for a join.
    pub fn of(design: &Design) -> Option<HotWeights> {
        let suits = design.rules.size().cells() <= 16
            && design.tuples.is_plain()
            && design.tuples.table_lengths().all(|length| length == HotBlock::TABLE);
        let copy = HotWeights { first: design.weights().try_into().ok()? };
        (suits && copy.end() <= 1 << 32).then_some(copy)
    }

    /// A number above its indices and the spare's.
    pub fn end(self) -> u64 {
        u64::from(self.first) + spread_length(u64::from(self.first) >> FOLD)
    }

    /// The index of a busy entry's copy. Any other entry keeps its own.
    #[inline(always)]
    pub fn diverted(self, index: u32) -> u32 {
        let folded = index & (RUN - 1) | index >> RUN_BITS << (RUN_BITS - FOLD);
        if index & LARGE == 0 { self.first.wrapping_add(folded) } else { index }
    }

    /// The indices of a busy entry's copy and of its spare.
    #[inline(always)]
    pub fn places(self, index: u32) -> [u32; 2] {
        [self.diverted(index), self.diverted(index) + RUN]
    }
}

#[test]
fn the_copy_and_its_spare_fill_their_room() {
    let copy = HotWeights { first: 2 << 24 };
    let busy = [0, 1 << 24].into_iter().flat_map(|table| {
        HotBlock::all().flat_map(move |block| (table + block.start..).take(4096))
    });
    let mut places: Vec<u32> = busy.flat_map(|index| copy.places(index)).collect();
    places.sort_unstable();
    assert!(places.into_iter().eq(2 << 24..copy.end() as u32));
}
