//! One line: its longest run of cells, between a label and a remark.

use std::ops::Range;

use super::cells::{is_cell, is_rank_word};
use super::{Options, Rows};

/// Stands where a bracket parted cells from other text.
pub const FENCE: char = '\u{1f}';

/// The separators of cells, from the loosest to the tightest. Spaces are tighter still.
const SEPARATORS: [char; 5] = ['/', '|', ';', ',', '\t'];

#[derive(Clone, Default)]
pub struct Line<'a> {
    pub text: &'a str,
    /// Its run of cells.
    pub cells: Vec<String>,
    /// The same, with the words of its label and remark taken for cells too.
    pub whole: Vec<String>,
    /// The letters before the cells.
    pub label: String,
    /// It has a label or a remark.
    pub has_margin: bool,
    /// Punctuation sets the margin apart, so it is no mistyped cell.
    pub is_marked: bool,
}

/// A line's one row; or its several, with an empty line on either side.
pub fn read<'a>(text: &'a str, options: &Options) -> Vec<Line<'a>> {
    if text.contains(['=', ':', '+']) && !text.contains(|c: char| c.is_alphanumeric() || c == FENCE)
    {
        return vec![Line::default()];
    }
    let run = longest_run(text, options);
    let (label, remark) = (&text[..run.start], &text[run.end..]);
    let mut cells = text[run].trim_matches(' ');
    if !(cells.starts_with('|') && cells.ends_with('|')) {
        // A separator beside a word parts it from the row, and stands for no blank cell.
        if !label.is_empty() && !label.ends_with([':', '=', FENCE]) {
            cells = cells.strip_prefix(SEPARATORS).unwrap_or(cells);
        }
        if !remark.is_empty() && !remark.starts_with(FENCE) {
            cells = cells.strip_suffix(SEPARATORS).unwrap_or(cells);
        }
    }
    let (rows, whole) = (split(cells), split(&text.replace(FENCE, " ")));
    let line = Line {
        text: if rows.len() > 1 { "" } else { text },
        label: label.chars().filter(|c| c.is_alphabetic()).collect(),
        has_margin: [label, remark].iter().any(|it| it.contains(|c| c != FENCE && c != ' ')),
        is_marked: [label, remark].iter().any(|it| it.contains([':', '=', FENCE])),
        ..Line::default()
    };
    if let ([cells], [whole]) = (&rows[..], &whole[..]) {
        return vec![Line { cells: cells.clone(), whole: whole.clone(), ..line }];
    }
    let is_mistyped = !line.is_marked && whole.iter().all(|row| row.len() == whole.len());
    let rows = if is_mistyped { whole } else { rows };
    let apart = (rows.len() > 1).then(Line::default);
    let lines = rows.into_iter().map(|cells| Line { whole: cells.clone(), cells, ..line.clone() });
    apart.clone().into_iter().chain(lines).chain(apart).collect()
}

/// The longest stretch without other words. It takes in a side that does not read like a margin, so
/// that the message can name what is wrong there.
fn longest_run(text: &str, options: &Options) -> Range<usize> {
    let length = |run: &Range<usize>| {
        let cells = split(&text[run.clone()]).concat();
        (cells.len(), cells.iter().any(|cell| is_rank_word(cell, options) && cell.len() > 8))
    };
    let (mut run, mut greatest, mut next) = (None, (0, false), 0);
    for other in runs(text, options) {
        let length = length(&other);
        next = next.max(length.0.min(greatest.0));
        if run.is_none() || length > greatest {
            (run, greatest) = (Some(other), length);
        }
    }
    let (run, longest) = (run.unwrap_or_default(), greatest.0);
    let is_margin = |side: &str| {
        let is_word = |word: &str| word.len() >= 3;
        let is_comment = ["#", "%", "//"].contains(&side.trim());
        let is_marked = side.contains([':', '=', FENCE]);
        (is_marked || is_comment || side.split(|c: char| !c.is_alphabetic()).any(is_word))
            && (next <= 2
                || 4 * next <= longest
                || is_marked && longest <= 8 && !text.contains('/'))
    };
    let start = if is_margin(&text[..run.start]) { run.start } else { 0 };
    start..if is_margin(&text[run.end..]) { run.end } else { text.len() }
}

fn runs(text: &str, options: &Options) -> Vec<Range<usize>> {
    const GAPS: [char; 5] = [' ', '\t', ',', ';', '|'];
    let (mut runs, mut start, mut at) = (Vec::new(), 0, 0);
    for piece in text.split_inclusive(|c| GAPS.contains(&c) || [':', '=', FENCE].contains(&c)) {
        let word = piece.trim_end_matches(GAPS);
        let is_time = matches!(text.as_bytes()[..at], [.., b'0'..=b'9', b'0'..=b'9', b':']);
        let is_cells =
            |word: &str| word.split('/').all(|cell| is_cell(cell, options)) && word != "//";
        if let Some(last) = word.strip_suffix(FENCE).filter(|&last| !is_time && is_cells(last)) {
            runs.push(start..at + last.len());
            start = at + word.len();
        } else if is_time && !word.is_empty() || !is_cells(word) {
            runs.push(start..at);
            start = at + word.len();
        }
        at += piece.len();
    }
    runs.push(start..text.len());
    runs
}

/// Splits at the loosest separator. If each part then has several cells, the parts are rows.
pub fn split(text: &str) -> Rows {
    let text = text.trim_matches(' ');
    let framed = text.strip_prefix('|').and_then(|text| text.strip_suffix('|'));
    let text = framed.filter(|_| !text.contains('/')).unwrap_or(text);
    // The slash of `n/a` or `#DIV/0!` belongs to the cell that a message has to name.
    let is_word = |word: &str| {
        word.contains('/') && (word.starts_with('#') || word.eq_ignore_ascii_case("n/a"))
    };
    let first = usize::from(text.split([' ', ',', ';', '\t', '|']).any(is_word));
    let Some(&separator) = SEPARATORS[first..].iter().find(|&&it| text.contains(it)) else {
        return vec![text.split_whitespace().map(str::to_owned).collect()];
    };
    let parts: Vec<&str> = text.split(separator).collect();
    let filled = parts.iter().filter(|part| !part.trim_matches(' ').is_empty());
    if separator == '/' {
        return filled.flat_map(|part| split(part)).collect();
    }
    let inner: Rows =
        filled.flat_map(|part| split(part.trim())).filter(|it| !it.is_empty()).collect();
    let has_several = |cells: &Vec<String>| cells.len() > 1;
    if !inner.is_empty() && inner.iter().all(has_several) {
        inner
    } else if "|\t".contains(separator) && inner.iter().any(has_several) {
        vec![inner.concat()]
    } else {
        vec![parts.iter().map(|part| part.trim().to_owned()).collect()]
    }
}
