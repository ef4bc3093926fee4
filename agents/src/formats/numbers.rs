//! Tables as little-endian `f32` in plain index order, a chunk at a time.

use std::io::{self, Read, Write};

use crate::ntuple::PlainTable;

const CHUNK: usize = 1 << 16;

pub fn bytes<const N: usize>(reader: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    reader.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// Writes a table times `scale`, showing each chunk to `observe`.
pub fn write_table<const N: usize>(
    table: &PlainTable<N>,
    scale: f32,
    out: &mut impl Write,
    mut observe: impl FnMut(&[u8]),
) -> io::Result<()> {
    let mut chunk = vec![[[0; 4]; N]; CHUNK.min(table.len())];
    for start in (0..table.len()).step_by(CHUNK) {
        for (plain, entry) in (start..).zip(&mut chunk) {
            *entry = table.get(plain).map(|value| (value * scale).to_le_bytes());
        }
        let bytes = chunk.as_flattened().as_flattened();
        observe(bytes);
        out.write_all(bytes)?;
    }
    Ok(())
}

/// Reads `length` entries that were written times `scale` into `table`, or past them if there is none.
/// Returns whether all are finite.
pub fn read_table<const N: usize>(
    table: Option<&PlainTable<N>>,
    length: usize,
    scale: f32,
    reader: &mut impl Read,
    mut observe: impl FnMut(&[u8]),
) -> io::Result<bool> {
    let mut chunk = vec![[[0; 4]; N]; CHUNK.min(length)];
    let mut finite = true;
    for start in (0..length).step_by(CHUNK) {
        let bytes = chunk.as_flattened_mut().as_flattened_mut();
        reader.read_exact(bytes)?;
        observe(bytes);
        let Some(table) = table else { continue };
        for (plain, entry) in (start..).zip(&chunk) {
            let values = entry.map(|bytes| f32::from_le_bytes(bytes) / scale);
            finite &= values.iter().all(|value| value.is_finite());
            table.set(plain, values);
        }
    }
    Ok(finite)
}
