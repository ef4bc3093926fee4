//! The second of two training threads works on a copy of the [busy](HotBlock) entries.
//!
//! On shared entries, each thread needs a line that the other has just written about three times a
//! move. Where their cores share no cache, that costs all that the second thread adds. With the copy it
//! happens a tenth as often. Between episodes, the copy's changes and the network's are joined.
//!
//! Until then both correct the same errors, which costs some learning. With a copy for each of eight
//! threads it can diverge, so there is only one.

use std::ops::Range;

use crate::ntuple::memory::{Addresses, HotBlock, HotWeights, Number, Table};
use crate::ntuple::{Coherence, Network};
use crate::prefetch::prefetch;

const TABLE: u64 = HotBlock::TABLE;
/// Sixteen weights fill a cache line.
const LINE: usize = 16;
/// The moves between joins of the busiest block. Others wait as much longer as they are less busy.
const PERIOD: u64 = 1 << 14;
/// The share that a weight keeps when both threads have changed it. If each has corrected a whole error,
/// their sum is as far off on the other side, and would swing for ever.
const DAMPING: f32 = 0.85;

/// One thread's use of a network's copy. Its last changes reach the network when it is dropped.
pub(super) struct OwnCopy<'a> {
    network: &'a Network,
    coherence: Option<&'a Coherence>,
    copy: HotWeights,
    /// The tables that are copied, counted through the stages.
    tables: u64,
    /// The network's count of clearings when they were.
    clearings: u32,
    moves: u64,
}

/// Sixteen entries in the network, in the copy, and as both were after their last join.
type Lines<'a> = [&'a [Number]; 3];

impl<'a> OwnCopy<'a> {
    pub fn new(network: &'a Network, coherence: Option<&'a Coherence>) -> Option<Self> {
        let copy = HotWeights::of(network.design())?;
        Some(OwnCopy { network, coherence, copy, tables: 0, clearings: 0, moves: 0 })
    }

    /// Copies the stages that have opened, and gives a buffer whose addresses lead to the copy. A stage that
    /// opens during an episode is shared until the next.
    pub fn buffer(&mut self) -> Addresses {
        self.forget_if_cleared();
        let stages = self.network.open_stages();
        let new = self.tables..(stages * self.network.design().tuples.cells().len()) as u64;
        self.for_lines(&self.network.weights, new.clone(), |_| true, load);
        if let Some(Coherence(counters)) = self.coherence {
            self.for_lines(counters, new.clone(), |_| true, load);
        }
        self.tables = new.end;
        self.network.address_buffer().diverted(self.copy, stages)
    }

    /// Joins the weights that are due after an episode of so many moves.
    pub fn played(&mut self, moves: u64) {
        self.forget_if_cleared();
        let before = self.moves;
        self.moves += moves;
        self.join_weights(|block| {
            let period = PERIOD << (2 * block.middling.min(3));
            before / period < self.moves / period
        });
    }

    fn forget_if_cleared(&mut self) {
        let clearings = self.network.clearings();
        if std::mem::replace(&mut self.clearings, clearings) != clearings {
            self.tables = 0;
        }
    }

    fn join_weights(&self, is_due: impl Fn(HotBlock) -> bool) {
        self.for_lines(&self.network.weights, 0..self.tables, is_due, |lines| join(lines, DAMPING));
    }

    fn for_lines<const N: usize>(
        &self,
        all: &Table<N>,
        tables: Range<u64>,
        is_due: impl Fn(HotBlock) -> bool,
        work: impl Fn(Lines<'_>),
    ) {
        let lines = |index: u32| {
            let [own, spare] = self.copy.places(index);
            [index, own, spare].map(|index| all.line::<LINE>(index).as_flattened())
        };
        for block in HotBlock::all().filter(|&block| is_due(block)) {
            for start in tables.clone().map(|table| (table * TABLE) as u32 + block.start) {
                for offset in (0..HotBlock::LENGTH).step_by(LINE) {
                    // The lines are spread, so the processor cannot guess the next.
                    for line in lines(start + (offset + 8 * LINE as u32) % HotBlock::LENGTH) {
                        line.chunks(LINE).for_each(|numbers| prefetch(numbers.as_ptr()));
                    }
                    work(lines(start + offset));
                }
            }
        }
    }
}

impl Drop for OwnCopy<'_> {
    fn drop(&mut self) {
        self.forget_if_cleared();
        self.join_weights(|_| true);
        if let Some(Coherence(counters)) = self.coherence {
            self.for_lines(counters, 0..self.tables, |_| true, |lines| join(lines, 1.0));
        }
    }
}

#[inline(always)]
fn load([shared, own, before]: Lines<'_>) {
    for ((shared, own), before) in shared.iter().zip(own).zip(before) {
        let number = shared.get();
        own.set(number);
        before.set(number);
    }
}

#[inline(always)]
fn join([shared, own, before]: Lines<'_>, damping: f32) {
    let mut changed = 0u32;
    for (place, before) in before.iter().enumerate() {
        let differs = |number: &Number| number.get().to_bits() ^ before.get().to_bits();
        changed |= u32::from(differs(&shared[place]) | differs(&own[place]) != 0) << place;
    }
    while changed != 0 {
        let numbers = [shared, own, before].map(|line| &line[changed.trailing_zeros() as usize]);
        let number = joined(numbers.map(Number::get), damping);
        numbers.iter().for_each(|place| place.set(number));
        changed &= changed - 1;
    }
}

/// A change on one side alone is kept exactly.
#[inline(always)]
fn joined([shared, own, before]: [f32; 3], damping: f32) -> f32 {
    let both = before + damping * ((shared - before) + (own - before));
    [both, shared, own, own][usize::from(own == before) + 2 * usize::from(shared == before)]
}

#[cfg(test)]
mod tests;
