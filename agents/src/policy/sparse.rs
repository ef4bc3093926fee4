//! The first dense layer on a CPU. A tenth of its inputs are 1 and the rest 0, so it adds up those
//! rows of its weight, where a matrix product would spend most of the network's time on zeros.

use burn::tensor::Tensor;
use burn_flex::Flex;
use pulp::{Arch, Simd, WithSimd};

use super::encoding::Inputs;
use super::layers::{Layer, numbers, tensor};

/// Units that are summed together. They fit in AVX2's registers.
const BLOCK: usize = 64;

/// The layer's units after ReLU, board by unit.
pub fn forward([weight, bias]: &Layer, inputs: &Inputs) -> Tensor<2> {
    let shape = [inputs.len(), bias.dims()[0]];
    let units = with_numbers(weight, |weight| {
        Arch::new().dispatch(Forward { weight, bias: &numbers(bias), inputs })
    });
    tensor(units, shape, &bias.device())
}

/// The gradients of the weight and the bias, given the `units` and their `gradient`.
pub fn backward(layer: &Layer, inputs: &Inputs, units: &Tensor<2>, gradient: &Tensor<2>) -> Layer {
    let lengths = layer.each_ref().map(|parameter| parameter.dims()[0]);
    let sums = with_numbers(units, |units| {
        with_numbers(gradient, |gradient| {
            Arch::new().dispatch(Backward { lengths, inputs, units, gradient })
        })
    });
    sums.map(|sums| {
        let shape = [sums.len()];
        tensor(sums, shape, &gradient.device())
    })
}

/// Lends a tensor's numbers. `to_data` would copy them twice, which takes longer than the layer itself.
fn with_numbers<const D: usize, T>(tensor: &Tensor<D>, read: impl FnOnce(&[f32]) -> T) -> T {
    let own = tensor.clone().try_into_primitive::<Flex>().expect("the tensor is on the CPU");
    read(own.to_contiguous().as_slice().expect("the network is made of f32"))
}

#[inline(always)]
fn add(sums: &mut [f32], more: &[f32]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

struct Forward<'a> {
    weight: &'a [f32],
    bias: &'a [f32],
    inputs: &'a Inputs,
}

impl Forward<'_> {
    /// Writes the `N` units of one board that start at `first`.
    #[inline(always)]
    fn block<const N: usize>(&self, places: &[u32], first: usize, units: &mut Vec<f32>) {
        let mut sums = [0.0; N];
        sums.copy_from_slice(&self.bias[first..][..N]);
        for &place in places {
            add(&mut sums, &self.weight[place as usize * self.bias.len() + first..][..N]);
        }
        units.extend(sums.map(|sum| sum.max(0.0)));
    }
}

impl WithSimd for Forward<'_> {
    type Output = Vec<f32>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Vec<f32> {
        let width = self.bias.len();
        let in_blocks = width - width % BLOCK;
        let mut units = Vec::with_capacity(self.inputs.len() * width);
        for places in self.inputs.boards() {
            for first in (0..in_blocks).step_by(BLOCK) {
                self.block::<BLOCK>(places, first, &mut units);
            }
            for unit in in_blocks..width {
                self.block::<1>(places, unit, &mut units);
            }
        }
        units
    }
}

struct Backward<'a> {
    /// Of the weight and the bias.
    lengths: [usize; 2],
    inputs: &'a Inputs,
    units: &'a [f32],
    gradient: &'a [f32],
}

impl WithSimd for Backward<'_> {
    type Output = [Vec<f32>; 2];

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> [Vec<f32>; 2] {
        let [mut weight, mut bias] = self.lengths.map(|length| vec![0.0; length]);
        let width = bias.len();
        let mut passed = vec![0.0; width];
        let rows = self.units.chunks_exact(width).zip(self.gradient.chunks_exact(width));
        for (places, (units, gradient)) in self.inputs.boards().zip(rows) {
            for ((passed, &unit), &gradient) in passed.iter_mut().zip(units).zip(gradient) {
                *passed = if unit > 0.0 { gradient } else { 0.0 };
            }
            add(&mut bias, &passed);
            for &place in places {
                add(&mut weight[place as usize * width..][..width], &passed);
            }
        }
        [weight, bias]
    }
}

#[test]
fn it_agrees_with_a_matrix_product_and_its_gradients() {
    use burn::tensor::Device;
    use g2048_env::Rules;

    use super::encoding::Encoder;
    use super::{Design, Network, Weights};

    for width in [5, BLOCK, 2 * BLOCK + 3] {
        let design = Design::new(Rules::new("2x3".parse().unwrap()), vec![width]);
        let (mut inputs, encoder) = (Inputs::default(), Encoder::new(&design));
        for board in ["2 0 2/4 16 8", "0 0 0/0 0 0", "64 32 2/2 2 131072"] {
            encoder.push(&board.parse().unwrap(), &mut inputs);
        }
        let (mut weights, device) = (Weights::random(design, 1, 0.0), Device::flex());
        weights.tensors[1] = weights.tensors[0][..width].to_vec();
        let layer: &Layer = &Network::new(&weights, &device).parameters.as_chunks().0[0].clone();
        let pull = tensor(weights.tensors[0][..3 * width].to_vec(), [3, width], &device);

        let [weight, bias] = layer.clone().map(|each| each.autodiff().require_grad());
        let length = weight.dims()[0] / width;
        let dense = tensor(inputs.written_out(length), [3, length], &device);
        let product = dense.matmul(weight.clone().reshape([length, width]));
        let expected = burn::tensor::activation::relu(product + bias.clone().reshape([1, width]));
        let gradients = (expected.clone() * pull.clone()).sum().backward();

        let units = forward(layer, &inputs);
        let found = backward(layer, &inputs, &units, &pull).map(|each| numbers(&each));
        let wanted = [weight, bias].map(|each| numbers(&each.grad(&gradients).unwrap()));
        let pairs = found.into_iter().zip(wanted).chain([(numbers(&units), numbers(&expected))]);
        for (found, wanted) in pairs {
            assert!(found.len() == wanted.len() && wanted.iter().any(|&number| number != 0.0));
            assert!(found.iter().zip(wanted).all(|(one, other)| (one - other).abs() < 1e-5));
        }
    }
}
