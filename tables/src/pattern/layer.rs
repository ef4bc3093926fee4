//! A layer's keys as bytes: the gaps between them, in LEB128.

use std::ops::Range;

/// The directory lists one key in this many.
const STRIDE: usize = 16;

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
pub struct Gaps<'a> {
    /// What is left to read.
    pub bytes: &'a [u8],
    next: u64,
}

impl Gaps<'_> {
    pub fn new(bytes: &[u8]) -> Gaps<'_> {
        Gaps { bytes, next: 0 }
    }
}

impl Iterator for Gaps<'_> {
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
        let (mut keys, mut runs, mut count) = (Gaps::new(bytes), Vec::new(), 0);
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
        let mut keys = places.zip(Gaps { bytes: &bytes[start..], next });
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
            prop_assert!(Gaps::new(&bytes).eq(keys.iter().copied()));
            for key in keys.iter().flat_map(|&key| [key.saturating_sub(1), key, key + 1]) {
                prop_assert_eq!(directory.find(&bytes, key), keys.binary_search(&key).ok());
            }
        }
    }
}
