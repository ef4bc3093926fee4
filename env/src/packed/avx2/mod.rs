//! The boards in AVX2.
//!
//! They are private, and only [`super::CodePath`] hands them out, after [`is_supported`]. So wherever
//! their methods run, the instructions exist. The safety comments in this module mean this.

mod indices;
mod narrow;
mod tiles;
mod wide;

use std::arch::x86_64::*;

pub use self::narrow::Packed;
pub use self::wide::Wide;

pub fn is_supported() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_features<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// The first 32 bytes of a slice of plain integers.
#[inline(always)]
fn load<T: Copy>(values: &[T]) -> __m256i {
    assert!(size_of_val(values) >= 32);
    // SAFETY: the length was checked, and callers pass integers, which have no padding.
    unsafe { values.as_ptr().cast::<__m256i>().read_unaligned() }
}

/// Within each `line` of bytes, copies byte `k` over itself and the later bytes, and zeroes the earlier ones.
const fn from_byte(line: usize, k: usize) -> [u8; 32] {
    let mut order = [0x80; 32];
    let mut byte = 0;
    while byte < 32 {
        if byte % line >= k {
            order[byte] = (byte % 16 / line * line + k) as u8;
        }
        byte += 1;
    }
    order
}

#[inline(always)]
fn nth_bit(mask: u64, n: u32) -> u32 {
    // SAFETY: BMI2 is present.
    unsafe { _pdep_u64(1 << n, mask) }.trailing_zeros()
}
