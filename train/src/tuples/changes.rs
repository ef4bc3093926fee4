//! The sets that are one tuple away from another.

use g2048_agents::ntuple::lies_within;
use g2048_env::Size;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;

/// Each tuple's cells.
pub type Set = Vec<Vec<usize>>;

/// A table of more cells takes gigabytes, and hours to fill.
const MOST_CELLS: usize = 6;

/// The tuple with one more cell. Cells that touch it on several sides are likelier, so shapes stay compact.
fn grown(mut tuple: Vec<usize>, size: Size, random: &mut Pcg32) -> Vec<usize> {
    let columns = size.columns();
    let distance = |a: usize, b: usize| {
        (a / columns).abs_diff(b / columns) + (a % columns).abs_diff(b % columns)
    };
    let sides = |cell: usize| tuple.iter().filter(|&&own| distance(own, cell) == 1).count();
    let free = (0..size.cells()).filter(|cell| !tuple.contains(cell));
    let lots: Vec<usize> = free.flat_map(|cell| vec![cell; sides(cell).pow(2)]).collect();
    tuple.extend(lots.choose(random));
    tuple.sort_unstable();
    tuple
}

/// The set with a new tuple, with one grown by a cell, with one replaced, or without one. A tuple that
/// lies within the new one goes. `None` if the change that was drawn adds nothing.
pub fn changed(set: &Set, size: Size, random: &mut Pcg32) -> Option<Set> {
    let (mut set, kind) = (set.clone(), random.random_range(0..6));
    let chosen = random.random_range(0..set.len());
    let new = match kind {
        0 => {
            set.remove(chosen);
            return Some(set).filter(|set| !set.is_empty());
        }
        1 | 2 => grown(set[chosen].clone(), size, random),
        _ => {
            let (first, cells) =
                (random.random_range(0..size.cells()), random.random_range(4..=MOST_CELLS));
            (1..cells).fold(vec![first], |tuple, _| grown(tuple, size, random))
        }
    };
    if new.len() > MOST_CELLS || set.iter().any(|old| lies_within(size, &new, old)) {
        return None;
    }
    if kind == 3 {
        set.remove(chosen);
    }
    set.retain(|old| !lies_within(size, old, &new));
    set.push(new);
    Some(set)
}

#[test]
fn a_change_keeps_a_set_free_of_repeats_on_any_board() {
    use rand::SeedableRng;

    for (seed, size) in (0..).zip(["2x2", "3x3", "4x5", "8x8"]) {
        let (size, mut random): (Size, _) = (size.parse().unwrap(), Pcg32::seed_from_u64(seed));
        let (mut set, mut changes) = (vec![vec![0, 1]], 0);
        for _ in 0..300 {
            let Some(next) = changed(&set, size, &mut random) else { continue };
            assert!(next != set && next.len() <= set.len() + 1);
            g2048_env::Tuples::new(size, next.clone()).unwrap();
            for (place, tuple) in next.iter().enumerate() {
                let holders =
                    (0..next.len()).filter(|&other| lies_within(size, tuple, &next[other]));
                assert_eq!(holders.collect::<Vec<_>>(), [place], "{next:?}");
            }
            (set, changes) = (next, changes + 1);
        }
        assert!(changes > 0, "{size}");
    }
}
