//! Where a network's entries lie in memory.
//!
//! A processor chooses the set of its caches, and of its cache of page addresses, by a few low bits
//! of an address. In an index those hold the high bits of inner cells, which are mostly 0. So a game's
//! entries would crowd into a few sets and push each other out. A hash of the bits above spreads them
//! over all sets, while the entries of a cache line, and of a page, stay together.

/// An entry stays within its aligned run of this many.
pub const RUN: u32 = 1 << RUN_BITS;
/// Sixteen weights fill a cache line.
const LINE: u32 = 16;

/// The bits of an index that change, by a hash of its run's number.
const MIXED: u32 = RUN - LINE;
pub const RUN_BITS: i32 = 18;
/// A run over the golden ratio, made odd.
const HASH: u32 = 162_013;

/// The address of the entry with an [`Indexer`](g2048_env::features::Indexer)'s index. No two share one.
#[inline(always)]
pub fn spread(index: u32) -> u32 {
    index ^ ((index >> RUN_BITS).wrapping_mul(HASH) & MIXED)
}

/// The entries that the addresses of the indices below `length` range over.
#[inline(always)]
pub fn spread_length(length: u64) -> u64 {
    (length + u64::from(RUN - 1)) & !u64::from(RUN - 1)
}

#[test]
fn each_run_is_permuted_and_keeps_its_lines() {
    for run in [0, 1, 77, u32::MAX / RUN] {
        let indices = run * RUN..=run * RUN + (RUN - 1);
        let mut addresses: Vec<u32> = indices.clone().map(spread).collect();
        assert!(addresses.chunks(16).all(|line| line[0] % LINE == 0 && line[15] == line[0] + 15));
        assert_eq!(addresses.is_sorted(), run == 0);
        addresses.sort_unstable();
        assert!(addresses.into_iter().eq(indices));
    }
    assert_eq!([1, 1 << 18, (1 << 18) + 1].map(spread_length), [1 << 18, 1 << 18, 1 << 19]);
}
