//! The words of a key, a column's heading or a line of text.

use crate::Direction;

/// Runs of letters or of digits, also inside `camelCase`, and arrows; each with the text after it.
pub struct Words<'a>(pub &'a str);

impl<'a> Iterator for Words<'a> {
    type Item = (&'a str, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        let is_start =
            |c: char| c.is_alphanumeric() || !c.is_ascii() && Direction::from_arrow(c).is_some();
        let text = self.0.trim_start_matches(|c| !is_start(c));
        let mut before = text.chars().next()?;
        let mut length = before.len_utf8();
        for next in text[length..].chars() {
            let is_hump = before.is_ascii_lowercase() && next.is_ascii_uppercase();
            let is_alike = before.is_ascii_digit() == next.is_ascii_digit();
            if is_hump || !is_alike || !before.is_alphanumeric() || !next.is_alphanumeric() {
                break;
            }
            (before, length) = (next, length + next.len_utf8());
        }
        self.0 = &text[length..];
        Some((&text[..length], self.0))
    }
}

pub fn is_number(word: &str) -> bool {
    matches!(word.as_bytes(), [b'0'..=b'9', ..])
}

/// Whether a word is in a list, in either case.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

pub fn has_any(name: &str, list: &str) -> bool {
    Words(name).any(|(word, _)| is_among(word, list))
}

/// Whether a name's last word, which says what the thing is, is in a list. `action_id` is an action.
pub fn ends_in(name: &str, list: &str) -> bool {
    let is_telling = |word: &&str| {
        !is_number(word) && !is_among(word, "id idx index code str taken chosen selected")
    };
    Words(name)
        .map(|(word, _)| word)
        .filter(is_telling)
        .last()
        .is_some_and(|word| is_among(word, list))
}

pub fn numbers_in(text: &str) -> usize {
    Words(text).filter(|(word, _)| is_number(word)).count()
}

/// The stem and the number of a heading such as `cell_12`, or `r3c0`, whose row comes first.
pub fn cell_number(name: &str) -> Option<(&str, usize)> {
    let mut words = Words(name).map(|(word, _)| word);
    let stem = words.next().filter(|stem| !is_number(stem))?;
    let mut numbers = words.filter_map(|word| word.parse::<u8>().ok().map(usize::from));
    match (numbers.next()?, numbers.next()) {
        (cell, None) => Some((stem, cell)),
        (row, Some(column)) => is_among(stem, "r row").then_some((stem, row << 8 | column)),
    }
}
