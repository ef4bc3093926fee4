//! A network as an evaluator.

use std::sync::Arc;

use g2048_env::fast::{Batch, Board, Indices};

use super::Network;
use crate::{Evaluator, Scoring};

/// A search's leaves are fetched this many at a time, which is usually all of a chance node's.
const BATCH: usize = 32;
/// With more look-ups a board, two games push each other's weights out of the nearest cache.
const RELAY_LOOKUPS: usize = 32;

/// Up to `N` boards whose weights are on their way from memory.
pub(super) struct Lookahead<const N: usize = 4>(pub Batch<N>);

impl<const N: usize> Lookahead<N> {
    pub fn new(room: &Indices) -> Self {
        Lookahead(Batch::new(room))
    }

    /// Starts fetching the boards' weights.
    #[inline(always)]
    pub fn fetch_all<B: Board>(&mut self, network: &Network, boards: &[B]) {
        network.index_all(boards, &mut self.0);
        // With nothing between them, more of the misses are under way at once.
        network.weights.prefetch(&self.0, boards.len());
    }

    /// The values of those boards.
    #[inline(always)]
    pub fn all_values<B: Board>(&self, network: &Network, boards: &[B], values: &mut [f32]) {
        self.0.read(
            #[inline(always)]
            |all| {
                for (place, value) in values.iter_mut().enumerate().take(boards.len()) {
                    *value = network.sum_of(all.board(place));
                }
            },
        );
        if network.design().goal.is_some() {
            for (&board, value) in boards.iter().zip(values) {
                if network.design().has_won(board) {
                    *value = 1.0;
                }
            }
        }
    }
}

/// One thread's view of a shared network. The [module](super) has an example. It reads the tables as
/// values of afterstates; to play a network of any design, use [`agent`](super::agent).
pub struct NetworkEvaluator {
    network: Arc<Network>,
    lanes: [Lookahead; 2],
    batch: Lookahead<BATCH>,
    scoring: Scoring,
    lookups: f32,
    /// Room for a board that is read or updated on its own.
    indices: Indices,
}

impl NetworkEvaluator {
    /// An evaluator that reads the network's current weights.
    pub fn new(network: Arc<Network>) -> NetworkEvaluator {
        let indices = network.indexer.indices();
        NetworkEvaluator {
            lanes: [Lookahead::new(&indices), Lookahead::new(&indices)],
            batch: Lookahead::new(&indices),
            scoring: network.design().scoring(),
            lookups: network.design().tuples.lookups() as f32,
            indices,
            network,
        }
    }

    /// The value of one afterstate of the network's size.
    #[inline(always)]
    pub fn value<B: Board>(&mut self, afterstate: B) -> f32 {
        self.network.index(afterstate, &mut self.indices);
        if self.scoring.has_won(afterstate) { 1.0 } else { self.network.sum(&self.indices) }
    }

    /// Moves an afterstate's value towards `target`, and returns the error: the target less the value
    /// before. Each of its `m` look-ups gains `alpha * error / m`. A board with the goal tile stays at 1.
    #[inline(always)]
    pub fn update<B: Board>(&mut self, afterstate: B, target: f32, alpha: f32) -> f32 {
        let error = target - self.value(afterstate);
        if !self.scoring.has_won(afterstate) {
            self.indices.read(
                #[inline(always)]
                |reads| self.network.add(reads, error * (alpha / self.lookups)),
            );
        }
        error
    }
}

impl Evaluator for NetworkEvaluator {
    #[inline(always)]
    fn scoring(&self) -> Scoring {
        self.scoring
    }

    #[inline(always)]
    fn values<B: Board>(&mut self, afterstates: &[B], values: &mut [f32]) {
        for (boards, values) in afterstates.chunks(BATCH).zip(values.chunks_mut(BATCH)) {
            self.batch.fetch_all(&self.network, boards);
            self.batch.all_values(&self.network, boards, values);
        }
    }

    fn suits_relay(&self) -> bool {
        self.network.design().tuples.lookups() <= RELAY_LOOKUPS
    }

    #[inline(always)]
    fn announce<B: Board>(&mut self, lane: usize, afterstates: &[B]) {
        self.lanes[lane].fetch_all(&self.network, afterstates);
    }

    #[inline(always)]
    fn announced_values<B: Board>(&mut self, lane: usize, afterstates: &[B], values: &mut [f32]) {
        self.lanes[lane].all_values(&self.network, afterstates, values);
    }
}
