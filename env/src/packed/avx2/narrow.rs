//! Boards of up to 4x4: two directions to a register.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{from_byte, indices, load, nth_bit, tiles, with_features};
use crate::board::shuffles::Shuffles;
use crate::board::{Afterstates, Board, DigitCells, Lanes, LookupLayout, Sealed, Shape};
use crate::{Grid, tile_of};

#[derive(Clone, Copy, Debug)]
pub struct Packed(__m128i);

/// Removes byte `K` from each line in which `gaps` marks it.
#[inline(always)]
fn close<const K: usize>(lines: __m256i, gaps: __m256i) -> __m256i {
    // SAFETY: AVX2 is present.
    unsafe {
        let moving = _mm256_shuffle_epi8(gaps, load(&const { from_byte(4, K) }));
        _mm256_blendv_epi8(lines, _mm256_srli_epi32::<8>(lines), moving)
    }
}

/// Slides two directions. Returns the boards, and the ranks that their merges made, in 16 bits each.
#[inline(always)]
fn slide(board: __m256i, to_lines: __m256i, from_lines: __m256i) -> (__m256i, __m256i) {
    // SAFETY: AVX2 is present.
    unsafe {
        let zero = _mm256_setzero_si256();
        let lines = _mm256_shuffle_epi8(board, to_lines);
        let gaps = _mm256_cmpeq_epi8(lines, zero);
        let lines = close::<0>(close::<1>(close::<2>(lines, gaps), gaps), gaps);

        let same = _mm256_cmpeq_epi8(lines, _mm256_srli_epi32::<8>(lines));
        let pairs = _mm256_andnot_si256(_mm256_cmpeq_epi8(lines, zero), same);
        // A pair merges unless the pair before it does; two rounds settle a line of four.
        let first = _mm256_andnot_si256(_mm256_slli_epi32::<8>(pairs), pairs);
        let merges = _mm256_andnot_si256(_mm256_slli_epi32::<8>(first), pairs);
        let partners = _mm256_slli_epi32::<8>(merges);
        let grown = _mm256_sub_epi8(lines, merges);
        let lines =
            close::<1>(close::<2>(_mm256_andnot_si256(partners, grown), partners), partners);

        // Bytes 0 and 1 of a line never both merge, nor do 2 and 3, so one number serves the two.
        let made = _mm256_maddubs_epi16(_mm256_and_si256(grown, merges), _mm256_set1_epi8(1));
        (_mm256_shuffle_epi8(lines, from_lines), made)
    }
}

/// The sums of each eight ranks' tiles, with 0 for no tile.
#[inline(always)]
fn sums_of_tiles(ranks: __m256i) -> __m256i {
    // SAFETY: AVX2 is present, and the transmutes are between plain integers of equal size.
    unsafe {
        if _mm256_testz_si256(ranks, _mm256_set1_epi8(!15)) == 0 {
            return transmute::<[u64; 4], __m256i>(sums_of_large_tiles(transmute::<
                __m256i,
                [[u8; 8]; 4],
            >(ranks)));
        }
        // A tile below 65536 has two bytes, each looked up by its rank.
        const POWERS: i64 = 0x8040_2010_0804_0201_u64 as i64;
        let low = _mm256_shuffle_epi8(_mm256_setr_epi64x(POWERS - 1, 0, POWERS - 1, 0), ranks);
        let high = _mm256_shuffle_epi8(_mm256_setr_epi64x(0, POWERS, 0, POWERS), ranks);
        let zero = _mm256_setzero_si256();
        _mm256_add_epi64(
            _mm256_sad_epu8(low, zero),
            _mm256_slli_epi64::<8>(_mm256_sad_epu8(high, zero)),
        )
    }
}

#[cold]
#[inline(never)]
fn sums_of_large_tiles(ranks: [[u8; 8]; 4]) -> [u64; 4] {
    ranks.map(|eight| eight.into_iter().map(tile_of).sum())
}

impl PartialEq for Packed {
    #[inline(always)]
    fn eq(&self, other: &Packed) -> bool {
        // SAFETY: AVX2 is present.
        unsafe { _mm_movemask_epi8(_mm_cmpeq_epi8(self.0, other.0)) == 0xFFFF }
    }
}

impl Eq for Packed {}

impl Board for Packed {
    #[inline(always)]
    fn unrolled<R>(layout: LookupLayout, work: impl FnOnce(LookupLayout) -> R) -> R {
        layout.unrolled(work)
    }

    #[inline(always)]
    fn tuned<R>(work: impl FnOnce() -> R) -> R {
        // SAFETY: the features are present.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn from_grid(grid: &Grid) -> Packed {
        // SAFETY: any sixteen bytes are a valid vector.
        Packed(unsafe { transmute::<[u8; 16], __m128i>(crate::packed::sixteen(grid)) })
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        // SAFETY: a vector is sixteen initialised bytes.
        unsafe { transmute::<&__m128i, &[u8; 16]>(&self.0) }
    }

    #[inline(always)]
    fn afterstates(self, shape: &Shape) -> Afterstates<Packed> {
        // SAFETY: AVX2 is present, and the transmutes are between plain integers of equal size.
        unsafe {
            let board = _mm256_broadcastsi128_si256(self.0);
            let (to, from) = (&shape.to_lines, &shape.from_lines);
            let (up_right, a) = slide(board, load(to), load(from));
            let (down_left, b) = slide(board, load(&to[2..]), load(&from[2..]));
            // Packing gives the order up, down, right, left.
            let sums = sums_of_tiles(_mm256_packus_epi16(a, b));
            let rewards = _mm256_permute4x64_epi64::<0b11_01_10_00>(sums);
            let [up, right, down, left] =
                transmute::<[__m256i; 2], [__m128i; 4]>([up_right, down_left]);
            let boards = [Packed(up), Packed(right), Packed(down), Packed(left)];
            Afterstates::new(self, boards, transmute::<__m256i, [u64; 4]>(rewards))
        }
    }

    #[inline(always)]
    fn place(self, cell: u32, rank: u8) -> Packed {
        // SAFETY: AVX2 is present.
        unsafe {
            let cells = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
            let here = _mm_cmpeq_epi8(cells, _mm_set1_epi8(cell as i8));
            Packed(_mm_or_si128(self.0, _mm_and_si128(here, _mm_set1_epi8(rank as i8))))
        }
    }

    #[inline(always)]
    fn halve_above(self, rank: u8) -> Packed {
        // SAFETY: AVX2 is present.
        unsafe { Packed(_mm_add_epi8(self.0, _mm_cmpgt_epi8(self.0, _mm_set1_epi8(rank as i8)))) }
    }

    #[inline(always)]
    fn empty_mask(self, shape: &Shape) -> u64 {
        // SAFETY: AVX2 is present.
        let zeros = unsafe { _mm_movemask_epi8(_mm_cmpeq_epi8(self.0, _mm_setzero_si128())) };
        zeros as u64 & shape.all_cells
    }

    #[inline(always)]
    fn mask_from(self, rank: u8) -> u64 {
        // SAFETY: AVX2 is present.
        unsafe { _mm_movemask_epi8(_mm_cmpgt_epi8(self.0, _mm_set1_epi8(rank as i8 - 1))) as u64 }
    }

    #[inline(always)]
    fn digits(self, order: &DigitCells) -> u64 {
        // SAFETY: AVX2 is present, and any sixteen bytes are a valid vector.
        unsafe {
            let ranks = _mm_shuffle_epi8(self.0, transmute::<[u8; 16], __m128i>(order.cells));
            let ranks = _mm_min_epu8(ranks, _mm_set1_epi8(15));
            let pairs = _mm_maddubs_epi16(ranks, _mm_set1_epi16(0x1001));
            _mm_cvtsi128_si64(_mm_packus_epi16(pairs, pairs)) as u64
        }
    }

    #[inline(always)]
    fn with_digits(self, order: &DigitCells, digits: u64) -> Packed {
        // SAFETY: AVX2 is present, and any sixteen bytes are a valid vector.
        unsafe {
            let pairs = _mm_cvtsi64_si128(digits as i64);
            let ranks = _mm_unpacklo_epi8(pairs, _mm_srli_epi64::<4>(pairs));
            let ranks = _mm_and_si128(ranks, _mm_set1_epi8(15));
            let places = transmute::<[u8; 16], __m128i>(order.places);
            Packed(_mm_or_si128(self.0, _mm_shuffle_epi8(ranks, places)))
        }
    }

    #[inline(always)]
    fn tiles_present(self) -> u64 {
        tiles::present(self.bytes())
    }

    #[inline(always)]
    fn tile_sum(self) -> u64 {
        tiles::sum(self.bytes())
    }

    #[inline(always)]
    fn nth_bit(mask: u64, n: u32) -> u32 {
        nth_bit(mask, n)
    }
}

impl Sealed for Packed {
    #[inline(always)]
    fn write_indices(
        &self,
        shuffles: &Shuffles,
        layout: LookupLayout,
        base: u32,
        out: &mut [Lanes],
    ) {
        // SAFETY: AVX2 is present.
        unsafe {
            let cells = indices::entries(_mm256_broadcastsi128_si256(self.0), shuffles);
            indices::write(
                shuffles,
                layout,
                base,
                out,
                #[inline(always)]
                |order| _mm256_shuffle_epi8(cells, order),
            );
        }
    }
}
