//! Named sets of tuples.

use g2048_env::{Size, Tuples};

use super::lies_within;

/// Name, board size and tuples, with cells as hex digits. A name is tuples times cells.
const LISTED: [(&str, &str, &str); 7] = [
    ("5x4", "4x4", "0123 4567 0145 1256 569a"),
    ("4x5", "4x4", "01234 45678 01245 45689"),
    // Yeh et al. 2016
    ("4x6", "4x4", "012345 456789 012456 45689a"),
    // Matsuzaki 2016
    ("8x6", "4x4", "012456 456789 012345 234569 01259a 345678 134567 01489a"),
    // Terauchi and Matsuzaki
    ("2x6", "3x3", "012345 034678"),
    ("4x6", "3x3", "012345 034678 012346 012358"),
    ("5x6", "3x4", "012345 012456 014589 12569a 012348"),
];

/// The presets that suit any size.
const GENERAL: [&str; 2] = ["auto", "lines"];

/// A name that is no preset for a size.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{name}` is not a tuple preset for {size}: use {}, or lists of cells", known.join(", "))]
pub struct PresetError {
    name: String,
    size: Size,
    known: Vec<&'static str>,
}

/// The tuples of a preset on a board size.
pub fn preset(name: &str, size: Size) -> Result<Tuples, PresetError> {
    let board = size.to_string();
    let listed = || LISTED.iter().filter(|preset| preset.1 == board);
    let lower = name.trim().to_lowercase();
    let wanted = match (lower.as_str(), board.as_str()) {
        ("auto", "4x4" | "3x3") => "4x6",
        ("auto", "3x4") => "5x6",
        ("auto", _) => "lines",
        (other, _) => other,
    };
    let cells = if wanted == "lines" {
        lines_and_squares(size)
    } else {
        let (_, _, digits) = listed().find(|preset| preset.0 == wanted).ok_or_else(|| {
            let known = GENERAL.into_iter().chain(listed().map(|preset| preset.0)).collect();
            PresetError { name: name.to_owned(), size, known }
        })?;
        let tuple = |word: &str| {
            word.chars().filter_map(|digit| digit.to_digit(16)).map(|cell| cell as usize).collect()
        };
        digits.split(' ').map(tuple).collect()
    };
    Ok(Tuples::new(size, cells).expect("presets are valid"))
}

/// Every straight run of four cells (or a whole line, if shorter) and every 2x2 square, once each up
/// to symmetry.
fn lines_and_squares(size: Size) -> Vec<Vec<usize>> {
    let (rows, columns) = (size.rows(), size.columns());
    let mut tuples: Vec<Vec<usize>> = Vec::new();
    for (height, width) in [(2, 2), (1, columns.min(4)), (rows.min(4), 1)] {
        for (top, left) in
            (0..=rows - height).flat_map(|top| (0..=columns - width).map(move |left| (top, left)))
        {
            let cells: Vec<usize> = (0..height * width)
                .map(|k| (top + k / width) * columns + left + k % width)
                .collect();
            if !tuples.iter().any(|other| lies_within(size, &cells, other)) {
                tuples.push(cells);
            }
        }
    }
    tuples
}
