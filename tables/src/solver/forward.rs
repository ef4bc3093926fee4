//! The forward pass: every position that play can reach, layer by layer.

use g2048_env::fast::Board;
use rayon::prelude::*;

use super::CHUNK;
use crate::space::{ByKey, Space, Standing};

/// The number of a layer's states, and the rising keys of its afterstates. `earlier` gives the
/// afterstates of a layer that is one spawn before it.
pub fn list_layer<'a, B: Board>(
    space: &impl Space,
    layer: usize,
    earlier: impl Fn(usize) -> &'a [u64],
) -> (u64, Vec<u64>) {
    let dynamics = space.dynamics();
    let mut starts = KeySet::default();
    space.starts(layer).into_iter().for_each(|key| starts.insert(Standing::Open(key)));
    let mut parts = vec![starts];
    for tile in dynamics.spawns.iter().filter(|tile| tile.step <= layer) {
        parts.extend(gather(
            space,
            layer - tile.step,
            earlier(layer - tile.step),
            #[inline(always)]
            |afterstate: B, states| {
                let mut empty = afterstate.empty_mask(&dynamics.shape);
                while empty != 0 {
                    let state = afterstate.place(empty.trailing_zeros(), tile.rank);
                    states.insert(space.standing(state));
                    empty &= empty - 1;
                }
            },
        ));
    }
    let states = union(parts);
    let parts = gather(
        space,
        layer,
        &states,
        #[inline(always)]
        |state: B, afterstates| {
            let moves = state.afterstates(&dynamics.shape);
            for direction in moves.legal.iter() {
                afterstates.insert(space.standing(moves.boards[direction.index()]));
            }
        },
    );
    (states.len() as u64, union(parts))
}

/// Keys as bits, 64 neighbours to a word. That takes far less memory than a list with repeats.
#[derive(Default)]
struct KeySet(ByKey<u64>);

impl KeySet {
    #[inline(always)]
    fn insert(&mut self, standing: Standing) {
        if let Standing::Open(key) = standing {
            *self.0.entry(key / 64).or_default() |= 1 << (key % 64);
        }
    }
}

/// What follows from the boards of some keys, worked out in parallel.
fn gather<B: Board>(
    space: &impl Space,
    layer: usize,
    keys: &[u64],
    follow: impl Fn(B, &mut KeySet) + Sync,
) -> Vec<KeySet> {
    // Larger tasks repeat fewer words, and smaller ones keep their sets in the cache.
    let tasks = keys.par_chunks(16 * CHUNK).map(|keys| {
        let mut found = KeySet(ByKey::with_capacity_and_hasher(keys.len(), Default::default()));
        B::tuned(
            #[inline(always)]
            || {
                for &key in keys {
                    follow(space.board(layer, key), &mut found);
                }
            },
        );
        found
    });
    tasks.collect()
}

/// The keys of several sets, rising.
fn union(sets: Vec<KeySet>) -> Vec<u64> {
    let mut words: Vec<(u64, u64)> = sets.into_par_iter().flat_map_iter(|set| set.0).collect();
    words.par_sort_unstable_by_key(|word| word.0);
    let mut keys = Vec::new();
    for same in words.chunk_by(|a, b| a.0 == b.0) {
        let mut bits = same.iter().fold(0, |bits, word| bits | word.1);
        while bits != 0 {
            keys.push(64 * same[0].0 + u64::from(bits.trailing_zeros()));
            bits &= bits - 1;
        }
    }
    // A copy, since shrinking in place would leave the heap full of holes.
    keys.as_slice().to_vec()
}
