//! From a picture to a board: the lattice of cells, from an outline or from a tile, then digits and
//! overlays.

pub mod cells;
mod digits;
mod ink;
pub mod lattice;
mod outlines;
pub mod overlay;
mod patches;
pub mod pixels;
mod sketch;
mod surroundings;
mod tiling;

use g2048_env::Grid;

use self::cells::Cell;
use self::lattice::Lattice;
use self::overlay::{Dialog, Overlay};
use self::pixels::Area;
use crate::Picture;

/// What a picture shows: a board, an overlay, or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// `None` if the overlay hides a tile.
    pub board: Option<Grid>,
    /// The message on the board, if there is one.
    pub overlay: Option<Overlay>,
}

/// Why a picture gives no board. Rows and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum ReadError {
    #[error("no board found: it must be flat, 3x3 to 8x8, and in full view")]
    NoBoard,
    #[error("the board is cut off by the edge of the picture")]
    CutOff,
    #[error("a message that is neither a win nor a loss covers the board")]
    Covered,
    #[error("the picture shows {0} boards, not one")]
    Several(usize),
    #[error("the tile at row {row}, column {column} cannot be read for sure")]
    Unreadable { row: usize, column: usize },
}

/// All that was made out in a picture.
///
/// ```no_run
/// use g2048_bot::{Picture, Scene};
///
/// let picture = Picture::open("screenshot.png".as_ref())?;
/// if let Some(board) = Scene::new(&picture).reading()?.board {
///     println!("{board}");
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Scene {
    views: Vec<View>,
}

/// One grid in a picture.
pub struct View {
    pub lattice: Lattice,
    pub cells: Vec<Cell>,
    pub dialog: Option<Dialog>,
    buttons: Vec<Area>,
    is_cut_off: bool,
}

impl Scene {
    /// Searches the whole picture.
    pub fn new(picture: &Picture) -> Scene {
        let view = |lattice| View::new(picture, lattice);
        let mut views: Vec<View> = lattice::find(picture).into_iter().map(view).collect();
        for tolerance in tiling::TOLERANCES {
            if views.iter().any(|view| {
                view.is_mostly_numbers() && (view.board().is_ok() || view.dialog.is_some())
            }) {
                break;
            }
            for new in tiling::find(picture, tolerance).into_iter().map(view) {
                let is_apart = |old: &View| !old.lattice.area.overlaps(new.lattice.area);
                if new.board().is_ok() || views.iter().all(is_apart) {
                    views.retain(is_apart);
                    views.push(new);
                }
            }
        }
        Scene { views }
    }

    /// The board, unless there is any doubt about it.
    pub fn reading(&self) -> Result<Reading, ReadError> {
        let view = self.view()?;
        let overlay = view.dialog.as_ref().map(|dialog| dialog.overlay);
        match view.board() {
            Err(error) if overlay.is_none() => Err(error),
            board => Ok(Reading { board: board.ok(), overlay }),
        }
    }

    /// The picture that the scene was made from, with what was found drawn on it.
    pub fn sketch(&self, picture: &Picture) -> Picture {
        sketch::draw(picture, &self.views)
    }

    /// The one grid that is a game.
    pub(crate) fn view(&self) -> Result<&View, ReadError> {
        let mut games: Vec<&View> = self.views.iter().filter(|view| view.is_game()).collect();
        // An app's buttons can stand in a grid too, but few of them show a power of two.
        if games.iter().any(|view| view.is_mostly_numbers()) {
            games.retain(|view| view.is_mostly_numbers());
        }
        match games[..] {
            [] => Err(ReadError::NoBoard),
            [view] if view.is_cut_off && view.dialog.is_none() => Err(ReadError::CutOff),
            [view] if !view.buttons.is_empty() && view.dialog.is_none() => Err(ReadError::Covered),
            [view] => Ok(view),
            ref several => Err(ReadError::Several(several.len())),
        }
    }
}

impl View {
    fn new(picture: &Picture, lattice: Lattice) -> View {
        let buttons = overlay::buttons(picture, &lattice);
        let mut cells = cells::read(picture, &lattice);
        let mut is_cut_off = false;
        for (cell, area) in cells.iter_mut().zip(lattice.cells()) {
            let (middle, shown) = (area.inner(0.15).y, picture.area().y);
            let is_shown = shown.contains(middle.start) && shown.contains(middle.end);
            if !is_shown || buttons.areas().any(|button| button.overlaps(area.inner(0.3))) {
                *cell = Cell::Unread(None);
            }
            is_cut_off |= !is_shown;
        }
        let dialog = buttons.dialog(picture, &lattice, cells.contains(&Cell::Read(0)));
        View { lattice, cells, buttons: buttons.areas().collect(), dialog, is_cut_off }
    }

    fn tiles(&self) -> usize {
        self.cells.iter().filter(|cell| matches!(cell, Cell::Read(1..))).count()
    }

    /// Without a tile or an overlay, a grid could be any table.
    fn is_game(&self) -> bool {
        self.tiles() > 0 || !self.buttons.is_empty() || self.is_cut_off
    }

    fn is_mostly_numbers(&self) -> bool {
        self.tiles() > self.cells.iter().filter(|cell| cell.rank().is_none()).count()
    }

    pub fn board(&self) -> Result<Grid, ReadError> {
        let size = self.lattice.size;
        cells::board(size, &self.cells).ok_or_else(|| {
            let index = self.cells.iter().take_while(|cell| cell.rank().is_some()).count();
            ReadError::Unreadable {
                row: index / size.columns() + 1,
                column: index % size.columns() + 1,
            }
        })
    }
}
