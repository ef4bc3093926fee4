//! Reads a board as people paste it, and as programs print it.
//!
//! Colours and markup are dropped first. A table in brackets is then the board; without one, it is
//! the block of lines that hold the most cells. Nothing that could be part of the board is left out
//! on a guess: the text is refused instead.
//!
//! ```
//! use g2048_env::{Grid, notation};
//!
//! let board: Grid = "2 . / . 4".parse()?;
//! assert_eq!(board, notation::parse("[[2, 0], [0, 4]]", &Default::default())?);
//! # Ok::<(), notation::ParseError>(())
//! ```

mod block;
mod brackets;
mod cells;
mod json;
mod line;
mod plain;
mod trimming;

use std::str::FromStr;

pub(crate) use self::cells::{is_mark, is_rank_word, of_cells, rank};
pub(crate) use self::plain::without_colours;
use crate::{Grid, GridError, Size};

/// Cells as they were written, row by row. An empty string is a blank cell.
type Rows = Vec<Vec<String>>;

/// Which end of a word of hexadecimal digits is the top left cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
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
    /// How to read a word of hexadecimal digits, with or without `0x`.
    pub hex_order: Option<HexOrder>,
}

/// Text that is no board. Rows and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum ParseError {
    #[error("no board was given: write its rows like \"2 0 0 0/0 4 0 0/0 0 0 0/0 0 0 2\"")]
    NoBoard,
    #[error("there are several boards: give one")]
    Several,
    #[error("wrong cell count: no board from 2x2 to 8x8 has {0} cells")]
    CellCount(usize),
    #[error(
        "the cell count, {0}, makes no square board: add the missing cells, or give the shape with the setting `size`"
    )]
    NeedsSize(usize),
    #[error(
        "`{text}` at row {row}, column {column} is not a tile (a power of two from 2 to 2^40, or 0)"
    )]
    Tile { text: String, row: usize, column: usize },
    #[error(
        "`{text}` at row {row}, column {column} is not a tile; if the cells are exponents, add the setting `exponents=true`"
    )]
    LooksLikeExponents { text: String, row: usize, column: usize },
    #[error("`{text}` at row {row}, column {column} is not an exponent from 0 to 40")]
    Exponent { text: String, row: usize, column: usize },
    #[error(
        "`{0}` is one word and no board; if it has one rank digit a cell, add the setting `exponents=true` or the setting `hex_order`"
    )]
    Word(String),
    #[error(
        "`{word}` does not have {cells} digits, and may be decimal: if it is hexadecimal, write 0x before it"
    )]
    BareWord { word: String, cells: usize },
    #[error(
        "the dot in `{text}` at row {row}, column {column} may mark thousands or decimals: write the tile without it"
    )]
    Dot { text: String, row: usize, column: usize },
    #[error(
        "the board is {without} without {doubt}, and {with} with it: add the setting `size={without}` or the setting `size={with}`"
    )]
    Ambiguous { doubt: &'static str, with: Size, without: Size },
    #[error("{0}")]
    Guess(&'static str),
    #[error(
        "programs disagree on the cell order of a hexadecimal word: add the setting `hex_order=top-left-first` or \
         the setting `hex_order=top-left-last`"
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
    let text = plain::ascii(text);
    let object = json::object(&text).unwrap_or_default();
    match (object.get("board"), json::saved_game(&object)) {
        (Some(board), _) if !board.is_object() => printed(&board.to_string(), options),
        (_, Some(rows)) => cells::board(&rows?, options),
        _ => printed(&text, options),
    }
}

fn printed(text: &str, options: &Options) -> Result<Grid, ParseError> {
    let text = plain::rendered(text);
    check_order(&text, options)?;
    let outside = brackets::read(&text, options)?;
    let in_lines = |options| trimming::settle(block::rows(&outside.text, options)?, options);
    let Some(list) = brackets::choose(outside.lists)? else { return in_lines(options) };
    // A shape or a mask beside the table has fewer cells than a second board would.
    let any_size = Options { size: None, ..*options };
    if in_lines(&any_size).is_ok_and(|other| other.size().cells() > 8) {
        return Err(ParseError::Several);
    }
    let board = cells::board(&list.rows, options)?;
    if list.is_open && options.size.is_none() && board.size().rows() != board.size().columns() {
        return Err(ParseError::Guess("a bracket is never closed, so rows may be missing"));
    }
    Ok(board)
}

/// Refuses the spellings that, by their programs' custom, do not run along the rows from the top left.
fn check_order(text: &str, options: &Options) -> Result<(), ParseError> {
    let is_word = |piece: &str| {
        let word = piece.split_once(']').map_or("", |(word, _)| word);
        word.len() == 16 && word.chars().all(|digit| digit.is_ascii_hexdigit())
    };
    if options.hex_order.is_none() && text.split('[').skip(1).any(is_word) {
        return Err(ParseError::NeedsHexOrder);
    }
    let code = text.replace(' ', "");
    let is_by_row = code.contains("byrow=T") || code.contains("rbind(");
    if code.contains("(c(") && !is_by_row || code.contains(").T") || code.contains("order=F") {
        return Err(ParseError::Guess(
            "this code may list the cells by column: paste what it prints",
        ));
    }
    Ok(())
}

/// What to tell a user who gave no size, if the board's is so unusual that a row may have been lost
/// or gained in pasting.
pub fn size_notice(size: Size) -> Option<String> {
    let is_usual = size.rows() == size.columns() && size.rows() > 2;
    (!is_usual).then(|| {
        format!("the board was read as {size}; if that is meant, add the setting `size={size}`")
    })
}

impl FromStr for Grid {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Grid, ParseError> {
        parse(text, &Options::default())
    }
}
