//! The risk of being dead within a few moves, which needs no model.

use g2048_env::{Direction, Grid, SpawnTable};

/// The least chance, with any play, that the next few new tiles end the game before it has made `tile`.
pub(crate) fn risk(afterstate: &Grid, spawns: &SpawnTable, tile: u64) -> f64 {
    // Each further kind of tile multiplies the work at every step.
    let new_tiles = if spawns.is_twos_and_fours() { 4 } else { 2 };
    match within(new_tiles, afterstate, spawns, tile) {
        risk if risk > 1.0 - 1e-9 => 1.0,
        risk => risk,
    }
}

fn within(new_tiles: usize, afterstate: &Grid, spawns: &SpawnTable, tile: u64) -> f64 {
    let empty = afterstate.empty_cells().count();
    if empty > new_tiles || afterstate.max_tile() >= tile {
        return 0.0;
    }
    let mut sum = 0.0;
    for cell in afterstate.empty_cells() {
        for (rank, chance) in spawns.ranks() {
            let (board, mut least) = (afterstate.with_rank(cell, rank), 1.0f64);
            for slide in Direction::ALL.into_iter().filter_map(|way| board.slide(way)) {
                least = least.min(within(new_tiles - 1, &slide.afterstate, spawns, tile));
                if least == 0.0 {
                    break;
                }
            }
            sum += chance * least;
        }
    }
    sum / empty as f64
}

#[test]
fn the_risk_is_that_of_the_tiles_that_kill() {
    let risk = |board: &str, tile| risk(&board.parse().unwrap(), &SpawnTable::default(), tile);
    // Only a 4 merges, and the chain then frees the board.
    assert!((risk("64 32 16/128 256 8/512 0 4", 2048) - 0.9).abs() < 1e-9);
    assert_eq!(risk("64 32 16/128 256 8/512 0 64", 2048), 1.0);
    assert_eq!(risk("64 32 16/128 256 8/512 0 64", 512), 0.0);
    assert_eq!(risk("0 0 0/0 0 8/512 0 64", 1024), 0.0);
}
