//! Tuple indices, eight to a register.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::load;
use crate::busy::{FOLD, LARGE};
use crate::form::Form;
use crate::lookups::{Block, Lanes, Lookups, Origin, Sixes};
use crate::spread::{HASH, RUN, RUN_BITS};

/// Each rank's table entry, with its two low bits at bit 0 and its two high bits at bit 4.
#[inline(always)]
pub fn entries(ranks: __m256i, lookups: &Lookups) -> __m256i {
    // SAFETY: AVX2 is present, and the transmute is between plain integers of equal size.
    unsafe {
        let ranks = _mm256_min_epu8(ranks, _mm256_set1_epi8(31));
        let [lower, upper] = transmute::<[u8; 32], [__m128i; 2]>(lookups.halves);
        _mm256_blendv_epi8(
            _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(lower), ranks),
            _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(upper), ranks),
            _mm256_slli_epi16::<3>(ranks),
        )
    }
}

/// `pick` gives the [`entries`] of the cells that it is given the numbers of, out of a board's `cells`.
#[inline(always)]
pub fn write<B, C>(
    boards: &[B],
    lookups: &Lookups,
    origin: Origin,
    out: &mut [Lanes],
    cells: impl Fn(&B) -> C,
    pick: impl Fn(&C, __m256i) -> __m256i,
) {
    lookups.form.unrolled(
        #[inline(always)]
        |form| {
            for (place, board) in boards.iter().enumerate() {
                let cells = cells(board);
                write_one(
                    lookups,
                    form,
                    origin,
                    form.lanes_of(place, out),
                    #[inline(always)]
                    |order| pick(&cells, order),
                );
            }
        },
    );
}

#[inline(always)]
fn write_one(
    lookups: &Lookups,
    form: Form,
    Origin { base, copy }: Origin,
    out: &mut [Lanes],
    pick: impl Fn(__m256i) -> __m256i,
) {
    let mixed = lookups.mixed;
    if form.is_sixes() {
        for (group, sixes) in lookups.sixes[..form.blocks() / 4].iter().enumerate() {
            for (number, mut indices) in (4 * group..).zip(of_sixes(sixes, base, &pick)) {
                if number >= form.first_mirrored() {
                    indices = lower_first(indices);
                }
                store(indices, copy, mixed, &mut out[number]);
            }
        }
        return;
    }
    let blocks = &lookups.blocks[..form.blocks()];
    for number in 0..form.first_mirrored() {
        let singles = indices(&blocks[number], base, form.is_long(), &pick);
        store(singles, copy, mixed, &mut out[number]);
    }
    for number in form.first_mirrored()..form.blocks() {
        let both = indices(&blocks[number], base, form.is_long(), &pick);
        store(lower_first(both), copy, mixed, &mut out[number]);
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

/// Of each two twins, which lie four lanes apart.
#[inline(always)]
fn lower_first(both: __m256i) -> __m256i {
    // SAFETY: AVX2 is present.
    unsafe {
        let twins = _mm256_permute2x128_si256::<0x01>(both, both);
        _mm256_blend_epi32::<0xF0>(_mm256_min_epu32(both, twins), _mm256_max_epu32(both, twins))
    }
}

/// The twin of [`crate::busy::diverted`].
#[inline(always)]
fn diverted(indices: __m256i, first: u32) -> __m256i {
    // SAFETY: AVX2 is present.
    unsafe {
        let large = _mm256_and_si256(indices, _mm256_set1_epi32(LARGE as i32));
        let is_busy = _mm256_cmpeq_epi32(large, _mm256_setzero_si256());
        let within = _mm256_and_si256(indices, _mm256_set1_epi32(RUN as i32 - 1));
        let above = _mm256_srli_epi32::<FOLD>(_mm256_xor_si256(indices, within));
        let copies =
            _mm256_add_epi32(_mm256_or_si256(within, above), _mm256_set1_epi32(first as i32));
        _mm256_blendv_epi8(indices, copies, is_busy)
    }
}

/// Stores the [mixed](crate::spread::mixed) indices.
#[inline(always)]
fn store(mut indices: __m256i, copy: Option<u32>, bits: u32, lanes: &mut Lanes) {
    if let Some(first) = copy {
        indices = diverted(indices, first);
    }
    // SAFETY: AVX2 is present, and the transmute is between plain integers of equal size.
    unsafe {
        let runs = _mm256_srli_epi32::<RUN_BITS>(indices);
        let hashes = _mm256_mullo_epi32(runs, _mm256_set1_epi32(HASH as i32));
        let changes = _mm256_and_si256(hashes, _mm256_set1_epi32(bits as i32));
        lanes.0 = transmute::<__m256i, [u32; 8]>(_mm256_xor_si256(indices, changes));
    }
}
