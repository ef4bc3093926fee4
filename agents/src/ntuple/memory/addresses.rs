//! The addresses of the weights that some boards look up.
//!
//! A [table](super::Table) reads them unchecked. What makes that sound is here: each address is held to
//! `last` as it is written, whatever the indexer gave.

use std::slice::from_raw_parts;

use g2048_env::Direction;
use g2048_env::fast::Board;
use g2048_env::features::{Indexer, Lanes, LookupLayout};

use super::HotWeights;
use super::spread::spread;

/// A buffer for the addresses of `N` boards of one network.
#[derive(Clone, Debug)]
pub struct Addresses<const N: usize = 1> {
    layout: LookupLayout,
    blocks: Box<[Lanes]>,
    scalars: Box<[u32]>,
    /// No address is above this.
    last: u32,
    /// The copy that stands in for the busy weights of this many stages.
    copy: Option<(HotWeights, u32)>,
}

/// One board's addresses, by kind.
#[derive(Clone, Copy, Debug)]
pub struct Lookups<'a> {
    pub(super) singles: &'a [Four],
    /// Entries that stand for two look-ups, each four followed by the addresses of their twins.
    pub(super) pairs: &'a [[Four; 2]],
    pub(super) scalars: &'a [u32],
    pub(super) last: u32,
}

/// Four addresses.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub struct Four([u32; 4]);

impl Addresses {
    /// For a table of so many entries.
    pub fn new(layout: LookupLayout, entries: usize) -> Addresses {
        let blocks = vec![Lanes::default(); layout.blocks()].into();
        let (scalars, last) = (vec![0; layout.scalars()].into(), (entries - 1) as u32);
        Addresses { layout, blocks, scalars, last, copy: None }
    }

    /// The same, but the busy weights of the first `stages` are those of a copy.
    pub fn diverted(self, copy: HotWeights, stages: usize) -> Addresses {
        Addresses { copy: Some((copy, stages as u32)), ..self }
    }

    /// The same for several boards.
    pub fn repeated<const N: usize>(&self) -> Addresses<N> {
        let (blocks, scalars) = (self.blocks.repeat(N).into(), self.scalars.repeat(N).into());
        Addresses { layout: self.layout, blocks, scalars, last: self.last, copy: self.copy }
    }
}

impl<const N: usize> Addresses<N> {
    /// Takes the addresses of the boards, and of a move from them if the tables are by move.
    #[inline(always)]
    pub fn write<B: Board>(
        &mut self,
        indexer: &Indexer,
        (boards, way): (&[B], Direction),
        stage_of: impl Fn(B) -> u32,
    ) {
        assert!(boards.len() <= N, "there are too many boards");
        let (last, copy) = (self.last, self.copy);
        B::unrolled(
            self.layout,
            #[inline(always)]
            |layout| {
                for (place, &board) in boards.iter().enumerate() {
                    let blocks = &mut self.blocks[place * layout.blocks()..][..layout.blocks()];
                    let stage = stage_of(board);
                    indexer.index(layout, board, stage, blocks);
                    match copy {
                        Some((copy, stages)) if stage < stages => {
                            map(blocks, |index| spread(copy.diverted(index)).min(last));
                        }
                        _ => map(blocks, |index| spread(index).min(last)),
                    }
                    if layout.scalars() > 0 {
                        let count = layout.scalars();
                        let scalars = &mut self.scalars[place * count..][..count];
                        write_scalars(indexer, ({ board }.bytes(), way), stage, scalars);
                    }
                }
            },
        );
    }

    /// Gives `work` the addresses of the board in each place. Make it `#[inline(always)]`, and its loops
    /// are unrolled for the usual networks.
    #[inline(always)]
    pub fn read<'a, B: Board, R>(&'a self, work: impl FnOnce(Boards<'a, N>) -> R) -> R {
        B::unrolled(
            self.layout,
            #[inline(always)]
            |layout| work(Boards { all: self, layout }),
        )
    }

    /// Copies one board's addresses.
    #[inline(always)]
    pub fn copy_to<B: Board>(&self, place: usize, out: &mut Addresses) {
        assert!((out.layout, out.last) == (self.layout, self.last), "they are of two networks");
        B::unrolled(
            self.layout,
            #[inline(always)]
            |layout| {
                let (blocks, scalars) = (layout.blocks(), layout.scalars());
                out.blocks[..blocks].copy_from_slice(&self.blocks[place * blocks..][..blocks]);
                if scalars > 0 {
                    out.scalars.copy_from_slice(&self.scalars[place * scalars..][..scalars]);
                }
            },
        );
    }
}

/// The compiler makes one vector operation of each block.
#[inline(always)]
fn map(blocks: &mut [Lanes], address: impl Fn(u32) -> u32) {
    for Lanes(lanes) in blocks {
        for lane in lanes {
            *lane = address(*lane);
        }
    }
}

#[cold]
#[inline(never)]
fn write_scalars(indexer: &Indexer, (ranks, way): (&[u8], Direction), stage: u32, out: &mut [u32]) {
    indexer.index_scalars(ranks, way, stage, out);
    out.iter_mut().for_each(|index| *index = spread(*index));
}

/// A buffer that is being read.
#[derive(Clone, Copy)]
pub struct Boards<'a, const N: usize> {
    all: &'a Addresses<N>,
    /// The buffer's own, but a constant for the usual networks.
    layout: LookupLayout,
}

impl<'a, const N: usize> Boards<'a, N> {
    /// The addresses of the board in a place below `N`.
    #[inline(always)]
    pub fn board(self, place: usize) -> Lookups<'a> {
        assert!(place < N, "there is no such place");
        let Boards { all, layout } = self;
        let (blocks, scalars) = (layout.blocks(), layout.scalars());
        // SAFETY: each of the `N` boards has its blocks, which are two fours without padding, and its
        // scalars.
        let (fours, scalars): (&[Four], _) = unsafe {
            (
                from_raw_parts(all.blocks.as_ptr().add(place * blocks).cast(), 2 * blocks),
                from_raw_parts(all.scalars.as_ptr().add(place * scalars), scalars),
            )
        };
        let pairs = fours[2 * layout.first_mirrored()..].as_chunks().0;
        Lookups { singles: &fours[..layout.single_fours()], pairs, scalars, last: all.last }
    }
}

impl Lookups<'_> {
    /// Whether some look-ups are in no four, which those of the usual networks never are.
    #[inline(always)]
    pub fn has_scalars(self) -> bool {
        !self.scalars.is_empty()
    }

    /// For each four of [`Table::pairs`](super::Table::pairs), which entries are their own twins: those
    /// whose cells read the same in both orders.
    #[inline(always)]
    pub fn own_twins(self) -> impl Iterator<Item = [bool; 4]> {
        self.pairs.iter().map(
            #[inline(always)]
            |[kept, twins]| {
                let ([a, b, c, d], twins) = (kept.get(), twins.get());
                [a == twins[0], b == twins[1], c == twins[2], d == twins[3]]
            },
        )
    }

    /// The addresses of the singles and the pairs.
    #[cfg(not(target_family = "wasm"))]
    pub fn addresses(self) -> impl Iterator<Item = usize> {
        self.singles.iter().chain(self.pairs.iter().map(|[kept, _]| kept)).flat_map(Four::get)
    }
}

impl Four {
    #[inline(always)]
    pub fn get(&self) -> [usize; 4] {
        if cfg!(not(target_arch = "x86_64")) {
            return self.0.map(|address| address as usize);
        }
        // Loads are the scarcest instructions in a look-up, so there are two and not four. They are
        // volatile, or the compiler would split them again, or pick them out of a vector.
        let halves = std::ptr::from_ref(self).cast::<u64>();
        // SAFETY: these are sixteen aligned bytes.
        let (front, back) = unsafe { (halves.read_volatile(), halves.add(1).read_volatile()) };
        [front as u32 as usize, (front >> 32) as usize, back as u32 as usize, (back >> 32) as usize]
    }
}
