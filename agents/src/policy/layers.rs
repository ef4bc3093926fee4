//! The layers, as burn's tensor operations.

use burn::tensor::activation::relu;
use burn::tensor::module::linear;
use burn::tensor::{Device, Int, Tensor, TensorData};

use super::Design;
use super::encoding::Inputs;

/// A layer's weight and bias.
pub type Layer = [Tensor<1>; 2];

/// Numbers, row by row, as a tensor.
pub fn tensor<const D: usize>(numbers: Vec<f32>, shape: [usize; D], device: &Device) -> Tensor<D> {
    Tensor::from_data(TensorData::new(numbers, shape), device)
}

/// A tensor's numbers, row by row.
pub fn numbers<const D: usize>(tensor: &Tensor<D>) -> Vec<f32> {
    tensor.try_to_vec_as().expect("the device hands its tensors back")
}

/// Picks rows out of a matrix.
pub fn rows(matrix: Tensor<2>, picks: Vec<i32>) -> Tensor<2> {
    let shape = [picks.len()];
    let picks = Tensor::<1, Int>::from_data(TensorData::new(picks, shape), &matrix.device());
    matrix.select(0, picks)
}

/// Takes encoded boards through all the layers. Each row of the result is a logit and a value.
pub fn run(design: &Design, layers: &[Layer], inputs: &Inputs) -> Tensor<2> {
    let (size, planes) = (design.rules.size(), design.planes());
    let (convolutions, dense) = layers.split_at(design.convolutions.len());
    let numbers = inputs.written_out(size.cells() * planes);
    let mut units = tensor(numbers, [inputs.len() * size.cells(), planes], &layers[0][0].device());
    for (lost, layer) in convolutions.iter().enumerate() {
        // Gathered windows and one matrix product are faster than burn's own convolution.
        let cells = windows(inputs.len(), size.rows() - lost, size.columns() - lost);
        units = relu(apply(layer, rows(units, cells)));
    }
    finish(dense, units)
}

/// Takes units through the last of the dense layers, and the heads.
pub fn finish(layers: &[Layer], mut units: Tensor<2>) -> Tensor<2> {
    let (heads, dense) = layers.split_last().expect("every design has its heads");
    for layer in dense {
        units = relu(apply(layer, units));
    }
    apply(heads, units).reshape([-1, 2])
}

/// A linear layer, on as many rows as its width cuts the units into.
fn apply([weight, bias]: &Layer, units: Tensor<2>) -> Tensor<2> {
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
