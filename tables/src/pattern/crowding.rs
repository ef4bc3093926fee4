//! How a pruned table allows for how crowded the boards of a layer are.

use super::Endgame;
use super::stretch::LAG;

/// The tiles of 128 or more that a layer's boards have once they have settled.
fn large_tiles(layer: usize) -> usize {
    ((2 * layer as u64).saturating_sub(LAG) / 128).count_ones() as usize
}

/// The most afterstates that a layer keeps. On a crowded board every move matters. And just after a whole
/// chain has merged into one tile, the board is so open that play scatters.
pub fn limit(endgame: &Endgame, layer: usize) -> f64 {
    let times = match large_tiles(layer) {
        _ if (2 * layer / 128).is_power_of_two() => 4.0,
        ..=4 => 1.0,
        5 => 2.0,
        _ => 4.0,
    };
    endgame.keep.map_or(f64::INFINITY, |keep| keep as f64 * times)
}

/// See [`Space::trust`](crate::space::Space::trust). With room to spare, search gets by on a board that was
/// pruned. Were such boards counted as lost, play would crowd the board and risk its life to avoid them.
pub fn trust(endgame: &Endgame, layer: usize) -> f64 {
    match endgame.keep.map(|_| endgame.free_count().saturating_sub(large_tiles(layer))) {
        Some(11..) => 0.95,
        Some(10) => 0.7,
        _ => 0.0,
    }
}
