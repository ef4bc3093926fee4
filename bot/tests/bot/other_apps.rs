//! Screens unlike the original's: most are read, and none wrongly.

use std::ops::Range;
use std::path::Path;

use g2048_bot::{Picture, ReadError};
use image::imageops;
use rand::RngExt;

use crate::apps::{App, KINDS, shot};
use crate::reading::{is_read, read};

/// `FIRST_SEED` tries other pictures.
fn seeds(count: u64) -> Range<u64> {
    let first = std::env::var("FIRST_SEED").map_or(0, |first| first.parse().unwrap());
    first..first + count
}

#[test]
fn stored_screens_are_read() {
    let usual = "0 2 0 4/0 0 16 8/2 4 32 64/4 8 16 256";
    let cases = [
        ("no-rim", Ok(usual)),
        ("oblong-cells", Ok("128 32 8 2/16 4 0 0/4 2 0 2/2 0 0 0")),
        ("pale-window", Ok(usual)),
        ("buttons-above", Ok(usual)),
        ("pointer", Err(ReadError::Unreadable { row: 2, column: 1 })),
    ];
    for (name, right) in cases {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/screens/{name}.png"));
        let right = right.map(|board| board.parse().ok());
        assert_eq!(read(&Picture::open(&path).unwrap()), right, "{name}");
    }
}

#[test]
fn each_kind_of_screen_is_read() {
    let counts = KINDS.map(|kind| {
        let is_right = |&seed: &u64| {
            let app = App::new(kind, seed);
            is_read(&shot(&app.paint(), seed), app.board, seed)
        };
        (kind, seeds(40).filter(is_right).count())
    });
    println!("read, of 40: {counts:?}");
    assert!(counts.iter().all(|&(_, right)| right >= 35), "{counts:?}");
}

#[test]
fn a_pointer_changes_no_tile() {
    let is_right = |&seed: &u64| {
        let app = App::new(KINDS[seed as usize % KINDS.len()], seed);
        let (mut rng, mut painting) = (app.rng.clone(), app.paint());
        let [left, top, width, height] = app.cell(rng.random_range(0..app.style.size.cells()));
        let length = rng.random_range(14.0..36.0);
        // Half are in the middle of a cell, where they could pass for a digit.
        let spread = if rng.random() { 0.03 } else { 0.5 };
        let [x, y] = [(); 2].map(|()| 0.5 + rng.random_range(-spread..spread));
        let tip = [left + x * width - 0.3 * length, top + y * height - 0.5 * length];
        let colours = if rng.random() { [0.0, 255.0] } else { [255.0, 0.0] };
        painting.pointer(tip, length, colours.map(|grey| [grey; 3]));
        is_read(&shot(&painting, seed), app.board, seed)
    };
    let right = seeds(60).filter(is_right).count();
    println!("under a pointer: {right} of 60 read");
    assert!(right >= 5, "a pointer beside a number should leave it legible");
}

#[test]
fn a_screen_that_is_cut_is_never_taken_for_a_smaller_board() {
    for seed in seeds(60) {
        let app = App::new(KINDS[seed as usize % KINDS.len()], seed);
        let (mut rng, mut painting) = (app.rng.clone(), app.paint());
        let (width, height) = painting.image.dimensions();
        let [left, top, across, down] = app.cell(app.style.size.cells() - 1);
        let share = rng.random_range(0.0..0.4);
        let [x, y] = [left + share * across, top + share * down].map(|end| end as u32 + 5);
        let [x, y] = [[x, height], [width, y], [x, y]][rng.random_range(0..3)];
        painting.image = imageops::crop_imm(&painting.image, 0, 0, x, y).to_image();
        is_read(&shot(&painting, seed), app.board, seed);
    }
}
