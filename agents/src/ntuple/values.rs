//! A network as an evaluator.

use std::sync::Arc;

use g2048_env::fast::{Board, Indices};

use super::Network;
use crate::{Evaluator, Scoring};

/// Up to four boards whose weights are on their way from memory.
pub(super) struct Lookahead([Indices; 4]);

impl Lookahead {
    pub fn new(network: &Network) -> Lookahead {
        Lookahead(std::array::from_fn(|_| network.indexer.indices()))
    }

    /// Starts fetching the weights of board number `place`, in the slot of the fourth before it.
    #[inline(always)]
    fn fetch<B: Board>(&mut self, network: &Network, place: usize, board: B) {
        network.index(board, &mut self.0[place % 4]);
        network.weights.prefetch(&self.0[place % 4]);
    }

    /// Starts fetching the weights of up to four boards.
    #[inline(always)]
    pub fn fetch_all<B: Board>(&mut self, network: &Network, boards: &[B]) {
        for (indices, &board) in self.0.iter_mut().zip(boards) {
            network.index(board, indices);
        }
        // Close together, more of the misses are under way at once.
        for indices in self.0.iter().take(boards.len()) {
            network.weights.prefetch(indices);
        }
    }

    /// The values of those boards.
    #[inline(always)]
    pub fn all_values<B: Board>(&self, network: &Network, boards: &[B], values: &mut [f32]) {
        for (place, (&board, value)) in boards.iter().zip(values).enumerate() {
            *value = self.value(network, place, board);
        }
    }

    /// The indices of a board that was fetched.
    #[inline(always)]
    pub fn indices(&mut self, place: usize) -> &mut Indices {
        &mut self.0[place % 4]
    }

    /// The value of a board that was fetched.
    #[inline(always)]
    fn value<B: Board>(&self, network: &Network, place: usize, board: B) -> f32 {
        if network.design().has_won(board) { 1.0 } else { network.sum(&self.0[place % 4]) }
    }
}

/// One thread's view of a shared network. The [module](super) has an example. It reads the tables as
/// values of afterstates; to play a network of any design, use [`agent`](super::agent).
pub struct NetworkEvaluator {
    network: Arc<Network>,
    lanes: [Lookahead; 2],
    scoring: Scoring,
    lookups: f32,
    /// Room for a board that is read or updated on its own.
    indices: Indices,
}

impl NetworkEvaluator {
    /// An evaluator that reads the network's current weights.
    pub fn new(network: Arc<Network>) -> NetworkEvaluator {
        NetworkEvaluator {
            lanes: [Lookahead::new(&network), Lookahead::new(&network)],
            scoring: network.design().scoring(),
            lookups: network.design().tuples.lookups() as f32,
            indices: network.indexer.indices(),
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
            self.network.add(&self.indices, error * (alpha / self.lookups));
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
        let network = &*self.network;
        self.lanes[0].fetch_all(network, afterstates);
        for (place, (&board, value)) in afterstates.iter().zip(values).enumerate() {
            *value = self.lanes[0].value(network, place, board);
            if let Some(&later) = afterstates.get(place + 4) {
                self.lanes[0].fetch(network, place + 4, later);
            }
        }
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
