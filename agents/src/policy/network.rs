//! The network in burn: from positions to each move's log-probability and value, and back.

use burn::tensor::activation::log_softmax;
use burn::tensor::{Device, Tensor};
use g2048_env::{Direction, Grid, tile_of};

use super::encoding::{Encoder, Inputs};
use super::layers::{self, Layer, numbers, rows, tensor};
use super::{Design, Head, Outputs, Weights, sparse};

/// Added to an illegal move's logit. It is finite, since a row of minus infinities gives NaN.
const MASK: f32 = -1e9;

/// A position for the network to judge. It may be dead.
#[derive(Clone, Copy, Debug)]
pub struct Question {
    /// The position.
    pub board: Grid,
    /// The one move to judge, if the others are not needed. They then count as illegal.
    pub only: Option<Direction>,
}

impl From<Grid> for Question {
    fn from(board: Grid) -> Question {
        Question { board, only: None }
    }
}

/// The moves of some questions, position by direction.
#[derive(Default)]
struct Moves {
    /// The row of each among the heads' answers.
    picks: Vec<i32>,
    /// The part of its value that needs no learning.
    known: Vec<f32>,
    legal: Vec<f32>,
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
        let (inputs, moves) = self.encode(positions.iter().map(|&board| board.into()));
        self.outputs(self.heads(&inputs), moves)
    }

    /// The gradient, for each parameter, of a `loss` on the answers to one or more questions; and
    /// whatever else `loss` returns.
    pub fn gradients<Extra>(
        &self,
        questions: impl Iterator<Item = Question>,
        loss: impl FnOnce(Outputs) -> (Tensor<1>, Extra),
    ) -> (Vec<Tensor<1>>, Extra) {
        let (inputs, moves) = self.encode(questions);
        let first = self.sparse_layer();
        let units = first.map(|layer| sparse::forward(layer, &inputs));

        // Leaves of its own give each call a graph of its own, so no thread waits for another.
        let rest = self.parameters[if first.is_some() { 2 } else { 0 }..].iter();
        let leaves: Vec<_> = rest.map(|each| each.clone().autodiff().require_grad()).collect();
        let units_leaf = units.clone().map(|units| units.autodiff().require_grad());
        let heads = match &units_leaf {
            Some(units) => layers::finish(leaves.as_chunks().0, units.clone()),
            None => layers::run(&self.design, leaves.as_chunks().0, &inputs),
        };
        let (total, extra) = loss(self.outputs(heads, moves));

        let (mut found, reason) = (total.backward(), "every layer feeds the heads");
        let mut gradients = Vec::new();
        if let (Some(layer), Some(units), Some(leaf)) = (first, units, units_leaf) {
            let gradient = leaf.grad_remove(&mut found).expect(reason);
            gradients.extend(sparse::backward(layer, &inputs, &units, &gradient));
        }
        gradients.extend(leaves.iter().map(|leaf| leaf.grad_remove(&mut found).expect(reason)));
        (gradients, extra)
    }

    fn encode(&self, questions: impl Iterator<Item = Question>) -> (Inputs, Moves) {
        let Design { head, value_scale, rules, .. } = self.design;
        let (mut inputs, mut moves) = (Inputs::default(), Moves::default());
        for Question { board, only } in questions {
            if head == Head::Moves {
                let first = 4 * inputs.len();
                let turned = self.encoder.push(&board, &mut inputs);
                moves.picks.extend(turned.map(|direction| (first + direction.index()) as i32));
            }
            for direction in Direction::ALL {
                let is_asked = only.is_none_or(|only| only == direction);
                let slide = is_asked.then(|| board.slide(direction)).flatten();
                if head == Head::Afterstates {
                    moves.picks.push(if slide.is_some() { inputs.len() as i32 } else { 0 });
                    if let Some(slide) = slide {
                        self.encoder.push(&slide.afterstate, &mut inputs);
                    }
                }
                let points =
                    slide.map(|slide| slide.reward as f32 - self.earned(&slide.afterstate));
                moves.known.push(points.unwrap_or(0.0) / value_scale);
                moves.legal.push(f32::from(slide.is_some()));
            }
        }
        if inputs.len() == 0 {
            // Only dead boards: their masked moves still need a row to point at.
            self.encoder.push(&Grid::empty(rules.size()), &mut inputs);
        }
        (inputs, moves)
    }

    fn outputs(&self, heads: Tensor<2>, Moves { picks, known, legal }: Moves) -> Outputs {
        let Design { discount, value_scale, by_value, .. } = self.design;
        let (shape, device) = ([picks.len() / 4, 4], self.device());
        let heads = rows(heads, picks);
        let [logits, values] = [0, 1].map(|head| heads.clone().narrow(1, head, 1).reshape(shape));
        let mask = tensor(legal.iter().map(|legal| (1.0 - legal) * MASK).collect(), shape, &device);
        let values = values * discount + tensor(known, shape, &device);
        let logits = if by_value { values.clone() } else { logits };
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
        let mut inputs = Inputs::default();
        for afterstate in afterstates {
            self.encoder.push(afterstate, &mut inputs);
        }
        let value = |(afterstate, [_, value]): (&Grid, &[f32; 2])| {
            value * self.design.value_scale - self.earned(afterstate)
        };
        afterstates.iter().zip(numbers(&self.heads(&inputs)).as_chunks().0).map(value).collect()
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

    /// The first layer, if it is one for [`sparse`].
    fn sparse_layer(&self) -> Option<&Layer> {
        let is_dense = self.design.convolutions.is_empty() && !self.design.layers.is_empty();
        self.parameters.first_chunk().filter(|_| is_dense && self.device() == Device::flex())
    }

    /// Runs the layers on encoded boards. Each row of the result is a logit and a value.
    fn heads(&self, inputs: &Inputs) -> Tensor<2> {
        let all = self.parameters.as_chunks().0;
        match self.sparse_layer() {
            Some(first) => layers::finish(&all[1..], sparse::forward(first, inputs)),
            None => layers::run(&self.design, all, inputs),
        }
    }
}
