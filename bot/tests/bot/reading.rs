//! Seeded screenshots: most are read, and none wrongly.

use g2048_bot::{Overlay, Picture, ReadError, Scene};
use g2048_env::{Grid, Size};
use image::imageops::{self, FilterType};
use image::{Rgb, RgbImage};
use rand::RngExt;
use rand_pcg::Pcg32;

use crate::painter::{PAPER, Painting, Style, fonts, picture};

/// A board of any size with tiles up to 131072, in any style.
fn case(seed: u64) -> (Pcg32, Style, Grid) {
    let mut rng = Pcg32::new(seed, 8);
    let sizes = ["3", "3x4", "4x3", "4", "4", "4", "5", "6", "7", "8", "4x8"];
    let size: Size = sizes[rng.random_range(0..sizes.len())].parse().unwrap();
    let fullness = rng.random_range(0.1..1.0);
    let rank =
        |cell| if cell == 1 || rng.random_bool(fullness) { rng.random_range(1..=17) } else { 0 };
    let ranks: Vec<u8> = (0..size.cells()).map(rank).collect();
    let style = Style::random(&mut rng, size);
    (rng, style, Grid::from_ranks(size, &ranks).unwrap())
}

pub fn read(picture: &Picture) -> Result<Option<Grid>, ReadError> {
    Scene::new(picture).reading().map(|reading| reading.board)
}

/// Whether the board was read. Any other board fails the test.
#[track_caller]
pub fn is_read(picture: &Picture, board: Grid, seed: u64) -> bool {
    let found = read(picture).ok().flatten();
    assert!(found.is_none_or(|found| found == board), "seed {seed}: {found:?} for {board:?}");
    found.is_some()
}

fn sample() -> (Style, Grid) {
    let board: Grid = "2 4 8 0/16 0 64 0/0 256 0 2/2048 0 4096 8192".parse().unwrap();
    (Style::plain(board.size()), board)
}

#[test]
fn boards_are_read_across_fonts_scales_and_jpeg_qualities() {
    for (quality, least) in
        [(None, 60), (Some(90), 59), (Some(60), 58), (Some(30), 56), (Some(8), 35)]
    {
        let is_right = |&seed: &u64| {
            let (_, style, board) = case(seed);
            let painting = Painting::new(&style, &board);
            let lossy = quality.map(|quality| Picture::decode(&painting.jpeg(quality)).unwrap());
            is_read(&lossy.unwrap_or_else(|| painting.picture()), board, seed)
        };
        let first = 1000 * u64::from(quality.unwrap_or(0));
        let right = (first..first + 60).filter(is_right).count();
        println!("JPEG quality {quality:?}: {right} of 60 read");
        assert!(right >= least, "JPEG quality {quality:?}: only {right} of 60");
    }
}

#[test]
fn resized_screenshots_are_read_or_refused() {
    let is_right = |&seed: &u64| {
        let (mut rng, style, board) = case(seed);
        let image = Painting::new(&style, &board).image;
        let zoom = rng.random_range(0.25..1.8);
        let [width, height] =
            [image.width(), image.height()].map(|side| (side as f32 * zoom) as u32);
        is_read(
            &picture(&imageops::resize(&image, width, height, FilterType::Triangle)),
            board,
            seed,
        )
    };
    let right = (100..160).filter(is_right).count();
    println!("resized: {right} of 60 read");
    assert!(right >= 53, "only {right} of 60");
}

#[test]
fn every_tile_is_read_in_every_font() {
    let size = "5x8".parse().unwrap();
    let board = Grid::from_ranks(size, &(1..=40).collect::<Vec<u8>>()).unwrap();
    for font in 0..fonts().len() {
        let style = Style { font, side: 150.0, gap: 14.0, ..Style::plain(size) };
        assert_eq!(read(&Painting::new(&style, &board).picture()), Ok(Some(board)), "font {font}");
    }
}

#[test]
fn a_label_that_is_no_tile_is_refused() {
    let labels = "0 1 3 5 6 7 9 12 18 24 34 61 84 96 123 258 266 384 513 1026 2043 2049 4098 8193 \
                  16K 2k X ? -2 2.0";
    let (plain, board) = sample();
    for font in 0..fonts().len() {
        for label in labels.split(' ').chain([""]) {
            let style = Style { font, ..plain.clone() };
            let mut painting = Painting::new(&style, &board);
            painting.tile(style.cell(6), 5, label);
            let refusal = Err(ReadError::Unreadable { row: 2, column: 3 });
            assert_eq!(read(&painting.picture()), refusal, "`{label}` in font {font}");
        }
    }
}

#[test]
fn a_board_that_is_cut_or_covered_is_never_taken_for_a_smaller_one() {
    let mut refused = 0;
    for seed in 200..320 {
        let (mut rng, style, board) = case(seed);
        let mut painting = Painting::new(&style, &board);
        let (width, height) = painting.image.dimensions();
        // The cut passes near the last gap, where what is left looks most like a whole board.
        let [left, top, ..] = style.cell(style.size.cells() - 1);
        let shift = style.gap * rng.random_range(-1.0..3.0);
        let [x, y] = [(left + shift) as u32, (top + shift) as u32];
        let [x, y] = [[x, height], [width, y]][seed as usize % 2];
        if seed % 4 < 2 {
            painting.image = imageops::crop_imm(&painting.image, 0, 0, x, y).to_image();
        } else if shift.abs() > 3.0 {
            let corner = [x % width, y % height].map(|start| start as f32);
            painting.fill([corner[0], corner[1], width as f32, height as f32], PAPER, 1.0);
        }
        refused += usize::from(!is_read(&painting.picture(), board, seed));
    }
    assert!(refused >= 60);
}

#[test]
fn a_board_needs_no_page_around_it_but_all_its_numbers() {
    let (style, board) = sample();
    let image = Painting::new(&style, &board).image;
    let [left, top, width, height] = style.board().map(|length| length as u32);
    let part = |x, y, width, height| {
        read(&picture(&imageops::crop_imm(&image, x, y, width, height).to_image()))
    };
    assert_eq!(part(left, top, width, height), Ok(Some(board)));
    assert_eq!(part(left, 0, width, image.height()), Ok(Some(board)));
    assert_eq!(part(0, 0, image.width(), top + height - 5), Ok(Some(board)));
    assert_eq!(part(0, top + 5, image.width(), height), Ok(Some(board)));
    assert_eq!(part(0, 0, image.width(), top + height - 40), Err(ReadError::CutOff));
}

#[test]
fn a_tile_on_its_way_is_refused() {
    let (style, board) = sample();
    for (axis, from) in [(0, 2), (1, 1)] {
        for distance in [12.0, 25.0, 34.0, 50.0] {
            let board = board.with_rank(from, 0);
            let mut painting = Painting::new(&style, &board);
            let mut place = style.cell(from);
            place[axis] += distance;
            painting.tile(place, 3, "8");
            assert!(read(&painting.picture()).is_err(), "{distance} along axis {axis}");
        }
    }
}

#[test]
fn overlays_are_told_apart() {
    let mut recognised = 0;
    for seed in 400..460 {
        let (_, style, board) = case(seed);
        let overlay = [Overlay::Won, Overlay::Over][seed as usize % 2];
        let mut painting = Painting::new(&style, &board);
        painting.overlay(overlay);
        if let Ok(reading) = Scene::new(&painting.picture()).reading() {
            assert_eq!(reading.overlay, Some(overlay), "seed {seed}");
            assert!(reading.board.is_none_or(|found| found == board), "seed {seed}");
            recognised += 1;
        }
    }
    println!("overlays: {recognised} of 60 recognised");
    assert!(recognised >= 55, "only {recognised} of 60");
}

#[test]
fn another_message_is_no_overlay() {
    let (style, board) = sample();
    let mut painting = Painting::new(&style, &board);
    painting.button("Accept all", style.buttons(Overlay::Won)[0].1);
    assert_eq!(read(&painting.picture()), Err(ReadError::Covered));
}

#[test]
fn a_picture_needs_exactly_one_game() {
    let (style, board) = sample();
    let mut rng = Pcg32::new(1, 1);
    let noise = RgbImage::from_fn(400, 400, |_, _| Rgb(rng.random::<[u8; 3]>()));
    let chess = RgbImage::from_fn(400, 400, |x, y| Rgb([((x / 50 + y / 50) % 2 * 255) as u8; 3]));
    let empty = Painting::new(&style, &Grid::empty(board.size())).image;
    let slivers = [RgbImage::new(1, 1), RgbImage::new(900, 2)];
    for image in [noise, chess, empty, Painting::page(&style).image].iter().chain(&slivers) {
        assert_eq!(read(&picture(image)), Err(ReadError::NoBoard));
    }

    let one = Painting::new(&style, &board).image;
    let two = RgbImage::from_fn(2 * one.width(), one.height(), |x, y| one[(x % one.width(), y)]);
    assert_eq!(read(&picture(&two)), Err(ReadError::Several(2)));
}
