//! What a search remembers. Both caches compare whole boards, so a hit is never wrong.

use std::hint::select_unpredictable as select;

use g2048_env::fast::Board;

use super::Root;
use crate::evaluator::BoardEvaluator;
use crate::prefetch::prefetch;

/// A chance node with more kinds of tile than this takes several batches.
pub(super) const TILES_PER_BATCH: usize = 2;
/// The most leaves in a batch, with 64 cells and four moves.
const MAX_BATCH: usize = 64 * TILES_PER_BATCH * 4;

/// Collects afterstates, evaluates the new ones in one batch, and remembers recent values.
///
/// Spawns in one line often slide to the same board, and so do the searches of successive moves.
/// A value depends on its board alone, so what is remembered never changes a result.
pub(super) struct Leaves<B> {
    /// A board and its ticket, by hash.
    slots: Vec<(B, u64)>,
    shift: u32,
    /// A ring of values, by ticket.
    values: Vec<f32>,
    /// Boards that wait for a value. They hold the tickets from `issued` on.
    waiting: Box<[B; MAX_BATCH]>,
    fresh: Box<[f32; MAX_BATCH]>,
    issued: u64,
}

impl<B: Board> Leaves<B> {
    pub fn new(blank: B, bits: u32) -> Leaves<B> {
        let ring = (2usize << bits).max(4 * MAX_BATCH);
        Leaves {
            slots: vec![(blank, 0); 1 << bits],
            shift: 64 - bits,
            values: vec![0.0; ring],
            waiting: Box::new([blank; MAX_BATCH]),
            fresh: Box::new([0.0; MAX_BATCH]),
            issued: ring as u64,
        }
    }

    /// Forgets every value. A neural network's last digits can depend on the batch that a board was
    /// in, so a game must not inherit values from whichever game its thread played before.
    pub fn clear(&mut self) {
        self.issued += self.values.len() as u64;
    }

    /// Starts a batch.
    #[inline(always)]
    pub fn batch(&mut self) -> Batch<'_, B> {
        Batch {
            oldest: self.issued - (self.values.len() - MAX_BATCH) as u64,
            first: self.issued,
            count: 0,
            shift: self.shift,
            slots: &mut self.slots,
            waiting: &mut self.waiting,
        }
    }

    /// Finds the values of the boards that the last batch [counted](Batch::count).
    #[inline(always)]
    pub fn evaluate(&mut self, count: usize, evaluator: &mut dyn BoardEvaluator<B>, root: &Root) {
        root.downgrade_leaves(&mut self.waiting[..count]);
        evaluator.values(&self.waiting[..count], &mut self.fresh[..count]);
        let ring = self.values.len() - 1;
        for (ticket, &value) in (self.issued..).zip(&self.fresh[..count]) {
            self.values[ticket as usize & ring] = value;
        }
        self.issued += count as u64;
    }

    #[inline(always)]
    pub fn value(&self, ticket: u64) -> f32 {
        self.values[ticket as usize & (self.values.len() - 1)]
    }
}

/// The requests of one batch. It is apart from [`Leaves`] so that its numbers stay in registers.
pub(super) struct Batch<'a, B> {
    slots: &'a mut [(B, u64)],
    shift: u32,
    waiting: &'a mut [B; MAX_BATCH],
    /// The oldest ticket whose value outlasts this batch, and the ticket of the first new board.
    oldest: u64,
    first: u64,
    /// The new boards so far.
    pub count: usize,
}

impl<B: Board> Batch<'_, B> {
    /// The place of a board's slot, which starts on its way from memory.
    #[inline(always)]
    pub fn locate(&self, board: B, wanted: bool) -> u64 {
        // Hits cannot be predicted, so there is no branch: unwanted boards all go to slot 0.
        let place = select(wanted, board.digest() >> self.shift, 0);
        prefetch(self.slots.as_ptr().wrapping_add(place as usize));
        place
    }

    /// A ticket for a [located](Batch::locate) board's value, good from the next
    /// [`Leaves::evaluate`] until the one after. If it is not `wanted`, it is for some other value.
    #[inline(always)]
    pub fn request(&mut self, board: B, wanted: bool, place: u64) -> u64 {
        let slot = &mut self.slots[place as usize];
        let known = (slot.0 == board) & (slot.1 >= self.oldest);
        let ticket = select(known, slot.1, self.first + self.count as u64);
        *slot = (board, select(wanted, ticket, 0));
        self.waiting[self.count % MAX_BATCH] = board;
        self.count += usize::from(wanted & !known);
        ticket
    }
}

#[derive(Clone, Copy)]
struct Entry<B> {
    afterstate: B,
    /// The generation above the depth's byte.
    key: u64,
    value: f32,
}

/// Values of chance nodes, by afterstate and depth.
pub(super) struct Chances<B> {
    entries: Vec<Entry<B>>,
    shift: u32,
    generation: u64,
}

impl<B: Board> Chances<B> {
    pub fn new(blank: B, bits: u32) -> Chances<B> {
        let entries = vec![Entry { afterstate: blank, key: 0, value: 0.0 }; 1 << bits];
        Chances { entries, shift: 64 - bits, generation: 1 }
    }

    pub fn clear(&mut self) {
        self.generation += 1;
    }

    #[inline(always)]
    fn locate(&self, afterstate: B, depth: u8) -> (usize, u64) {
        let place = (afterstate.digest() >> self.shift) as usize + usize::from(depth);
        (place & (self.entries.len() - 1), self.generation << 8 | u64::from(depth))
    }

    #[inline(always)]
    pub fn get(&self, afterstate: B, depth: u8) -> Option<f32> {
        let (place, key) = self.locate(afterstate, depth);
        let entry = &self.entries[place];
        (entry.key == key && entry.afterstate == afterstate).then_some(entry.value)
    }

    #[inline(always)]
    pub fn put(&mut self, afterstate: B, depth: u8, value: f32) {
        let (place, key) = self.locate(afterstate, depth);
        self.entries[place] = Entry { afterstate, key, value };
    }
}
