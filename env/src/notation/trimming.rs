//! Settles which rows and columns are headings or padding. What may be either that or part of the
//! board is a doubt, and each way of settling the doubts is a reading.

use super::cells::{board, is_empty, is_mark};
use super::{Options, ParseError, Rows};
use crate::Grid;

/// More than any board with its surroundings has, which bounds the number of readings.
const MOST_ROWS: usize = 100;
const MOST_DOUBTS: usize = 8;

#[derive(Clone, Default)]
pub struct Row {
    pub cells: Vec<String>,
    /// It may be a heading or a caption.
    pub is_doubtful: bool,
    pub is_barred: bool,
    pub has_label: bool,
}

impl Row {
    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(String::is_empty)
    }
}

#[derive(Default)]
struct Doubt {
    rows: Vec<usize>,
    columns: Vec<usize>,
    /// It stands for every blank cell, wherever it is.
    blanks: bool,
    /// It is spelled unlike the board's own empty cells, so leaving it out is no guess.
    is_foreign: bool,
    what: &'static str,
}

/// Whether at least `least` cells go 0 1 2, 3 2 1, A B C or c1 c2 c3.
pub fn counts(cells: &[String], least: usize) -> bool {
    let ordinal = |cell: &String| match cell.to_ascii_lowercase().as_bytes() {
        [letter @ b'a'..=b'z'] => Some(i64::from(letter - b'a')),
        _ => cell.trim_matches(|c: char| !c.is_ascii_digit()).parse().ok(),
    };
    let ordinals = cells.iter().filter(|cell| !cell.is_empty()).map(ordinal);
    let Some(mut ordinals) = ordinals.collect::<Option<Vec<i64>>>() else { return false };
    if ordinals.first() > ordinals.last() {
        ordinals.reverse();
    }
    ordinals.len() >= least
        && (0..=1).any(|first| ordinals.iter().copied().eq((first..).take(ordinals.len())))
}

fn column<'a>(rows: impl IntoIterator<Item = &'a Row>, place: usize) -> Vec<String> {
    rows.into_iter().map(|row| row.cells.get(place).cloned().unwrap_or_default()).collect()
}

/// The one board that the rows can be read as.
pub fn settle(mut rows: Vec<Row>, options: &Options) -> Result<Grid, ParseError> {
    let is_square = |grid: &Grid| grid.size().rows() == grid.size().columns();
    let mut doubts = Vec::new();
    if rows.len() <= MOST_ROWS && rows.iter().all(|row| row.cells.len() <= MOST_ROWS) {
        drop_coordinates(&mut rows, options)?;
        drop_padding(&mut rows);
        doubts = self::doubts(&rows);
    }
    let literal = board(&without(&rows, &[]), options);
    if literal.as_ref().is_ok_and(|grid| options.size.is_some() || is_square(grid)) {
        return literal;
    }
    let mut readings: Vec<(Grid, Vec<&Doubt>)> = Vec::new();
    for chosen in 1..1_u32 << doubts.len() {
        let left_out: Vec<_> =
            (0..).zip(&doubts).filter(|(bit, _)| chosen >> bit & 1 == 1).map(|it| it.1).collect();
        let kept = without(&rows, &left_out);
        // What is left of a table is no flat list.
        let is_whole = |grid: &Grid| {
            kept.len() == grid.size().rows()
                || kept.len() > 8
                || rows.iter().all(|row| row.is_doubtful || row.cells.len() > 8)
        };
        let grid =
            board(&kept, options).ok().filter(|grid| options.size.is_some() || is_square(grid));
        readings.extend(grid.filter(is_whole).map(|grid| (grid, left_out)));
    }
    let is_certain = |left_out: &[&Doubt]| left_out.iter().all(|doubt| doubt.is_foreign);
    let best = readings.iter().max_by_key(|(grid, left_out)| (grid.size(), is_certain(left_out)));
    let Some((grid, left_out)) = best else { return literal };
    let doubt = left_out.iter().min_by_key(|doubt| doubt.is_foreign).map_or("", |doubt| doubt.what);
    let has_rival = readings.iter().any(|(other, _)| other.size() == grid.size() && other != grid);
    match literal {
        // Small oblong boards are played more often than small square ones come padded.
        Ok(literal) if grid.size().rows() < 4 && !is_certain(left_out) => Ok(literal),
        _ if has_rival => literal.and(Err(ParseError::Guess(
            "more than one row or column could be padding: write the empty cells as 0",
        ))),
        Ok(literal) if !is_certain(left_out) => {
            Err(ParseError::Ambiguous { doubt, with: literal.size(), without: grid.size() })
        }
        _ => Ok(*grid),
    }
}

fn without(rows: &[Row], doubts: &[&Doubt]) -> Rows {
    let keeps = |(column, cell): &(usize, &String)| {
        !doubts
            .iter()
            .any(|doubt| doubt.columns.contains(column) || doubt.blanks && cell.is_empty())
    };
    let cells =
        |row: &Row| row.cells.iter().enumerate().filter(keeps).map(|it| it.1.clone()).collect();
    let is_kept =
        |(place, _): &(usize, &Row)| !doubts.iter().any(|doubt| doubt.rows.contains(place));
    rows.iter().enumerate().filter(is_kept).map(|(_, row)| cells(row)).collect()
}

/// Numbers along both the top and the left, with no cell where they meet.
fn drop_coordinates(rows: &mut Vec<Row>, options: &Options) -> Result<(), ParseError> {
    let [top, body @ ..] = &rows[..] else { return Ok(()) };
    let Some(corner) = top.cells.first().filter(|_| counts(&column(body, 0), 2)) else {
        return Ok(());
    };
    let is_short = top.cells.len() < body[0].cells.len();
    let has_corner = corner.parse::<f64>().is_err() && counts(&top.cells[1..], 2);
    if !(has_corner || is_short && counts(&top.cells, 2)) {
        return Ok(());
    }
    let may_be_cell =
        !is_short && is_mark(corner) && body.iter().any(|row| row.cells.contains(corner));
    if may_be_cell && let Ok(with) = board(&without(rows, &[]), &Options { size: None, ..*options })
    {
        match options.size {
            Some(size) if size == with.size() => return Ok(()),
            Some(_) => {}
            None => {
                return Err(ParseError::Guess(
                    "the top row and the left column may be numbering or exponents: give the setting `size`",
                ));
            }
        }
    }
    rows.remove(0);
    rows.iter_mut().for_each(|row| row.cells = row.cells.iter().skip(1).cloned().collect());
    Ok(())
}

/// Where empty cells are written out, blank rows and blanks around the rows are only padding.
fn drop_padding(rows: &mut Vec<Row>) {
    let is_written_out = |cell: &String| !cell.is_empty() && is_empty(cell);
    let has_tiles = |row: &&Row| !row.is_doubtful && !row.cells.iter().all(|cell| is_mark(cell));
    if !rows.iter().filter(has_tiles).any(|row| row.cells.iter().any(is_written_out)) {
        return;
    }
    rows.retain(|row| !row.is_blank());
    let margin = |blanks: fn(&Row) -> usize| {
        rows.iter().filter(|row| !row.is_doubtful).map(blanks).min().unwrap_or(0)
    };
    let left = margin(|row| row.cells.iter().take_while(|cell| cell.is_empty()).count());
    let right = margin(|row| row.cells.iter().rev().take_while(|cell| cell.is_empty()).count());
    for Row { cells, .. } in rows {
        cells.drain(..cells.iter().take(left).take_while(|cell| cell.is_empty()).count());
        let blanks = cells.iter().rev().take(right).take_while(|cell| cell.is_empty()).count();
        cells.truncate(cells.len() - blanks);
    }
}

fn doubts(rows: &[Row]) -> Vec<Doubt> {
    let body: Vec<&Row> = rows.iter().filter(|row| !row.is_doubtful).collect();
    let Some(width) = body.iter().map(|row| row.cells.len()).max().filter(|&width| width > 0)
    else {
        return Vec::new();
    };
    let empties: Vec<&String> =
        body.iter().flat_map(|row| &row.cells).filter(|cell| is_empty(cell)).collect();
    let is_foreign =
        |part: &[String]| empties.iter().filter(|cell| part.contains(cell)).count() == part.len();
    let is_all =
        |part: &[String], marks: &[&str]| part.iter().all(|cell| marks.contains(&cell.as_str()));
    let mut doubts = Vec::new();

    let is_inside = |place: usize| {
        [&rows[..place], &rows[place + 1..]]
            .iter()
            .all(|side| side.iter().any(|row| !row.is_doubtful && !row.is_blank()))
    };
    for (place, row) in rows.iter().enumerate() {
        let (what, is_foreign) = if row.is_doubtful && !is_inside(place) {
            ("a heading or a caption", false)
        } else if place == 1 && row.is_barred && is_all(&row.cells, &["-", "--"]) {
            ("the line of dashes", is_foreign(&row.cells))
        } else if (place == 0 || place + 1 == rows.len()) && row.is_blank() {
            ("a blank row", is_foreign(&row.cells) && width > 3)
        } else {
            continue;
        };
        doubts.push(Doubt { rows: vec![place], what, is_foreign, ..Doubt::default() });
    }

    // With a number where they meet, a top row and a left column that count are exponents.
    let is_numbered_above = rows[0].is_doubtful
        && rows[0].cells.len() == width
        && counts(&rows[0].cells, 3)
        && !rows[0].cells[0].is_empty();
    for place in [0, width - 1] {
        let cells = column(body.iter().copied(), place);
        let (what, is_foreign) = if counts(&cells, 3) && !is_numbered_above {
            ("a column that numbers the rows", false)
        } else if is_all(&cells, &[""]) && width > 2 {
            ("a blank column", is_foreign(&cells) && body.len() > 3)
        } else if place == 0 && is_all(&cells, &["-", "--", "*", "•"]) && is_foreign(&cells) {
            ("the column of bullets", empties.len() > cells.len())
        } else if place == 0
            && body.iter().all(|row| row.has_label && row.cells[0] == cells[0])
            && !is_empty(&cells[0])
        {
            ("the number after each label", false)
        } else {
            continue;
        };
        doubts.push(Doubt { columns: vec![place], what, is_foreign, ..Doubt::default() });
    }

    let columns: Vec<usize> = (1..width).step_by(2).collect();
    let is_written_out = empties.iter().any(|cell| !cell.is_empty());
    if is_written_out && empties.iter().any(|cell| cell.is_empty()) {
        doubts.push(Doubt {
            blanks: true,
            is_foreign: true,
            what: "the blank cells",
            ..Doubt::default()
        });
    } else if width > 6
        && columns.iter().all(|&place| is_all(&column(body.iter().copied(), place), &[""]))
    {
        doubts.push(Doubt { columns, what: "every second column", ..Doubt::default() });
    }
    doubts.truncate(MOST_DOUBTS);
    doubts
}
