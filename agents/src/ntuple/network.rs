//! The weights, their stages, and the counters of temporal coherence.

use std::sync::atomic::{AtomicU32, Ordering};

use g2048_env::Direction;
use g2048_env::fast::Board;
use g2048_env::features::Indexer;
use g2048_tables::MemoryError;

use super::Design;
use super::memory::{Addresses, HotWeights, Lookups, Number, Table, out_of_line, scalar};

/// An n-tuple network. Threads may read and train it at once. The [module](super) has an example.
pub struct Network {
    design: Design,
    indexer: Indexer,
    pub(super) weights: Table<1>,
    /// The last stage in use. Boards of later stages read its tables until theirs are promoted.
    last_open: AtomicU32,
    /// How often a stage has been cleared.
    clearings: AtomicU32,
}

/// For each weight, the sum of its errors and the sum of their sizes. They lie apart from the
/// weights, so that choosing a move reads a third as much memory.
pub struct Coherence(pub(super) Table<2>);

impl Coherence {
    /// Zeroed counters for a network.
    pub fn new(network: &Network) -> Result<Coherence, MemoryError> {
        Table::new(network.weights.entries().len() as u64).map(Coherence)
    }

    /// Zeroes the counters, which also makes the system hand over their pages.
    pub fn clear(&self) {
        self.0.entries().as_flattened().iter().for_each(|number| number.set(0.0));
    }

    /// Sets the counters as if each weight's errors had long cancelled out, for a network that has learned
    /// already. With zeroed ones its first steps would be whole, and their noise would undo much of that.
    /// Errors that keep their sign still bring a weight back to whole steps.
    #[cfg(not(target_family = "wasm"))]
    pub fn settle(&self, network: &Network) {
        /// The sum of the errors so far, in typical values of a board.
        const HISTORY: f64 = 50.0;
        let learned = network.open_weights().filter(|&weight| weight != 0.0);
        let (sum, count) =
            learned.fold((0.0, 0.0), |(sum, count), it| (sum + f64::from(it.abs()), count + 1.0));
        let value = sum / f64::max(count, 1.0) * network.design.tuples.lookups() as f64;
        self.0.entries().iter().for_each(|[_, absolute]| absolute.set((HISTORY * value) as f32));
    }

    pub(crate) fn table(&self, network: &Network, stage: usize, tuple: usize) -> PlainTable<'_, 2> {
        network.slice(&self.0, stage, tuple)
    }
}

impl Network {
    /// A network of zeros, with its first stage open.
    ///
    /// # Panics
    /// If the design fails [`Design::check`]. One from [`Design::new`] passes.
    pub fn new(design: Design) -> Result<Network, MemoryError> {
        if let Err(error) = design.check() {
            panic!("the design's `{}` cannot be built: {error}", error.field);
        }
        Ok(Network {
            indexer: Indexer::new(&design.tuples, &design.ranks),
            weights: Table::new(HotWeights::of(&design).map_or(design.weights(), HotWeights::end))?,
            last_open: AtomicU32::new(0),
            clearings: AtomicU32::new(0),
            design,
        })
    }

    /// A copy of the open stages.
    pub fn copy(&self) -> Result<Network, MemoryError> {
        let copy = Network::new(self.open_design())?;
        copy.last_open.store(self.open_stages() as u32 - 1, Ordering::Release);
        for ([from], [to]) in self.weights.entries().iter().zip(copy.weights.entries()) {
            to.set(from.get());
        }
        Ok(copy)
    }

    /// What the network looks at.
    #[inline(always)]
    pub fn design(&self) -> &Design {
        &self.design
    }

    /// The same weights, for play on boards that are not downgraded.
    #[must_use]
    pub fn without_downgrading(mut self) -> Network {
        self.design.downgrading.threshold = None;
        self
    }

    /// Gives every board of the first stage this value.
    pub fn fill(&self, board_value: f32) {
        self.fill_stage(0, board_value);
    }

    fn fill_stage(&self, stage: usize, board_value: f32) {
        let weight = board_value / self.design.tuples.lookups() as f32;
        self.stage(stage).for_each(|[number]| number.set(weight));
    }

    /// The number of stages in use.
    #[inline(always)]
    pub fn open_stages(&self) -> usize {
        self.last_open.load(Ordering::Acquire) as usize + 1
    }

    /// The design without the stages that are not open.
    pub fn open_design(&self) -> Design {
        let stages = self.design.stages[..self.open_stages() - 1].to_vec();
        Design { stages, ..self.design.clone() }
    }

    /// The weights of the open stages, by index.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn open_weights(&self) -> impl ExactSizeIterator<Item = f32> {
        let length = self.open_stages() * self.indexer.length() as usize;
        (0..length).map(|index| self.weights.entry(index)[0].get())
    }

    /// Opens the next stage with a copy of the last open one's weights.
    ///
    /// # Panics
    /// If all stages are open.
    pub fn promote(&self) {
        let next = self.open_stages();
        for ([from], [to]) in self.stage(next - 1).zip(self.stage(next)) {
            to.set(from.get());
        }
        self.last_open.store(next as u32, Ordering::Release);
    }

    /// Opens the next stage with this value for every board: an optimistic start of its own.
    ///
    /// # Panics
    /// If all stages are open.
    pub fn promote_to(&self, board_value: f32) {
        let next = self.open_stages();
        self.fill_stage(next, board_value);
        self.last_open.store(next as u32, Ordering::Release);
    }

    /// Zeroes the weights and counters of the last open stage, unless that is the first.
    pub fn clear_last_stage(&self, coherence: Option<&Coherence>) {
        let stage = self.open_stages() - 1;
        for tuple in (0..self.design.tuples.table_lengths().count()).filter(|_| stage > 0) {
            self.table(stage, tuple).fill_by_index(|_| [0.0]);
            if let Some(coherence) = coherence {
                coherence.table(self, stage, tuple).fill_by_index(|_| [0.0; 2]);
            }
        }
        self.clearings.fetch_add(1, Ordering::Release);
    }

    pub(super) fn clearings(&self) -> u32 {
        self.clearings.load(Ordering::Acquire)
    }

    fn stage(&self, stage: usize) -> impl Iterator<Item = &[Number; 1]> {
        let length = self.indexer.length() as usize;
        (stage * length..(stage + 1) * length).map(|index| self.weights.entry(index))
    }

    /// A buffer for one board's addresses.
    pub(super) fn address_buffer(&self) -> Addresses {
        Addresses::new(self.indexer.layout(), self.weights.entries().len())
    }

    /// Finds the weights of a board, and of a move if the tables are by move.
    #[inline(always)]
    pub(super) fn locate<B: Board>(&self, board: B, way: Direction, out: &mut Addresses) {
        out.write(&self.indexer, (&[board], way), |board| self.stage_of(board) as u32);
    }

    /// Finds the weights of some afterstates, and starts fetching them from memory.
    #[inline(always)]
    pub(super) fn fetch<B: Board, const N: usize>(&self, boards: &[B], out: &mut Addresses<N>) {
        out.write(
            &self.indexer,
            (boards, Direction::Up),
            #[inline(always)]
            |board| self.stage_of(board) as u32,
        );
        // With nothing between them, more of the misses are under way at once.
        self.weights.prefetch::<B, N>(out, boards.len());
    }

    /// The values of the afterstates that were [fetched](Network::fetch).
    #[inline(always)]
    pub(super) fn values<B: Board, const N: usize>(
        &self,
        boards: &[B],
        fetched: &Addresses<N>,
        values: &mut [f32],
    ) {
        fetched.read::<B, _>(
            #[inline(always)]
            |all| {
                for (place, value) in values.iter_mut().enumerate().take(boards.len()) {
                    *value = self.sum_of(all.board(place));
                }
            },
        );
        if self.design.goal.is_some() {
            for (&board, value) in boards.iter().zip(values) {
                if self.design.has_won(board) {
                    *value = 1.0;
                }
            }
        }
    }

    /// The stage whose tables a board reads.
    #[inline(always)]
    pub fn stage_of<B: Board>(&self, board: B) -> usize {
        if self.design.stages.is_empty() {
            return 0;
        }
        self.design.stage_of(board).min(self.open_stages() - 1)
    }

    /// The sum of a board's weights.
    #[inline(always)]
    pub(super) fn sum<B: Board>(&self, addresses: &Addresses) -> f32 {
        addresses.read::<B, _>(
            #[inline(always)]
            |all| self.sum_of(all.board(0)),
        )
    }

    /// Every path adds them in this one order.
    #[inline(always)]
    pub(super) fn sum_of(&self, board: Lookups<'_>) -> f32 {
        let chain =
            |[[a], [b], [c], [d]]: [&[Number; 1]; 4]| scalar(a.get() + b.get() + c.get() + d.get());
        let (pairs, singles) = (self.weights.pairs(board), self.weights.singles(board));
        let mut sum = 0.0;
        for four in pairs {
            sum += chain(four);
        }
        sum *= 2.0;
        for four in singles {
            sum += chain(four);
        }
        if board.has_scalars() {
            let rest =
                move || self.weights.scalars(board).map(|[weight]| weight.get()).sum::<f32>();
            sum += out_of_line(rest);
        }
        sum
    }

    /// Adds `step` for each look-up, so a weight that is looked up twice gains twice.
    #[inline(always)]
    pub(super) fn add(&self, board: Lookups<'_>, step: f32) {
        let add = move |[weight]: &[Number; 1]| weight.set(weight.get() + step);
        let (pairs, singles) = (self.weights.pairs(board), self.weights.singles(board));
        for four in singles {
            four.into_iter().for_each(add);
        }
        for (four, own_twins) in pairs.zip(board.own_twins()) {
            for k in 0..4 {
                // An entry that is its own twin gains twice. Minus zero changes no number.
                let ([weight], again) = (four[k], [-0.0, step][usize::from(own_twins[k])]);
                weight.set(weight.get() + step + again);
            }
        }
        if board.has_scalars() {
            out_of_line(move || self.weights.scalars(board).for_each(add));
        }
    }

    /// A copy of one table of an open stage, in the plain order of files.
    /// [`Tuples::table_names`](g2048_env::Tuples::table_names) lists a stage's tables.
    pub fn weights(&self, stage: usize, table: usize) -> Vec<f32> {
        let table = self.table(stage, table);
        (0..table.len()).map(|plain| table.get(plain)[0]).collect()
    }

    /// Overwrites that table. Two entries that are always read together become their mean.
    ///
    /// # Panics
    /// If the table has another length.
    pub fn set_weights(&self, stage: usize, table: usize, weights: &[f32]) {
        let table = self.table(stage, table);
        assert_eq!(table.len(), weights.len(), "the table has another length");
        weights.iter().enumerate().for_each(|(plain, &weight)| table.set(plain, [weight]));
    }

    pub(crate) fn table(&self, stage: usize, tuple: usize) -> PlainTable<'_, 1> {
        self.slice(&self.weights, stage, tuple)
    }

    fn slice<'a, const N: usize>(
        &self,
        all: &'a Table<N>,
        stage: usize,
        tuple: usize,
    ) -> PlainTable<'a, N> {
        let before: u64 = self.design.tuples.table_lengths().take(tuple).sum();
        let start = stage as u64 * self.indexer.length() + before;
        let length = self.design.tuples.table_lengths().nth(tuple).expect("there is such a table");
        let cells = length.ilog(16) as usize;
        let twin = |plain| self.indexer.twin_of(tuple, plain).unwrap_or(plain);
        let locate = |plain| {
            [
                self.indexer.place_of(tuple, plain),
                self.indexer.place_of(tuple, twin(plain)),
                twin(plain),
            ]
        };
        let locations = |count: usize, shift: usize| {
            (0..1u32 << (4 * count)).map(|plain| locate(plain << shift)).collect()
        };
        PlainTable {
            all,
            indices: start as usize..(start + length) as usize,
            near: locations(cells.min(4), 0),
            far: locations(cells.saturating_sub(4), 16),
        }
    }
}

/// One tuple's table, seen in the plain index order of files. Twins share one entry in memory.
pub(crate) struct PlainTable<'a, const N: usize> {
    all: &'a Table<N>,
    indices: std::ops::Range<usize>,
    /// For the first four cells' bits and for the others': their place, their twin's place,
    /// and their twin's plain index. Without a mirror, an entry is its own twin.
    near: Vec<[u32; 3]>,
    far: Vec<[u32; 3]>,
}

impl<const N: usize> PlainTable<'_, N> {
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// The entry, and the plain index of its twin.
    #[inline]
    fn entry(&self, plain: usize) -> (&[Number; N], usize) {
        let (near, far) = (self.near[plain & 0xFFFF], self.far[plain >> 16]);
        let place = (near[0] | far[0]).min(near[1] | far[1]);
        (self.all.entry(self.indices.start + place as usize), (near[2] | far[2]) as usize)
    }

    #[inline]
    pub fn get(&self, plain: usize) -> [f32; N] {
        self.entry(plain).0.each_ref().map(Number::get)
    }

    /// For filling a table in rising order. Twins that differ, as after another program's threads,
    /// become their mean, which keeps every board's value.
    #[inline]
    pub fn set(&self, plain: usize, values: [f32; N]) {
        let (entry, twin) = self.entry(plain);
        for (number, value) in entry.iter().zip(values) {
            number.set(if twin < plain { number.get().midpoint(value) } else { value });
        }
    }

    /// Overwrites every entry, by its index within the table.
    pub fn fill_by_index(&self, values: impl Fn(usize) -> [f32; N]) {
        for (place, index) in self.indices.clone().enumerate() {
            let entry = self.all.entry(index);
            entry.iter().zip(values(place)).for_each(|(number, value)| number.set(value));
        }
    }

    /// Adds to an entry. One that is shared with its twin takes half, to the same effect on values.
    #[inline]
    pub fn add(&self, plain: usize, values: [f32; N]) {
        let (entry, twin) = self.entry(plain);
        for (number, value) in entry.iter().zip(values) {
            number.set(number.get() + if twin == plain { value } else { value / 2.0 });
        }
    }
}

#[test]
fn clearing_the_last_stage_leaves_the_others() {
    let tuples = g2048_env::Tuples::new(Default::default(), vec![vec![0, 1]]).unwrap();
    let network = Network::new(Design { stages: vec![128], ..Design::new(tuples) }).unwrap();
    let coherence = Coherence::new(&network).unwrap();
    network.fill(8.0);
    network.clear_last_stage(Some(&coherence));
    network.promote();
    (0..2).for_each(|stage| coherence.table(&network, stage, 0).set(7, [1.0, 2.0]));
    network.clear_last_stage(Some(&coherence));
    let entry =
        |stage| (network.table(stage, 0).get(7), coherence.table(&network, stage, 0).get(7));
    assert_eq!([0, 1].map(entry), [([1.0], [1.0, 2.0]), ([0.0], [0.0, 0.0])]);
}
