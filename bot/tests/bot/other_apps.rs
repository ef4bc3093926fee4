//! Screens unlike the original's: most are read, and none wrongly.

use std::ops::Range;
use std::path::Path;

use g2048_bot::{Picture, ReadError};
use g2048_env::{Grid, tile_of};
use image::imageops;
use rand::RngExt;

use crate::apps::{App, KINDS, shot};
use crate::painter::{PAPER, Painting, Style, face, picture};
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
        (kind, seeds(80).filter(is_right).count())
    });
    println!("read, of 80: {counts:?}");
    assert!(counts.iter().all(|&(_, right)| right >= 70), "{counts:?}");
    assert!(counts.iter().map(|&(_, right)| right).sum::<usize>() >= 372, "{counts:?}");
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
    // In 1054, what is left of the last row is as high as the rim.
    for seed in seeds(60).chain([1054]) {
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

#[test]
fn a_screen_that_is_covered_along_a_gap_is_never_taken_for_a_smaller_board() {
    for seed in seeds(60) {
        let app = App::new(KINDS[seed as usize % KINDS.len()], seed);
        let (mut rng, mut painting) = (app.rng.clone(), app.paint());
        let (width, height) = painting.image.dimensions();
        let [left, top, ..] = app.cell(app.style.size.cells() - 1);
        let shift = rng.random_range(-app.style.gap - 6.0..10.0);
        // A 5x4 without its last row is a perfect 4x4, which may well stand on a banner.
        let is_beside = rng.random() || app.style.size.rows() > app.style.size.columns();
        let [x, y] = if is_beside { [left + shift, 0.0] } else { [0.0, top + shift] };
        painting.fill([x, y, width as f32, height as f32], [70.0, 130.0, 200.0], 1.0);
        is_read(&shot(&painting, seed), app.board, seed);
    }
}

/// Tiles on a plate in the colour of an empty cell, which reaches `rim` beyond them.
fn on_a_plate<'a>(style: &'a Style, board: Grid, rim: f32) -> Painting<'a> {
    let [left, top, width, height] = style.board();
    let more = rim - style.gap;
    let mut painting = Painting::blank(style, left + width + 50.0, top + height + 50.0, PAPER);
    painting.fill([left - more, top - more, width + 2.0 * more, height + 2.0 * more], face(0), 1.0);
    for (index, &rank) in board.ranks().iter().enumerate().filter(|&(_, &rank)| rank > 0) {
        painting.tile(style.cell(index), rank, &tile_of(rank).to_string());
    }
    painting
}

#[test]
fn a_board_without_gaps_need_not_be_square_but_a_title_bar_is_no_row() {
    let board: Grid = "8 0 0 64/16 0 32 8/64 8 0 0/0 16 128 32/8 64 16 0".parse().unwrap();
    let style = Style { gap: 0.0, margins: [50.0, 110.0, 0.0, 0.0], ..Style::plain(board.size()) };
    let mut painting = on_a_plate(&style, board, 0.0);
    assert_eq!(read(&painting.picture()), Ok(Some(board)));

    let [left, top, width, _] = style.board();
    painting.fill([left, top - style.side, width, style.side], face(0), 1.0);
    assert_eq!(read(&painting.picture()), Err(ReadError::NoBoard));
}

#[test]
fn a_cut_row_of_cells_that_are_not_drawn_is_no_rim() {
    let board: Grid = "8 16 32 64/16 0 0 8/64 8 16 32/0 0 0 0".parse().unwrap();
    for gap in [0.0, 6.0] {
        let style = Style { gap, margins: [50.0; 4], ..Style::plain(board.size()) };
        let image = on_a_plate(&style, board, 14.0).image;
        let end = style.cell(12)[1] as u32 + 25;
        let cut = imageops::crop_imm(&image, 0, 0, image.width(), end).to_image();
        assert_eq!(read(&picture(&cut)), Err(ReadError::NoBoard), "gap {gap}");
    }
}
