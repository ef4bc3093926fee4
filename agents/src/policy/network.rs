//! The network in burn: from positions to each move's log-probability and value.

use burn::tensor::activation::{log_softmax, relu};
use burn::tensor::module::linear;
use burn::tensor::{Device, Int, Tensor, TensorData};
use g2048_env::{Direction, Grid, tile_of};

use super::encoding::Encoder;
use super::{Design, Head, Weights};

/// Added to an illegal move's logit. It is finite, since a row of minus infinities gives NaN.
const MASK: f32 = -1e9;

/// Numbers, row by row, as a tensor.
pub fn tensor<const D: usize>(numbers: Vec<f32>, shape: [usize; D], device: &Device) -> Tensor<D> {
    Tensor::from_data(TensorData::new(numbers, shape), device)
}

/// A tensor's numbers, row by row.
pub fn numbers<const D: usize>(tensor: &Tensor<D>) -> Vec<f32> {
    tensor.try_to_vec_as().expect("the device hands its tensors back")
}

/// Picks rows out of a matrix.
fn rows(matrix: Tensor<2>, picks: Vec<i32>) -> Tensor<2> {
    let shape = [picks.len()];
    let picks = Tensor::<1, Int>::from_data(TensorData::new(picks, shape), &matrix.device());
    matrix.select(0, picks)
}

/// What the network makes of some positions. Every tensor is position by direction.
pub struct Outputs {
    /// The policy. An illegal move has probability 0, unless all four are illegal.
    pub log_probabilities: Tensor<2>,
    /// The reward plus what follows it, in units of [`Design::value_scale`]; 0 for illegal moves.
    pub values: Tensor<2>,
    /// 0 for legal moves, and a large negative number for the others.
    pub mask: Tensor<2>,
    value_scale: f32,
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

/// A network on a device. Clones share their weights.
#[derive(Clone, Debug)]
pub struct Network {
    design: Design,
    encoder: Encoder,
    /// Those of [`Design::tensors`]. They are flat, so that an optimiser treats them all alike.
    pub parameters: Vec<Tensor<1>>,
}

impl Network {
    /// Puts weights on a device.
    pub fn new(weights: &Weights, device: &Device) -> Network {
        let parameter = |flat: &Vec<f32>| tensor(flat.clone(), [flat.len()], device);
        Network {
            design: weights.design.clone(),
            encoder: Encoder::new(&weights.design),
            parameters: weights.tensors.iter().map(parameter).collect(),
        }
    }

    /// Its shape.
    pub fn design(&self) -> &Design {
        &self.design
    }

    /// The device that it runs on.
    pub fn device(&self) -> Device {
        self.parameters[0].device()
    }

    /// A copy of its weights.
    pub fn weights(&self) -> Weights {
        let tensors = self.parameters.iter().map(numbers).collect();
        Weights { design: self.design.clone(), tensors }
    }

    /// Judges the moves of one or more positions, which may be dead.
    pub fn forward(&self, positions: &[Grid]) -> Outputs {
        let Design { head, discount, value_scale, .. } = self.design;
        let mut inputs = Vec::new();
        // For each move: its row among the heads' answers, and the points that need no learning.
        let (mut picks, mut known, mut legal) = (Vec::new(), Vec::new(), Vec::new());
        let mut answers = 0;
        for position in positions {
            let slides = Direction::ALL.map(|direction| position.slide(direction));
            if head == Head::Moves {
                let turned = self.encoder.push(position, &mut inputs);
                picks.extend(turned.map(|direction| answers + direction.index() as i32));
                answers += 4;
            }
            for slide in slides {
                if head == Head::Afterstates {
                    picks.push(if slide.is_some() { answers } else { 0 });
                    if let Some(slide) = slide {
                        self.encoder.push(&slide.afterstate, &mut inputs);
                        answers += 1;
                    }
                }
                let points =
                    slide.map(|slide| slide.reward as f32 - self.earned(&slide.afterstate));
                known.push(points.unwrap_or(0.0) / value_scale);
                legal.push(f32::from(slide.is_some()));
            }
        }
        if inputs.is_empty() {
            // Only dead boards: their masked moves still need a row to point at.
            self.encoder.push(&positions[0], &mut inputs);
        }

        let (shape, device) = ([positions.len(), 4], self.device());
        let heads = rows(self.heads(inputs), picks);
        let [logits, values] = [0, 1].map(|head| heads.clone().narrow(1, head, 1).reshape(shape));
        let mask = tensor(legal.iter().map(|legal| (1.0 - legal) * MASK).collect(), shape, &device);
        let values = values * discount + tensor(known, shape, &device);
        Outputs {
            log_probabilities: log_softmax(logits + mask.clone(), 1),
            values: values * tensor(legal, shape, &device),
            mask,
            value_scale,
        }
    }

    /// The points still to come after each of one or more afterstates.
    pub(super) fn afterstate_values(&self, afterstates: &[Grid]) -> Vec<f32> {
        if self.design.head == Head::Moves {
            return afterstates
                .iter()
                .map(|afterstate| self.mean_over_spawns(afterstate))
                .collect();
        }
        let mut inputs = Vec::new();
        for afterstate in afterstates {
            self.encoder.push(afterstate, &mut inputs);
        }
        let value = |(afterstate, [_, value]): (&Grid, &[f32; 2])| {
            value * self.design.value_scale - self.earned(afterstate)
        };
        afterstates.iter().zip(numbers(&self.heads(inputs)).as_chunks().0).map(value).collect()
    }

    /// A network that reads positions values an afterstate by those that can follow it.
    fn mean_over_spawns(&self, afterstate: &Grid) -> f32 {
        let spawns = self.design.rules.spawns(afterstate);
        let positions: Vec<Grid> =
            spawns.iter().map(|spawn| afterstate.with_rank(spawn.cell, spawn.rank)).collect();
        let opinions = self.forward(&positions).opinions();
        let mut mean = 0.0;
        for ((spawn, position), opinion) in spawns.iter().zip(&positions).zip(opinions) {
            let values = position.legal().iter().map(|way| opinion.values[way.index()]);
            mean += spawn.probability as f32 * values.reduce(f32::max).unwrap_or(0.0);
        }
        mean
    }

    /// What is taken off the value head's answer. Without a discount, the points to come drop by
    /// every merge, while the final score hardly moves and is far easier to learn. So the head
    /// learns that, and this is what the board's tiles have already paid if all began as 2s.
    fn earned(&self, afterstate: &Grid) -> f32 {
        if self.design.discount < 1.0 {
            return 0.0;
        }
        let paid = |&rank: &u8| tile_of(rank) * u64::from(rank.saturating_sub(1));
        afterstate.ranks().iter().map(paid).sum::<u64>() as f32
    }

    /// Runs the layers on encoded boards. Each row of the result is a logit and a value.
    fn heads(&self, inputs: Vec<f32>) -> Tensor<2> {
        let (size, planes) = (self.design.rules.size(), self.design.planes());
        let boards = inputs.len() / (size.cells() * planes);
        let layers = self.parameters.as_chunks().0;
        let (convolutions, dense) = layers.split_at(self.design.convolutions.len());
        let (heads, dense) = dense.split_last().expect("every design has its heads");

        let mut units = tensor(inputs, [boards * size.cells(), planes], &self.device());
        for (lost, layer) in convolutions.iter().enumerate() {
            // Gathered windows and one matrix product are faster than burn's own convolution.
            let cells = windows(boards, size.rows() - lost, size.columns() - lost);
            units = relu(apply(layer, rows(units, cells)));
        }
        for layer in dense {
            units = relu(apply(layer, units));
        }
        apply(heads, units).reshape([-1, 2])
    }
}

/// A linear layer, on as many rows as its width cuts the units into.
fn apply([weight, bias]: &[Tensor<1>; 2], units: Tensor<2>) -> Tensor<2> {
    let outputs = bias.dims()[0];
    let inputs = weight.dims()[0] / outputs;
    let units = units.reshape([-1, inputs as i32]);
    linear(units, weight.clone().reshape([inputs, outputs]), Some(bias.clone()))
}

/// The four cells of every 2x2 window of every board, with cells numbered through all the boards.
fn windows(boards: usize, rows: usize, columns: usize) -> Vec<i32> {
    let has_window =
        |cell: &usize| cell % columns + 1 < columns && cell / columns % rows + 1 < rows;
    let corners = (0..boards * rows * columns).filter(has_window);
    corners.flat_map(|cell| [0, 1, columns, columns + 1].map(|step| (cell + step) as i32)).collect()
}
