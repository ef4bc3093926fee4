//! Finds the games in a text, and hands the one that is meant to its reader.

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
        if text.len() > Record::MAX_BYTES {
            return Err(RecordError::TooLong);
        }
        let text = text.trim_start_matches('\u{feff}');
        if text.trim().is_empty() {
            return Err(RecordError::Empty);
        }
        let with_newlines = (!text.trim_end().contains('\n') && text.contains('\r'))
            .then(|| text.replace('\r', "\n"));
        let context = Context { notation: options, spawns, pick };
        let record = read(with_newlines.as_deref().unwrap_or(text), context)?;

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

    /// Every game of a text, as [`Record::read_picking`] gives each.
    pub fn read_each<'a>(
        text: &'a str,
        options: &'a Options,
        spawns: Option<SpawnTable>,
    ) -> Box<dyn ExactSizeIterator<Item = Result<Record, RecordError>> + 'a> {
        let count = match Record::read(text, options, spawns) {
            Err(RecordError::Several(count)) => count,
            only => return Box::new([only].into_iter()),
        };
        let mut whole = Vec::new();
        find_whole(text, &mut |_, text| whole.push(text));
        // A game that is written whole needs no further pass over the text, unless it is only the
        // title or the summary of a log.
        let are_all = whole.len() == count && 2 * whole.concat().len() >= text.len();
        Box::new((0..count).map(move |place| match are_all {
            true => Record::read(whole[place], options, spawns),
            false => Record::read_picking(text, options, spawns, Some(place + 1)),
        }))
    }
}

impl FromStr for Record {
    type Err = RecordError;

    fn from_str(text: &str) -> Result<Record, RecordError> {
        Record::read(text, &Options::default(), None)
    }
}
