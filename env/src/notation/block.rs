//! Tells the lines of a board from the captions and rules among them.

use std::collections::BTreeMap;
use std::ops::Range;

use super::cells::{is_cell, is_empty, is_mark, is_rank_word, rank};
use super::line::{self, FENCE, Line};
use super::trimming::{Row, counts};
use super::{Options, ParseError};

/// How the board's rows are written, going by the kind of line that holds the most cells.
struct Style<'a> {
    width: usize,
    label: &'a str,
    /// How the rows with tiles spell an empty cell.
    empties: Vec<&'a str>,
    first_word: &'a str,
    options: &'a Options,
}

/// The lines that are, or may be, the board's rows.
pub fn rows(text: &str, options: &Options) -> Result<Vec<Row>, ParseError> {
    let lines: Vec<Line> = text.lines().flat_map(|text| line::read(text, options)).collect();
    let Some(style) = Style::of(&lines, options) else {
        let rows = text.lines().flat_map(|text| line::split(&text.replace(FENCE, " ")));
        let rows = rows.filter(|cells| !cells.is_empty());
        return Ok(rows.map(|cells| Row { cells, ..Row::default() }).collect());
    };
    let mut rows: Vec<Option<Row>> = Vec::new();
    let mut is_below_a_row = false;
    for line in &lines {
        let row = style.row(line, is_below_a_row);
        is_below_a_row |= row.as_ref().is_some_and(|row| !row.is_doubtful);
        rows.push(row);
    }
    let lines: Vec<&Line> =
        lines.iter().zip(&rows).filter_map(|(line, row)| row.as_ref().and(Some(line))).collect();
    // Words that would make the board square are mistyped cells, and no margins.
    let is_square = lines.iter().all(|line| !line.is_marked && line.whole.len() == lines.len());
    if is_square && lines.iter().any(|line| line.has_margin) {
        return Ok(lines
            .iter()
            .map(|line| Row { cells: line.whole.clone(), ..Row::default() })
            .collect());
    }
    if style.empties.is_empty()
        && has_holes(&lines.iter().copied().filter(|line| !is_lettering(line)).collect::<Vec<_>>())
    {
        return Err(ParseError::Guess(
            "the columns do not line up, as if empty cells were left blank: write them as 0",
        ));
    }
    let bands = rows.split(Option::is_none).filter(|band| !band.is_empty());
    joined(bands.map(|band| band.iter().flatten().cloned().collect()).collect(), &style)
}

/// The rows of the bands that rules, captions and empty lines part. Tall cells make bands of one
/// height with one written line each; two boards make two bands of several.
fn joined(bands: Vec<Vec<Row>>, style: &Style) -> Result<Vec<Row>, ParseError> {
    let is_written = |row: &&Row| {
        row.cells.len() == style.width
            && style.visible(&row.cells) > style.width / 2 * usize::from(row.is_doubtful)
    };
    let written = |band: &Vec<Row>| band.iter().filter(is_written).count();
    if style.width > 1 && bands.iter().filter(|band| written(band) > 1).count() > 1 {
        return Err(ParseError::Several);
    }
    let is_tall = |band: &Vec<Row>| {
        band.len() == bands[0].len() && band.iter().filter(|row| !row.is_blank()).count() <= 1
    };
    if bands.len() > 1 && bands.iter().all(is_tall) {
        let row = |band: Vec<Row>| band.into_iter().min_by_key(Row::is_blank);
        return Ok(bands.into_iter().filter_map(row).collect());
    }
    Ok(bands.concat())
}

/// Whether cells that only spaces part are spread so unevenly that some must be missing.
fn has_holes(lines: &[&Line]) -> bool {
    let spans = |line: &&Line| {
        let (mut spans, mut at) = (Vec::<Range<usize>>::new(), 0);
        for word in line.text.split([' ', '|']) {
            spans.extend((!word.is_empty()).then_some(at..at + word.len()));
            at += word.len() + 1;
        }
        spans
    };
    let is_spaced = |line: &&Line| {
        !line.has_margin && !line.text.trim_matches([' ', '|']).contains(['|', ',', ';', '\t'])
    };
    let spans: Vec<_> = lines.iter().map(spans).filter(|spans| !spans.is_empty()).collect();
    // The first line of a paste may have lost its indent, so lines may differ by a shift.
    let strays = |pair: &[Vec<Range<usize>>]| {
        let apart = |(one, other): (&Range<usize>, &Range<usize>)| {
            one.start >= other.end + 2 || other.start >= one.end + 2
        };
        pair[0].len() == pair[1].len() && pair[0].iter().zip(&pair[1]).any(apart)
    };
    let gaps = |spans: &Vec<Range<usize>>| -> Vec<usize> {
        spans.windows(2).map(|pair| pair[1].start - pair[0].end).collect()
    };
    let gaps: Vec<usize> = spans.iter().flat_map(gaps).collect();
    let extremes = gaps.iter().min().zip(gaps.iter().max());
    let is_uneven = extremes.is_none_or(|(narrowest, widest)| *widest >= narrowest + 4);
    lines.iter().all(is_spaced) && is_uneven && spans.windows(2).any(strays)
}

impl<'a> Style<'a> {
    fn of(lines: &'a [Line], options: &'a Options) -> Option<Style<'a>> {
        let mut kinds = BTreeMap::<(usize, &str), (usize, Vec<&Line>)>::new();
        for line in
            lines.iter().filter(|line| !is_lone_number(line, options) && !is_lettering(line))
        {
            let (count, lines) = kinds.entry((line.cells.len(), &line.label)).or_default();
            let is_written = |cell: &&String| is_cell(cell, options) && !is_mark(cell);
            let written = line.cells.iter().filter(is_written).count();
            *count += if written > 0 { written + line.cells.len() } else { 0 };
            lines.push(line);
        }
        let kinds = kinds.into_iter().filter(|(_, (count, _))| *count > 0);
        let ((width, label), (_, lines)) =
            kinds.max_by_key(|((_, label), (count, _))| (*count, label.is_empty()))?;
        let with_tiles =
            || lines.iter().filter(|line| !line.cells.iter().all(|cell| is_mark(cell)));
        let mut empties: Vec<&str> = with_tiles()
            .flat_map(|line| &line.cells)
            .map(String::as_str)
            .filter(|cell| is_empty(cell))
            .collect();
        empties.dedup();
        let first_word = &with_tiles().next()?.cells[0];
        Some(Style { width, label, empties, first_word, options })
    }

    fn visible(&self, cells: &[String]) -> usize {
        cells.iter().filter(|cell| !cell.is_empty() && is_cell(cell, self.options)).count()
    }

    /// `None` for a line that can be no row. One that might be is kept: to drop it would leave a
    /// smaller board that nobody meant.
    fn row(&self, line: &Line, is_below_a_row: bool) -> Option<Row> {
        let Line { cells, whole, .. } = line;
        let row = |cells: &Vec<String>, is_doubtful| {
            let (is_barred, has_label) = (line.text.contains('|'), !line.label.is_empty());
            Some(Row { cells: cells.clone(), is_doubtful, is_barred, has_label })
        };
        let (fits, visible) = (cells.len() == self.width, self.visible(cells));
        let is_alike =
            line.label == self.label && (fits || !line.has_margin || !self.label.is_empty());
        let is_nearly_a_row = |count: usize| count >= (self.width - 1).max(2);
        if is_lettering(line) {
            // With exponents these could be ranks, so they are left out of a square board only.
            return row(&vec![cells.join(" ")], true).filter(|_| fits && visible > 0);
        }
        if cells.is_empty() || !cells.iter().any(|cell| cell.contains(char::is_alphanumeric)) {
            if fits || is_alike && !cells.is_empty() {
                return if self.is_rule(line) { None } else { row(cells, !is_alike) };
            }
        } else if is_alike && visible > 0 {
            let tiles = cells.iter().filter(|cell| rank(cell, self.options).is_some()).count();
            let is_score = !fits
                && !is_nearly_a_row(tiles)
                && (tiles < cells.len() || tiles == 1 && (self.width > 3 || cells[0] == "0"));
            return row(cells, is_score || self.width > 1 && counts(cells, 3));
        }
        let looks_whole = whole.len() == self.width && !line.is_marked && self.width > 1;
        let repeats = whole.windows(2).any(|pair| !pair[0].is_empty() && pair[0] == pair[1]);
        if looks_whole && !fits && (visible > 0 || repeats) {
            row(whole, !(is_nearly_a_row(visible) || repeats && self.visible(whole) > 0))
        } else if visible == 0 {
            row(whole, true).filter(|_| looks_whole && repeats)
        } else if fits && !is_lone_number(line, self.options) || is_nearly_a_row(visible) {
            // A label may lead in the first row, but a last row has none of its own.
            let is_afterword = is_below_a_row && self.label.is_empty() && line.has_margin;
            let cells = if is_afterword {
                &[vec![line.label.clone()], cells.clone()].concat()
            } else {
                cells
            };
            row(cells, (2..=8).contains(&self.width) && visible <= 8)
        } else {
            None
        }
    }

    /// Whether a line of punctuation is part of a frame, and no row of empty cells.
    fn is_rule(&self, Line { cells, text, .. }: &Line) -> bool {
        if self.width == 1 {
            let length = cells[0].chars().count();
            return !is_mark(&cells[0])
                || length == 0
                || length > 3 && length != self.first_word.len();
        }
        if cells
            .iter()
            .all(|cell| cell.is_empty() || cell == "." || self.empties.contains(&cell.as_str()))
        {
            return cells.len() == 1 || cells.len() > self.width + 1 && !cells[0].is_empty();
        }
        let is_drawn = cells.iter().all(|cell| cell.chars().all(|c| "-_~#*".contains(c)));
        let is_long = cells.iter().any(|cell| cell.len() >= 3);
        let is_dashed = text.contains("---") && cells.iter().any(|cell| cell != "---");
        let signs = [is_long, text.contains('|'), !self.empties.is_empty(), is_dashed];
        cells.len() != self.width || is_drawn && signs.into_iter().filter(|&sign| sign).count() >= 2
    }
}

/// A score or a move count beside its name.
fn is_lone_number(line: &Line, options: &Options) -> bool {
    let is_board =
        |word: &str| is_rank_word(word, options) && (word.len() > 8 || word.starts_with("0x"));
    line.has_margin && matches!(&line.cells[..], [word] if !is_board(word))
}

/// A heading such as `a b c d`.
fn is_lettering(line: &Line) -> bool {
    counts(&line.cells, 3) && !line.cells.iter().any(|cell| cell.contains(char::is_numeric))
}
