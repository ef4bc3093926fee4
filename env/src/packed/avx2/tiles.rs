//! Sums over a board's tiles, which downgrading needs at every leaf of a search.

use std::arch::x86_64::*;

/// The tiles of a board's bytes, joined four at a time by `join`, for which 0 changes nothing.
#[inline(always)]
fn fold(ranks: &[u8], join: impl Fn(__m256i, __m256i) -> __m256i) -> u64 {
    // SAFETY: AVX2 is present.
    unsafe {
        let (one, mut all) = (_mm256_set1_epi64x(1), _mm256_setzero_si256());
        for &four in ranks.as_chunks().0 {
            let ranks = _mm256_cvtepu8_epi64(_mm_cvtsi32_si128(i32::from_le_bytes(four)));
            all = join(all, _mm256_andnot_si256(one, _mm256_sllv_epi64(one, ranks)));
        }
        all = join(all, _mm256_permute2x128_si256::<0x01>(all, all));
        all = join(all, _mm256_unpackhi_epi64(all, all));
        _mm_cvtsi128_si64(_mm256_castsi256_si128(all)) as u64
    }
}

#[inline(always)]
pub fn present(ranks: &[u8]) -> u64 {
    // SAFETY: AVX2 is present.
    fold(
        ranks,
        #[inline(always)]
        |one, other| unsafe { _mm256_or_si256(one, other) },
    )
}

#[inline(always)]
pub fn sum(ranks: &[u8]) -> u64 {
    // SAFETY: AVX2 is present.
    fold(
        ranks,
        #[inline(always)]
        |one, other| unsafe { _mm256_add_epi64(one, other) },
    )
}
