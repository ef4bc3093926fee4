//! The number that names a masked board within its layer.

use std::sync::LazyLock;

use g2048_env::fast::{Board, DigitCells};
use g2048_env::{Symmetry, tile_of};

use super::{Endgame, Pattern};

/// The digit of an `X`.
const LARGE: u64 = 15;
/// The bits of a row's place among those of its sum.
const PLACE_BITS: u32 = 7;

pub enum Keys {
    Ranked(Ranked),
    Positional(Positional),
}

/// The ranks of the cells that can change, as hexadecimal digits. The last four have a sum that follows
/// from the layer, so their place among the rows of that sum stands for them. Keys then lie close
/// together. Of a board's images that fit the patterns, the largest gives the key.
pub struct Ranked {
    order: DigitCells,
    images: Vec<DigitCells>,
    /// For each shape, its digits that are no free cell.
    held: Vec<Held>,
    /// What those add to the layer's sum.
    held_sum: u64,
    rows: &'static Rows,
}

struct Held {
    mask: u64,
    digits: u64,
}

/// The shape's number and the free cells' ranks, but for the last, as digits to the base of the goal's
/// rank. It serves where more than sixteen cells can change, and in files of version 1.
pub struct Positional {
    /// For each shape, its free cells with their digits' worth, from the most to the last cell's 0.
    digits: Vec<Vec<(usize, u64)>>,
    per_shape: u64,
}

/// All rows of four digits.
struct Rows {
    /// In the order of their sums.
    sorted: Vec<u16>,
    /// By half a sum, where its rows start.
    first: Vec<u16>,
    places: Box<[u8; 1 << 16]>,
    /// The tiles of two digits.
    pair_sums: [u32; 256],
}

static ROWS: LazyLock<Rows> = LazyLock::new(|| {
    let pair = |digits: usize| tile_of(digits as u8 % 16) + tile_of(digits as u8 / 16);
    let pair_sums: [u32; 256] = std::array::from_fn(|digits| pair(digits) as u32);
    let half_sum = |row: u16| row.to_le_bytes().map(|pair| pair_sums[usize::from(pair)] / 2);
    let half_sum = |row| half_sum(row).iter().sum::<u32>() as usize;
    let mut counts = vec![0u8; half_sum(u16::MAX) + 1];
    let mut places = Box::new([0; 1 << 16]);
    for row in 0..=u16::MAX {
        places[usize::from(row)] = counts[half_sum(row)];
        counts[half_sum(row)] += 1;
    }
    let start =
        |next: &mut u16, &count| Some(std::mem::replace(next, next.wrapping_add(count as u16)));
    let first: Vec<u16> = counts.iter().scan(0, start).collect();
    let mut sorted = vec![0; 1 << 16];
    for row in 0..=u16::MAX {
        sorted[usize::from(first[half_sum(row)]) + usize::from(places[usize::from(row)])] = row;
    }
    Rows { sorted, first, places, pair_sums }
});

impl Keys {
    /// `None` if more than sixteen cells can change.
    pub fn ranked(endgame: &Endgame) -> Option<Keys> {
        let (patterns, size) = (endgame.patterns().collect::<Vec<_>>(), endgame.rules().size());
        let is_fixed = |cell: usize| {
            let symbol = patterns[0].symbol(cell);
            symbol != '.' && patterns.iter().all(|pattern| pattern.symbol(cell) == symbol)
        };
        let cells: Vec<usize> = (0..size.cells()).rev().filter(|&cell| !is_fixed(cell)).collect();
        let order = DigitCells::new(cells.iter().copied())?;
        let keeps_patterns = |symmetry: &Symmetry| {
            patterns.iter().all(|pattern| patterns.contains(&pattern.image(*symmetry)))
        };
        let image = |one: Symmetry| DigitCells::new(cells.iter().map(|&cell| one.cell(cell)));
        let images = Symmetry::all(size).skip(1).filter(keeps_patterns).filter_map(image).collect();

        let digit = |pattern: &Pattern, cell: usize| match pattern.symbol(cell) {
            'X' => LARGE,
            'T' => u64::from(endgame.goal_rank - 1),
            _ => 0,
        };
        let number =
            |of: &dyn Fn(usize) -> u64| cells.iter().rfold(0, |all, &at| all << 4 | of(at));
        let held = |pattern: &Pattern| Held {
            mask: number(&|cell| LARGE * u64::from(pattern.symbol(cell) != '.')),
            digits: number(&|cell| digit(pattern, cell)),
        };
        let held_sum = cells.iter().map(|&cell| tile_of(digit(&patterns[0], cell) as u8)).sum();
        let held = patterns.iter().map(held).collect();
        Some(Keys::Ranked(Ranked { order, images, held, held_sum, rows: &ROWS }))
    }

    /// `None` if the keys would not fit in a number.
    pub fn positional(endgame: &Endgame) -> Option<Keys> {
        let (base, free) = (u64::from(endgame.goal_rank), endgame.free_count() as u32);
        let per_shape = base.checked_pow(free - 1).filter(|&keys| keys < 1 << 52)?;
        let worth = |place: u32| (free - 1).checked_sub(place + 1).map_or(0, |at| base.pow(at));
        let digits = |pattern: Pattern| pattern.free_cells().zip((0..).map(worth)).collect();
        let digits = endgame.patterns().map(digits).collect();
        Some(Keys::Positional(Positional { digits, per_shape }))
    }

    /// Writes the keys of open boards. `shape` gives a board's shape.
    #[inline(always)]
    pub fn write<B: Board>(&self, boards: &[B], keys: &mut [u64], shape: impl Fn(B) -> usize) {
        match self {
            Keys::Ranked(Ranked { order, images, rows, .. }) => {
                let (order, places) = (order.clone(), &*rows.places);
                for (key, board) in keys.iter_mut().zip(boards) {
                    *key = board.digits(&order);
                }
                for image in images {
                    for (key, board) in keys.iter_mut().zip(boards) {
                        *key = board.digits(image).max(*key);
                    }
                }
                for key in keys {
                    *key = *key >> 16 << PLACE_BITS | u64::from(places[*key as u16 as usize]);
                }
            }
            Keys::Positional(Positional { digits, per_shape }) => {
                for (key, &board) in keys.iter_mut().zip(boards) {
                    let shape = shape(board);
                    let digit =
                        |&(cell, worth): &(usize, u64)| worth * u64::from(board.bytes()[cell]);
                    *key = shape as u64 * per_shape + digits[shape].iter().map(digit).sum::<u64>();
                }
            }
        }
    }

    /// Appends the boards that keys were made from. `bare` gives a shape's board with no free tile.
    #[inline(always)]
    pub fn read<B: Board>(
        &self,
        layer: usize,
        keys: &[u64],
        boards: &mut Vec<B>,
        bare: impl Fn(usize) -> B,
    ) {
        match self {
            Keys::Ranked(Ranked { order, held, held_sum, rows, .. }) => {
                for key in keys {
                    let (front, mut left) = (key >> PLACE_BITS, 2 * layer as u64 + held_sum);
                    for pair in &front.to_le_bytes()[..6] {
                        left -= u64::from(rows.pair_sums[usize::from(*pair)]);
                    }
                    let place = usize::from(rows.first[left as usize / 2]);
                    let row = rows.sorted[place + (key % (1 << PLACE_BITS)) as usize];
                    let (digits, mut shape) = (front << 16 | u64::from(row), 0);
                    while digits & held[shape].mask != held[shape].digits {
                        shape += 1;
                    }
                    boards.push(bare(shape).with_digits(order, digits & !held[shape].mask));
                }
            }
            Keys::Positional(Positional { digits, per_shape }) => {
                for key in keys {
                    let (shape, mut key) = ((key / per_shape) as usize, key % per_shape);
                    let (mut board, mut left) = (bare(shape), 2 * layer as u64);
                    for &(cell, worth) in &digits[shape] {
                        let rank = key.checked_div(worth).unwrap_or((left | 1).ilog2().into());
                        board = board.place(cell as u32, rank as u8);
                        (key, left) = (key - rank * worth, left - tile_of(rank as u8));
                    }
                    boards.push(board);
                }
            }
        }
    }
}

#[test]
fn every_row_has_a_place_that_fits_its_bits() {
    assert!(ROWS.places.iter().all(|&place| place < 1 << PLACE_BITS));
    let mut rows = ROWS.sorted.clone();
    rows.sort_unstable();
    assert!(rows.into_iter().eq(0..=u16::MAX));
}
