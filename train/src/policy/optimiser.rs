//! Gradient steps with Adam, each batch shared among threads.
//!
//! The matrices are too small for threads to split one product well. So each thread takes whole
//! shards of a batch forward and backward, and the shards' gradients are summed in order.

use std::collections::BTreeMap;

use burn::optim::{Adam, AdamConfig, AdamState, AdaptiveMomentumState, Optimizer};
use burn::tensor::Tensor;
use g2048_agents::ntuple::Diverged;
use g2048_agents::policy::{Backend, Design, Network, Opinion, Outputs, Question, numbers, tensor};
use g2048_env::Grid;
use rayon::prelude::*;

use super::settings::{LearningSection, SHARD};

/// The share of `learning.alpha` that is left when it has decayed.
const LAST_ALPHA: f64 = 0.01;

/// A part of the loss, summed over some positions.
pub struct Term {
    /// Its tag in TensorBoard.
    pub name: &'static str,
    pub weight: f64,
    pub sum: Tensor<1>,
}

pub struct Optimiser {
    /// It records no gradients, so play with it leaves nothing behind in memory.
    pub network: Network,
    /// The steps taken.
    pub updates: usize,
    settings: LearningSection,
    adam: Adam,
    moments: Vec<AdamState<1>>,
    /// Each term's total, and its number of positions, since they were last taken.
    losses: BTreeMap<&'static str, (f64, usize)>,
}

impl Optimiser {
    pub fn new(network: Network, settings: LearningSection) -> Optimiser {
        let zeros = |parameter: &Tensor<1>| {
            AdamState::new(AdaptiveMomentumState::new(
                0,
                parameter.zeros_like(),
                parameter.zeros_like(),
            ))
        };
        Optimiser {
            moments: network.parameters.iter().map(zeros).collect(),
            network,
            updates: 0,
            settings,
            adam: AdamConfig::new().with_beta_2(0.99).build(),
            losses: BTreeMap::new(),
        }
    }

    /// Adam's first and second moments.
    pub fn moments(&self) -> [Vec<Vec<f32>>; 2] {
        let states = || self.moments.iter().map(|state| &state.momentum);
        [
            states().map(|state| numbers(&state.moment_1)).collect(),
            states().map(|state| numbers(&state.moment_2)).collect(),
        ]
    }

    pub fn restore(&mut self, updates: usize, [first, second]: [Vec<Vec<f32>>; 2]) {
        let device = self.network.device();
        let load = |flat: Vec<f32>| {
            let shape = [flat.len()];
            tensor(flat, shape, &device)
        };
        let state = |(first, second)| {
            AdamState::new(AdaptiveMomentumState::new(updates, load(first), load(second)))
        };
        self.moments = first.into_iter().zip(second).map(state).collect();
        self.updates = updates;
    }

    /// The step size after this many moves.
    pub fn alpha(&self, moves: u64) -> f64 {
        let left = match self.settings.decay_moves {
            0 => 1.0,
            end => (1.0 - moves as f64 / end as f64).max(LAST_ALPHA),
        };
        self.settings.alpha * left
    }

    /// Each term's mean since the last call.
    pub fn take_losses(&mut self) -> Vec<(&'static str, f64)> {
        let losses = std::mem::take(&mut self.losses).into_iter();
        losses.map(|(name, (total, count))| (name, total / count as f64)).collect()
    }

    /// A GPU does best with a whole batch at once.
    fn shard(&self) -> usize {
        if self.settings.device == Backend::Cpu { SHARD } else { usize::MAX }
    }

    /// What the network makes of positions, learning nothing.
    pub fn opinions(&self, positions: &[Grid]) -> Vec<Opinion> {
        let shards = positions.par_chunks(self.shard());
        shards.flat_map_iter(|shard| self.network.forward(shard).opinions()).collect()
    }

    /// One step down the mean of `loss` over a batch. Returns what else `loss` gave for each shard.
    pub fn step<Sample: Sync, Extra: Send>(
        &mut self,
        batch: &[Sample],
        alpha: f64,
        question: impl Fn(&Sample) -> Question + Sync,
        loss: impl Fn(&Design, Outputs, &[Sample]) -> (Vec<Term>, Extra) + Sync,
    ) -> Result<Vec<Extra>, Diverged> {
        let differentiate = |shard: &[Sample]| {
            self.network.gradients(shard.iter().map(&question), |outputs| {
                let (terms, extra) = loss(self.network.design(), outputs, shard);
                let (total, terms) = total(terms);
                (total, (terms, (shard.len(), extra)))
            })
        };
        let (gradients, reports): (Vec<_>, Vec<_>) =
            batch.par_chunks(self.shard()).map(differentiate).unzip();
        let add = |sums: Vec<Tensor<1>>, more: Vec<Tensor<1>>| {
            sums.into_iter().zip(more).map(|(sum, more)| sum + more).collect()
        };
        let sums = gradients.into_iter().reduce(add).expect("a batch is never empty");

        let squares = sums.iter().map(|sum| sum.clone().square().sum().into_scalar::<f32>());
        let norm = f64::from(squares.sum::<f32>()).sqrt() / batch.len() as f64;
        if !norm.is_finite() {
            return Err(Diverged);
        }
        let scale = (self.settings.max_gradient / norm).min(1.0) / batch.len() as f64;
        let parameters = std::mem::take(&mut self.network.parameters).into_iter();
        let update = |((parameter, sum), state): ((_, Tensor<1>), _)| {
            let (parameter, state) = self.adam.step(alpha, parameter, sum * scale, Some(state));
            (parameter, state.expect("Adam always has a state"))
        };
        (self.network.parameters, self.moments) =
            parameters.zip(sums).zip(std::mem::take(&mut self.moments)).map(update).unzip();
        self.updates += 1;

        let mut extras = Vec::new();
        for (terms, (positions, extra)) in reports {
            for (name, sum) in terms {
                let (total, count) = self.losses.entry(name).or_default();
                (*total, *count) = (*total + f64::from(sum), *count + positions);
            }
            extras.push(extra);
        }
        Ok(extras)
    }
}

/// The sum to descend, and the value of each term.
fn total(terms: Vec<Term>) -> (Tensor<1>, Vec<(&'static str, f32)>) {
    let values = terms.iter().map(|term| (term.name, numbers(&term.sum)[0])).collect();
    let total = terms.into_iter().map(|term| term.sum * term.weight).reduce(|sum, term| sum + term);
    (total.expect("a loss has terms"), values)
}
