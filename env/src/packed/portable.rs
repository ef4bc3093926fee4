//! The packed board in ordinary integer code, a line to a `u32`.

use crate::Grid;
use crate::board::{Afterstates, Board, Sealed, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(16))]
pub struct Packed([u8; 16]);

#[inline(always)]
fn shuffle(bytes: &[u8; 16], order: &[u8; 16]) -> [u8; 16] {
    order.map(|from| if from < 16 { bytes[usize::from(from)] } else { 0 })
}

/// Removes byte `k` if `remove`, moving the later bytes down.
#[inline(always)]
fn close(line: u32, k: u32, remove: bool) -> u32 {
    let moving = (u32::MAX << (8 * k)) * u32::from(remove);
    line & !moving | (line >> 8) & moving
}

#[inline(always)]
fn slide(mut line: u32, reward: &mut u64) -> u32 {
    let rank = |line: u32, k: u32| (line >> (8 * k)) & 0xFF;
    for k in [2, 1, 0] {
        line = close(line, k, rank(line, k) == 0);
    }
    for k in [0, 1, 2] {
        let merges = (rank(line, k) != 0) & (rank(line, k) == rank(line, k + 1));
        line = close(line, k + 1, merges) + (u32::from(merges) << (8 * k));
        *reward += u64::from(merges) << rank(line, k);
    }
    line
}

impl Sealed for Packed {}

impl Board for Packed {
    #[inline(always)]
    fn from_grid(grid: &Grid) -> Packed {
        Packed(super::sixteen(grid))
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        &self.0
    }

    fn afterstates(self, shape: &Shape) -> Afterstates<Packed> {
        let mut rewards = [0; 4];
        let boards = std::array::from_fn(|direction| {
            let mut lines = shuffle(&self.0, &shape.to_lines[direction]);
            for line in lines.as_chunks_mut().0 {
                *line = slide(u32::from_le_bytes(*line), &mut rewards[direction]).to_le_bytes();
            }
            Packed(shuffle(&lines, &shape.from_lines[direction]))
        });
        Afterstates::new(self, boards, rewards)
    }

    #[inline(always)]
    fn place(mut self, cell: u32, rank: u8) -> Packed {
        self.0[cell as usize] = rank;
        self
    }

    #[inline(always)]
    fn halve_above(self, rank: u8) -> Packed {
        Packed(self.0.map(|cell| cell - u8::from(cell > rank)))
    }
}
