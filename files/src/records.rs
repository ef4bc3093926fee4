//! Reading a game's record, for every front end that has files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use g2048_env::notation::{HexOrder, Options};
use g2048_env::{Record, RecordError, Rules, RulesError, Size, SpawnTable};

/// What the text of a board or of a record cannot say for itself.
///
/// ```
/// let reading = g2048_files::Reading { at: Some(1), ..Default::default() };
/// assert_eq!(reading.open("?size=3x3&game=1#moves=RLRL")?.record.moves().len(), 1);
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Copy, Debug, Default, serde::Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "the fields are the documented settings")]
pub struct Reading {
    pub size: Option<Size>,
    pub exponents: bool,
    pub hex_order: Option<HexOrder>,
    pub four_probability: Option<f64>,
    pub spawns: Option<SpawnTable>,
    pub pick: Option<usize>,
    pub at: Option<usize>,
}

/// A record that has been read.
#[derive(Clone, Debug)]
pub struct Opened {
    /// The game, up to the move that was asked for.
    pub record: Record,
    /// The file that holds it, if one does.
    pub file: Option<PathBuf>,
    /// What the user should be told.
    pub notice: Option<String>,
}

impl From<Record> for Opened {
    fn from(record: Record) -> Opened {
        Opened { record, file: None, notice: None }
    }
}

/// The text of one or more records, and where it came from.
#[derive(Clone, Debug)]
pub struct Source {
    text: String,
    /// What messages call it, unless the text was given itself.
    name: Option<String>,
    file: Option<PathBuf>,
}

impl Source {
    /// The file of this name, or else the link, replay or log that `source` is itself.
    pub fn open(source: &str) -> Result<Source, String> {
        if !Path::new(source).exists() {
            return Ok(Source { text: source.to_owned(), name: None, file: None });
        }
        let file = File::open(source).map_err(|error| format!("{source}: {error}"))?;
        Ok(Source { file: Some(source.into()), ..Source::read(source, file)? })
    }

    /// The same as a command names it, where `-` is standard input.
    pub fn named(source: &str) -> Result<Source, String> {
        if source == "-" {
            Source::read("standard input", io::stdin())
        } else {
            Source::open(source)
        }
    }

    /// A stream, which messages call `name`.
    fn read(name: &str, source: impl Read) -> Result<Source, String> {
        let text = record_text(source).map_err(|error| format!("{name}: {error}"))?;
        Ok(Source { text, name: Some(name.to_owned()), file: None })
    }

    fn title(&self) -> String {
        self.name.clone().unwrap_or_else(|| format!("{:.40}", self.text))
    }

    fn blame(&self, error: RecordError) -> String {
        match (&self.name, &error) {
            (Some(name), _) => format!("{name}: {error}"),
            (None, RecordError::Unknown | RecordError::Empty) => {
                format!("{:.200}: there is no such file, and {error}", self.text)
            }
            (None, _) => format!("{:.40} is no file, and as a record: {error}", self.text),
        }
    }
}

impl Reading {
    /// Its settings for a board.
    pub fn notation(&self) -> Options {
        let mut options = Options::default();
        (options.size, options.exponents) = (self.size, self.exponents);
        options.hex_order = self.hex_order;
        options
    }

    /// The new tiles, if it gives any.
    pub fn spawn_table(&self) -> Result<Option<SpawnTable>, RulesError> {
        let rules = Rules::default().with_new_tiles(self.four_probability, self.spawns)?;
        Ok((self.spawns.is_some() || self.four_probability.is_some()).then(|| rules.spawn_table()))
    }

    /// Reads the file of this name, or else the link, replay or log that `source` is itself.
    pub fn open(&self, source: &str) -> Result<Opened, String> {
        self.only(&Source::open(source)?)
    }

    /// The one game of a source, or the one that is picked.
    pub fn only(&self, source: &Source) -> Result<Opened, String> {
        let spawns = self.spawn_table().map_err(|error| error.to_string())?;
        let record = Record::read_picking(&source.text, &self.notation(), spawns, self.pick);
        self.cut(record.map_err(|error| source.blame(error))?, source)
    }

    /// Every game of a source, unless one is picked, each with what a report calls it. Among
    /// games with moves, one that has none is left out.
    pub fn games(&self, source: &Source) -> Result<Vec<(String, Opened)>, String> {
        if self.pick.is_some() {
            return Ok(vec![(source.title(), self.only(source)?)]);
        }
        let spawns = self.spawn_table().map_err(|error| error.to_string())?;
        let notation = self.notation();
        let records = Record::read_each(&source.text, &notation, spawns);
        let are_several = records.len() > 1;
        let game = |(number, record): (u64, Result<Record, RecordError>)| {
            let name = format!("{}, game {number}", source.title());
            match (record, are_several) {
                (Ok(record), false) => Ok((source.title(), self.cut(record, source)?)),
                (Err(error), false) => Err(source.blame(error)),
                (record, true) => (record.map_err(|error| error.to_string()))
                    .and_then(|record| Ok((name.clone(), self.cut(record, source)?)))
                    .map_err(|cause| format!("{name}: {cause}")),
            }
        };
        let mut games: Vec<_> = (1..).zip(records).map(game).collect::<Result<_, String>>()?;
        let has_moves = |(_, game): &(String, Opened)| game.record.env().moves() > 0;
        if games.iter().any(has_moves) {
            games.retain(has_moves);
        }
        Ok(games)
    }

    fn cut(&self, record: Record, source: &Source) -> Result<Opened, String> {
        let record = match (self.at, record.moves().len()) {
            (Some(at), all) if at > all => {
                return Err(format!("the setting `at={at}`: the game has only {all} moves"));
            }
            (Some(at), _) => record.until(at),
            (None, _) => record,
        };
        let notice = record.made_up_tile().map(|last| {
            let cause = "the log does not show the tile after its last move, so one is made up";
            format!("{cause}; the setting `at={}` ends on its last board", last - 1)
        });
        Ok(Opened { record, file: source.file.clone(), notice })
    }
}

/// The text that [`Record::read`] takes. A longer one is refused.
pub fn record_text(source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    if source.take(Record::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)? > Record::MAX_BYTES {
        return Err(io::Error::other(RecordError::TooLong));
    }
    Record::latin1_replay(&bytes).map_or_else(|| io::read_to_string(crate::decoded(&bytes[..])), Ok)
}
