//! A layer's keys and chances as bytes.
//!
//! Keys are LEB128 gaps. A chance `p` is the level `sqrt(1 - p) * levels`, which is finest near 1, where
//! most choices are close. Levels come in planes, the lowest byte of each first, and so compress well.

use std::ops::Range;

/// The directory lists one key in this many.
const STRIDE: usize = 16;

/// How chances are rounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    pub levels: u32,
}

impl Scale {
    /// The bytes of a level.
    pub fn width(self) -> usize {
        self.levels.max(1).ilog2() as usize / 8 + 1
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn pack(self, chances: &[f64]) -> Vec<u8> {
        let mut planes = vec![0; self.width() * chances.len()];
        for (place, chance) in chances.iter().enumerate() {
            let level = ((1.0 - chance).max(0.0).sqrt() * f64::from(self.levels)).round() as u32;
            for (plane, &byte) in level.to_le_bytes()[..self.width()].iter().enumerate() {
                planes[plane * chances.len() + place] = byte;
            }
        }
        planes
    }

    /// The chance at a place among the `count` that `planes` holds.
    #[inline(always)]
    pub fn chance(self, planes: &[u8], count: usize, place: usize) -> f64 {
        let byte = |plane: usize| u32::from(planes[plane * count + place]) << (8 * plane);
        let root = f64::from((0..self.width()).map(byte).sum::<u32>()) / f64::from(self.levels);
        (1.0 - root * root).max(0.0)
    }
}

/// `keys` are rising.
#[cfg(not(target_family = "wasm"))]
pub fn pack_keys(keys: &[u64]) -> Vec<u8> {
    let (mut bytes, mut next) = (Vec::with_capacity(2 * keys.len()), 0);
    for &key in keys {
        leb128::write::unsigned(&mut bytes, key - next).expect("memory takes every write");
        next = key + 1;
    }
    bytes
}

/// Reads packed keys in order.
pub struct Keys<'a> {
    bytes: &'a [u8],
    next: u64,
}

impl Keys<'_> {
    pub fn new(bytes: &[u8]) -> Keys<'_> {
        Keys { bytes, next: 0 }
    }
}

impl Iterator for Keys<'_> {
    type Item = u64;

    #[inline(always)]
    fn next(&mut self) -> Option<u64> {
        let key = self.next.wrapping_add(leb128::read::unsigned(&mut self.bytes).ok()?);
        self.next = key.wrapping_add(1);
        Some(key)
    }
}

/// Where to start reading for a key. It is made when a layer is first used, and not stored.
pub struct Directory {
    /// For each run of keys: the least that its first can be, and where its bytes start.
    runs: Vec<(u64, usize)>,
    pub count: usize,
}

impl Directory {
    pub fn new(bytes: &[u8]) -> Directory {
        let (mut keys, mut runs, mut count) = (Keys::new(bytes), Vec::new(), 0);
        loop {
            if count % STRIDE == 0 {
                runs.push((keys.next, bytes.len() - keys.bytes.len()));
            }
            if keys.next().is_none() {
                runs.shrink_to_fit();
                return Directory { runs, count };
            }
            count += 1;
        }
    }

    /// A key's place among the keys of `bytes`.
    #[inline(always)]
    pub fn find(&self, bytes: &[u8], key: u64) -> Option<usize> {
        let run = self.runs.partition_point(|run| run.0 <= key).checked_sub(1)?;
        let (next, start) = self.runs[run];
        let places: Range<usize> = run * STRIDE..self.count;
        let mut keys = places.zip(Keys { bytes: &bytes[start..], next });
        keys.find(|&(_, found)| found >= key).filter(|&(_, found)| found == key).map(|hit| hit.0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config {
            rng_seed: RngSeed::Fixed(2048),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn a_directory_finds_just_the_packed_keys(
            keys in prop::collection::btree_set(prop_oneof![0..300u64, 0..1u64 << 58], 0..100),
        ) {
            let keys: Vec<u64> = keys.into_iter().collect();
            let bytes = pack_keys(&keys);
            let directory = Directory::new(&bytes);
            prop_assert!(Keys::new(&bytes).eq(keys.iter().copied()));
            for key in keys.iter().flat_map(|&key| [key.saturating_sub(1), key, key + 1]) {
                prop_assert_eq!(directory.find(&bytes, key), keys.binary_search(&key).ok());
            }
        }

        #[test]
        fn a_chance_is_kept_to_one_level(
            chances in prop::collection::vec(0.0..=1.0, 1..20),
            levels in prop_oneof![Just(255u32), Just(256), Just(1000), Just((1 << 24) - 1)],
        ) {
            let scale = Scale { levels };
            let planes = scale.pack(&chances);
            for (place, chance) in chances.iter().enumerate() {
                let kept = scale.chance(&planes, chances.len(), place);
                prop_assert!((kept - chance).abs() <= 1.0 / f64::from(levels));
            }
        }
    }
}
