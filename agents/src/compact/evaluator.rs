//! A compact network as an evaluator.

use std::sync::Arc;

use g2048_env::fast::Board;
use g2048_env::features::Lanes;

use super::CompactNetwork;
use crate::{Evaluator, Scoring};

/// One thread's view of a shared compact network.
pub struct CompactEvaluator {
    network: Arc<CompactNetwork>,
    blocks: Vec<Lanes>,
}

impl CompactEvaluator {
    /// An evaluator that reads the network.
    pub fn new(network: Arc<CompactNetwork>) -> CompactEvaluator {
        CompactEvaluator {
            blocks: vec![Lanes::default(); network.indexer.layout().blocks()],
            network,
        }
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
            let sum = B::unrolled(
                indexer.layout(),
                #[inline(always)]
                |layout| {
                    let blocks = &mut self.blocks[..layout.blocks()];
                    indexer.index(layout, board, design.stage_of(board) as u32, blocks);
                    let mut sum = 0;
                    for Lanes(twins) in &blocks[layout.first_mirrored()..] {
                        for &place in &twins[..4] {
                            sum += 2 * levels.get(place as usize);
                        }
                    }
                    for four in 0..layout.single_fours() {
                        for place in blocks[four / 2].0.as_chunks::<4>().0[four % 2] {
                            sum += levels.get(place as usize);
                        }
                    }
                    sum
                },
            );
            *value = if design.has_won(board) { 1.0 } else { sum as f32 * step };
        }
    }
}
