//! What a cell's spelling means, and the board that rows of cells make.

use super::{HexOrder, Options, ParseError, Rows};
use crate::{Grid, GridError, MAX_RANK, Size, rank_of, tile_of};

/// An empty cell that is not written as a number.
pub fn is_mark(cell: &str) -> bool {
    const WORDS: [&str; 7] = ["null", "none", "nil", "nan", "na", "undefined", "empty"];
    cell.chars().all(|mark| "._-*·•∙⋅□⬜⬛".contains(mark))
        || WORDS.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

pub fn is_empty(cell: &str) -> bool {
    number(cell) == Some(0)
}

/// Whether a word is written like a cell, rightly or not.
pub fn is_cell(word: &str, options: &Options) -> bool {
    let is_number = word.contains(|c: char| c.is_ascii_digit()) && word.parse::<f64>().is_ok();
    is_number || rank(word, options).is_some() || is_rank_word(word, options)
}

/// Whether a word may hold many cells, one a character.
pub fn is_rank_word(word: &str, options: &Options) -> bool {
    let is_usual = |c: char| c.is_digit(18) || "._-".contains(c);
    let digits = word.chars().filter(char::is_ascii_digit).count();
    let is_spelled_so =
        word.chars().all(|c| is_usual(c) || c.is_digit(36) && 2 * digits > word.len());
    hex_digits(word).is_some()
        || (options.exponents || options.hex_order.is_some()) && word.len() > 1 && is_spelled_so
}

/// A whole number, also as floats are printed (`2.`, `2.0`, `2e+00`), or 0 for a mark.
fn number(cell: &str) -> Option<u64> {
    if is_mark(cell) {
        return Some(0);
    }
    let cell = cell.trim_matches(['*', '_']);
    // `2e0` may be a row of rank digits.
    let is_float = !has_thousands_dot(cell) && cell.contains(['.', '+']);
    let is_whole = |number: &f64| is_float && *number >= 0.0 && number.fract() == 0.0;
    cell.parse().ok().or_else(|| cell.parse().ok().filter(is_whole).map(|number| number as u64))
}

fn has_thousands_dot(cell: &str) -> bool {
    let is_group = |digits: &str| digits.len() == 3 && digits.parse::<u16>().is_ok();
    cell.split_once('.').is_some_and(|(whole, rest)| whole != "0" && is_group(rest))
}

pub fn rank(cell: &str, options: &Options) -> Option<u8> {
    if options.exponents {
        let letter = cell.parse::<char>().ok().and_then(|letter| letter.to_digit(18));
        let rank = number(cell).or(letter.map(u64::from))?;
        return u8::try_from(rank).ok().filter(|&rank| rank <= MAX_RANK);
    }
    if let Some(exponent) = cell.strip_prefix("2^") {
        return exponent.parse().ok().filter(|rank| (1..=MAX_RANK).contains(rank));
    }
    // 65536 is shortened to 64K or to 65K.
    let shortened = |letters: [char; 2], units: [u64; 2]| {
        let count: u64 = cell.strip_suffix(letters)?.parse().ok().filter(|&count| count > 0)?;
        (10..=MAX_RANK).find(|&rank| units.iter().any(|unit| tile_of(rank) / unit == count))
    };
    let typed = || number(cell.strip_suffix(['L', 'u', 'f']).filter(|it| !is_mark(it))?);
    (number(cell).or_else(typed).and_then(rank_of))
        .or_else(|| shortened(['k', 'K'], [1 << 10, 1000]))
        .or_else(|| shortened(['m', 'M'], [1 << 20, 1_000_000]))
}

/// The digits of a `0x` literal.
fn hex_digits(word: &str) -> Option<String> {
    let literal = word.strip_prefix("0x").or_else(|| word.strip_prefix("0X"))?;
    let digits = literal.trim_end_matches("u64").trim_end_matches(['u', 'U', 'l', 'L', 'n']);
    let digits = digits.replace('_', "");
    (!digits.is_empty() && digits.chars().all(|digit| digit.is_ascii_hexdigit())).then_some(digits)
}

/// The rows of rank digits in a flat list of words, if that is what it holds.
fn rank_words(rows: &Rows, options: &Options) -> Result<Option<Vec<String>>, ParseError> {
    let words = rows.concat();
    let is_column = rows.len() == words.len();
    let Some(first) = words.first().filter(|_| is_column || rows.len() == 1) else {
        return Ok(None);
    };
    if let Some(digits) = hex_digits(first) {
        match words.iter().filter(|word| !word.is_empty()).count() {
            1 => {}
            _ if is_column => return Err(ParseError::Several),
            _ => return Ok(None),
        }
        options.hex_order.ok_or(ParseError::NeedsHexOrder)?;
        // A literal is a number, so its leading zeros may be left out.
        let width = options.size.unwrap_or_default().cells();
        return Ok(Some(vec![format!("{digits:0>width$}")]));
    }
    if !options.exponents && options.hex_order.is_none() {
        return if words.len() == 1 { Err(ParseError::Word(shortened(first))) } else { Ok(None) };
    }
    let cells = options.size.unwrap_or_default().cells();
    if options.hex_order.is_some() && !options.exponents && words.len() == 1 && first.len() != cells
    {
        return Err(ParseError::BareWord { word: shortened(first), cells });
    }
    // Beside each other, words of two characters are ranks such as 10.
    let shortest = if is_column { 2 } else { 3 };
    let is_float = |word: &str| word.ends_with(".0") || word.contains('+');
    let is_digits =
        |word: &String| word.len() >= shortest && !word.chars().any(char::is_whitespace);
    let are_ranks = words.iter().all(|word| is_float(word)) || is_column && words.len() > 8;
    Ok((words.iter().all(is_digits) && !are_ranks).then_some(words))
}

/// The board of these rows, taken as they are.
pub fn board(rows: &Rows, options: &Options) -> Result<Grid, ParseError> {
    let is_backwards = options.hex_order == Some(HexOrder::TopLeftLast);
    let Some(words) = rank_words(rows, options)? else {
        if is_backwards && options.exponents && rows.len() == 1 {
            return Err(ParseError::Guess(
                "the setting `hex_order` is for a word of digits, and this is a list: leave it out, or \
                 join the digits",
            ));
        }
        return of_cells(rows, options);
    };
    // Digits run on past F, so G is 65536.
    let cell = |digit: char| digit.to_digit(36).map_or(digit.to_string(), |rank| rank.to_string());
    let mut rows: Rows = words.iter().map(|word| word.chars().map(cell).collect()).collect();
    if is_backwards {
        rows.reverse();
        rows.iter_mut().for_each(|row| row.reverse());
    }
    of_cells(&rows, &Options { exponents: true, ..*options })
}

/// The board of these rows, with one tile or rank in each cell.
pub fn of_cells(rows: &Rows, options: &Options) -> Result<Grid, ParseError> {
    let mut cells = rows.concat();
    // Nobody groups the thousands of zero, so these are decimals.
    if cells.iter().any(|cell| cell == "0.000") {
        cells.iter_mut().for_each(|cell| cell.truncate(cell.trim_end_matches(".000").len()));
    }
    let size = size_of(rows, options.size).map_err(|error| match error {
        // Cells that ran together, or a word among them, are the likelier cause.
        ParseError::Grid(GridError::Ragged { .. }) => first_fault(rows, options).unwrap_or(error),
        error => error,
    })?;
    let rows: Rows = cells.chunks(size.columns()).map(<[String]>::to_vec).collect();
    let ranks: Vec<u8> = cells.iter().filter_map(|cell| rank(cell, options)).collect();
    first_fault(&rows, options).map_or_else(|| Ok(Grid::from_ranks(size, &ranks)?), Err)
}

fn size_of(rows: &Rows, wanted: Option<Size>) -> Result<Size, ParseError> {
    let expected = rows.first().ok_or(ParseError::NoBoard)?.len();
    if let Some((row, cells)) = (1..).zip(rows).find(|(_, cells)| cells.len() != expected) {
        return Err(GridError::Ragged { row, found: cells.len(), expected }.into());
    }
    let count = rows.len() * expected;
    if rows.len() > 1 && expected > 8 && expected.isqrt().pow(2) == expected {
        return Err(ParseError::Several);
    }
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

fn first_fault(rows: &Rows, options: &Options) -> Option<ParseError> {
    let (row, column, cell) = (1..).zip(rows).find_map(|(row, cells)| {
        let column = cells.iter().position(|cell| rank(cell, options).is_none())?;
        Some((row, column + 1, &cells[column]))
    })?;
    let text = shortened(cell);
    let is_exponent = |cell: &String| number(cell).is_some_and(|rank| rank <= MAX_RANK.into());
    Some(if options.exponents {
        ParseError::Exponent { text, row, column }
    } else if has_thousands_dot(cell) {
        ParseError::Dot { text, row, column }
    } else if rows.iter().flatten().all(is_exponent) {
        ParseError::LooksLikeExponents { text, row, column }
    } else {
        ParseError::Tile { text, row, column }
    })
}

/// Enough of a word to find it by, and nothing that would steer a terminal.
fn shortened(text: &str) -> String {
    text.chars().take(70).map(|c| if c.is_control() { ' ' } else { c }).collect()
}
