//! What each cell of a lattice holds.

use g2048_env::{Grid, Size};

use super::digits::{self, Number};
use super::ink::Face;
use super::lattice::Lattice;
use super::pixels::{Area, Colour};
use crate::Picture;

/// The margins tried above and below a number. The wide one keeps clear of an overlay's words, and
/// the narrow one makes room for tall digits.
const MARGINS: [f32; 2] = [0.24, 0.12];
/// Weaker marks are noise.
const MOST_NOISE: f32 = 9.0;
/// Were digits any fainter, those of another tile might pass for noise.
const FAINTEST_INK: f32 = 14.0;
/// A sharper change across a face is the edge of something that lies on it.
const MOST_UNEVEN: f32 = 36.0;
/// How far empty cells may differ in colour, since tiles cast a glow on them.
const GLOW: f32 = 60.0;
/// How far from the ground's colour a cell may be, to count as empty with no other to compare it to.
const NEAR_GROUND: f32 = 120.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    /// Rank 0 is an empty cell.
    Read(u8),
    /// With the rank that its marks are most like, if any.
    Unread(Option<u8>),
}

impl Cell {
    pub fn rank(self) -> Option<u8> {
        match self {
            Cell::Read(rank) => Some(rank),
            Cell::Unread(_) => None,
        }
    }
}

/// The board, if every cell was read.
pub fn board(size: Size, cells: &[Cell]) -> Option<Grid> {
    let ranks: Option<Vec<u8>> = cells.iter().map(|cell| cell.rank()).collect();
    Grid::from_ranks(size, &ranks?).ok()
}

/// Row by row.
pub fn read(picture: &Picture, lattice: &Lattice) -> Vec<Cell> {
    let contents: Vec<Content> = lattice.cells().map(|cell| content(picture, cell)).collect();
    let blanks: Vec<Colour> = contents.iter().filter_map(Content::blank).collect();
    // A blank of another colour than the empty cells is a tile without a number, or a cover.
    let ground = lattice.ground(picture);
    let is_like = |a: Colour, b: Colour| a.distance(b) <= GLOW;
    let empty =
        blanks.iter().copied().min_by(|a, b| a.distance(ground).total_cmp(&b.distance(ground)));
    let empty = empty.filter(|&empty| {
        let alike = blanks.iter().filter(|&&other| is_like(other, empty)).count();
        alike > 2 || empty.distance(ground) <= NEAR_GROUND
    });
    let cell = |content: &Content| match *content {
        Content::Blank(colour) if empty.is_some_and(|empty| is_like(colour, empty)) => {
            Cell::Read(0)
        }
        Content::Marks(Some(Number { rank, is_sure: true })) => Cell::Read(rank),
        Content::Marks(number) => Cell::Unread(number.map(|number| number.rank)),
        Content::Blank(_) => Cell::Unread(None),
    };
    contents.iter().map(cell).collect()
}

/// What one cell shows, taken alone.
pub enum Content {
    Blank(Colour),
    Marks(Option<Number>),
}

impl Content {
    fn blank(&self) -> Option<Colour> {
        match *self {
            Content::Blank(colour) => Some(colour),
            Content::Marks(_) => None,
        }
    }
}

fn is_blank(face: &Face) -> bool {
    face.contrast <= MOST_NOISE && face.unevenness <= MOST_UNEVEN
}

/// The colour of a cell whose [`content`] is blank. It reads no digits.
pub fn blank(picture: &Picture, cell: Area) -> Option<Colour> {
    let mut faces = MARGINS.into_iter().map(|margin| Face::new(picture, cell, margin));
    faces.find(is_blank).map(|face| face.colour)
}

pub fn content(picture: &Picture, cell: Area) -> Content {
    let mut guess = None;
    for margin in MARGINS {
        let face = Face::new(picture, cell, margin);
        if is_blank(&face) {
            return Content::Blank(face.colour);
        }
        match number(&face) {
            Some(number) if number.is_sure => return Content::Marks(Some(number)),
            number => guess = guess.or(number),
        }
    }
    Content::Marks(guess)
}

/// A number that is off centre is on a moving tile, or is partly hidden.
fn number(face: &Face) -> Option<Number> {
    let window = face.ink.area();
    let line = face.ink.bounds(window.x)?;
    let side = window.x.length();
    let is_centred = (line.x.at(0.5) - window.x.at(0.5)).abs() <= 0.5 + 0.06 * side
        && (line.y.at(0.5) - window.y.at(0.5)).abs() <= 0.5 + 0.1 * side;
    let is_whole = line.y.start >= 0.5 && line.y.end <= window.y.end - 0.5;
    (face.contrast >= FAINTEST_INK && is_centred && is_whole)
        .then(|| digits::read(&face.ink, line))
        .flatten()
}
