//! Follows a log's boards, tells its games apart, and makes a record of each that is wanted.

use std::mem::take;

use super::matching::{Gap, Match};
use super::stated::Stated;
use crate::notation::{self, Options, ParseError};
use crate::record::context::Context;
use crate::record::{MoveError, NewTile, Record, RecordError};
use crate::{Direction, Grid, Size};

/// No board takes more, even in HTML.
pub const LONGEST_BOARD: usize = 1 << 16;
/// The games that a log may take turns between.
const MOST_AT_ONCE: usize = 1024;

/// What came of one way to cut a text into boards.
pub struct Reading {
    pub game: Result<Record, RecordError>,
    /// Each of several games, if all were kept.
    pub each: Vec<Result<Record, RecordError>>,
    /// Every board was read, and follows from the one before. The game may still be refused.
    pub is_whole: bool,
    /// The text marks its own boards, so no other way is worth trying.
    pub is_certain: bool,
    /// How many boards a move led to.
    pub links: usize,
    pub is_usual: bool,
    pub cells: usize,
}

impl Reading {
    pub fn has_moves(&self) -> bool {
        self.links > 0
    }

    /// How likely it is to be the way that was meant.
    pub fn standing(&self) -> (usize, bool, usize) {
        (self.links, self.is_usual, self.cells)
    }
}

/// A game that later boards may go on with.
struct Open {
    id: String,
    number: usize,
    last: Grid,
    moves: u64,
}

pub struct Chain<'a> {
    context: Context<'a>,
    /// What the log calls the game of the boards to come.
    pub id: String,
    /// What has been said since the last board.
    pub stated: Stated,
    pub is_certain: bool,
    pub boards: usize,
    cells: usize,
    first: Option<Size>,
    open: Vec<Open>,
    games: usize,
    links: usize,
    /// The boards that no move led to; the first of them, and the links before it.
    breaks: usize,
    first_break: Option<(MoveError, usize)>,
    kept: Vec<Kept>,
    /// Where the latest board's game is kept.
    current: Option<usize>,
}

/// A game that is wanted.
struct Kept {
    size: Size,
    /// Of each board that a move led to, and the first.
    ranks: Vec<u8>,
    gaps: Vec<Gap>,
    leap: Option<MoveError>,
}

/// A bit for each move that, with one new tile, leads from a board to another.
pub fn ways(from: &Grid, to: &Grid) -> u8 {
    let leads = |way: Direction| {
        from.slide(way).is_some_and(|slide| NewTile::between(&slide.afterstate, to).is_some())
    };
    Direction::ALL.into_iter().map(|way| u8::from(leads(way)) << way.index()).sum()
}

pub fn unreadable(cause: impl ToString) -> RecordError {
    RecordError::Unreadable { form: "log", cause: cause.to_string() }
}

impl<'a> Chain<'a> {
    pub fn new(context: Context<'a>) -> Chain<'a> {
        Chain {
            context,
            id: String::new(),
            stated: Stated::default(),
            is_certain: false,
            boards: 0,
            cells: 0,
            first: None,
            open: Vec::new(),
            games: 0,
            links: 0,
            breaks: 0,
            first_break: None,
            kept: Vec::new(),
            current: None,
        }
    }

    pub fn options(&self) -> &'a Options {
        self.context.notation
    }

    /// Reads what is to be the next board.
    pub fn parse(&self, text: &str) -> Result<Grid, RecordError> {
        self.numbered(match text.len() {
            ..LONGEST_BOARD => notation::parse(text, self.options()),
            _ => Err(ParseError::Several),
        })
    }

    pub fn numbered(&self, read: Result<Grid, ParseError>) -> Result<Grid, RecordError> {
        read.map_err(|cause| RecordError::Board { number: self.boards + 1, cause })
    }

    pub fn push(&mut self, board: Grid) -> Result<(), RecordError> {
        (self.boards, self.cells) = (self.boards + 1, self.cells + board.size().cells());
        self.first.get_or_insert(board.size());
        let Some(place) = self.open.iter().rposition(|open| open.id == self.id) else {
            self.begin(board);
            return Ok(());
        };
        let Open { number, last, moves, .. } = self.open[place];
        let ways = ways(&last, &board);
        // A log also has the key presses that moved nothing.
        if ways != 0 || board == last {
            self.links += usize::from(ways != 0);
            (self.open[place].last, self.open[place].moves) = (board, moves + u64::from(ways != 0));
            self.close_gap(number);
            if let Some(place) = self.current {
                self.kept[place].extend(ways, board);
            }
            return Ok(());
        }
        if let Some(way) = Direction::ALL.into_iter().find(|&way| last.slid(way).0 == board) {
            self.stated.shown(way);
            return Ok(());
        }

        let leap = MoveError::Leap { number: moves + 1, from: last.into(), to: board.into() };
        if last.size() != board.size() {
            return Err(leap.into());
        }
        let (first_break, _) = self.first_break.get_or_insert((leap.clone(), self.links));
        self.breaks += 1;
        if self.breaks > self.links + 1 {
            return Err(first_break.clone().into());
        }
        if self.starts_anew(&last, &board) {
            self.open.remove(place);
            self.begin(board);
        } else {
            self.open[place].last = board;
            if let Some(place) = self.place_of(number) {
                self.kept[place].leap.get_or_insert(leap);
            }
        }
        Ok(())
    }

    /// A game's first board has two new tiles, or three if a move comes before it.
    fn starts_anew(&self, last: &Grid, board: &Grid) -> bool {
        let largest = self.context.spawns.unwrap_or_default().largest_tile().max(4);
        (1..last.tile_sum().min(3 * largest + 1)).contains(&board.tile_sum())
    }

    /// Where a game is kept, if it is wanted.
    fn place_of(&self, number: usize) -> Option<usize> {
        match self.context.keeps_all {
            true => number.checked_sub(1),
            false => (number == self.context.pick.unwrap_or(1)).then_some(0),
        }
    }

    fn begin(&mut self, board: Grid) {
        self.games += 1;
        if self.open.len() == MOST_AT_ONCE {
            self.open.remove(0);
        }
        self.open.push(Open { id: self.id.clone(), number: self.games, last: board, moves: 0 });
        let before = Gap { ways: 0, codes: self.stated.codes };
        self.close_gap(self.games);
        if self.current.is_some() {
            let (size, ranks) = (board.size(), board.ranks().to_vec());
            self.kept.push(Kept { size, ranks, gaps: vec![before, Gap::default()], leap: None });
        }
    }

    /// Gives what has been said to the board before it, and turns to a game.
    fn close_gap(&mut self, number: usize) {
        let stated = take(&mut self.stated);
        if let Some(gap) = self.current.and_then(|place| self.kept[place].gaps.last_mut()) {
            gap.codes = stated.codes;
        }
        self.current = self.place_of(number);
    }

    /// `read` is what came of handing over the boards.
    pub fn finish(mut self, read: Result<(), RecordError>) -> Reading {
        let lacks_boards = self.boards == 1 && self.stated.count > 1;
        self.close_gap(0);
        let links_before_break = self.first_break.as_ref().map_or(self.links, |first| first.1);
        let fault = match (read, self.first_break) {
            (Ok(()), _) if self.boards == 0 => Some(RecordError::Unknown),
            // A text that is cut wrongly breaks often, and so seems to hold many games.
            (_, Some((leap, _))) if self.links < 2 * self.breaks => Some(leap.into()),
            (Err(error), _) => Some(error),
            _ if self.games > 1 && self.context.pick.is_none() => None,
            _ => self.kept.first_mut().and_then(|game| game.leap.take()).map(RecordError::from),
        };
        // Such a text does look like boards, though none was read.
        let needs_option = matches!(
            fault,
            Some(RecordError::Board {
                cause: ParseError::LooksLikeExponents { .. } | ParseError::NeedsHexOrder,
                ..
            })
        );
        let is_whole = fault.is_none();
        let game = match fault {
            Some(error) => Err(error),
            None if lacks_boards => Err(unreadable("it has moves, but not the board after each")),
            None => {
                self.context.check_pick(self.games).and_then(|()| self.kept[0].record(self.context))
            }
        };
        let record = |game: &Kept| match &game.leap {
            Some(leap) => Err(leap.clone().into()),
            None => game.record(self.context),
        };
        let each = match game {
            Err(RecordError::Several(_)) if self.context.keeps_all => {
                self.kept.iter().map(record).collect()
            }
            _ => Vec::new(),
        };
        Reading {
            game,
            each,
            is_whole,
            is_certain: self.is_certain,
            links: if is_whole { self.links } else { links_before_break },
            is_usual: self.first.is_some_and(|size| notation::size_notice(size).is_none()),
            cells: self.cells + usize::from(needs_option),
        }
    }
}

impl Kept {
    fn extend(&mut self, ways: u8, board: Grid) {
        let Some(gap) = self.gaps.last_mut() else { return };
        gap.ways = ways;
        self.gaps.push(Gap::default());
        if ways != 0 {
            self.ranks.extend(board.ranks());
        }
    }

    fn record(&self, context: Context) -> Result<Record, RecordError> {
        let mut boards =
            self.ranks.chunks(self.size.cells()).map(|it| Grid::from_ranks(self.size, it));
        let start = boards.next().ok_or(RecordError::Unknown)??;
        let mut record = Record::from_board(context.rules(self.size), 0, start)?;
        let (gaps, stated) = (&self.gaps, Match::find(&self.gaps));
        let steps = (0..gaps.len()).filter(|&index| gaps[index].ways != 0);
        for (index, to) in steps.zip(boards) {
            let (number, from, to) = (record.env.moves() + 1, *record.env.board(), to?);
            let Some(direction) = stated.and_then(|stated| stated.direction(gaps, index)) else {
                record.step_to(to)?;
                continue;
            };
            let new = NewTile::between(&from.slid(direction).0, &to);
            let wrong =
                || MoveError::Contradiction { number, direction, from: from.into(), to: to.into() };
            record.step_with(direction, new.ok_or_else(wrong)?)?;
        }
        let Some(stated) = stated.filter(|_| !record.env.terminated()) else { return Ok(record) };
        if stated.is_last_unclear {
            return Err(unreadable("its last move is a number that no earlier move explains"));
        }
        if stated.direction(gaps, gaps.len() - 1).is_some_and(|last| record.step(last).is_ok()) {
            record.unseen = Some(record.moves.len() - 1);
        }
        Ok(record)
    }
}
