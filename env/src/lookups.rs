//! A network's look-ups as byte shuffles: what the indexer compiles, and a board runs.

/// A shuffle entry that yields zero, on x86 and on Arm.
pub(crate) const NO_CELL: u8 = 0x80;

/// Eight indices: one vector register.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub struct Lanes(pub(crate) [u32; 8]);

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

/// Every look-up of a network.
#[derive(Clone, Debug)]
pub struct Lookups {
    pub(crate) blocks: Vec<Block>,
    /// The most cells in a tuple.
    pub(crate) longest: usize,
    /// The table entry of each rank, with its two high bits moved up to bit 4. Higher ranks read
    /// the last.
    pub(crate) halves: [u8; 32],
}

impl Lookups {
    /// The portable twin of the vector index code.
    #[inline(always)]
    pub(crate) fn write_plainly(&self, ranks: &[u8], base: u32, out: &mut [Lanes]) {
        // Low bits in the low half and high bits in the high half, so one sum gathers both.
        let mut halves = [0u32; NO_CELL as usize + 1];
        for (half, &rank) in halves.iter_mut().zip(ranks) {
            let entry = u32::from(self.halves[usize::from(rank.min(31))]);
            *half = entry & 3 | (entry >> 4) << 16;
        }
        let half = |cell: u8| halves[usize::from(cell.min(NO_CELL))];
        let gather = |[a, b, c, d]: [u8; 4]| half(a) | half(b) << 2 | half(c) << 4 | half(d) << 6;
        for (block, lanes) in self.blocks.iter().zip(out) {
            for (lane, index) in lanes.0.iter_mut().enumerate() {
                let mut both = gather(block.front[lane]);
                if self.longest > 4 {
                    both |= gather(block.back[lane]) << 8;
                }
                let within = both & 0xFFFF | (both >> 16) << block.shift[lane];
                *index = base.wrapping_add(block.offset[lane] + within);
            }
        }
    }
}
