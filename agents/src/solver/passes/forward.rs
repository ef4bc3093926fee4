//! The forward pass: every position that a game can reach, layer by layer.

use std::ops::ControlFlow;

use g2048_env::fast::Board;
use rayon::prelude::*;

use super::{CHUNK, Pass, Progress, Report, Space};

/// The sorted keys of one layer.
pub struct Positions {
    pub states: Vec<u32>,
    pub afterstates: Vec<u32>,
}

/// Lists the layers, from number 0 on.
pub fn list<B: Board>(space: &Space<B>, report: Report) -> ControlFlow<(), Vec<Positions>> {
    let mut layers: Vec<Positions> = Vec::new();
    loop {
        let layer = layers.len();
        let openings_remain = space.openings.iter().any(|opening| opening.layer >= layer);
        // A spawn leads one or two layers on, so two layers without a move end every game.
        let games_go_on = layers.iter().rev().take(2).any(|last| !last.afterstates.is_empty());
        if !openings_remain && !games_go_on {
            return ControlFlow::Continue(layers);
        }
        let states = states(space, &layers);
        let moved = states.par_chunks(CHUNK).map(|chunk| after_moves(space, layer, chunk));
        let afterstates = distinct(moved.collect());
        layers.push(Positions { states, afterstates });
        report(Progress { pass: Pass::Forward, done: layers.len(), total: None })?;
    }
}

/// The states of the layer that follows `earlier`.
fn states<B: Board>(space: &Space<B>, earlier: &[Positions]) -> Vec<u32> {
    let layer = earlier.len();
    let openings = space.openings.iter().filter(|opening| opening.layer == layer);
    let mut parts = vec![openings.map(|opening| opening.key).collect()];
    for &(rank, _) in &space.spawns {
        if let Some(source) = layer.checked_sub(rank.into()) {
            let chunks = earlier[source].afterstates.par_chunks(CHUNK);
            parts.par_extend(chunks.map(|chunk| after_spawns(space, source, chunk, rank)));
        }
    }
    distinct(parts)
}

fn after_spawns<B: Board>(
    space: &Space<B>,
    layer: usize,
    afterstates: &[u32],
    rank: u8,
) -> Vec<u32> {
    let mut keys = Vec::with_capacity(4 * afterstates.len());
    B::tuned(
        #[inline(always)]
        || {
            for &key in afterstates {
                let afterstate = space.board(layer, key);
                let mut empty = afterstate.empty_mask(&space.shape);
                while empty != 0 {
                    keys.push(space.key(afterstate.place(empty.trailing_zeros(), rank)));
                    empty &= empty - 1;
                }
            }
        },
    );
    keys
}

fn after_moves<B: Board>(space: &Space<B>, layer: usize, states: &[u32]) -> Vec<u32> {
    let mut keys = Vec::with_capacity(4 * states.len());
    B::tuned(
        #[inline(always)]
        || {
            for &key in states {
                let moves = space.board(layer, key).afterstates(&space.shape);
                for direction in moves.legal.iter() {
                    keys.push(space.key(moves.boards[direction.index()]));
                }
            }
        },
    );
    keys
}

fn distinct(parts: Vec<Vec<u32>>) -> Vec<u32> {
    let mut keys = parts.concat();
    keys.par_sort_unstable();
    keys.dedup();
    // A copy, since shrinking in place would leave the heap full of holes.
    keys.as_slice().to_vec()
}
