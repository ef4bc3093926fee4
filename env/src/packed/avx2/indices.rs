//! Tuple indices, eight to a register.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::load;
use crate::board::shuffles::{Block, Shuffles, Sixes};
use crate::board::{Lanes, LookupLayout};

/// Each rank's table entry, with its two low bits at bit 0 and its two high bits at bit 4.
#[inline(always)]
pub fn entries(ranks: __m256i, shuffles: &Shuffles) -> __m256i {
    // SAFETY: AVX2 is present, and the transmute is between plain integers of equal size.
    unsafe {
        let ranks = _mm256_min_epu8(ranks, _mm256_set1_epi8(31));
        let [lower, upper] = transmute::<[u8; 32], [__m128i; 2]>(shuffles.halves);
        _mm256_blendv_epi8(
            _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(lower), ranks),
            _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(upper), ranks),
            _mm256_slli_epi16::<3>(ranks),
        )
    }
}

/// `pick` gives the [`entries`] of the cells that it is given the numbers of.
#[inline(always)]
pub fn write(
    shuffles: &Shuffles,
    layout: LookupLayout,
    base: u32,
    out: &mut [Lanes],
    pick: impl Fn(__m256i) -> __m256i,
) {
    let out = &mut out[..layout.blocks()];
    if layout.is_sixes() {
        for (group, sixes) in shuffles.sixes[..out.len() / 4].iter().enumerate() {
            for (number, indices) in (4 * group..).zip(of_sixes(sixes, base, &pick)) {
                out[number] = stored(indices, number >= layout.first_mirrored());
            }
        }
        return;
    }
    for (number, block) in shuffles.blocks[..out.len()].iter().enumerate() {
        let indices = indices(block, base, layout.is_long(), &pick);
        out[number] = stored(indices, number >= layout.first_mirrored());
    }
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

/// Four blocks at once, in half the instructions: each byte of 32 indices has a register.
#[inline(always)]
fn of_sixes(sixes: &Sixes, base: u32, pick: &impl Fn(__m256i) -> __m256i) -> [__m256i; 4] {
    // SAFETY: AVX2 is present.
    unsafe {
        // Two cells make one byte, with their low bits in its low half.
        let mut pairs = [_mm256_setzero_si256(); 3];
        for (pair, [one, other]) in pairs.iter_mut().zip(sixes.cells.as_chunks().0) {
            *pair = _mm256_or_si256(pick(load(one)), _mm256_slli_epi16::<2>(pick(load(other))));
        }
        let [front, middle, back] = pairs;
        let first = nibbles(front, _mm256_slli_epi16::<4>(middle));
        let second = nibbles(back, front);
        let third = nibbles(_mm256_srli_epi16::<4>(middle), back);
        let fourth = _mm256_add_epi8(load(&sixes.tables), _mm256_set1_epi8((base >> 24) as i8));

        let (low, high) =
            (_mm256_unpacklo_epi8(first, second), _mm256_unpacklo_epi8(third, fourth));
        let (a, b) = (_mm256_unpacklo_epi16(low, high), _mm256_unpackhi_epi16(low, high));
        let (low, high) =
            (_mm256_unpackhi_epi8(first, second), _mm256_unpackhi_epi8(third, fourth));
        [a, b, _mm256_unpacklo_epi16(low, high), _mm256_unpackhi_epi16(low, high)]
    }
}

/// Bytes with the low half of `low`'s and the high half of `high`'s.
#[inline(always)]
fn nibbles(low: __m256i, high: __m256i) -> __m256i {
    // SAFETY: AVX2 is present.
    unsafe {
        let mask = _mm256_set1_epi8(0x0F);
        _mm256_or_si256(_mm256_and_si256(mask, low), _mm256_andnot_si256(mask, high))
    }
}

/// Twins lie four lanes apart, and the lower of each two goes first.
#[inline(always)]
fn stored(mut indices: __m256i, has_twins: bool) -> Lanes {
    // SAFETY: AVX2 is present, and the transmute is between plain integers of equal size.
    unsafe {
        if has_twins {
            let twins = _mm256_permute2x128_si256::<0x01>(indices, indices);
            let (lower, upper) =
                (_mm256_min_epu32(indices, twins), _mm256_max_epu32(indices, twins));
            indices = _mm256_blend_epi32::<0xF0>(lower, upper);
        }
        transmute::<__m256i, Lanes>(indices)
    }
}
