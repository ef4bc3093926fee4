//! Splits pasted text into rows of cells, whatever frames and separators it has.

use super::Rows;

/// Maps full-width forms, odd spaces and box drawing to ASCII, and drops invisible marks and quotes.
pub fn normalise(text: &str) -> String {
    let plain = |c: char| match c {
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '`' => None,
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - 0xfee0),
        '│' | '┃' | '║' => Some('|'),
        '\u{2500}'..='\u{257f}' => Some('='),
        '−' | '–' | '—' => Some('-'),
        '、' => Some(','),
        '\r' | '\n' => Some('\n'),
        '\t' => Some('\t'),
        _ if c.is_whitespace() => Some(' '),
        _ => Some(c),
    };
    text.replace("\r\n", "\n").chars().filter_map(plain).collect()
}

/// Whether the text lists whole boards one after another, which would pass for one tall board.
pub fn has_several_boards(text: &str) -> bool {
    let has_cells = |part: &&str| part.contains(|c: char| c.is_ascii_digit()) && !is_prose(part);
    let lines: Vec<&str> = text.lines().collect();
    let slashed = lines.iter().filter(|line| line.split('/').filter(has_cells).count() > 1);
    let blocks = lines.split(|line| line.trim_matches(' ').is_empty());
    let blocks = blocks.filter(|block| block.iter().copied().filter(has_cells).count() > 1);
    slashed.count() > 1 || blocks.count() > 1 || text.matches("]]").count() > 1
}

pub fn rows(text: &str, exponents: bool) -> Rows {
    let mut lines: Vec<&str> = text.lines().filter(|line| !is_decoration(line)).collect();
    let row = lines.iter().find(|line| !is_prose(line)).map(|line| cells(line));
    let is_caption = |line: &str| {
        is_prose(line) && !row.as_ref().is_some_and(|row| resembles(line, row, exponents))
    };
    while lines.len() > 1 && is_caption(lines[0]) {
        lines.remove(0);
    }
    while lines.len() > 1 && lines.last().is_some_and(|line| is_caption(line)) {
        lines.pop();
    }
    let text = lines.join("\n").replace(['"', '\''], "");
    let written = if text.contains('[') { bracketed(&text) } else { lines_of(&text) };
    without_padding(written.into_iter().map(cells).collect())
}

/// A blank line or a ruled one. Tabs alone are a spreadsheet's empty row.
fn is_decoration(line: &str) -> bool {
    let ruled = line.contains("---") || line.contains("===") || line.contains("+-");
    line.trim_matches(' ').is_empty() || ruled && line.chars().all(|c| "-=+|: ".contains(c))
}

/// Reads like a title or a score line. A row with one mistyped cell does not.
fn is_prose(line: &str) -> bool {
    let words = || line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let numbers = words().filter(|word| word.chars().any(|c| c.is_ascii_digit())).count();
    let prose = words().filter(|word| !["null", "None"].contains(word)).count() - numbers;
    let marked = line.contains([':', '=']) || line.starts_with('#');
    !line.contains(['[', ']']) && prose > 0 && (marked || prose > numbers)
}

/// Whether a wordy line may be a row like `row`. If so it is read, or refused: to drop it as a
/// caption would leave a smaller board that nobody meant.
fn resembles(line: &str, row: &[String], exponents: bool) -> bool {
    let cells = cells(line);
    if let [word] = row {
        return exponents && cells.len() == 1 && cells[0].len() == word.len();
    }
    let is_number = |cell: &String| cell.parse::<u64>().is_ok();
    let nearly_a_row = row.len().saturating_sub(1).max(2);
    let has_row = cells.windows(nearly_a_row).any(|run| run.iter().all(is_number));
    let labelled = line.contains([':', '=']) || line.starts_with("# ");
    let repeats = cells.windows(2).any(|pair| !pair[0].is_empty() && pair[0] == pair[1]);
    let digits = exponents && cells.iter().all(|cell| cell.len() == 1);
    let cell_like = cells.iter().any(is_number) || repeats || digits;
    has_row || cells.len() == row.len() && !labelled && cell_like
}

/// The innermost bracket groups, which skips wrappers such as `array(..., dtype=int64)`.
fn bracketed(text: &str) -> Vec<&str> {
    let mut pieces = text.split('[').skip(1).peekable();
    let mut groups = Vec::new();
    while let Some(piece) = pieces.next() {
        match piece.split_once(']') {
            Some((group, _)) => groups.push(group),
            None if piece.trim().is_empty() && pieces.peek().is_some() => {}
            None => groups.push(piece),
        }
    }
    if let [group] = groups[..]
        && group.contains(';')
    {
        groups = group.split(';').collect();
    }
    groups
        .into_iter()
        .map(|group| group.trim().trim_end_matches(','))
        .filter(|group| !group.is_empty())
        .collect()
}

fn lines_of(text: &str) -> Vec<&str> {
    // On one line, semicolons end rows if something else separates the cells.
    let spaced = text.split(';').any(|part| part.trim().contains([' ', ',']));
    let semicolons = spaced && !text.contains(['\n', '/']);
    // Among lines, the slash of `n/a` or `#DIV/0!` belongs to the cell that the message has to name.
    let slashes = !text.contains('\n') || !text.contains(char::is_alphabetic);
    let ends_row = |c: char| c == '\n' || slashes && c == '/' || semicolons && c == ';';
    text.split(ends_row).filter(|row| !row.trim_matches(' ').is_empty()).collect()
}

fn cells(row: &str) -> Vec<String> {
    let row = row.trim_matches(' ');
    let framed = row.strip_prefix('|').and_then(|row| row.strip_suffix('|'));
    let row = framed.unwrap_or(row);
    match ['|', ';', ',', '\t'].into_iter().find(|&separator| row.contains(separator)) {
        // Tabs may only indent or pad a row whose cells are separated by spaces.
        Some('\t') if row.split('\t').any(|cell| cell.trim().contains(' ')) => words(row),
        Some(separator) => row.split(separator).map(|cell| cell.trim().to_owned()).collect(),
        None => words(row),
    }
}

fn words(row: &str) -> Vec<String> {
    row.split_whitespace().map(str::to_owned).collect()
}

/// Where empty cells are written as 0, blank rows and blanks around the rows are only padding.
fn without_padding(mut rows: Rows) -> Rows {
    if rows.iter().flatten().any(|cell| cell == "0") {
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        while rows.iter().all(|row| row[0].is_empty()) {
            rows.iter_mut().for_each(|row| drop(row.remove(0)));
        }
        while rows.iter().all(|row| row[row.len() - 1].is_empty()) {
            rows.iter_mut().for_each(|row| drop(row.pop()));
        }
    }
    rows
}
