//! Keeps a game in a file while it is played, and never writes over anything else.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use g2048_env::Record;
use g2048_files::{AtomicFile, at, record_text};
use serde_json::{Map, Value};

use crate::failure::{Failure, Outcome};

/// The folder for games that were given no file.
const VARIABLE: &str = "G2048_GAMES";

#[derive(clap::Args)]
pub struct SaveFlags {
    /// Keep the game in this new file [default: one in the platform's data folder]
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Carry on with a saved game, in its file [default: the latest in that folder]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["save", "record", "board"])]
    pub resume: Option<Option<PathBuf>>,
}

pub struct Keeper {
    /// The command whose games these are. It names their folder.
    command: &'static str,
    /// The name that was asked for.
    wanted: Option<PathBuf>,
    held: Option<Save>,
}

/// A game's file.
struct Save {
    path: PathBuf,
    /// What this process last read or wrote there.
    text: String,
    /// The keys that are no part of the record, such as a note that the user added.
    extras: Map<String, Value>,
}

impl Save {
    /// `None` unless the text is this game's record as we write it. A review, or another program's
    /// log, may hold the same game, and much else that saving would destroy.
    fn of(path: &Path, text: String, record: &Record) -> Option<Save> {
        let (mut extras, own) = (serde_json::from_str::<Map<_, _>>(&text).ok()?, record.json());
        let is_save = extras.contains_key("game") && extras.get("moves") == own.get("moves");
        extras.retain(|key, _| own.get(key).is_none());
        is_save.then(|| Save { path: path.to_owned(), text, extras })
    }

    fn is_untouched(&self) -> bool {
        text_of(&self.path).is_ok_and(|now| now == self.text)
    }
}

/// How a command ends whose game could not be saved.
pub fn unsaved(cause: io::Error) -> Failure {
    Failure::job(format!("the game is not saved: {cause}"))
}

pub fn folder(command: &str) -> io::Result<PathBuf> {
    let chosen = env::var_os(VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from);
    let all = chosen.or_else(|| Some(dirs::data_local_dir()?.join("g2048").join("games")));
    let nowhere = || io::Error::other(format!("there is no data folder: set {VARIABLE}"));
    Ok(all.ok_or_else(nowhere)?.join(command))
}

fn latest(command: &str) -> Outcome<PathBuf> {
    let folder = folder(command).map_err(Failure::input)?;
    let paths = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let games = paths.filter(|path| path.extension().is_some_and(|ending| ending == "json"));
    let latest = games.max_by_key(|path| path.metadata().and_then(|facts| facts.modified()).ok());
    latest.ok_or_else(|| {
        Failure::input(format!("--resume: no game is saved in {}", folder.display()))
    })
}

fn text_of(path: &Path) -> io::Result<String> {
    fs::File::open(path).and_then(record_text).map_err(|error| at(path, error))
}

/// `game.json`, or the first of `game-2.json`, `game-3.json` and so on that is free.
fn free_name(wanted: &Path) -> PathBuf {
    let stem = wanted.file_stem().unwrap_or_default().display();
    let (mut name, mut number) = (wanted.to_owned(), 1);
    while name.symlink_metadata().is_ok() {
        number += 1;
        name.set_file_name(format!("{stem}-{number}.json"));
    }
    name
}

impl SaveFlags {
    /// A keeper, and with `--resume` the game to carry on with.
    pub fn open(&self, command: &'static str) -> Outcome<(Keeper, Option<Record>)> {
        let mut keeper = Keeper { command, wanted: self.save.clone(), held: None };
        if let Some(path) = &self.save {
            if path.exists() {
                let cause =
                    "it is there already: carry on with --resume, or save under another name";
                return Err(Failure::input(format!("{}: {cause}", path.display())));
            }
            AtomicFile::create(path).map_err(Failure::input)?;
        }
        let Some(path) = &self.resume else { return Ok((keeper, None)) };
        let path = path.clone().map_or_else(|| latest(command), Ok)?;
        let text = text_of(&path).map_err(Failure::input)?;
        let record: Record =
            text.parse().map_err(|error| Failure::input(format!("{}: {error}", path.display())))?;
        // A record in another form stays as it is, and the game goes on in a file beside it.
        (keeper.held, keeper.wanted) = (Save::of(&path, text, &record), Some(path));
        Ok((keeper, Some(record)))
    }
}

impl Keeper {
    /// The file that holds the game, if it has been saved.
    pub fn path(&self) -> Option<&Path> {
        self.held.as_ref().map(|held| held.path.as_path())
    }

    /// Leaves the present file as it is. The next game gets another.
    pub fn turn_page(&mut self) {
        self.held = None;
    }

    /// Saves a game that has begun. If another process has changed its file, it takes a new one.
    pub fn save(&mut self, record: &Record) -> io::Result<()> {
        let extras = self.held.as_ref().map(|held| held.extras.clone()).unwrap_or_default();
        let mut object = record.json();
        for (key, value) in &extras {
            if object.get(key).is_none() {
                object[key] = value.clone();
            }
        }
        let text = format!("{object}\n");
        // A game that another process has carried on needs no copy of its earlier state.
        if self.held.as_ref().is_some_and(|held| held.text == text && held.path.exists()) {
            return Ok(());
        }
        let path = match (self.held.as_ref().filter(|held| held.is_untouched()), &self.wanted) {
            (Some(held), _) => held.path.clone(),
            (None, _) if record.moves().is_empty() && record.start().is_none() => return Ok(()),
            (None, Some(wanted)) => free_name(wanted),
            (None, None) => {
                let folder = folder(self.command)?;
                fs::create_dir_all(&folder).map_err(|error| at(&folder, error))?;
                let size = record.env().rules().size();
                free_name(&folder.join(format!("{size}-game{}.json", record.game())))
            }
        };
        AtomicFile::create(&path)?.commit_with(text.as_bytes())?;
        self.held = Some(Save { path, text, extras });
        Ok(())
    }
}
