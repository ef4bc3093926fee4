//! A network's look-ups as byte shuffles: what the indexer compiles, and a board runs.

use crate::busy::diverted;
use crate::form::Form;
use crate::spread::mixed;

/// A shuffle entry that yields zero, on x86 and on Arm.
pub(crate) const NO_CELL: u8 = 0x80;

/// Eight indices: one vector register.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub struct Lanes(pub(crate) [u32; 8]);

/// Where a board's indices count from.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    /// The first index of its stage.
    pub(crate) base: u32,
    /// The first index of the copy that busy entries are [diverted] to.
    pub(crate) copy: Option<u32>,
}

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
pub struct Lookups {
    pub(crate) blocks: Vec<Block>,
    /// The same again, if the form [is of sixes](Form::is_sixes).
    #[cfg(target_arch = "x86_64")]
    pub(crate) sixes: Vec<Sixes>,
    pub(crate) form: Form,
    /// The bits that [`mixed`] changes in each index.
    pub(crate) mixed: u32,
    /// The table entry of each rank, with its two high bits moved up to bit 4. Higher ranks read
    /// the last.
    pub(crate) halves: [u8; 32],
}

impl Lookups {
    pub(crate) fn new(blocks: Vec<Block>, form: Form, halves: [u8; 32]) -> Lookups {
        Lookups {
            #[cfg(target_arch = "x86_64")]
            sixes: match form.is_sixes() {
                true => blocks.as_chunks().0.iter().map(Sixes::new).collect(),
                false => Vec::new(),
            },
            blocks,
            form,
            mixed: 0,
            halves,
        }
    }

    /// The portable twin of the vector index code.
    #[inline(always)]
    pub(crate) fn write_plainly(&self, ranks: &[u8], origin: Origin, out: &mut [Lanes]) {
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
                if self.form.is_long() {
                    both |= gather(block.back[lane]) << 8;
                }
                let within = both & 0xFFFF | (both >> 16) << block.shift[lane];
                *index = origin.base.wrapping_add(block.offset[lane] + within);
            }
        }
        self.finish(origin, out);
    }

    /// Puts the lower of each two twins first, and makes addresses of the indices.
    #[inline(always)]
    pub(crate) fn finish(&self, origin: Origin, out: &mut [Lanes]) {
        for Lanes(lanes) in &mut out[self.form.first_mirrored()..] {
            let both = *lanes;
            for lane in 0..4 {
                (lanes[lane], lanes[lane + 4]) =
                    (both[lane].min(both[lane + 4]), both[lane].max(both[lane + 4]));
            }
        }
        if let Some(first) = origin.copy {
            for Lanes(lanes) in &mut *out {
                *lanes = lanes.map(|index| diverted(index, first));
            }
        }
        for Lanes(lanes) in out.iter_mut().filter(|_| self.mixed != 0) {
            *lanes = lanes.map(|index| mixed(index, self.mixed));
        }
    }
}
