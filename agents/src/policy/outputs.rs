//! What the network makes of positions.

use burn::tensor::Tensor;

use super::numbers;

/// What the network makes of some positions. Every tensor is position by direction.
pub struct Outputs {
    /// The policy. An illegal move has probability 0, unless all four are illegal.
    pub log_probabilities: Tensor<2>,
    /// The reward plus what follows it, in units of [`Design::value_scale`]; 0 for illegal moves.
    pub values: Tensor<2>,
    /// 0 for legal moves, and a large negative number for the others.
    pub mask: Tensor<2>,
    pub(super) value_scale: f32,
}

/// What the network makes of one position, by direction number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opinion {
    /// The policy.
    pub log_probabilities: [f32; 4],
    /// The reward plus what follows it, in points.
    pub values: [f32; 4],
}

impl Outputs {
    /// The same, as plain numbers.
    pub fn opinions(&self) -> Vec<Opinion> {
        let (policies, values) = (numbers(&self.log_probabilities), numbers(&self.values));
        let opinion = |(&log_probabilities, values): (&[f32; 4], &[f32; 4])| Opinion {
            log_probabilities,
            values: values.map(|value| value * self.value_scale),
        };
        policies.as_chunks().0.iter().zip(values.as_chunks().0).map(opinion).collect()
    }
}
