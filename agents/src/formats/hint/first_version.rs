//! The payload of version 1, which unpacks to full tables.
//!
//! It lists each table's non-zero weights as pairs of numbers: the distance from the last plain index
//! (the first counts from -1), then the multiple of the header's `step`. A distance of 0 ends the table.

use super::varints::Varints;
use crate::formats::{FormatError, damaged};
use crate::ntuple::PlainTable;

pub struct Tables {
    pub(super) step: f32,
    pub(super) numbers: Varints,
}

impl Tables {
    pub(super) fn read(&mut self, table: &PlainTable<1>, in_use: bool) -> Result<(), FormatError> {
        if in_use {
            table.fill_by_index(|_| [0.0]);
        }
        let mut next = 0u64;
        while let distance @ 1.. = self.numbers.unsigned()? {
            next += u64::from(distance);
            let weight = self.numbers.signed()? as f32 * self.step;
            if next > table.len() as u64 || !weight.is_finite() {
                return Err(damaged("a weight is outside its table, or not finite"));
            }
            table.set(next as usize - 1, [weight]);
        }
        Ok(())
    }
}
