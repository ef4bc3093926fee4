//! Logs whose boards are printed in lines: a list of boards, or a terminal's transcript.
//!
//! Where one board ends is not written: a line of four cells is a row, or a 2x2 board. So there are
//! many ways to cut such a text.

use super::chain::{Chain, LONGEST_BOARD};
use super::words::{Words, numbers_in};
use crate::Direction;
use crate::notation::{self, Options};
use crate::record::RecordError;

/// An 8x8 board with a frame, a title and a score.
const MOST_LINES: usize = 20;
/// A text with no board in its first lines is no log, and is not read through once for every cut.
const MOST_BEFORE_A_BOARD: usize = 10_000;

#[derive(Clone, Copy)]
pub struct Cut {
    kept: Kept,
    /// The lines of a board. With 0, a board ends where its lines do.
    lines: usize,
}

/// The lines that are taken to be part of a board.
#[derive(Clone, Copy, PartialEq)]
enum Kept {
    /// Those with several cells together.
    Rows,
    /// Of those, the ones without words, and the ones that hold a whole board.
    PlainRows,
    All,
    AllButTitle,
}

#[derive(PartialEq)]
enum Kind {
    Board,
    /// Part of a frame, which neither counts nor ends a board.
    Rule,
    Text,
}

impl Cut {
    pub fn all() -> impl Iterator<Item = Cut> {
        let cuts = |kept| (0..=MOST_LINES).map(move |lines| Cut { kept, lines });
        [Kept::Rows, Kept::PlainRows, Kept::All, Kept::AllButTitle].into_iter().flat_map(cuts)
    }
}

/// The most cells that stand together in a line. A word of rank digits counts as many.
fn cells_together(line: &str, options: &Options) -> usize {
    let is_gap = |c: char| {
        c.is_whitespace()
            || !c.is_ascii()
                && !c.is_alphanumeric()
                && !notation::is_mark(c.encode_utf8(&mut [0; 4]))
            || ",;|/[](){}<>\"'=".contains(c)
    };
    let (mut most, mut run) = (0, 0);
    for word in line.split(is_gap).filter(|word| !word.is_empty()) {
        let is_whole = word.len() > 8 || word == line.trim();
        run = match notation::rank(word, options) {
            _ if is_whole && notation::is_rank_word(word, options) => word.len().max(3),
            Some(_) => run + 1,
            None => 0,
        };
        most = most.max(run);
    }
    most
}

fn kind_of(line: &str, kept: Kept, options: &Options) -> Kind {
    let has = |marks: &str| marks.chars().any(|mark| line.contains(mark));
    if line.bytes().all(|byte| b" ,;".contains(&byte)) {
        return Kind::Text;
    }
    if matches!(kept, Kept::All | Kept::AllButTitle) {
        return Kind::Board;
    }
    if !line.chars().any(char::is_alphanumeric) {
        let is_drawn =
            has("─━═=+`") || ["---", "___", "***"].iter().any(|rule| line.contains(rule));
        return match cells_together(line, options) {
            _ if is_drawn => Kind::Rule,
            0 | 1 if !has("|│┃║\t") => Kind::Text,
            _ => Kind::Board,
        };
    }
    let least = match line.chars().any(char::is_alphabetic) {
        true if kept == Kept::PlainRows => 9,
        true => 3,
        false if has("|│┃║\t,;[") => 1,
        false => 2,
    };
    if cells_together(line, options) >= least { Kind::Board } else { Kind::Text }
}

/// The side of a line's move that has the cells.
fn without_move<'a>(line: &'a str, options: &Options) -> &'a str {
    let is_move = |word: &str| {
        let letter = word.chars().next().filter(|letter| letter.len_utf8() == word.len());
        let is_rank = options.exponents || options.hex_order.is_some();
        Direction::from_name(word).is_some()
            || letter.is_some_and(|it| {
                Direction::from_arrow(it).is_some() || !is_rank && "urdlwasURDLWAS".contains(it)
            })
    };
    let Some((word, after)) = Words(line).find(|(word, _)| is_move(word)) else { return line };
    let before = &line[..line.len() - after.len() - word.len()];
    match (
        numbers_in(before) > numbers_in(after),
        before.ends_with(|c: char| c.is_ascii_alphanumeric()),
    ) {
        (_, true) => line,
        (true, _) => before.trim_end_matches([' ', ',', ';', '\t', '-', '>']),
        (false, _) => after.trim_start_matches([' ', ',', ';', '\t', ':', '>']),
    }
}

pub fn read(text: &str, cut: Cut, chain: &mut Chain) -> Result<(), RecordError> {
    let (mut board, mut count, options) = (Board::default(), 0, chain.options());
    let lines = text.lines().skip_while(|line| line.trim().is_empty());
    for (index, line) in lines.enumerate() {
        if index > MOST_BEFORE_A_BOARD && chain.boards == 0 {
            return Ok(());
        }
        let is_title = index == 0
            && cut.kept == Kept::AllButTitle
            && kind_of(line, Kept::Rows, options) == Kind::Text;
        let kind = if is_title { Kind::Text } else { kind_of(line, cut.kept, options) };
        if kind == Kind::Board {
            count += 1;
            board.add(line, matches!(cut.kept, Kept::Rows | Kept::PlainRows), options);
        }
        let is_end = if cut.lines == 0 { kind == Kind::Text } else { count == cut.lines };
        if count > 0 && is_end || board.cells.len() >= LONGEST_BOARD {
            count = 0;
            board.hand_over(chain)?;
        }
        if kind == Kind::Text {
            chain.stated.line(line);
        }
    }
    if count > 0 { board.hand_over(chain) } else { Ok(()) }
}

/// The lines of a board so far.
#[derive(Default)]
struct Board {
    cells: String,
    /// Those with words or arrows, which may state a move.
    remarks: String,
}

impl Board {
    fn add(&mut self, line: &str, may_trim: bool, options: &Options) {
        let has_remark = line.bytes().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
        self.cells += if has_remark && may_trim { without_move(line, options) } else { line };
        self.cells.push('\n');
        if has_remark && line.len() < LONGEST_BOARD {
            self.remarks += line;
            self.remarks.push('\n');
        }
    }

    fn hand_over(&mut self, chain: &mut Chain) -> Result<(), RecordError> {
        let Board { cells, remarks } = std::mem::take(self);
        chain.push(chain.parse(cells.trim_end_matches('\n'))?)?;
        remarks.lines().for_each(|line| chain.stated.line(line));
        Ok(())
    }
}
