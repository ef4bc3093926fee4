//! A layer's chances as bytes.
//!
//! A chance `p` is the level `sqrt(1 - p / top) * levels`, where `top` is the layer's best. That is finest
//! near the top, where most choices are close. Levels come in planes, the lowest byte of each first,
//! and so compress well.

/// The bytes of a layer's best chance.
const TOP: usize = size_of::<f32>();

/// How chances are rounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    pub levels: u32,
    /// In version 1 the top is always 1, and the last plane is of whole bytes too.
    pub is_first_version: bool,
}

/// The chances of one layer, read where they lie.
#[derive(Clone, Copy)]
pub struct Chances<'a> {
    scale: Scale,
    planes: &'a [u8],
    count: usize,
    /// No chance is higher.
    pub top: f64,
}

impl Scale {
    #[cfg(not(target_family = "wasm"))]
    pub const fn of_bits(bits: u32) -> Scale {
        Scale { levels: (1 << bits) - 1, is_first_version: false }
    }

    /// The planes of whole bytes, and the bits that a level has in the one after them.
    #[inline(always)]
    fn planes(self) -> (usize, usize) {
        let bits = self.levels.max(1).ilog2() as usize;
        (bits / 8, if self.is_first_version { 8 } else { (bits % 8 + 1).next_power_of_two() })
    }

    /// The bytes of so many levels.
    pub fn bytes(self, count: usize) -> Option<usize> {
        let (whole, rest) = self.planes();
        Some(count.checked_mul(8 * whole + rest)?.div_ceil(8))
    }

    /// `top` is at least the largest of the chances.
    #[cfg(not(target_family = "wasm"))]
    pub fn pack(self, chances: &[f64], top: f64) -> Vec<u8> {
        let top = Some(top as f32)
            .filter(|&near| f64::from(near) >= top)
            .unwrap_or((top as f32).next_up());
        let (top, count, (whole, rest)) = (top.min(1.0), chances.len(), self.planes());
        let mut record = top.to_le_bytes().to_vec();
        record.resize(TOP + self.bytes(count).expect("they are in memory"), 0);
        let (planes, per_top) = (&mut record[TOP..], 1.0 / f64::from(top.max(f32::MIN_POSITIVE)));
        for (place, chance) in chances.iter().enumerate() {
            let root = (1.0 - chance * per_top).max(0.0).sqrt();
            let level = ((root * f64::from(self.levels) + 0.5) as u32).to_le_bytes();
            for plane in 0..whole {
                planes[plane * count + place] = level[plane];
            }
            planes[whole * count + place * rest / 8] |= level[whole] << (place * rest % 8);
        }
        record
    }

    /// `None` if the record does not hold `count` chances.
    #[inline(always)]
    pub fn read(self, record: &[u8], count: usize) -> Option<Chances<'_>> {
        let (top, planes) = match self.is_first_version {
            true => (1.0, record),
            false => record
                .split_first_chunk::<TOP>()
                .map(|(top, rest)| (f32::from_le_bytes(*top), rest))?,
        };
        let is_sound = self.bytes(count) == Some(planes.len()) && (0.0..=1.0).contains(&top);
        is_sound.then_some(Chances { scale: self, planes, count, top: top.into() })
    }
}

impl Chances<'_> {
    #[inline(always)]
    pub fn at(&self, place: usize) -> f64 {
        let (whole, rest) = self.scale.planes();
        let last = self.planes[whole * self.count + place * rest / 8] >> (place * rest % 8);
        let mut level = u32::from(last) % (1 << rest);
        for plane in (0..whole).rev() {
            level = level << 8 | u32::from(self.planes[plane * self.count + place]);
        }
        let root = f64::from(level) / f64::from(self.scale.levels);
        self.top * (1.0 - root * root).max(0.0)
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn all(&self) -> Vec<f64> {
        use rayon::prelude::*;
        (0..self.count).into_par_iter().with_min_len(1 << 14).map(|place| self.at(place)).collect()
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
        fn a_chance_is_kept_to_one_level(
            shares in prop::collection::vec(0.0..=1.0, 1..20),
            top in prop_oneof![Just(0.0), Just(1.0), 0.0..1.0],
            bits in 1..25u32,
        ) {
            let (scale, chances) = (Scale::of_bits(bits), shares.iter().map(|share| share * top));
            let chances: Vec<f64> = chances.collect();
            let record = scale.pack(&chances, top);
            for (kept, chance) in scale.read(&record, chances.len()).unwrap().all().iter().zip(chances) {
                prop_assert!((kept - chance).abs() <= 1.0 / f64::from(scale.levels));
            }
        }
    }
}
