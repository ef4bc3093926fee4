//! The packed board in NEON: one direction to a register, four indices to a register.
//!
//! The module is only compiled for targets that always have NEON.

use std::arch::aarch64::*;
use std::mem::transmute;

use crate::Grid;
use crate::board::shuffles::{Shuffles, order_twins};
use crate::board::{Afterstates, Board, Lanes, LookupLayout, Sealed, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(16))]
pub struct Packed([u8; 16]);

/// The first 16 bytes of a slice of plain integers.
#[inline(always)]
fn load<T: Copy>(values: &[T]) -> uint8x16_t {
    assert!(size_of_val(values) >= 16);
    // SAFETY: the length was checked, and callers pass integers, which have no padding.
    unsafe { vld1q_u8(values.as_ptr().cast()) }
}

/// Moves the bytes of each line `by` places away from its wall (towards it, if negative).
#[inline(always)]
fn shift(lines: uint8x16_t, by: i32) -> uint8x16_t {
    // SAFETY: NEON is present.
    unsafe { vreinterpretq_u8_u32(vshlq_u32(vreinterpretq_u32_u8(lines), vdupq_n_s32(8 * by))) }
}

/// Removes byte `k` from each line in which `gaps` marks it.
#[inline(always)]
fn close(lines: uint8x16_t, gaps: uint8x16_t, k: u32) -> uint8x16_t {
    // SAFETY: NEON is present.
    unsafe {
        let marked = vtstq_u32(vreinterpretq_u32_u8(gaps), vdupq_n_u32(0xFF << (8 * k)));
        let moving = vandq_u32(marked, vdupq_n_u32(u32::MAX << (8 * k)));
        vbslq_u8(vreinterpretq_u8_u32(moving), shift(lines, -1), lines)
    }
}

#[inline(always)]
fn slide(board: uint8x16_t, to_lines: &[u8; 16], from_lines: &[u8; 16]) -> (Packed, u64) {
    // SAFETY: NEON is present, and the transmute is between plain integers of equal size.
    unsafe {
        let lines = vqtbl1q_u8(board, load(to_lines));
        let gaps = vceqzq_u8(lines);
        let lines = close(close(close(lines, gaps, 2), gaps, 1), gaps, 0);

        let pairs = vbicq_u8(vceqq_u8(lines, shift(lines, -1)), vceqzq_u8(lines));
        // A pair merges unless the pair before it does; two rounds settle a line of four.
        let merges = vbicq_u8(pairs, shift(vbicq_u8(pairs, shift(pairs, 1)), 1));
        let partners = shift(merges, 1);
        let grown = vsubq_u8(lines, merges);
        let lines = close(close(vbicq_u8(grown, partners), partners, 2), partners, 1);

        // Bytes without a merge become -1, and a shift by that much gives 0. A shift reads only the
        // low byte of its count. Bytes 0 and 1 of a line never both merge, so one serves the two.
        let made = vornq_u8(grown, merges);
        let made = vreinterpretq_s64_u8(vandq_u8(made, shift(made, -1)));
        let one = vdupq_n_u64(1);
        let near = vaddq_u64(vshlq_u64(one, made), vshlq_u64(one, vshrq_n_s64::<16>(made)));
        let far = vaddq_u64(
            vshlq_u64(one, vshrq_n_s64::<32>(made)),
            vshlq_u64(one, vshrq_n_s64::<48>(made)),
        );
        let after = transmute::<uint8x16_t, [u8; 16]>(vqtbl1q_u8(lines, load(from_lines)));
        (Packed(after), vaddvq_u64(vaddq_u64(near, far)))
    }
}

/// For four look-ups, the two-bit fields of their cells side by side.
#[inline(always)]
fn gather(fields: uint8x16_t, front: uint8x16_t, back: uint8x16_t) -> uint32x4_t {
    // SAFETY: NEON is present.
    unsafe {
        let places = vreinterpretq_s8_u32(vdupq_n_u32(0x0604_0200));
        let front = vpaddlq_u8(vshlq_u8(vqtbl1q_u8(fields, front), places));
        let back = vpaddlq_u8(vshlq_u8(vqtbl1q_u8(fields, back), places));
        vpaddlq_u16(vsliq_n_u16::<8>(front, back))
    }
}

impl Board for Packed {
    #[inline(always)]
    fn unrolled<R>(layout: LookupLayout, work: impl FnOnce(LookupLayout) -> R) -> R {
        layout.unrolled(work)
    }

    #[inline(always)]
    fn from_grid(grid: &Grid) -> Packed {
        Packed(super::sixteen(grid))
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        &self.0
    }

    #[inline(always)]
    fn afterstates(self, shape: &Shape) -> Afterstates<Packed> {
        let board = load(&self.0);
        let slides =
            [0, 1, 2, 3].map(|way| slide(board, &shape.to_lines[way], &shape.from_lines[way]));
        Afterstates::new(self, slides.map(|slide| slide.0), slides.map(|slide| slide.1))
    }

    #[inline(always)]
    fn place(self, cell: u32, rank: u8) -> Packed {
        Packed((u128::from_le_bytes(self.0) | u128::from(rank) << (8 * cell)).to_le_bytes())
    }

    #[inline(always)]
    fn halve_above(self, rank: u8) -> Packed {
        Packed(self.0.map(|cell| cell - u8::from(cell > rank)))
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
        // SAFETY: NEON is present, and the transmute is between plain integers of equal size.
        unsafe {
            let map = uint8x16x2_t(load(&shuffles.halves), load(&shuffles.halves[16..]));
            let entries = vqtbl2q_u8(map, vminq_u8(load(&self.0), vdupq_n_u8(31)));
            let (low, high) = (vandq_u8(entries, vdupq_n_u8(3)), vshrq_n_u8::<4>(entries));
            for (block, lanes) in shuffles.blocks.iter().zip(&mut *out) {
                for (lane, four) in [0, 4].into_iter().zip(lanes.0.as_chunks_mut().0) {
                    let (front, back) = (load(&block.front[lane..]), load(&block.back[lane..]));
                    let by = vreinterpretq_s32_u8(load(&block.shift[lane..]));
                    let within = vorrq_u32(
                        gather(low, front, back),
                        vshlq_u32(gather(high, front, back), by),
                    );
                    let start = vaddq_u32(
                        vdupq_n_u32(base),
                        vreinterpretq_u32_u8(load(&block.offset[lane..])),
                    );
                    *four = transmute::<uint32x4_t, [u32; 4]>(vaddq_u32(start, within));
                }
            }
        }
        order_twins(&mut out[layout.first_mirrored()..]);
    }
}
