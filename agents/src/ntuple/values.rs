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
        for (place, &board) in boards.iter().enumerate().take(4) {
            self.fetch(network, place, board);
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

/// One thread's view of a shared network.
pub struct NetworkEvaluator {
    network: Arc<Network>,
    lanes: [Lookahead; 2],
}

impl NetworkEvaluator {
    /// An evaluator that reads the network's current weights.
    pub fn new(network: Arc<Network>) -> NetworkEvaluator {
        NetworkEvaluator { lanes: [Lookahead::new(&network), Lookahead::new(&network)], network }
    }
}

impl Evaluator for NetworkEvaluator {
    fn scoring(&self) -> Scoring {
        self.network.design().scoring()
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
