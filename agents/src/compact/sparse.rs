//! A long array of small integers, most of which are zero.
//!
//! Two levels of bitmaps say which places hold a value, and counting bits finds it. That
//! takes about four bytes a kept value, and three reads a look-up.

const WORD: usize = 64;
const GROUP: usize = 32 * WORD;

#[derive(Clone, Copy)]
struct Group {
    /// The words that hold a kept value.
    words: u32,
    first_word: u32,
}

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Word {
    /// The places that hold a kept value.
    places: u64,
    first_value: u32,
}

/// Word 0 is empty and value 0 is zero. Absent places read them, which spares two branches.
pub struct Sparse {
    groups: Vec<Group>,
    words: Vec<Word>,
    pub values: Vec<i16>,
}

impl Sparse {
    /// An array of zeros.
    pub fn new(length: u64) -> Sparse {
        let groups = length.div_ceil(GROUP as u64) as usize;
        Sparse {
            groups: vec![Group { words: 0, first_word: 0 }; groups],
            words: vec![Word { places: 0, first_value: 0 }],
            values: vec![0],
        }
    }

    /// Keeps a value. Places come in rising order.
    pub fn push(&mut self, place: usize, value: i16) {
        let (group, word) = (&mut self.groups[place / GROUP], 1 << (place % GROUP / WORD));
        if group.words == 0 {
            group.first_word = self.words.len() as u32;
        }
        if group.words & word == 0 {
            group.words |= word;
            self.words.push(Word { places: 0, first_value: self.values.len() as u32 });
        }
        let last = self.words.len() - 1;
        self.words[last].places |= 1 << (place % WORD);
        self.values.push(value);
    }

    pub fn kept(&self) -> usize {
        self.values.len() - 1
    }

    /// The places of the kept values, in rising order.
    #[cfg(not(target_family = "wasm"))]
    pub fn places(&self) -> impl Iterator<Item = usize> {
        let starts = self.groups.iter().enumerate().flat_map(|(number, group)| {
            bits(group.words.into()).map(move |word| number * GROUP + word * WORD)
        });
        starts
            .zip(&self.words[1..])
            .flat_map(|(start, word)| bits(word.places).map(move |place| start + place))
    }

    #[inline(always)]
    pub fn get(&self, place: usize) -> i32 {
        let group = self.groups[place / GROUP];
        let word = self.words[rank(group.words.into(), place % GROUP / WORD, group.first_word)];
        self.values[rank(word.places, place % WORD, word.first_value)].into()
    }
}

/// `first` plus the number of set bits below `bit`, or 0 if that bit is clear.
#[inline(always)]
fn rank(set: u64, bit: usize, first: u32) -> usize {
    let up_to = set << (63 - bit);
    let present = (up_to as i64 >> 63) as u32;
    ((first + up_to.count_ones()).wrapping_sub(1) & present) as usize
}

#[cfg(not(target_family = "wasm"))]
fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::{GROUP, Sparse};

    proptest! {
        #![proptest_config(Config {
            rng_seed: RngSeed::Fixed(2048),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn it_reads_like_a_plain_array(
            kept in prop::collection::btree_map(0..3 * GROUP, any::<i16>(), 0..3000),
        ) {
            let mut sparse = Sparse::new(3 * GROUP as u64);
            kept.iter().for_each(|(&place, &value)| sparse.push(place, value));
            for place in 0..3 * GROUP {
                prop_assert_eq!(sparse.get(place), i32::from(*kept.get(&place).unwrap_or(&0)));
            }
            prop_assert!(sparse.places().eq(kept.keys().copied()));
        }
    }
}
