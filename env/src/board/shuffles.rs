//! A network's look-ups as byte shuffles: what the indexer compiles, and a board runs.

use super::layout::{Lanes, LookupLayout};

/// A shuffle entry that yields zero, on x86 and on Arm.
pub(crate) const NO_CELL: u8 = 0x80;

/// Eight look-ups. Unused bytes are [`NO_CELL`].
#[derive(Clone, Debug)]
#[repr(C, align(32))]
pub(crate) struct Block {
    /// Cells 0 to 3 of each look-up.
    pub front: [[u8; 4]; 8],
    /// Cells 4 to 7.
    pub back: [[u8; 4]; 8],
    /// Where the high bits start: twice the number of cells.
    pub shift: [u32; 8],
    /// Where the table starts.
    pub offset: [u32; 8],
}

/// Four blocks of six-cell tuples, a byte a look-up, in the order that unpacking bytes to indices undoes.
#[derive(Clone, Debug)]
#[repr(C, align(32))]
#[cfg(target_arch = "x86_64")]
pub(crate) struct Sixes {
    pub cells: [[u8; 32]; 6],
    /// The top byte of each offset. The others are zero.
    pub tables: [u8; 32],
}

#[cfg(target_arch = "x86_64")]
impl Sixes {
    pub fn new(blocks: &[Block; 4]) -> Sixes {
        use std::array::from_fn;
        let at = |byte: usize| (&blocks[byte % 16 / 4], byte / 16 * 4 + byte % 4);
        let cell = |position: usize, (block, lane): (&Block, usize)| {
            [block.front, block.back][position / 4][lane][position % 4]
        };
        Sixes {
            cells: from_fn(|position| from_fn(|byte| cell(position, at(byte)))),
            tables: from_fn(at).map(|(block, lane)| (block.offset[lane] >> 24) as u8),
        }
    }
}

/// Every look-up of a network.
#[derive(Clone, Debug)]
pub struct Shuffles {
    pub(crate) blocks: Vec<Block>,
    /// The same again, for a layout [of sixes](LookupLayout::is_sixes).
    #[cfg(target_arch = "x86_64")]
    pub(crate) sixes: Vec<Sixes>,
    /// The table entry of each rank, with its two high bits moved up to bit 4. Higher ranks read
    /// the last.
    pub(crate) halves: [u8; 32],
}

impl Shuffles {
    pub(crate) fn new(blocks: Vec<Block>, halves: [u8; 32]) -> Shuffles {
        Shuffles {
            #[cfg(target_arch = "x86_64")]
            sixes: blocks.as_chunks().0.iter().map(Sixes::new).collect(),
            blocks,
            halves,
        }
    }

    /// The portable twin of the vector index code.
    pub(crate) fn write(&self, ranks: &[u8], layout: LookupLayout, base: u32, out: &mut [Lanes]) {
        // Low bits in the low half and high bits in the high half, so one sum gathers both.
        let mut halves = [0u32; NO_CELL as usize + 1];
        for (half, &rank) in halves.iter_mut().zip(ranks) {
            let entry = u32::from(self.halves[usize::from(rank.min(31))]);
            *half = entry & 3 | (entry >> 4) << 16;
        }
        let half = |cell: u8| halves[usize::from(cell.min(NO_CELL))];
        let gather = |[a, b, c, d]: [u8; 4]| half(a) | half(b) << 2 | half(c) << 4 | half(d) << 6;
        for (block, lanes) in self.blocks.iter().zip(&mut *out) {
            for (lane, index) in lanes.0.iter_mut().enumerate() {
                let mut both = gather(block.front[lane]);
                if layout.is_long() {
                    both |= gather(block.back[lane]) << 8;
                }
                let within = both & 0xFFFF | (both >> 16) << block.shift[lane];
                *index = base.wrapping_add(block.offset[lane] + within);
            }
        }
        order_twins(&mut out[layout.first_mirrored()..]);
    }
}

/// Puts the lower of each two twins first.
#[inline(always)]
pub(crate) fn order_twins(blocks: &mut [Lanes]) {
    for Lanes(lanes) in blocks {
        let both = *lanes;
        for lane in 0..4 {
            (lanes[lane], lanes[lane + 4]) =
                (both[lane].min(both[lane + 4]), both[lane].max(both[lane + 4]));
        }
    }
}
