//! Table memory that threads share without locks.
//!
//! Reads and writes are relaxed atomics, which compile to ordinary moves. Two threads may lose each
//! other's update to one weight; learning tolerates that, and one thread is exact.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use g2048_env::fast::Board;
use g2048_tables::{MemoryError, ensure_memory};
use memmap2::{MmapMut, MmapOptions, MmapRaw};

use super::addresses::{Addresses, Four, Lookups};
use super::spread::{spread, spread_length};
use crate::prefetch::{prefetch, prefetch_to_write};

/// Linux aligns a mapping to huge pages if its length is a multiple of one.
const HUGE_PAGE: u64 = 2 << 20;

/// An `f32` that threads share.
#[repr(transparent)]
pub struct Number(AtomicU32);

impl Number {
    #[inline(always)]
    pub fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }

    #[inline(always)]
    pub fn set(&self, value: f32) {
        self.0.store(value.to_bits(), Relaxed);
    }
}

/// At least so many zeroed bytes, on huge pages where the system has them.
pub fn huge_pages(needed: u64) -> Result<MmapMut, MemoryError> {
    ensure_memory(needed)?;
    let bytes = usize::try_from(needed.next_multiple_of(HUGE_PAGE)).ok();
    let memory = bytes.and_then(|bytes| MmapOptions::new().len(bytes).map_anon().ok());
    let memory = memory.ok_or(MemoryError::refused(needed))?;
    // The advice changes no contents, and a system without huge pages may refuse it.
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

/// Entries of `N` numbers each, zero at first. Each lies at the [`spread`] of its index.
pub struct Table<const N: usize> {
    memory: MmapRaw,
    length: usize,
}

impl<const N: usize> Table<N> {
    pub fn new(length: u64) -> Result<Table<N>, MemoryError> {
        let length = spread_length(length);
        let memory = huge_pages(length * size_of::<[Number; N]>() as u64)?;
        Ok(Table { memory: memory.into(), length: length as usize })
    }

    /// By address.
    #[inline(always)]
    pub fn entries(&self) -> &[[Number; N]] {
        // SAFETY: the mapping is aligned, holds `length` entries, and is only ever used as these
        // atomics, for which zero is valid.
        unsafe { std::slice::from_raw_parts(self.memory.as_ptr().cast(), self.length) }
    }

    /// The entry with an indexer's index.
    #[inline]
    pub fn entry(&self, index: usize) -> &[Number; N] {
        &self.entries()[spread(index as u32) as usize]
    }

    /// The entries from an index that is a multiple of `L`, which [`spread`] keeps together up to 16.
    #[inline(always)]
    pub fn line<const L: usize>(&self, index: u32) -> &[[Number; N]; L] {
        &self.entries().as_chunks().0[spread(index) as usize / L]
    }

    /// The entries that a board looks up once each.
    #[inline(always)]
    pub fn singles<'a>(&'a self, board: Lookups<'a>) -> impl Iterator<Item = [&'a [Number; N]; 4]> {
        self.at(board.last, board.singles.iter())
    }

    /// The entries that stand for two look-ups each.
    #[inline(always)]
    pub fn pairs<'a>(&'a self, board: Lookups<'a>) -> impl Iterator<Item = [&'a [Number; N]; 4]> {
        self.at(board.last, board.pairs.iter().map(|[kept, _]| kept))
    }

    /// The entries that are in no four.
    pub fn scalars<'a>(&'a self, board: Lookups<'a>) -> impl Iterator<Item = &'a [Number; N]> {
        board.scalars.iter().map(|&address| &self.entries()[address as usize])
    }

    #[inline(always)]
    fn at<'a>(
        &'a self,
        last: u32,
        fours: impl Iterator<Item = &'a Four>,
    ) -> impl Iterator<Item = [&'a [Number; N]; 4]> {
        let entries = self.entries();
        assert!((last as usize) < entries.len(), "the addresses are for a larger table");
        // SAFETY: no address in a four is above `last`, which was just checked.
        let entry = move |address: usize| unsafe { entries.get_unchecked(address) };
        fours.map(
            #[inline(always)]
            move |four| {
                let [a, b, c, d] = four.get();
                [entry(a), entry(b), entry(c), entry(d)]
            },
        )
    }

    /// Starts fetching the entries of the first boards, so that their cache misses overlap. A move's
    /// boards take turns: they share pages, whose addresses the processor then still has at hand.
    #[inline(always)]
    pub fn prefetch<B: Board, const K: usize>(&self, addresses: &Addresses<K>, boards: usize) {
        let to_read = |first: *const [Number; N], address| prefetch(first.wrapping_add(address));
        addresses.read::<B, _>(
            #[inline(always)]
            |all| match boards {
                4 if K == 4 => {
                    self.fetch([all.board(0), all.board(1), all.board(2), all.board(3)], to_read)
                }
                3 if K == 4 => self.fetch([all.board(0), all.board(1), all.board(2)], to_read),
                _ => {
                    for place in 0..boards {
                        self.fetch([all.board(place)], to_read);
                    }
                }
            },
        );
    }

    /// The same for a board that is about to be updated.
    #[inline(always)]
    pub fn prefetch_to_write<B: Board>(&self, addresses: &Addresses) {
        addresses.read::<B, _>(
            #[inline(always)]
            |all| self.fetch([all.board(0)], prefetch_to_write),
        );
    }

    /// In the order of the sum.
    #[inline(always)]
    fn fetch<const K: usize>(
        &self,
        boards: [Lookups<'_>; K],
        prefetch: impl Fn(*const [Number; N], usize),
    ) {
        let first = self.entries().as_ptr();
        for place in 0..boards[0].pairs.len() {
            for board in boards {
                for address in board.pairs[place][0].get() {
                    prefetch(first, address);
                }
            }
        }
        for place in 0..boards[0].singles.len() {
            for board in boards {
                for address in board.singles[place].get() {
                    prefetch(first, address);
                }
            }
        }
    }
}

/// The same number. The compiler cannot see that, so it does not gather several sums' entries into
/// a vector, which is slower than adding them from memory.
#[inline(always)]
#[allow(unused_mut, reason = "only one architecture passes it through a register")]
pub fn scalar(mut number: f32) -> f32 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: there is no instruction.
    unsafe {
        std::arch::asm!("/* {0} */", inout(xmm_reg) number, options(pure, nomem, nostack, preserves_flags));
    }
    number
}

/// Keeps work that the usual networks never do out of their loops.
#[cold]
#[inline(never)]
pub fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
    work()
}
