//! From a full network to a compact one.

use super::{CompactNetwork, Sparse};
use crate::ntuple::Network;

/// Without a size limit, the largest weight is this many steps.
const FINE_LEVELS: f32 = 2048.0;

pub(crate) fn largest(network: &Network) -> f32 {
    network.open_weights().fold(0.0, |largest, weight| weight.abs().max(largest))
}

/// The compact network of some of a network's weights, which come by rising place.
pub(crate) fn rounded(
    network: &Network,
    kept: impl Iterator<Item = (usize, f32)>,
    step: f32,
    nodes: u64,
) -> CompactNetwork {
    let (design, step) = (network.open_design(), step.max(f32::MIN_POSITIVE));
    let mut levels = Sparse::new(design.weights());
    for (place, weight) in kept.filter(|(_, weight)| weight.abs() >= step / 2.0) {
        levels.push(place, (weight / step).round() as i16);
    }
    CompactNetwork::new(design, levels, step, nodes)
}

/// Every weight, rounded so finely that play does not suffer.
///
/// # Panics
/// If the network is [ablated](crate::ntuple::Design::is_ablated).
pub fn quantised(network: &Network, nodes: u64) -> CompactNetwork {
    rounded(network, network.open_weights().enumerate(), largest(network) / FINE_LEVELS, nodes)
}
