//! What the next few moves settle, which needs no model.

use g2048_env::{Direction, Grid, SpawnTable, tile_of};

/// The least chance, with any play, that the next few new tiles end the game before it has made `tile`.
pub(crate) fn risk(afterstate: &Grid, spawns: &SpawnTable, tile: u64) -> f64 {
    let is_safe = |board: &Grid, new_tiles: usize| {
        (board.empty_cells().count() > new_tiles || board.max_tile() >= tile).then_some(1.0)
    };
    1.0 - best_chance(afterstate, spawns, horizon(spawns), &is_safe)
}

/// The best chance of making `tile` within the next few moves.
pub(super) fn in_hand(afterstate: &Grid, spawns: &SpawnTable, tile: u64) -> f64 {
    let is_settled = |board: &Grid, moves: usize| {
        // A move doubles a tile at most, so smaller ones than these cannot be part of it in time.
        let tiles = board.ranks().iter().map(|&rank| tile_of(rank));
        let is_short = tiles.filter(|&own| own >= tile >> moves).sum::<u64>() < tile;
        (board.max_tile() >= tile)
            .then_some(1.0)
            .or(is_short.then_some(0.0))
            .or((moves == 0).then_some(0.0))
    };
    // An open board has too many new tiles to try.
    let moves = if afterstate.empty_cells().count() > 6 { 1 } else { horizon(spawns) - 1 };
    best_chance(afterstate, spawns, moves, &is_settled)
}

/// Each further kind of tile multiplies the work at every step.
fn horizon(spawns: &SpawnTable) -> usize {
    if spawns.is_twos_and_fours() { 4 } else { 2 }
}

/// The best chance of an outcome, which `settled` gives for an afterstate with so many moves left, at the
/// latest when none is. Death is 0.
fn best_chance(
    afterstate: &Grid,
    spawns: &SpawnTable,
    moves: usize,
    settled: &dyn Fn(&Grid, usize) -> Option<f64>,
) -> f64 {
    if let Some(chance) = settled(afterstate, moves) {
        return chance;
    }
    let (mut sum, mut cells) = (0.0, 0.0);
    for cell in afterstate.empty_cells() {
        cells += 1.0;
        for (rank, chance) in spawns.ranks() {
            let (board, mut best) = (afterstate.with_rank(cell, rank), 0.0f64);
            for slide in Direction::ALL.into_iter().filter_map(|way| board.slide(way)) {
                best = best.max(best_chance(&slide.afterstate, spawns, moves - 1, settled));
                if best == 1.0 {
                    break;
                }
            }
            sum += chance * best;
        }
    }
    // The chances of the new tiles add up to 1 only within rounding.
    if sum / cells > 1.0 - 1e-9 { 1.0 } else { sum / cells }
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

#[test]
fn a_merge_that_can_wait_is_in_hand_unless_a_new_tile_may_part_it() {
    let in_hand = |board: &str| in_hand(&board.parse().unwrap(), &SpawnTable::default(), 1024);
    assert_eq!(in_hand("4 512 512/2 2 8/8 0 0"), 1.0);
    assert_eq!(in_hand("512 256 256/2 4 8/8 0 0"), 1.0);
    assert_eq!(in_hand("512 256 128/2 4 64/8 0 0"), 0.0);
    assert_eq!(in_hand("512 0 512/8 16 32/16 32 64"), 0.0);
}
