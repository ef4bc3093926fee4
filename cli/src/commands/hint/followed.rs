//! A game that is played elsewhere, and the thread that keeps it in a file.

use std::io;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use g2048_env::{Direction, Grid, NewTile, Record};

use crate::commands::saves::{Keeper, unsaved};
use crate::failure::{Failure, Outcome};
use crate::interrupt::Interrupt;
use crate::output::{note, program, quoted};

/// A save writes the whole game. Past this many moves, the next hint no longer waits for it.
const SHORT: usize = 1000;
const POLL: Duration = Duration::from_millis(25);

#[derive(Clone, Copy)]
pub enum Change {
    Tile(Direction, NewTile),
    Board(Grid),
    Undo,
}

/// The game so far. A typed board that no move leads to starts a new part, with a file of its own.
#[derive(Clone)]
pub struct Followed {
    pub record: Record,
    earlier: Vec<Record>,
}

impl Followed {
    pub fn new(record: Record) -> Followed {
        Followed { record, earlier: Vec::new() }
    }

    /// In all its parts.
    pub fn moves(&self) -> u64 {
        let earlier: u64 = self.earlier.iter().map(|part| part.env().moves() + 1).sum();
        earlier + self.record.env().moves()
    }

    /// Returns the part that the change leaves, if it leaves one.
    pub fn apply(&mut self, change: Change) -> Outcome<Option<Record>> {
        let Followed { record, earlier } = self;
        Ok(match change {
            Change::Tile(way, new) => {
                record.step_with(way, new).map_err(Failure::input)?;
                None
            }
            Change::Board(board) if board == *record.env().board() => None,
            Change::Board(board) if record.step_to(board).is_ok() => None,
            Change::Board(board) => {
                let part = Record::from_board(*record.env().rules(), 0, board);
                earlier.push(record.clone());
                Some(std::mem::replace(record, part.map_err(Failure::input)?))
            }
            Change::Undo if record.undo() => None,
            Change::Undo => earlier.pop().map(|part| std::mem::replace(record, part)),
        })
    }
}

/// A change to save, if there is one. Its sender is dropped once the file has it.
type Errand = (Option<Change>, Sender<()>);

/// Makes each change to its own copy of the game, and saves that as often as the disk allows.
pub struct Scribe {
    errands: Sender<Errand>,
    thread: JoinHandle<Outcome>,
}

impl Scribe {
    pub fn start(game: Followed, keeper: Keeper) -> Outcome<Scribe> {
        let (interrupt, (errands, inbox)) = (Interrupt::catch()?, mpsc::channel());
        let thread = thread::spawn(move || keep(game, keeper, &inbox, &interrupt));
        Ok(Scribe { errands, thread })
    }

    /// Saves the game, which `change` has made this one.
    pub fn save(&self, change: Option<Change>, game: &Followed) {
        let (sender, saved) = mpsc::channel();
        if self.errands.send((change, sender)).is_ok() && game.record.moves().len() <= SHORT {
            let _ = saved.recv();
        }
    }

    /// Waits for the last save. It fails if a part of the game is in no file.
    pub fn finish(self) -> Outcome {
        drop(self.errands);
        self.thread.join().expect("saving does not panic")
    }
}

fn keep(
    mut game: Followed,
    mut keeper: Keeper,
    inbox: &Receiver<Errand>,
    interrupt: &Interrupt,
) -> Outcome {
    // Why the present part is not saved, and why an earlier one never was.
    let (mut failed, mut lost) = (None, None);
    loop {
        let is_interrupted = interrupt.is_set();
        let errands: Vec<Errand> = match inbox.recv_timeout(POLL) {
            Ok(first) => [first].into_iter().chain(inbox.try_iter()).collect(),
            Err(RecvTimeoutError::Timeout) => Vec::new(),
            Err(RecvTimeoutError::Disconnected) if interrupt.is_set() => {
                return Err(Failure::Interrupted);
            }
            Err(RecvTimeoutError::Disconnected) => {
                return lost.or(failed).map_or(Ok(()), |cause| Err(unsaved(cause)));
            }
        };
        for change in errands.iter().filter_map(|errand| errand.0) {
            if let Some(left) = game.apply(change)? {
                lost = lost.or(save(&mut keeper, &left).err());
                keeper.turn_page();
            }
        }
        if !errands.is_empty() {
            failed = save(&mut keeper, &game.record).err();
        }
        if is_interrupted {
            // The other thread may be waiting for a line that never comes.
            std::process::exit(130);
        }
    }
}

/// A file that fails does not stop the hints, since the next move may be saved again.
fn save(keeper: &mut Keeper, record: &Record) -> io::Result<()> {
    let before = keeper.path().map(Path::to_owned);
    keeper
        .save(record)
        .inspect_err(|error| note(format!("warning: the game is not saved: {error}")))?;
    if let Some(path) = keeper.path().filter(|&path| Some(path) != before.as_deref()) {
        let (program, path) = (program(), quoted(path.display()));
        note(format!("To carry on later: {program} hint --follow --resume {path}"));
    }
    Ok(())
}
