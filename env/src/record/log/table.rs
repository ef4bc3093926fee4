//! Logs with a row for each step, as CSV and its relatives: a cell a column, or a board in one.

use std::ops::Range;

use super::chain::{Chain, LONGEST_BOARD, ways};
use super::entry::{Entry, is_board_name};
use super::words::{cell_number, ends_in, is_number};
use crate::notation::{self, Options};
use crate::record::{RecordError, spans};
use crate::{Grid, Size};

/// The rows that the columns are told by.
const SAMPLE: usize = 24;
/// Two boards of 8x8, and as many other columns.
const MOST_COLUMNS: usize = 256;

type Row<'a> = Vec<&'a str>;

/// The columns with a board's cells, and those with another's.
#[derive(Clone, Copy)]
struct Cells {
    size: Size,
    start: usize,
    other: Option<usize>,
}

/// How a line is cut into fields.
struct Columns {
    separator: u8,
    /// Where the first columns go, so that numbered cells are in the order of their numbers.
    order: Vec<usize>,
}

impl Columns {
    fn new(separator: u8, lines: &[&str]) -> Columns {
        let mut rows = lines.iter().map(|line| fields(line, separator));
        let is_numbered = |row: &Row| row.iter().filter_map(|name| cell_number(name)).count() > 8;
        let names: Vec<_> =
            rows.find(is_numbered).iter().flatten().map(|it| cell_number(it)).collect();
        let mut order: Vec<usize> = Vec::new();
        for (column, name) in names.iter().enumerate() {
            let is_later = |&&other: &&usize| {
                let pair = names[other].zip(*name);
                pair.is_some_and(|(other, name)| other.0 == name.0 && other.1 > name.1)
            };
            order.insert(column - order.iter().rev().take_while(is_later).count(), column);
        }
        Columns { separator, order }
    }

    fn fields<'a>(&self, line: &'a str) -> Row<'a> {
        let row = fields(line, self.separator);
        let field = |place| row[*self.order.get(place).unwrap_or(&place)];
        if row.len() < self.order.len() { row } else { (0..row.len()).map(field).collect() }
    }
}

fn fields(line: &str, separator: u8) -> Row<'_> {
    let fields = spans::parts(line, separator).map(str::trim);
    fields.filter(|field| separator != b' ' || !field.is_empty()).take(MOST_COLUMNS).collect()
}

fn board_at(ranks: &[Option<u8>], start: usize, size: Size) -> Option<Grid> {
    let ranks: Option<Vec<u8>> = ranks.get(start..start + size.cells())?.iter().copied().collect();
    Grid::from_ranks(size, &ranks?).ok().filter(|board| board.max_tile() > 0)
}

impl Cells {
    /// The neighbouring columns in which most boards follow from the one above.
    fn find(rows: &[Row], options: &Options) -> Option<Cells> {
        let rank = |field: &&str| notation::rank(&spans::unquoted(field), options);
        let rows: Vec<Vec<_>> = rows.iter().map(|row| row.iter().map(rank).collect()).collect();
        let width = rows.iter().map(Vec::len).max()?;
        let (mut best, mut found) = ((0, 0), None);
        let is_possible =
            |size: &Size| options.size.map_or(size.cells() > 4, |given| given == *size);
        for size in Size::all().filter(is_possible) {
            for start in 0..(width + 1).saturating_sub(size.cells()) {
                let boards: Vec<Grid> =
                    rows.iter().filter_map(|row| board_at(row, start, size)).collect();
                let links = boards.windows(2).filter(|pair| ways(&pair[0], &pair[1]) != 0).count();
                let repeats = boards.windows(2).filter(|pair| pair[0] == pair[1]).count();
                // Part of a board may follow the rules for a move or two, by chance.
                let is_likely = size == options.size.unwrap_or_default()
                    || size.cells() == 9 && width > 9 && width < 16;
                let is_sure = 2 * (links + repeats) >= boards.len() && (links > 2 || is_likely);
                if is_sure && links > 0 && (links, size.cells()) > best {
                    (best, found) =
                        ((links, size.cells()), Some(Cells { size, start, other: None }));
                }
            }
        }
        let cells = found?;
        let is_neighbour = |row: &[Option<u8>], other: usize| {
            let pair = board_at(row, cells.start, cells.size).zip(board_at(row, other, cells.size));
            pair.is_some_and(|(one, other)| ways(&one, &other) | ways(&other, &one) != 0)
        };
        let is_other = |&other: &usize| {
            other.abs_diff(cells.start) >= cells.size.cells()
                && 2 * rows.iter().filter(|row| is_neighbour(row, other)).count() > best.0
        };
        Some(Cells { other: (0..width).find(is_other), ..cells })
    }

    fn ranges(self) -> impl Iterator<Item = Range<usize>> {
        [self.start]
            .into_iter()
            .chain(self.other)
            .map(move |start| start..start + self.size.cells())
    }
}

/// Whether the fields are meant as a board's cells, and not as their headings or a title.
fn are_cells(fields: &[&str]) -> bool {
    let (mut numbers, mut words, mut counted) = (0, 0, 0);
    for (place, field) in fields.iter().enumerate() {
        let field = spans::unquoted(field);
        numbers += usize::from(is_number(&field));
        words += usize::from(!is_number(&field) && !notation::is_mark(&field));
        counted +=
            usize::from(field.parse::<usize>().is_ok_and(|it| it == place || it == place + 1));
    }
    numbers > words && counted < fields.len()
}

fn rows(
    text: &str,
    columns: &Columns,
    cells: Option<Cells>,
    chain: &mut Chain,
) -> Result<(), RecordError> {
    let mut headings = Row::new();
    let ranges = || cells.into_iter().flat_map(Cells::ranges);
    for line in spans::parts(text, b'\n') {
        let (row, mut entry) = (columns.fields(line), Entry::default());
        for range in ranges() {
            let fields = row.get(range.start..range.end.min(row.len())).unwrap_or_default();
            if 2 * fields.len() > range.len() && are_cells(fields) {
                let rows = vec![fields.iter().map(|field| spans::unquoted(field).into()).collect()];
                let options = Options { size: cells.map(|cells| cells.size), ..*chain.options() };
                entry.board("", chain.numbered(notation::of_cells(&rows, &options))?);
            }
        }
        // Without headings, the move is looked for beside the cells.
        let beside = cells.map(|cells| match cells.start + cells.size.cells() {
            end if end < row.len() => end,
            _ => cells.start.wrapping_sub(1),
        });
        for (place, field) in row.iter().enumerate() {
            if !ranges().any(|range| range.contains(&place)) {
                let unnamed = if Some(place) == beside { "move" } else { "other" };
                let name = headings.get(place).map_or(unnamed.into(), |name| spans::unquoted(name));
                entry.field(&name, field, chain)?;
            }
        }
        entry.join_numbered(chain);
        if entry.has_board() {
            entry.open(chain)?;
            entry.close(chain)?;
        } else if is_headings(&row, cells) && chain.boards == 0 {
            headings = row;
        } else if line.len() < LONGEST_BOARD && row != headings {
            chain.stated.line(line);
        }
    }
    Ok(())
}

fn is_headings(row: &[&str], cells: Option<Cells>) -> bool {
    let is_named = |name: &&str| name.bytes().any(|byte| byte.is_ascii_alphanumeric());
    let is_board = |name: &&str| {
        (is_board_name(name) || ends_in(name, "row")) && !name.contains(':') && !name.contains('[')
    };
    match cells {
        Some(cells) => row.iter().copied().filter(is_named).count() >= cells.size.cells(),
        None => row.len() > 1 && row.iter().any(is_board),
    }
}

/// Hands over nothing if the text is no table.
pub fn read(text: &str, chain: &mut Chain) -> Result<(), RecordError> {
    let is_filled = |line: &&str| {
        line.len() < LONGEST_BOARD && line.bytes().any(|byte| byte.is_ascii_alphanumeric())
    };
    let lines: Vec<&str> = spans::parts(text, b'\n').filter(is_filled).take(SAMPLE).collect();
    // Ranks are found without their option too, so that the message can name it.
    let as_ranks = Options { exponents: true, ..*chain.options() };
    for separator in *b",;\t| " {
        let columns = Columns::new(separator, &lines);
        let sample: Vec<Row> = lines.iter().map(|line| columns.fields(line)).collect();
        let cells =
            Cells::find(&sample, chain.options()).or_else(|| Cells::find(&sample, &as_ranks));
        let is_headed =
            |pair: &[Row]| is_headings(&pair[0], None) && pair[0].len() == pair[1].len();
        if cells.is_some() || separator != b' ' && sample.windows(2).any(is_headed) {
            chain.is_certain = cells.is_some();
            return rows(text, &columns, cells, chain);
        }
    }
    Ok(())
}
