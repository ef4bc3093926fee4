//! Table memory that threads share without locks.
//!
//! Reads and writes are relaxed atomics, which compile to ordinary moves. Two threads may lose each
//! other's update to one weight; learning tolerates that, and one thread is exact.

use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use g2048_env::fast::Indices;

use g2048_tables::{MemoryError, ensure_memory};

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

/// Entries of `N` numbers each, zero at first, on huge pages where the system has them.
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

    #[inline(always)]
    pub fn entries(&self) -> &[[Number; N]] {
        // SAFETY: `length` entries from `first` are inside the allocation, and zero is a valid number.
        unsafe { std::slice::from_raw_parts(self.first.as_ptr(), self.length) }
    }

    /// The entries of [`Indices::singles`], for one bounds check in all.
    #[inline(always)]
    pub fn singles<'a>(
        &'a self,
        indices: &'a Indices,
    ) -> impl Iterator<Item = [&'a [Number; N]; 4]> {
        self.at(indices.bound(), indices.singles().iter())
    }

    /// The entries of [`Indices::pairs`].
    #[inline(always)]
    pub fn pairs<'a>(&'a self, indices: &'a Indices) -> impl Iterator<Item = [&'a [Number; N]; 4]> {
        self.at(indices.bound(), indices.pairs().iter().map(|[kept, _]| kept))
    }

    /// The entries of [`Indices::odd`].
    pub fn odd<'a>(&'a self, indices: &'a Indices) -> impl Iterator<Item = &'a [Number; N]> {
        indices.odd().iter().map(|&index| &self.entries()[index as usize])
    }

    /// `fours` and `bound` come from one [`Indices`].
    #[inline(always)]
    fn at<'a>(
        &'a self,
        bound: u64,
        fours: impl Iterator<Item = &'a [u32; 4]>,
    ) -> impl Iterator<Item = [&'a [Number; N]; 4]> {
        let entries = self.entries();
        assert!(bound <= entries.len() as u64, "the indices are for a larger table");
        // SAFETY: every index is below the bound that was just checked.
        let entry = move |index: u32| unsafe { entries.get_unchecked(index as usize) };
        fours.map(move |&[a, b, c, d]| [entry(a), entry(b), entry(c), entry(d)])
    }

    /// Starts fetching a board's entries, so that their cache misses overlap.
    #[inline(always)]
    pub fn prefetch(&self, indices: &Indices) {
        for four in self.singles(indices) {
            four.into_iter().for_each(prefetch);
        }
        for four in self.pairs(indices) {
            four.into_iter().for_each(prefetch);
        }
    }
}

/// Keeps work that the usual networks never do out of their loops.
#[cold]
#[inline(never)]
pub fn aside<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[inline(always)]
fn prefetch<T>(entry: &T) {
    let address = std::ptr::from_ref(entry).cast::<i8>();
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it changes nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: the instruction changes nothing.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{0}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

impl<const N: usize> Drop for Table<N> {
    fn drop(&mut self) {
        // SAFETY: this is the block and layout from `new`.
        unsafe { dealloc(self.allocation.as_ptr(), self.layout) }
    }
}
