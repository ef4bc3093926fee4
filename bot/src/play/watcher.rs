//! Looks at frame after frame, until one has settled.

use std::time::{Duration, Instant};

use g2048_env::Grid;

use super::PlayError;
use super::looks::Looks;
use super::prediction::{follows, may_linger};
use crate::vision::cells::{self, Cell};
use crate::vision::lattice::Lattice;
use crate::vision::overlay::Dialog;
use crate::{Picture, Scene, Screen};

/// A board that has not changed for this long is at rest.
const SETTLED: Duration = Duration::from_millis(150);
/// Longer than the two seconds in which the original game ignores keys and fades its overlay in.
const PATIENCE: Duration = Duration::from_millis(2500);
/// For a page to load, or a person to bring the game to the front.
const FIRST_PATIENCE: Duration = Duration::from_secs(10);
/// No key is pressed on the strength of an older frame.
const FRESH: Duration = Duration::from_millis(100);
const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

/// What should come.
#[derive(Clone, Copy)]
pub enum Wanted {
    /// The first board or overlay.
    Anything,
    /// This board still.
    Same(Grid),
    /// The afterstate of a move, with a new tile.
    Spawn {
        from: Grid,
        afterstate: Grid,
    },
    Overlay,
    /// Any board, once an overlay has gone. It may follow from this afterstate.
    Uncovered(Option<Grid>),
}

impl Wanted {
    fn is_met_by(self, board: &Grid) -> bool {
        match self {
            Wanted::Same(same) => *board == same,
            _ => self.afterstate().is_some_and(|afterstate| follows(board, &afterstate)),
        }
    }

    fn needs_second_frame(self, board: &Grid) -> bool {
        matches!(self, Wanted::Spawn { from, afterstate } if may_linger(board, &from, &afterstate))
    }

    fn afterstate(self) -> Option<Grid> {
        match self {
            Wanted::Spawn { afterstate, .. } => Some(afterstate),
            Wanted::Uncovered(afterstate) => afterstate,
            _ => None,
        }
    }
}

/// What came: the wanted thing, or else what was there when patience ran out.
pub enum Sight {
    Board(Grid),
    /// With the board under it, if that can be read.
    Dialog(Dialog, Option<Grid>),
}

pub struct Watcher<'a> {
    pub screen: &'a mut dyn Screen,
    is_cancelled: &'a dyn Fn() -> bool,
    pub frame: Option<Picture>,
    /// When the last wait ended, unless there was a pause since.
    seen: Option<Instant>,
    /// Where the board was last found.
    pub lattice: Option<Lattice>,
    looks: Looks,
}

impl<'a> Watcher<'a> {
    pub fn new(screen: &'a mut dyn Screen, is_cancelled: &'a dyn Fn() -> bool) -> Watcher<'a> {
        Watcher {
            screen,
            is_cancelled,
            frame: None,
            seen: None,
            lattice: None,
            looks: Looks::default(),
        }
    }

    /// Pauses in short pieces, so as to notice a request to stop.
    pub fn pause(&mut self, mut time: Duration) -> Result<(), PlayError> {
        while !(self.is_cancelled)() {
            if time.is_zero() {
                return Ok(());
            }
            let piece = time.min(SETTLED);
            self.screen.pause(piece);
            self.seen = None;
            time -= piece;
        }
        Err(PlayError::Cancelled)
    }

    pub fn is_fresh(&self) -> bool {
        self.seen.is_some_and(|seen| seen.elapsed() <= FRESH)
    }

    pub fn wait_for(&mut self, wanted: Wanted) -> Result<Sight, PlayError> {
        let patience = if matches!(wanted, Wanted::Anything) { FIRST_PATIENCE } else { PATIENCE };
        let [mut waited, mut still, mut pause] = [Duration::ZERO; 3];
        // A frame that stays as it is needs searching only once.
        let mut searched = false;
        let mut last_glanced = None;
        loop {
            self.pause(pause)?;
            waited += pause;
            let frame = self.screen.capture()?;
            let is_unchanged = !waited.is_zero() && self.is_unchanged(&frame);
            still = if is_unchanged { still + pause } else { Duration::ZERO };
            searched &= is_unchanged;

            let glanced = if is_unchanged { last_glanced } else { self.glance(&frame, wanted) };
            let is_sure =
                |board: &Grid| glanced == last_glanced || !wanted.needs_second_frame(board);
            let mut sight = glanced.filter(is_sure).map(Sight::Board).map(Ok);
            last_glanced = glanced;

            let is_last = waited >= patience;
            let is_due = self.lattice.is_none() && !is_unchanged || still >= SETTLED;
            if sight.is_none() && (is_last || is_due && !searched) {
                searched = still >= SETTLED;
                let found = self.search(&frame, wanted);
                let is_wanted =
                    searched && found.as_ref().is_ok_and(|sight| ends_wait(sight, wanted));
                sight = (is_last || is_wanted).then_some(found);
            }
            self.frame = Some(frame);
            if let Some(sight) = sight {
                self.seen = Some(Instant::now());
                return sight;
            }
            pause = (waited / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        }
    }

    /// Only the board counts, since a clock or an advertisement beside it never rests.
    fn is_unchanged(&self, frame: &Picture) -> bool {
        match (&self.frame, &self.lattice) {
            (Some(last), Some(lattice)) => last.is_same_within(frame, lattice.area),
            (last, _) => last.as_ref() == Some(frame),
        }
    }

    /// Reads the cells where they were, and gives the board if it is the wanted one. A frame that shows
    /// just what the rules predict, with every number in the middle of its cell, need not be at rest.
    fn glance(&mut self, frame: &Picture, wanted: Wanted) -> Option<Grid> {
        let lattice =
            self.lattice.filter(|_| matches!(wanted, Wanted::Same(_) | Wanted::Spawn { .. }))?;
        let read = cells::read(frame, &lattice);
        let board = cells::board(lattice.size, &self.recognised(frame, &lattice, &read))?;
        wanted.is_met_by(&board).then(|| {
            self.looks.note_legible(&read);
            board
        })
    }

    /// Searches the whole frame. Only this finds overlays, so nothing is clicked without a board.
    fn search(&mut self, frame: &Picture, wanted: Wanted) -> Result<Sight, PlayError> {
        let is_first = self.lattice.is_none() || matches!(wanted, Wanted::Anything);
        let lost = if is_first { PlayError::NoGame } else { PlayError::Lost };
        let scene = Scene::new(frame);
        let view = scene.view().map_err(lost)?;
        let lattice = *self.lattice.insert(view.lattice);
        if let Some(dialog) = &view.dialog {
            return Ok(Sight::Dialog(dialog.clone(), view.board().ok()));
        }
        let cells = self.recognised(frame, &lattice, &view.cells);
        let board = cells::board(lattice.size, &cells)
            .or_else(|| self.looks.learn(frame, &lattice, &cells, &wanted.afterstate()?));
        let board = board.map_or_else(|| view.board().map_err(lost), Ok)?;
        self.looks.note_legible(&view.cells);
        Ok(Sight::Board(board))
    }

    fn recognised(&self, frame: &Picture, lattice: &Lattice, read: &[Cell]) -> Vec<Cell> {
        let mut cells = read.to_vec();
        self.looks.recognise(frame, lattice, &mut cells);
        cells
    }
}

/// Whether a settled frame is worth acting on before patience runs out.
fn ends_wait(sight: &Sight, wanted: Wanted) -> bool {
    match (sight, wanted) {
        (Sight::Dialog(..), _) => !matches!(wanted, Wanted::Uncovered(_)),
        (Sight::Board(_), Wanted::Anything | Wanted::Uncovered(_)) => true,
        (Sight::Board(board), _) => wanted.is_met_by(board),
    }
}
