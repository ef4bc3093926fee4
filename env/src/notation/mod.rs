//! Reads a board as people paste it.
//!
//! ```
//! use g2048_env::{Grid, notation};
//!
//! let board: Grid = "2 . / . 4".parse()?;
//! assert_eq!(board, notation::parse("[[2, 0], [0, 4]]", &Default::default())?);
//! # Ok::<(), notation::ParseError>(())
//! ```

mod json;
mod layout;

use std::str::FromStr;

use crate::{Grid, GridError, MAX_RANK, Size, rank_of};

/// Cells as they were written, row by row. An empty string is a blank cell.
type Rows = Vec<Vec<String>>;

/// Which end of a `0x` word is the top left cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HexOrder {
    /// The first digit written.
    TopLeftFirst,
    /// The last digit written, which is the lowest nibble.
    TopLeftLast,
}

/// What the text cannot say for itself.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The size that the board must have. A flat list needs it unless the board is square.
    pub size: Option<Size>,
    /// Cells are ranks (11) and not tiles (2048).
    pub exponents: bool,
    /// How to read a `0x` word.
    pub hex_order: Option<HexOrder>,
}

/// Text that is no board. Rows and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum ParseError {
    #[error("no board was given: write its rows like \"2 0 0 0/0 4 0 0/0 0 0 0/0 0 0 2\"")]
    NoBoard,
    #[error("there are several boards: give one, or add --batch and give one a line")]
    Several,
    #[error("wrong cell count: no board from 2x2 to 8x8 has {0} cells")]
    CellCount(usize),
    #[error(
        "the cell count, {0}, makes no square board: add the missing cells, or give the shape with --size"
    )]
    NeedsSize(usize),
    #[error(
        "`{text}` at row {row}, column {column} is not a tile (a power of two from 2 to 2^40, or 0)"
    )]
    Tile { text: String, row: usize, column: usize },
    #[error(
        "`{text}` at row {row}, column {column} is not a tile; if the cells are exponents, add --exponents"
    )]
    LooksLikeExponents { text: String, row: usize, column: usize },
    #[error("`{text}` at row {row}, column {column} is not an exponent from 0 to 40")]
    Exponent { text: String, row: usize, column: usize },
    #[error("`{0}` is one word and no board; if it has one rank digit a cell, add --exponents")]
    Word(String),
    #[error(
        "programs disagree on the cell order of a 0x word: add --hex-order top-left-first or \
         --hex-order top-left-last"
    )]
    NeedsHexOrder,
    #[error("the JSON holds no board: {0}")]
    Json(String),
    #[error(transparent)]
    Grid(#[from] GridError),
}

/// Reads rows of tiles in most layouts: separated by spaces, commas, semicolons, tabs or bars; in
/// lines, slashes or brackets; as a flat list, rank digits, or the original game's saved state.
pub fn parse(text: &str, options: &Options) -> Result<Grid, ParseError> {
    let text = layout::normalise(text);
    let word = text.trim();
    let mut exponents = options.exponents;
    let rows = if word.starts_with('{') {
        json::rows(word)?
    } else if let Some(digits) = hex_digits(word) {
        exponents = true;
        hex_rows(digits, options)?
    } else if layout::has_several_boards(&text) {
        return Err(ParseError::Several);
    } else {
        split_rank_digits(layout::rows(&text, exponents), exponents)?
    };
    let size = size_of(&rows, options.size)?;
    let cells = rows.concat();
    let ranks: Result<Vec<u8>, _> =
        (0..cells.len()).map(|cell| rank_at(&cells, cell, size, exponents)).collect();
    Ok(Grid::from_ranks(size, &ranks?)?)
}

impl FromStr for Grid {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Grid, ParseError> {
        parse(text, &Options::default())
    }
}

fn hex_digits(word: &str) -> Option<&str> {
    let digits = word.strip_prefix("0x").or_else(|| word.strip_prefix("0X"))?;
    (!digits.is_empty() && digits.chars().all(|digit| digit.is_ascii_hexdigit())).then_some(digits)
}

fn hex_rows(digits: &str, options: &Options) -> Result<Rows, ParseError> {
    let order = options.hex_order.ok_or(ParseError::NeedsHexOrder)?;
    // A word is a number, so its leading zeros may be left out.
    let width = options.size.unwrap_or_default().cells();
    let mut cells = rank_digits(&format!("{digits:0>width$}"));
    if order == HexOrder::TopLeftLast {
        cells.reverse();
    }
    Ok(vec![cells])
}

/// One cell a character; digits run on past F, so G is 65536.
fn rank_digits(word: &str) -> Vec<String> {
    let cell = |digit: char| digit.to_digit(36).map_or(digit.to_string(), |rank| rank.to_string());
    word.chars().map(cell).collect()
}

fn split_rank_digits(rows: Rows, exponents: bool) -> Result<Rows, ParseError> {
    match rows.as_slice() {
        [row] if row.len() == 1 && !exponents => Err(ParseError::Word(shortened(&row[0]))),
        _ if exponents && rows.iter().all(|row| row.len() == 1) => {
            Ok(rows.iter().map(|row| rank_digits(&row[0])).collect())
        }
        _ => Ok(rows),
    }
}

fn size_of(rows: &Rows, wanted: Option<Size>) -> Result<Size, ParseError> {
    let expected = rows.first().ok_or(ParseError::NoBoard)?.len();
    if let Some((row, cells)) = (1..).zip(rows).find(|(_, cells)| cells.len() != expected) {
        return Err(GridError::Ragged { row, found: cells.len(), expected }.into());
    }
    let count = rows.len() * expected;
    if rows.len() > 1 && expected > 1 {
        let found = Size::new(rows.len(), expected).map_err(GridError::from)?;
        return match wanted {
            Some(expected) if expected != found => {
                Err(GridError::OtherSize { found, expected }.into())
            }
            _ => Ok(found),
        };
    }
    let fitting = || Size::all().filter(|size| size.cells() == count);
    match wanted {
        Some(size) if size.cells() == count => Ok(size),
        Some(size) => Err(GridError::CellCount { size, found: count }.into()),
        None if fitting().next().is_none() => Err(ParseError::CellCount(count)),
        None => {
            fitting().find(|size| size.rows() == size.columns()).ok_or(ParseError::NeedsSize(count))
        }
    }
}

/// A whole number, also as floats are printed (`2.`, `2.0`, `2e+00`), or 0 for a mark of emptiness.
fn number(cell: &str) -> Option<u64> {
    let blank = cell.chars().all(|mark| "._-·".contains(mark));
    if blank || cell.eq_ignore_ascii_case("null") || cell == "None" {
        return Some(0);
    }
    // `2.000` may be thousands, and `2e0` a row of rank digits.
    let thousands = cell.split_once('.').is_some_and(|(_, fraction)| fraction.len() == 3);
    let is_float = !thousands && cell.contains(['.', '+']);
    let is_whole = |number: &f64| is_float && *number >= 0.0 && number.fract() == 0.0;
    cell.parse().ok().or_else(|| cell.parse().ok().filter(is_whole).map(|number| number as u64))
}

fn rank_at(cells: &[String], cell: usize, size: Size, exponents: bool) -> Result<u8, ParseError> {
    let as_exponent = |text: &String| number(text).filter(|&rank| rank <= MAX_RANK.into());
    let (row, column) = (cell / size.columns() + 1, cell % size.columns() + 1);
    let text = shortened(&cells[cell]);
    if exponents {
        return as_exponent(&cells[cell]).map(|rank| rank as u8).ok_or(ParseError::Exponent {
            text,
            row,
            column,
        });
    }
    number(&cells[cell]).and_then(rank_of).ok_or_else(|| {
        if cells.iter().all(|text| as_exponent(text).is_some()) {
            ParseError::LooksLikeExponents { text, row, column }
        } else {
            ParseError::Tile { text, row, column }
        }
    })
}

fn shortened(text: &str) -> String {
    text.chars().take(70).collect()
}
