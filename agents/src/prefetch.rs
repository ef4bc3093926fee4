//! The hint that memory is about to be read or written.

/// Starts fetching a cache line. Any address will do.
#[allow(unsafe_code, reason = "a processor's instruction")]
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    let address = address.cast::<i8>();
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

/// Starts fetching the line of `first[index]`, and takes it from any other core that has it.
#[allow(unsafe_code, reason = "a processor's instruction")]
#[inline(always)]
pub fn prefetch_to_write<T>(first: *const T, index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the instruction changes nothing. Intel's processors ignore it before Broadwell.
    unsafe {
        std::arch::asm!(
            "prefetchw [{first} + {size} * {index}]",
            first = in(reg) first, index = in(reg) index, size = const size_of::<T>(),
            options(nostack, readonly, preserves_flags),
        );
    }
    #[cfg(not(target_arch = "x86_64"))]
    prefetch(first.wrapping_add(index));
}
