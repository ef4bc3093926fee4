//! Tuple indices, eight to a register.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::load;
use crate::lookups::{Block, Lanes, Lookups};
use crate::spread::{HASH, RUN_BITS};

/// Each rank's table entry, with its two low bits at bit 0 and its two high bits at bit 4.
#[inline(always)]
pub fn entries(ranks: __m256i, lookups: &Lookups) -> __m256i {
    // SAFETY: AVX2 is present.
    unsafe {
        let (ranks, map) = (_mm256_min_epu8(ranks, _mm256_set1_epi8(31)), load(&lookups.halves));
        _mm256_blendv_epi8(
            _mm256_shuffle_epi8(_mm256_permute2x128_si256::<0x00>(map, map), ranks),
            _mm256_shuffle_epi8(_mm256_permute2x128_si256::<0x11>(map, map), ranks),
            _mm256_slli_epi16::<3>(ranks),
        )
    }
}

/// `pick` gives the [`entries`] of the cells that it is given the numbers of.
#[inline(always)]
pub fn write(lookups: &Lookups, base: u32, out: &mut [Lanes], pick: impl Fn(__m256i) -> __m256i) {
    let mixed = lookups.mixed;
    lookups.form.unrolled(
        #[inline(always)]
        |form| {
            let (blocks, out) = (&lookups.blocks[..form.blocks()], &mut out[..form.blocks()]);
            for number in 0..form.first_mirrored() {
                store(
                    indices(&blocks[number], base, form.is_long(), &pick),
                    mixed,
                    &mut out[number],
                );
            }
            for number in form.first_mirrored()..form.blocks() {
                let both = indices(&blocks[number], base, form.is_long(), &pick);
                store(lower_first(both), mixed, &mut out[number]);
            }
        },
    );
}

#[inline(always)]
fn indices(block: &Block, base: u32, is_long: bool, pick: &impl Fn(__m256i) -> __m256i) -> __m256i {
    // SAFETY: AVX2 is present.
    unsafe {
        let (base, by_four) = (_mm256_set1_epi32(base as i32), _mm256_set1_epi16(0x0401));
        let (nibbles, by_sixteen) = (_mm256_set1_epi8(0x0F), _mm256_set1_epi32(0x0010_0001));
        // Two cells make one byte. Cell k + 4 belongs eight bits above cell k.
        let mut pairs = _mm256_maddubs_epi16(pick(load(&block.front)), by_four);
        if is_long {
            let back = _mm256_maddubs_epi16(pick(load(&block.back)), by_four);
            pairs = _mm256_or_si256(pairs, _mm256_slli_epi16::<8>(back));
        }
        let low = _mm256_madd_epi16(_mm256_and_si256(pairs, nibbles), by_sixteen);
        let high = _mm256_and_si256(_mm256_srli_epi16::<4>(pairs), nibbles);
        let high = _mm256_sllv_epi32(_mm256_madd_epi16(high, by_sixteen), load(&block.shift));
        let start = _mm256_add_epi32(base, load(&block.offset));
        _mm256_add_epi32(_mm256_add_epi32(start, low), high)
    }
}

/// Of each two twins, which lie four lanes apart.
#[inline(always)]
fn lower_first(both: __m256i) -> __m256i {
    // SAFETY: AVX2 is present.
    unsafe {
        let twins = _mm256_permute2x128_si256::<0x01>(both, both);
        _mm256_blend_epi32::<0xF0>(_mm256_min_epu32(both, twins), _mm256_max_epu32(both, twins))
    }
}

/// Stores the [mixed](crate::spread::mixed) indices.
#[inline(always)]
fn store(indices: __m256i, bits: u32, lanes: &mut Lanes) {
    // SAFETY: AVX2 is present, and the transmute is between plain integers of equal size.
    unsafe {
        let runs = _mm256_srli_epi32::<RUN_BITS>(indices);
        let hashes = _mm256_mullo_epi32(runs, _mm256_set1_epi32(HASH as i32));
        let above = _mm256_srli_epi32::<{ 32 - RUN_BITS }>(hashes);
        let changes = _mm256_and_si256(above, _mm256_set1_epi32(bits as i32));
        lanes.0 = transmute::<__m256i, [u32; 8]>(_mm256_xor_si256(indices, changes));
    }
}
