//! Finds the games in a text, and hands the one that is meant to its reader.

use std::borrow::Cow;
use std::str::FromStr;

use super::context::Context;
use super::{Record, RecordError, error, json, log, named, next, verse};
use crate::notation::Options;
use crate::{GridError, SpawnTable};

type Reader = fn(&str, Context) -> Result<Record, RecordError>;

/// A way to write a whole game in one line.
struct LineFormat {
    /// Where it starts, if the line has one.
    find: fn(&str) -> Option<usize>,
    read: Reader,
    has_spaces: bool,
}

const LINE_FORMATS: [LineFormat; 5] = [
    LineFormat { find: next::find, read: next::read, has_spaces: false },
    LineFormat { find: verse::find, read: verse::read, has_spaces: false },
    LineFormat { find: named::find_command, read: named::read_command, has_spaces: true },
    LineFormat { find: verse::find_old, read: verse::read_old, has_spaces: true },
    LineFormat { find: named::find_link, read: named::read_link, has_spaces: false },
];

fn form_in(line: &str) -> Option<(&'static LineFormat, usize)> {
    LINE_FORMATS.iter().find_map(|form| Some((form, (form.find)(line)?)))
}

/// Finds those among other text. Each goes on through the lines that it may have been wrapped into.
fn find_lines<'a>(text: &'a str, found: &mut dyn FnMut(Reader, &'a str)) {
    let (mut lines, mut end) = (text.split_inclusive('\n').peekable(), 0);
    while let Some(line) = lines.next() {
        let line_start = end;
        end += line.len();
        let Some((form, start)) = form_in(line) else { continue };
        let goes_on = |line: &&str| {
            let is_break = line.trim().is_empty() || line.trim_start().starts_with("```");
            !is_break && (form.has_spaces || !line.trim().contains(' ')) && form_in(line).is_none()
        };
        while let Some(line) = lines.next_if(goes_on) {
            end += line.len();
        }
        found(form.read, &text[line_start + start..end]);
    }
}

/// The games that are written whole, and so need no boards.
#[derive(Default)]
struct Found<'a> {
    count: usize,
    length: usize,
    picked: Option<(Reader, &'a str)>,
}

impl<'a> Found<'a> {
    fn add(&mut self, reader: Reader, text: &'a str, context: Context) {
        self.count += 1;
        self.length += text.len();
        if self.count == context.pick.unwrap_or(1) {
            self.picked = Some((reader, text));
        }
    }

    fn read(&self, context: Context) -> Result<Record, RecordError> {
        context.check_pick(self.count)?;
        self.picked.map_or(Err(RecordError::Unknown), |(read, text)| read(text, context))
    }
}

/// Finds the games that are written whole, and says whether they are JSON.
fn find_whole<'a>(text: &'a str, found: &mut dyn FnMut(Reader, &'a str)) -> bool {
    let mut is_json = false;
    // Braces are among the digits of the old replays, but a quoted key is not.
    if text.contains("\"version\"") || text.contains("\"moves\"") || text.contains("'moves'") {
        json::find(text, 0, &mut |object| {
            is_json = true;
            found(json::read, object);
        });
    }
    if !is_json {
        find_lines(text, found);
    }
    is_json
}

fn read(text: &str, context: Context) -> Result<Record, RecordError> {
    let mut found = Found::default();
    let is_json = find_whole(text, &mut |reader, text| found.add(reader, text, context));
    if found.count == 0 {
        return log::read(text, context).game;
    }
    let is_a_detail = is_json && 2 * found.length < text.len();
    match found.read(context) {
        Ok(record) if !record.moves.is_empty() && !is_a_detail => Ok(record),
        // What looked like a game may be the title or the summary of a log. Our own record has two
        // boards, which one move may join.
        doubtful => match log::read(text, context) {
            log if log.links > usize::from(is_json) => log.game,
            _ => doubtful,
        },
    }
}

/// The games of a text that has several, each chosen as [`read`] chooses it.
fn read_all(text: &str, context: Context) -> Vec<Result<Record, RecordError>> {
    let (mut whole, mut length) = (Vec::new(), 0);
    let is_json = find_whole(text, &mut |reader, text| {
        length += text.len();
        whole.push(reader(text, context));
    });
    let mut log = log::read(text, Context { keeps_all: true, ..context });
    if log.each.is_empty() || !whole.is_empty() && log.links <= usize::from(is_json) {
        return whole;
    }
    let is_a_detail = is_json && 2 * length < text.len();
    for (logged, written) in log.each.iter_mut().zip(whole) {
        if !is_a_detail && written.as_ref().is_ok_and(|record| !record.moves.is_empty()) {
            *logged = written;
        }
    }
    log.each
}

/// The text without a byte-order mark, and with newlines where it has only carriage returns.
fn tidied(text: &str) -> Result<Cow<'_, str>, RecordError> {
    if text.len() > Record::MAX_BYTES {
        return Err(RecordError::TooLong);
    }
    match text.trim_start_matches('\u{feff}') {
        text if text.trim().is_empty() => Err(RecordError::Empty),
        text if !text.trim_end().contains('\n') && text.contains('\r') => {
            Ok(text.replace('\r', "\n").into())
        }
        text => Ok(text.into()),
    }
}

/// Refuses a game of another size or other new tiles than were asked for.
fn checked(record: Record, context: Context) -> Result<Record, RecordError> {
    let (size, found) = (record.env.rules().size(), record.env.rules().spawn_table());
    match (context.notation.size, context.spawns) {
        (Some(expected), _) if expected != size => {
            Err(GridError::OtherSize { found: size, expected }.into())
        }
        (_, Some(expected)) if expected != found => {
            Err(RecordError::OtherSpawns { found: found.into(), expected: expected.into() })
        }
        _ => Ok(record),
    }
}

impl Record {
    /// The longest text that [`Record::read`] takes.
    pub const MAX_BYTES: usize = error::MAX_BYTES;

    /// Reads the JSON of [`Record::json`], a link to the play page, a `replay` command, a replay of
    /// 2048verse or 2048next, or a program's log of boards, and checks every move. `options` are for
    /// boards, and `spawns` for a text that does not name its own. A size or new tiles that the text
    /// contradicts are refused, and so is a text with several games.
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
        Record::read_picking(text, options, spawns, None)
    }

    /// The same, where `pick` may say which of the text's games is meant, counting from 1.
    pub fn read_picking(
        text: &str,
        options: &Options,
        spawns: Option<SpawnTable>,
        pick: Option<usize>,
    ) -> Result<Record, RecordError> {
        let context = Context { notation: options, spawns, pick, keeps_all: false };
        checked(read(&tidied(text)?, context)?, context)
    }

    /// Every game of a text, as [`Record::read_picking`] gives each.
    pub fn read_each(
        text: &str,
        options: &Options,
        spawns: Option<SpawnTable>,
    ) -> Vec<Result<Record, RecordError>> {
        let context = Context { notation: options, spawns, pick: None, keeps_all: false };
        match (Record::read(text, options, spawns), tidied(text)) {
            (Err(RecordError::Several(_)), Ok(text)) => {
                read_all(&text, context).into_iter().map(|game| checked(game?, context)).collect()
            }
            (only, _) => vec![only],
        }
    }
}

impl FromStr for Record {
    type Err = RecordError;

    fn from_str(text: &str) -> Result<Record, RecordError> {
        Record::read(text, &Options::default(), None)
    }
}
