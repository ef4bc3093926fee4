//! The payload of the current version: two lists of numbers, which compress better apart.
//!
//! 1. For each kept weight, the places skipped before it.
//! 2. For each kept weight, its level less the level before it, wrapping at 16 bits.

use super::varints::Varints;
use crate::compact::Sparse;
use crate::formats::{FormatError, damaged};

#[cfg(not(target_family = "wasm"))]
pub fn pack(levels: &Sparse) -> std::io::Result<Vec<u8>> {
    use std::io::Write;

    use zstd::stream::raw::CParameter;

    let mut bytes = Vec::new();
    let mut next = 0;
    for place in levels.places() {
        leb128::write::unsigned(&mut bytes, (place - next) as u64)?;
        next = place + 1;
    }
    for pair in levels.values.windows(2) {
        let change = pair[1].wrapping_sub(pair[0]);
        leb128::write::unsigned(&mut bytes, ((change << 1 ^ change >> 15) as u16).into())?;
    }
    let mut encoder = zstd::Encoder::new(Vec::new(), 9)?;
    // Short matches are chance, and save nothing.
    encoder.set_parameter(CParameter::MinMatch(7))?;
    encoder.write_all(&bytes)?;
    encoder.finish()
}

pub fn unpack(mut numbers: Varints, weights: u64, kept: u64) -> Result<Sparse, FormatError> {
    let mut levels = Sparse::new(weights);
    let mut next = 0;
    for _ in 0..kept {
        let place = next + u64::from(numbers.unsigned()?);
        if place >= weights {
            return Err(damaged("a weight is outside its table"));
        }
        levels.push(place as usize, 0);
        next = place + 1;
    }
    let mut level = 0i16;
    for value in &mut levels.values[1..] {
        let change = numbers.signed()?.try_into();
        level = level.wrapping_add(change.map_err(|_| damaged("a weight in it is too large"))?);
        *value = level;
    }
    numbers.finish().map(|()| levels)
}
