//! A policy network as plain numbers.

use g2048_env::fast::mix;
use rand_core::Rng;
use rand_pcg::Pcg32;

use super::Design;

/// The heads start small, so that the first policy is close to uniform.
const HEAD_GAIN: f32 = 0.01;

/// The largest weight that a layer with this many inputs starts with.
fn first_bound(inputs: usize) -> f32 {
    (6.0 / inputs as f32).sqrt()
}

/// What a policy's file holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    /// The network's shape.
    pub design: Design,
    /// Those of [`Design::tensors`], in that order, each row by row.
    pub tensors: Vec<Vec<f32>>,
}

impl Weights {
    /// An untrained network (He et al. 2015) whose value head answers about `value` points. The
    /// numbers are drawn here, since burn's generator is global and differs between its back ends.
    pub fn random(design: Design, seed: u64, value: f32) -> Weights {
        let mut numbers = Pcg32::new(mix(seed), 2);
        let mut uniform = || numbers.next_u32() as i32 as f32 / 2f32.powi(31);
        let mut tensors = Vec::new();
        for (name, shape) in design.tensors() {
            let is_head = name.starts_with("heads");
            tensors.push(match shape[..] {
                [inputs, outputs] => {
                    let bound = first_bound(inputs) * if is_head { HEAD_GAIN } else { 1.0 };
                    (0..inputs * outputs).map(|_| bound * uniform()).collect()
                }
                _ if is_head => [0.0, value / design.value_scale].repeat(shape[0] / 2),
                _ => vec![0.0; shape[0]],
            });
        }
        Weights { design, tensors }
    }

    /// False if training has moved the policy head and left the value head as it was drawn, as a teacher
    /// without points does.
    pub fn has_values(&self) -> bool {
        let mut named = self.design.tensors().into_iter().zip(&self.tensors);
        let Some(((_, shape), heads)) = named.find(|((name, _), _)| name == "heads.weight") else {
            return true;
        };
        let bound = first_bound(shape[0]) * HEAD_GAIN;
        let has_moved = |head: usize| heads.iter().skip(head).step_by(2).any(|it| it.abs() > bound);
        has_moved(1) || !has_moved(0)
    }
}
