//! Which cells hold the large tiles.

use std::fmt;
use std::str::FromStr;

use g2048_env::{Size, SizeError, Symmetry};

/// Text past this length is no pattern.
const LONGEST: usize = 1000;

/// A board whose cells are large tiles (`X`) or free (`.`), written row by row.
///
/// One cell may be `T`, the chain's last link: a tile of half the goal. It has to stay in place like an
/// `X`, but it merges, so the goal tile is made in the chain and not just anywhere.
///
/// ```
/// let block: g2048_tables::Pattern = "xxx./xxt./..../....".parse()?;
/// assert_eq!(block.to_string(), "X X X ./X X T ./. . . ./. . . .");
/// # Ok::<(), g2048_tables::PatternError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern {
    size: Size,
    /// Bit `n` is set if cell `n` is an `X`.
    pub(super) large: u64,
    pub(super) link: Option<usize>,
}

/// Text that is no pattern.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum PatternError {
    #[error("a pattern has at most {LONGEST} characters")]
    TooLong,
    #[error("{0:?} is no cell of a pattern: write X for a large tile and . for a free cell")]
    Cell(char),
    #[error("row {row} of the pattern has {found} cells, and the first has {expected}")]
    Ragged { row: usize, found: usize, expected: usize },
    #[error("the pattern, with / between its rows, is no board: {0}")]
    Size(#[from] SizeError),
    #[error("a pattern has at most one T")]
    Links,
    #[error("the pattern has no free cell")]
    Full,
}

impl Pattern {
    /// The board that it is for.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The cells that are not free, row by row.
    pub fn held_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.size.cells()).filter(|&cell| self.symbol(cell) != '.')
    }

    /// The pattern that a symmetry turns into this one.
    pub(super) fn image(&self, symmetry: Symmetry) -> Pattern {
        let cells = || 0..self.size.cells();
        let large = cells().map(|cell| (self.large >> symmetry.cell(cell) & 1) << cell).sum();
        let link = cells().find(|&cell| self.link == Some(symmetry.cell(cell)));
        Pattern { large, link, ..*self }
    }

    pub(super) fn free_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.size.cells()).filter(|&cell| self.symbol(cell) == '.')
    }

    pub(super) fn symbol(&self, cell: usize) -> char {
        match self.large >> cell & 1 {
            1 => 'X',
            _ if self.link == Some(cell) => 'T',
            _ => '.',
        }
    }
}

impl FromStr for Pattern {
    type Err = PatternError;

    fn from_str(text: &str) -> Result<Pattern, PatternError> {
        if text.len() > LONGEST {
            return Err(PatternError::TooLong);
        }
        let is_cell = |symbol: &char| !symbol.is_whitespace() && *symbol != ',';
        let rows: Vec<Vec<char>> = text
            .split(['/', '\n'])
            .map(|row| row.chars().filter(is_cell).map(|cell| cell.to_ascii_uppercase()).collect())
            .filter(|row: &Vec<char>| !row.is_empty())
            .collect();
        let (mut large, mut link, cells) = (0, None, rows.concat());
        if let Some(&other) = cells.iter().find(|cell| !"XT.".contains(**cell)) {
            return Err(PatternError::Cell(other));
        }
        let expected = rows.first().map_or(0, Vec::len);
        if let Some(row) = rows.iter().position(|row| row.len() != expected) {
            return Err(PatternError::Ragged { row: row + 1, found: rows[row].len(), expected });
        }
        let size = Size::new(rows.len(), expected)?;
        for (cell, &symbol) in cells.iter().enumerate() {
            large |= u64::from(symbol == 'X') << cell;
            if symbol == 'T' && link.replace(cell).is_some() {
                return Err(PatternError::Links);
            }
        }
        if cells.contains(&'.') {
            Ok(Pattern { size, large, link })
        } else {
            Err(PatternError::Full)
        }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cell in 0..self.size.cells() {
            let before = match cell {
                0 => "",
                _ if cell % self.size.columns() == 0 => "/",
                _ => " ",
            };
            write!(f, "{before}{}", self.symbol(cell))?;
        }
        Ok(())
    }
}
