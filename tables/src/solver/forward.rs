//! The forward pass: every position that play can reach, layer by layer.

use g2048_env::fast::Board;
use rayon::prelude::*;

use super::{CHUNK, Moves, PARENTS, STATES, Spawns};
use crate::space::{ByKey, Space};

/// Larger tasks repeat fewer words, and smaller ones keep their sets in the cache.
const TASK: usize = 16 * CHUNK;

/// The number of a layer's states, and the rising keys of its afterstates. `earlier` gives the
/// afterstates of a layer that is one spawn before it.
pub fn list_layer<'a, B: Board>(
    space: &impl Space,
    layer: usize,
    earlier: impl Fn(usize) -> &'a [u64],
) -> (u64, Vec<u64>) {
    let mut starts = KeySet::default();
    starts.extend(&space.starts::<B>(layer));
    let mut parts = vec![starts];
    for tile in space.dynamics().spawns.iter().filter(|tile| tile.step <= layer) {
        let before = layer - tile.step;
        parts.par_extend(earlier(before).par_chunks(TASK).map(|keys| {
            let (mut spawns, mut found) = (Spawns::<B>::new(), vec![0; STATES]);
            KeySet::gathered::<B>(
                keys,
                #[inline(always)]
                |keys, set| {
                    spawns.list(space, before, keys);
                    let states = spawns.states(tile.rank);
                    space.keys(states, &mut found[..states.len()]);
                    set.extend(&found[..states.len()]);
                },
            )
        }));
    }
    let states = union(parts);
    let parts = states.par_chunks(TASK).map(|keys| {
        let (mut states, mut moves) = (Vec::<B>::new(), Moves::new(space, PARENTS));
        KeySet::gathered::<B>(
            keys,
            #[inline(always)]
            |keys, set| {
                states.clear();
                space.boards(layer, keys, &mut states);
                moves.list(space, &states);
                set.extend(moves.keys());
            },
        )
    });
    (states.len() as u64, union(parts.collect()))
}

/// Keys as bits, 64 neighbours to a word. That takes far less memory than a list with repeats.
#[derive(Default)]
struct KeySet(ByKey<u64>);

impl KeySet {
    /// What follows from some keys, a batch at a time.
    #[inline(always)]
    fn gathered<B: Board>(keys: &[u64], mut follow: impl FnMut(&[u64], &mut KeySet)) -> KeySet {
        let mut set = KeySet(ByKey::with_capacity_and_hasher(keys.len() / 2, Default::default()));
        B::tuned(
            #[inline(always)]
            || {
                for keys in keys.chunks(PARENTS) {
                    follow(keys, &mut set);
                }
            },
        );
        set
    }

    #[inline(always)]
    fn extend(&mut self, keys: &[u64]) {
        for key in keys {
            // Most keys fall in a word that is there, and `entry` is not inlined.
            match self.0.get_mut(&(key / 64)) {
                Some(bits) => *bits |= 1 << (key % 64),
                None => _ = self.0.insert(key / 64, 1 << (key % 64)),
            }
        }
    }
}

/// The keys of several sets, rising.
fn union(sets: Vec<KeySet>) -> Vec<u64> {
    let mut words: Vec<(u64, u64)> = sets.into_par_iter().flat_map_iter(|set| set.0).collect();
    words.par_sort_unstable_by_key(|word| word.0);
    words.dedup_by(|later, first| {
        first.1 |= if later.0 == first.0 { later.1 } else { 0 };
        later.0 == first.0
    });
    let mut keys = Vec::with_capacity(words.iter().map(|word| word.1.count_ones() as usize).sum());
    for (word, mut bits) in words {
        while bits != 0 {
            keys.push(64 * word + u64::from(bits.trailing_zeros()));
            bits &= bits - 1;
        }
    }
    keys
}
