//! Table memory that threads share without locks.
//!
//! Reads and writes are relaxed atomics, which compile to ordinary moves. Two threads may lose each
//! other's update to one weight; learning tolerates that, and one thread is exact.

use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use g2048_env::fast::{Batch, Four, Indices, Reads, spread, spread_length};

use g2048_tables::{MemoryError, ensure_memory};

use crate::prefetch::{prefetch, prefetch_to_write};

const HUGE_PAGE: usize = 2 << 20;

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

/// Entries of `N` numbers each, zero at first, on huge pages where the system has them. Each lies at
/// the [`spread`] of its index, and that address is what a network's [`Indices`] hold.
pub struct Table<const N: usize> {
    allocation: NonNull<u8>,
    layout: Layout,
    first: NonNull<[Number; N]>,
    length: usize,
}

// SAFETY: the table owns its allocation, which holds only atomics.
unsafe impl<const N: usize> Send for Table<N> {}
// SAFETY: as above.
unsafe impl<const N: usize> Sync for Table<N> {}

impl<const N: usize> Table<N> {
    pub fn new(length: u64) -> Result<Table<N>, MemoryError> {
        let length = spread_length(length);
        let needed = length * size_of::<[Number; N]>() as u64;
        ensure_memory(needed)?;
        let refused = || MemoryError::refused(needed);
        // Asking the allocator for the alignment would make it touch every page, too early for the
        // huge-page advice. So the block is larger, and aligned by hand.
        let bytes = usize::try_from(needed + HUGE_PAGE as u64).map_err(|_| refused())?;
        let layout = Layout::from_size_align(bytes, 8).map_err(|_| refused())?;
        // SAFETY: the layout is not empty.
        let allocation = NonNull::new(unsafe { alloc_zeroed(layout) }).ok_or_else(refused)?;
        let slack = allocation.addr().get().wrapping_neg() % HUGE_PAGE;
        // SAFETY: the slack is less than the extra huge page.
        let first = unsafe { allocation.add(slack) };
        #[cfg(target_os = "linux")]
        // SAFETY: the range is ours and page-aligned. The advice changes no contents, and may fail.
        unsafe {
            libc::madvise(first.as_ptr().cast(), needed as usize, libc::MADV_HUGEPAGE);
        }
        Ok(Table { allocation, layout, first: first.cast(), length: length as usize })
    }

    /// By address.
    #[inline(always)]
    pub fn entries(&self) -> &[[Number; N]] {
        // SAFETY: `length` entries from `first` are inside the allocation, and zero is a valid number.
        unsafe { std::slice::from_raw_parts(self.first.as_ptr(), self.length) }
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

    /// The entries of [`Reads::singles`], for one bounds check in all.
    #[inline(always)]
    pub fn singles<'a>(&'a self, reads: Reads<'a>) -> impl Iterator<Item = [&'a [Number; N]; 4]> {
        self.at(reads.bound(), reads.singles().iter())
    }

    /// The entries of [`Reads::pairs`].
    #[inline(always)]
    pub fn pairs<'a>(&'a self, reads: Reads<'a>) -> impl Iterator<Item = [&'a [Number; N]; 4]> {
        self.at(reads.bound(), reads.pairs().iter().map(|[kept, _]| kept))
    }

    /// The entries of [`Reads::odd`].
    pub fn odd<'a>(&'a self, reads: Reads<'a>) -> impl Iterator<Item = &'a [Number; N]> {
        reads.odd().iter().map(|&address| &self.entries()[address as usize])
    }

    /// `fours` and `bound` come from one [`Reads`].
    #[inline(always)]
    fn at<'a>(
        &'a self,
        bound: u64,
        fours: impl Iterator<Item = &'a Four>,
    ) -> impl Iterator<Item = [&'a [Number; N]; 4]> {
        let entries = self.entries();
        assert!(bound <= entries.len() as u64, "the indices are for a larger table");
        // SAFETY: every address is below the bound that was just checked.
        let entry = move |address: usize| unsafe { entries.get_unchecked(address) };
        fours.map(
            #[inline(always)]
            move |four| {
                let [a, b, c, d] = four.get();
                [entry(a), entry(b), entry(c), entry(d)]
            },
        )
    }

    /// Starts fetching the entries of a batch's first boards, so that their cache misses overlap. A move's
    /// boards take turns: they share pages, whose addresses the processor then still has at hand.
    #[inline(always)]
    pub fn prefetch<const ROOM: usize>(&self, batch: &Batch<ROOM>, boards: usize) {
        batch.read(
            #[inline(always)]
            |all| match (ROOM, boards) {
                (4, 4) => {
                    self.fetch([all.board(0), all.board(1), all.board(2), all.board(3)], to_read)
                }
                (4, 3) => self.fetch([all.board(0), all.board(1), all.board(2)], to_read),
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
    pub fn prefetch_to_write(&self, indices: &Indices) {
        indices.read(
            #[inline(always)]
            |reads| self.fetch([reads], prefetch_to_write),
        );
    }

    /// In the order of the sum.
    #[inline(always)]
    fn fetch<const K: usize>(
        &self,
        all: [Reads<'_>; K],
        prefetch: impl Fn(*const [Number; N], usize),
    ) {
        let first = self.first.as_ptr().cast_const();
        for place in 0..all[0].pairs().len() {
            for reads in all {
                for address in reads.pairs()[place][0].get() {
                    prefetch(first, address);
                }
            }
        }
        for place in 0..all[0].singles().len() {
            for reads in all {
                for address in reads.singles()[place].get() {
                    prefetch(first, address);
                }
            }
        }
    }
}

#[inline(always)]
fn to_read<T>(first: *const T, address: usize) {
    prefetch(first.wrapping_add(address));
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
pub fn aside<T>(work: impl FnOnce() -> T) -> T {
    work()
}

impl<const N: usize> Drop for Table<N> {
    fn drop(&mut self) {
        // SAFETY: this is the block and layout from `new`.
        unsafe { dealloc(self.allocation.as_ptr(), self.layout) }
    }
}
