//! Tells the forms of a record apart.

use std::str::FromStr;

use super::{MoveError, NewTile, Record, boards, json, named, next, verse};
use crate::notation::{Options, ParseError};
use crate::{Grid, GridError, Rules, Size, SizeError, SpawnTable};

/// Text that is no game.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum RecordError {
    #[error("it is empty")]
    Empty,
    #[error("a record takes at most {} MiB", Record::MAX_BYTES >> 20)]
    TooLong,
    #[error(
        "it is no g2048 record or link, no list of boards, and no replay of 2048verse or 2048next"
    )]
    Unknown,
    #[error("the record is of version {0}, and needs a newer g2048")]
    Newer(u64),
    #[error("the {form} cannot be read: {cause}")]
    Unreadable { form: &'static str, cause: String },
    #[error("board {number}: {cause}")]
    Board { number: usize, cause: ParseError },
    #[error("the game's new tiles are {found}, not {expected}")]
    OtherSpawns { found: Box<SpawnTable>, expected: Box<SpawnTable> },
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error(transparent)]
    Grid(#[from] GridError),
    #[error(transparent)]
    Size(#[from] SizeError),
}

/// What a text may leave open.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub notation: &'a Options,
    pub spawns: Option<SpawnTable>,
}

impl Context<'_> {
    pub fn rules(self, size: Size) -> Rules {
        Rules::new(size).with_spawn_table(self.spawns.unwrap_or_default())
    }

    /// The start of a game from another program. `None` if a tile has no cell of its own.
    pub fn opening(self, size: Size, tiles: &[NewTile]) -> Option<Record> {
        let board = tiles.iter().try_fold(Grid::empty(size), |board, new| new.placed_on(board))?;
        Record::from_board(self.rules(size), 0, board).ok()
    }
}

impl Record {
    /// The longest text that [`Record::read`] takes.
    pub const MAX_BYTES: usize = 64 << 20;

    /// Reads the JSON of [`Record::json`], a link to the play page, a `replay` command, a list of boards, or a replay of
    /// 2048verse or 2048next, and checks every move. `options` are for boards, and `spawns` for a
    /// text that does not name its own. A size or new tiles that the text contradicts are refused.
    ///
    /// ```
    /// use g2048_env::{Direction, Record};
    ///
    /// let record = Record::read("2 0/0 2\n0 2/2 2", &Default::default(), None)?;
    /// assert_eq!((record.moves().len(), record.env().board().tile_sum()), (1, 6));
    /// # Ok::<(), g2048_env::RecordError>(())
    /// ```
    pub fn read(
        text: &str,
        options: &Options,
        spawns: Option<SpawnTable>,
    ) -> Result<Record, RecordError> {
        if text.len() > Record::MAX_BYTES {
            return Err(RecordError::TooLong);
        }
        let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        if text.is_empty() {
            return Err(RecordError::Empty);
        }
        let context = Context { notation: options, spawns };
        let readers = [
            next::read,
            verse::read,
            verse::read_old,
            json::read,
            named::read_command,
            named::read_link,
        ];
        let known = readers.into_iter().find_map(|read| read(text, context));
        let record = known.unwrap_or_else(|| boards::read(text, context))?;

        let (size, found) = (record.env.rules().size(), record.env.rules().spawn_table());
        match (options.size, spawns) {
            (Some(expected), _) if expected != size => {
                Err(GridError::OtherSize { found: size, expected }.into())
            }
            (_, Some(expected)) if expected != found => {
                Err(RecordError::OtherSpawns { found: found.into(), expected: expected.into() })
            }
            _ => Ok(record),
        }
    }
}

impl FromStr for Record {
    type Err = RecordError;

    fn from_str(text: &str) -> Result<Record, RecordError> {
        Record::read(text, &Options::default(), None)
    }
}
