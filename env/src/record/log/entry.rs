//! One object or one row of a log: named values, in any order.

use super::chain::{Chain, LONGEST_BOARD};
use super::stated::Stated;
use super::words::{Words, cell_number, ends_in, has_any, is_among, is_number, numbers_in};
use crate::Grid;
use crate::record::{RecordError, spans};

const BOARDS: &str = "board grid state afterstate obs observation matrix field cells tiles before \
                      after next start";
const LATER: &str = "after afterstate next new result final";
const GAMES: &str = "game episode ep";

/// A board, its afterstate and the next board are three. More are not one step.
const MOST_BOARDS: usize = 8;
pub const MOST_CELLS: usize = 64;

#[derive(Default)]
pub struct Entry {
    /// In the order of play: by their tile sums, and then by their names.
    boards: Vec<((u64, bool), Grid)>,
    pub stated: Stated,
    id: Option<String>,
    /// One of its boards is named as a game's first.
    has_start: bool,
    /// The stem of the numbered keys under way, such as `c0` to `c15`, and their values by number.
    stem: String,
    numbered: Vec<(usize, String)>,
}

pub fn is_board_name(name: &str) -> bool {
    ends_in(name, BOARDS)
}

/// The board that a value is, if any. Under a name of any other thing, it has to be a large one.
pub fn board_in(name: &str, value: &str, chain: &Chain) -> Result<Option<Grid>, RecordError> {
    if value.len() < 4 || value.len() >= LONGEST_BOARD {
        return Ok(None);
    }
    let (numbers, options) = (numbers_in(value), chain.options());
    let is_word = value.starts_with("0x") || options.exponents || options.hex_order.is_some();
    let is_rows =
        value.contains('/') || spans::is_group(value) && spans::first_group(&value[1..]).is_some();
    let is_word =
        numbers > 0 && (value.len() > 15 || is_word && value.len() > 8) && !value.contains(' ');
    match numbers {
        _ if (numbers >= 4 || is_word || is_rows && numbers > 0) && is_board_name(name) => {
            chain.parse(value).map(Some)
        }
        9.. if !has_any(name, "merged mask") => Ok(chain.parse(value).ok()),
        _ => Ok(None),
    }
}

impl Entry {
    pub fn has_board(&self) -> bool {
        !self.boards.is_empty()
    }

    pub fn board(&mut self, name: &str, board: Grid) {
        let order = (board.tile_sum(), has_any(name, LATER));
        if order.0 > 0 && self.boards.len() < MOST_BOARDS {
            let place = self.boards.iter().take_while(|other| other.0 <= order).count();
            self.boards.insert(place, (order, board));
            self.has_start |= has_any(name, "start initial init first") || order.0 <= 8;
        }
    }

    /// Takes a value that is neither an object nor a list of steps.
    pub fn field(&mut self, name: &str, value: &str, chain: &Chain) -> Result<(), RecordError> {
        let value = spans::unquoted(value);
        if let Some((stem, number)) = cell_number(name).filter(|_| is_number(&value)) {
            if stem != self.stem {
                self.join_numbered(chain);
                self.stem = stem.to_owned();
            }
            if self.numbered.len() <= MOST_CELLS {
                let place = self.numbered.partition_point(|other| other.0 < number);
                self.numbered.insert(place, (number, value.to_string()));
            }
        }
        let is_id =
            |(word, _)| is_among(word, GAMES) || is_among(word, "id idx index no num number");
        match board_in(name, &value, chain)? {
            Some(board) => self.board(name, board),
            None if has_any(name, GAMES) && Words(name).all(is_id) => {
                self.id = self.id.take().or((!value.is_empty()).then(|| value.into_owned()));
            }
            None => self.stated.field(name, &value),
        }
        Ok(())
    }

    /// Takes the values of numbered keys for a board, if they are its cells or its rows.
    pub fn join_numbered(&mut self, chain: &Chain) {
        let mut cells = String::new();
        for (_, value) in std::mem::take(&mut self.numbered) {
            cells += &value;
            cells.push(if value.contains(' ') { '/' } else { ' ' });
        }
        if let Ok(Some(board)) = board_in("", &cells, chain) {
            self.board("", board);
        }
    }

    /// Hands over what comes before any steps that it lists: its game, and the board that starts it.
    pub fn open(&mut self, chain: &mut Chain) -> Result<(), RecordError> {
        if let Some(id) = self.id.take() {
            chain.id = id;
        }
        if self.has_start { chain.push(self.boards.remove(0).1) } else { Ok(()) }
    }

    /// Hands over the rest. Its move follows its first board.
    pub fn close(self, chain: &mut Chain) -> Result<(), RecordError> {
        let mut boards = self.boards.iter().map(|board| board.1);
        if let Some(first) = (!self.has_start).then(|| boards.next()).flatten() {
            chain.push(first)?;
        }
        chain.stated.add(&self.stated);
        boards.try_for_each(|board| chain.push(board))
    }
}
