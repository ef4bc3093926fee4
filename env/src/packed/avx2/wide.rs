//! Boards of up to 8x8 in two registers. A line takes eight bytes, so a register slides four.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{from_byte, indices, load, nth_bit, tiles, with_features};
use crate::board::shuffles::Shuffles;
use crate::board::{Afterstates, Board, Lanes, LookupLayout, Sealed, Shape};
use crate::{Direction, Grid};

/// Aligned to 8 only, so that its length does not cost a third register's room.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(8))]
pub struct Wide {
    ranks: [u8; 64],
    /// The cells, rounded up to a multiple of 16.
    length: usize,
}

type Halves = [__m256i; 2];

/// 64 bytes, ready to be shuffled: each 16 of them in both lanes of a register.
#[derive(Clone, Copy)]
struct Source([__m256i; 4]);

impl Source {
    #[inline(always)]
    fn new([low, high]: Halves) -> Source {
        // SAFETY: AVX2 is present.
        unsafe {
            Source([
                _mm256_permute2x128_si256::<0x00>(low, low),
                _mm256_permute2x128_si256::<0x11>(low, low),
                _mm256_permute2x128_si256::<0x00>(high, high),
                _mm256_permute2x128_si256::<0x11>(high, high),
            ])
        }
    }

    /// The bytes with the numbers in `order`, which are below 32, from one half.
    #[inline(always)]
    fn pick_in(&self, half: usize, order: __m256i) -> __m256i {
        // SAFETY: AVX2 is present.
        unsafe {
            _mm256_blendv_epi8(
                _mm256_shuffle_epi8(self.0[2 * half], order),
                _mm256_shuffle_epi8(self.0[2 * half + 1], order),
                _mm256_slli_epi16::<3>(order),
            )
        }
    }

    #[inline(always)]
    fn pick(&self, order: __m256i) -> __m256i {
        let (low, high) = (self.pick_in(0, order), self.pick_in(1, order));
        // SAFETY: AVX2 is present.
        unsafe { _mm256_blendv_epi8(low, high, _mm256_slli_epi16::<2>(order)) }
    }
}

static FROM_BYTE: [[u8; 32]; 7] = {
    let mut orders = [[0; 32]; 7];
    let mut k = 0;
    while k < 7 {
        orders[k] = from_byte(8, k);
        k += 1;
    }
    orders
};

/// Removes each byte before the `LONGEST` one that `gaps` marks, from `first` on.
#[inline(always)]
fn close<const LONGEST: usize>(mut lines: __m256i, gaps: __m256i, first: usize) -> __m256i {
    for order in FROM_BYTE[first..LONGEST - 1].iter().rev() {
        // SAFETY: AVX2 is present.
        unsafe {
            let moving = _mm256_shuffle_epi8(gaps, load(order));
            lines = _mm256_blendv_epi8(lines, _mm256_srli_epi64::<8>(lines), moving);
        }
    }
    lines
}

/// Slides four lines of up to `LONGEST` cells. Returns them with their rewards.
#[inline(always)]
fn slide<const LONGEST: usize>(lines: __m256i) -> (__m256i, __m256i) {
    // SAFETY: AVX2 is present.
    unsafe {
        let zero = _mm256_setzero_si256();
        let lines = close::<LONGEST>(lines, _mm256_cmpeq_epi8(lines, zero), 0);
        let same = _mm256_cmpeq_epi8(lines, _mm256_srli_epi64::<8>(lines));
        let pairs = _mm256_andnot_si256(_mm256_cmpeq_epi8(lines, zero), same);
        // A pair merges unless the pair before it does. Each round settles one more.
        let mut merges = pairs;
        for _ in 2..LONGEST {
            merges = _mm256_andnot_si256(_mm256_slli_epi64::<8>(merges), pairs);
        }
        let (partners, grown) = (_mm256_slli_epi64::<8>(merges), _mm256_sub_epi8(lines, merges));

        // Neighbours never both merge, so one byte serves two. Without a merge it is 255, and a
        // shift by that much gives 0.
        let made = _mm256_or_si256(grown, _mm256_cmpeq_epi8(merges, zero));
        let mut made = _mm256_and_si256(made, _mm256_srli_epi16::<8>(made));
        let (one, byte, mut rewards) = (_mm256_set1_epi64x(1), _mm256_set1_epi64x(0xFF), zero);
        for _ in 0..LONGEST / 2 {
            rewards =
                _mm256_add_epi64(rewards, _mm256_sllv_epi64(one, _mm256_and_si256(made, byte)));
            made = _mm256_srli_epi64::<16>(made);
        }
        (close::<LONGEST>(_mm256_andnot_si256(partners, grown), partners, 1), rewards)
    }
}

impl Wide {
    /// Out of line, as [`Wide::slides`] is: a call costs little beside a large board's look-ups.
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn indices(&self, shuffles: &Shuffles, layout: LookupLayout, base: u32, out: &mut [Lanes]) {
        let [low, high] = self.halves();
        let cells =
            Source::new([indices::entries(low, shuffles), indices::entries(high, shuffles)]);
        if self.length <= 32 {
            indices::write(shuffles, layout, base, out, |order| cells.pick_in(0, order));
        } else {
            indices::write(shuffles, layout, base, out, |order| cells.pick(order));
        }
    }

    #[inline(always)]
    fn halves(&self) -> Halves {
        [load(&self.ranks), load(&self.ranks[32..])]
    }

    #[inline(always)]
    fn with(self, halves: Halves) -> Wide {
        // SAFETY: these are plain integers of equal size.
        Wide { ranks: unsafe { transmute::<Halves, [u8; 64]>(halves) }, ..self }
    }

    /// With lines of up to 5, all cells are in the first half.
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn slides<const LONGEST: usize>(self, shape: &Shape) -> Afterstates<Wide> {
        let cells = Source::new(self.halves());
        let pick = |order| if LONGEST <= 5 { cells.pick_in(0, order) } else { cells.pick(order) };
        let (mut boards, mut rewards) = ([self; 4], [0; 4]);
        for way in Direction::ALL.map(Direction::index) {
            let (to, from) = (&shape.to_wide_lines[way], &shape.from_wide_lines[way]);
            let (near, near_rewards) = slide::<LONGEST>(pick(load(to)));
            let (far, far_rewards) = slide::<LONGEST>(pick(load(&to[32..])));
            let lines = Source::new([near, far]);
            let rest =
                if LONGEST <= 5 { _mm256_setzero_si256() } else { lines.pick(load(&from[32..])) };
            boards[way] = self.with([lines.pick(load(from)), rest]);
            let fours = _mm256_add_epi64(near_rewards, far_rewards);
            let twos =
                _mm_add_epi64(_mm256_castsi256_si128(fours), _mm256_extracti128_si256::<1>(fours));
            rewards[way] =
                _mm_cvtsi128_si64(_mm_add_epi64(twos, _mm_unpackhi_epi64(twos, twos))) as u64;
        }
        Afterstates::new(self, boards, rewards)
    }
}

impl PartialEq for Wide {
    #[inline(always)]
    fn eq(&self, other: &Wide) -> bool {
        let ([a, b], [c, d]) = (self.halves(), other.halves());
        // SAFETY: AVX2 is present.
        unsafe {
            let differences = _mm256_or_si256(_mm256_xor_si256(a, c), _mm256_xor_si256(b, d));
            _mm256_testz_si256(differences, differences) == 1
        }
    }
}

impl Eq for Wide {}

impl Board for Wide {
    #[inline(always)]
    fn tuned<R>(work: impl FnOnce() -> R) -> R {
        // SAFETY: the features are present.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn from_grid(grid: &Grid) -> Wide {
        Wide { ranks: grid.ranks, length: grid.bytes().len() }
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        &self.ranks[..self.length]
    }

    #[inline(always)]
    fn write_to(self, grid: &mut Grid) {
        grid.ranks = self.ranks;
    }

    #[inline(always)]
    fn afterstates(self, shape: &Shape) -> Afterstates<Wide> {
        // SAFETY: the features are present.
        unsafe {
            match shape.size.rows().max(shape.size.columns()) {
                ..=5 => self.slides::<5>(shape),
                6 => self.slides::<6>(shape),
                _ => self.slides::<8>(shape),
            }
        }
    }

    #[inline(always)]
    fn place(self, cell: u32, rank: u8) -> Wide {
        let [low, high] = self.halves();
        // SAFETY: AVX2 is present.
        unsafe {
            const STEP: i64 = 0x0808_0808_0808_0808;
            const FIRST: i64 = 0x0706_0504_0302_0100;
            let cells = _mm256_setr_epi64x(FIRST, FIRST + STEP, FIRST + 2 * STEP, FIRST + 3 * STEP);
            let in_low = _mm256_cmpeq_epi8(cells, _mm256_set1_epi8(cell as i8));
            let in_high = _mm256_cmpeq_epi8(cells, _mm256_set1_epi8(cell as i8 - 32));
            let rank = _mm256_set1_epi8(rank as i8);
            self.with([
                _mm256_blendv_epi8(low, rank, in_low),
                _mm256_blendv_epi8(high, rank, in_high),
            ])
        }
    }

    #[inline(always)]
    fn halve_above(self, rank: u8) -> Wide {
        Wide { ranks: self.ranks.map(|cell| cell - u8::from(cell > rank)), ..self }
    }

    #[inline(always)]
    fn empty_mask(self, shape: &Shape) -> u64 {
        let [low, high] = self.halves();
        // SAFETY: AVX2 is present.
        unsafe {
            let low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(low, _mm256_setzero_si256()));
            let high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(high, _mm256_setzero_si256()));
            (u64::from(low as u32) | u64::from(high as u32) << 32) & shape.all_cells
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

impl Sealed for Wide {
    #[inline(always)]
    fn write_indices(
        &self,
        shuffles: &Shuffles,
        layout: LookupLayout,
        base: u32,
        out: &mut [Lanes],
    ) {
        // SAFETY: the features are present.
        unsafe { self.indices(shuffles, layout, base, out) }
    }
}
