//! Sums redundant tuples into the tuples that contain them.

use g2048_env::{Size, Symmetry, Tuples};

use g2048_tables::MemoryError;

use super::{Design, Network};

/// Where each cell of `small` is in `large`, under the first symmetry that puts it inside. A network
/// sums over all symmetries, so any image of a tuple gives the same values.
fn positions(size: Size, small: &[usize], large: &[usize]) -> Option<Vec<usize>> {
    Symmetry::all(size).find_map(|symmetry| symmetry.positions(small, large))
}

/// Whether some rotation or reflection of `small` is part of `large`.
pub fn lies_within(size: Size, small: &[usize], large: &[usize]) -> bool {
    positions(size, small, large).is_some()
}

/// A network with the same values, up to rounding, and no tuple inside another if its tuples are plain.
pub fn folded(network: Network) -> Result<Network, MemoryError> {
    let design = network.design();
    let (size, cells) = (design.rules.size(), design.tuples.cells());
    // Of two tuples with the same cells, the earlier one stays.
    let absorbs = |large: usize, small: usize| {
        (cells[large].len(), small) > (cells[small].len(), large)
            && lies_within(size, &cells[small], &cells[large])
    };
    let kept: Vec<&Vec<usize>> = (0..cells.len())
        .filter(|&tuple| !(0..cells.len()).any(|other| absorbs(other, tuple)))
        .map(|tuple| &cells[tuple])
        .collect();
    if kept.len() == cells.len() || !design.tuples.is_plain() {
        return Ok(network);
    }
    let tuples = Tuples::new(size, kept.iter().copied().cloned().collect())
        .expect("a subset of valid tuples");
    let result = Network::new(Design { tuples, ..design.clone() })?;
    (1..network.open_stages()).for_each(|_| result.promote());
    for (tuple, small) in cells.iter().enumerate() {
        let host =
            |(host, large): (usize, &&Vec<usize>)| Some((host, positions(size, small, large)?));
        let (host, positions) =
            kept.iter().enumerate().find_map(host).expect("every tuple lies within a kept one");
        for stage in 0..network.open_stages() {
            let (from, to) = (network.table(stage, tuple), result.table(stage, host));
            for plain in 0..to.len() {
                let inner = positions
                    .iter()
                    .rev()
                    .fold(0, |index, &at| index << 4 | plain >> (4 * at) & 15);
                to.add(plain, from.get(inner));
            }
        }
    }
    Ok(result)
}
