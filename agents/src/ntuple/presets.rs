//! Tuples as text: named sets, and cells as hex digits.

use g2048_env::{Size, TupleError, Tuples};

use super::lies_within;

/// Name, board size and tuples, with cells as digits of base 36. Most names are tuples times cells.
const LISTED: [(&str, &str, &str); 15] = [
    ("2x4", "4x4", "0123 4567"),
    ("5x4", "4x4", "0123 4567 0145 1256 569a"),
    ("4x5", "4x4", "01234 45678 01245 45689"),
    // Yeh et al. 2016
    ("4x6", "4x4", "012345 456789 012456 45689a"),
    // TDL2048's further names
    ("5x6", "4x4", "012345 456789 89abcd 012456 45689a"),
    ("2x7", "4x4", "0123456 456789a"),
    ("3x7", "4x4", "0123456 456789a 89abcde"),
    ("1x8", "4x4", "01234567"),
    // Matsuzaki 2016
    ("6x6", "4x4", "012456 456789 012345 234569 01259a 345678"),
    ("7x6", "4x4", "012456 456789 012345 234569 01259a 345678 134567"),
    ("8x6", "4x4", "012456 456789 012345 234569 01259a 345678 134567 01489a"),
    // Terauchi and Matsuzaki
    ("2x6", "3x3", "012345 034678"),
    ("4x6", "3x3", "012345 034678 012346 012358"),
    ("5x6", "3x4", "012345 012456 014589 12569a 012348"),
    // Found by `g2048 tuples 4x5`
    ("searched", "4x5", "12367 678bc 0156a 1267b 56789 0126bg 7bch 567abg"),
];

/// The presets that suit any size.
const GENERAL: [&str; 2] = ["auto", "lines"];

/// Text that names no tuples on a size.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum PresetError {
    #[error(
        "`{name}` is not a tuple preset for {size}: use {}, or cells, as in \"0123 4567\" or [[0, 1, 2, 3]]",
        known.join(", ")
    )]
    Unknown { name: String, size: Size, known: Vec<&'static str> },
    #[error(
        "`{0}` may be one tuple or several: write a tuple as one word of hex digits, or give lists such as [[0, 1, 2, 3]]"
    )]
    LoneCells(String),
    #[error(transparent)]
    Cells(#[from] TupleError),
}

/// The tuples of a preset on a board size, or those that are written out with a hex digit a cell.
///
/// ```
/// use g2048_agents::ntuple::preset;
///
/// let size = "4x4".parse()?;
/// assert_eq!(preset("4x6patt", size)?, preset("012345 456789 012456 45689a", size)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn preset(name: &str, size: Size) -> Result<Tuples, PresetError> {
    let board = size.to_string();
    let listed = || LISTED.iter().filter(|preset| preset.1 == board);
    let lower = name.trim().to_lowercase();
    let wanted = match (lower.strip_suffix("patt").unwrap_or(&lower), board.as_str()) {
        ("auto", "4x4" | "3x3") => "4x6",
        ("auto", "3x4") => "5x6",
        ("auto", _) => "lines",
        (other, _) => other,
    };
    if wanted == "lines" {
        return Ok(Tuples::new(size, lines_and_squares(size))?);
    }
    let found = listed().find(|preset| preset.0 == wanted);
    let (digits, base) = found.map_or((&*lower, 16), |preset| (preset.2, 36));
    let tuple = |word: &str| word.chars().map(|it| Some(it.to_digit(base)? as usize)).collect();
    let words = digits.split([' ', ',', '\t', '\n']).filter(|word| !word.is_empty());
    let cells: Vec<Vec<usize>> = words.map(tuple).collect::<Option<_>>().ok_or_else(|| {
        let known = GENERAL.into_iter().chain(listed().map(|preset| preset.0)).collect();
        PresetError::Unknown { name: name.to_owned(), size, known }
    })?;
    // Cells in decimal, as in `0, 1, 2, 10`, would be read as small tuples.
    if cells.len() > 1 && cells.iter().any(|tuple| tuple.len() == 1) {
        return Err(PresetError::LoneCells(name.to_owned()));
    }
    Ok(Tuples::new(size, cells)?)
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

#[test]
fn every_listed_preset_fits_its_board_and_only_those_have_digits_past_f() {
    for (name, size, digits) in LISTED {
        let tuples = preset(name, size.parse().unwrap()).unwrap();
        assert_eq!(tuples.cells().len(), digits.split(' ').count());
    }
    let size = "4x5".parse().unwrap();
    assert_eq!(preset("searched", size).unwrap().cells()[6], [7, 11, 12, 17]);
    assert!(matches!(preset("7bch", size), Err(PresetError::Unknown { .. })));
}
