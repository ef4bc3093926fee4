//! Image files that are damaged, or too large.

use g2048_bot::{Picture, PictureError, Scene};
use g2048_env::Grid;
use rand::RngExt;
use rand_pcg::Pcg32;

use crate::painter::{Painting, Style};

/// A board as PNG and as JPEG.
fn files() -> [Vec<u8>; 2] {
    let board: Grid = "2 0 4/0 16 0/8 0 0".parse().unwrap();
    let style = Style::plain(board.size());
    let painting = Painting::new(&style, &board);
    [painting.picture().png(), painting.jpeg(80)]
}

#[test]
fn files_that_are_cut_short_or_of_another_kind_are_refused() {
    for file in files() {
        assert!(Picture::decode(&file).is_ok());
        for length in [20, file.len() / 2, file.len() - 40] {
            assert!(matches!(Picture::decode(&file[..length]), Err(PictureError::Damaged(_))));
        }
    }
    for other in [&b""[..], b"2 0/0 2", b"GIF89a\x01\0\x01\0"] {
        assert!(matches!(Picture::decode(other), Err(PictureError::Format)));
    }
}

#[test]
fn a_small_file_that_declares_a_huge_image_is_refused() {
    let [_, mut jpeg] = files();
    let frame_header = jpeg.windows(2).position(|pair| pair == [0xFF, 0xC0]).unwrap();
    jpeg[frame_header + 5..][..4].fill(0xF0);
    assert!(matches!(Picture::decode(&jpeg), Err(PictureError::TooLarge(0xF0F0, 0xF0F0))));
}

#[test]
fn a_flipped_bit_gives_an_error_or_the_same_board() {
    let mut rng = Pcg32::new(5, 5);
    for file in files() {
        let board = |file: &[u8]| Scene::new(&Picture::decode(file).ok()?).reading().ok()?.board;
        let right = board(&file).unwrap();
        for _ in 0..100 {
            let mut damaged = file.clone();
            damaged[rng.random_range(0..file.len())] ^= 1 << rng.random_range(0..8);
            assert!(board(&damaged).is_none_or(|found| found == right));
        }
    }
}
