//! A compact network as an evaluator.

use std::sync::Arc;

use g2048_env::fast::{Board, Indices};

use super::CompactNetwork;
use crate::{Evaluator, Scoring};

/// One thread's view of a shared compact network.
pub struct CompactEvaluator {
    network: Arc<CompactNetwork>,
    indices: Indices,
}

impl CompactEvaluator {
    /// An evaluator that reads the network.
    pub fn new(network: Arc<CompactNetwork>) -> CompactEvaluator {
        CompactEvaluator { indices: network.indexer.indices(), network }
    }
}

impl Evaluator for CompactEvaluator {
    fn scoring(&self) -> Scoring {
        self.network.design.scoring()
    }

    #[inline(always)]
    fn values<B: Board>(&mut self, afterstates: &[B], values: &mut [f32]) {
        let CompactNetwork { design, indexer, levels, step, .. } = &*self.network;
        for (&board, value) in afterstates.iter().zip(values) {
            indexer.index(board, design.stage_of(board) as u32, &mut self.indices);
            let sum = self.indices.read(
                #[inline(always)]
                |reads| {
                    let mut sum = 0;
                    for [kept, _] in reads.pairs() {
                        for place in kept.get() {
                            sum += 2 * levels.get(place);
                        }
                    }
                    for four in reads.singles() {
                        for place in four.get() {
                            sum += levels.get(place);
                        }
                    }
                    sum
                },
            );
            *value = if design.has_won(board) { 1.0 } else { sum as f32 * step };
        }
    }
}
