//! A network as an evaluator.

use std::sync::Arc;

use g2048_env::Direction;
use g2048_env::fast::Board;

use super::Network;
use super::memory::Addresses;
use crate::{Evaluator, Scoring};

/// Boards are fetched this many at a time, which is usually all of a chance node's leaves.
const BATCH: usize = 32;

/// One thread's view of a shared network. The [module](super) has an example. It reads the tables as
/// values of afterstates; to play a network of any design, use [`agent`](super::agent).
pub struct NetworkEvaluator {
    network: Arc<Network>,
    one: Addresses,
    batch: Addresses<BATCH>,
    lookups: f32,
}

impl NetworkEvaluator {
    /// An evaluator that reads the network's current weights.
    pub fn new(network: Arc<Network>) -> NetworkEvaluator {
        let (one, lookups) = (network.address_buffer(), network.design().tuples.lookups() as f32);
        NetworkEvaluator { batch: one.repeated(), one, lookups, network }
    }

    /// The value of one afterstate of the network's size.
    #[inline(always)]
    pub fn value<B: Board>(&mut self, afterstate: B) -> f32 {
        self.network.locate(afterstate, Direction::Up, &mut self.one);
        if self.network.design().has_won(afterstate) {
            1.0
        } else {
            self.network.sum::<B>(&self.one)
        }
    }

    /// Moves an afterstate's value towards `target`, and returns the error: the target less the value
    /// before. Each of its `m` look-ups gains `alpha * error / m`. A board with the goal tile stays at 1.
    #[inline(always)]
    pub fn update<B: Board>(&mut self, afterstate: B, target: f32, alpha: f32) -> f32 {
        let error = target - self.value(afterstate);
        if !self.network.design().has_won(afterstate) {
            self.one.read::<B, _>(
                #[inline(always)]
                |all| self.network.add(all.board(0), error * (alpha / self.lookups)),
            );
        }
        error
    }
}

impl Evaluator for NetworkEvaluator {
    #[inline(always)]
    fn scoring(&self) -> Scoring {
        self.network.design().scoring()
    }

    #[inline(always)]
    fn values<B: Board>(&mut self, afterstates: &[B], values: &mut [f32]) {
        for (boards, values) in afterstates.chunks(BATCH).zip(values.chunks_mut(BATCH)) {
            self.network.fetch(boards, &mut self.batch);
            self.network.values(boards, &self.batch, values);
        }
    }
}
