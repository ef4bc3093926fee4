//! The "You win!" and "Game over" overlays, known by the buttons that they put on the board.

use super::lattice::{HAIRLINE, Lattice};
use super::patches::{self, Patch, Tolerance};
use super::pixels::{Area, Colour, Span};
use crate::Picture;

/// How far a button's pixels may be from one colour.
const TOLERANCE: f32 = 30.0;

/// A message that covers the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    /// The winning tile was made, and the game may go on.
    Won,
    /// No move is left.
    Over,
}

impl Overlay {
    /// `won` or `over`.
    pub fn name(self) -> &'static str {
        match self {
            Overlay::Won => "won",
            Overlay::Over => "over",
        }
    }
}

/// An overlay with its buttons, of which there is at least one, from left to right.
#[derive(Clone, Debug)]
pub struct Dialog {
    pub overlay: Overlay,
    pub buttons: Vec<Area>,
}

impl Dialog {
    /// "Keep going" after a win, and the button for a new game after a loss.
    pub fn first_button(&self) -> Area {
        self.buttons[0]
    }

    pub fn new_game_button(&self) -> Area {
        match self.overlay {
            Overlay::Won => self.buttons[self.buttons.len() - 1],
            Overlay::Over => self.buttons[0],
        }
    }
}

/// A row of buttons on the board.
pub struct Buttons(Vec<Patch>);

impl Buttons {
    pub fn areas(&self) -> impl Iterator<Item = Area> {
        self.0.iter().map(|button| button.area)
    }

    /// The overlay that they belong to, unless they could be another message's.
    pub fn dialog(&self, picture: &Picture, lattice: &Lattice, has_room: bool) -> Option<Dialog> {
        let Colour([red, green, blue]) = lattice.ground(picture);
        let is_golden = red - blue > 80.0 && green - blue > 55.0;
        let is_tinted = red.max(green).max(blue) - red.min(green).min(blue) > 80.0;
        let centre = lattice.area.x.part(0.47, 0.53);
        let overlay = match &self.0[..] {
            [] => return None,
            _ if is_golden => Overlay::Won,
            // Under other colours, a win is known by two equal choices, or a tint on a live board.
            [a, b] if a.colour.distance(b.colour) <= TOLERANCE => Overlay::Won,
            [only] if centre.contains(only.area.x.at(0.5)) => Overlay::Over,
            _ if is_tinted && has_room => Overlay::Won,
            _ if is_tinted || has_room => return None,
            _ => Overlay::Over,
        };
        Some(Dialog { overlay, buttons: self.areas().collect() })
    }
}

/// From left to right; none on a bare board.
pub fn buttons(picture: &Picture, lattice: &Lattice) -> Buttons {
    let board = lattice.area;
    let lower = Area { x: board.x, y: board.y.part(0.45, 0.95) };
    let mut buttons = patches::find(picture, lower, Tolerance { overall: TOLERANCE, step: 0.0 });
    buttons.retain(|patch| is_button(picture, patch, lattice));
    let middle = board.x.part(0.44, 0.56);
    let row = buttons.iter().map(|button| button.area).find(|area| area.x.overlaps(middle));
    buttons.retain(|button| row.is_some_and(|row| button.area.y.contains(row.y.at(0.5))));
    buttons.sort_by(|a, b| a.area.x.start.total_cmp(&b.area.x.start));
    Buttons(buttons)
}

/// A wide box with a label in it, which is no part of a tile.
fn is_button(picture: &Picture, patch: &Patch, lattice: &Lattice) -> bool {
    let Area { x, y } = patch.area;
    let (width, height) = (x.length(), y.length());
    let is_shaped = (1.7..6.0).contains(&(width / height))
        && (0.035..0.2).contains(&(height / lattice.area.x.length()))
        && patch.pixels as f32 >= 0.5 * width * height;
    if !is_shaped || lattice.cells().any(|cell| is_part_of(picture, patch, cell, lattice.gaps[0])) {
        return false;
    }
    let share_marked = |area: Area| {
        let is_marked = |&(x, y): &(i32, i32)| picture.colour(x, y).distance(patch.colour) > 120.0;
        area.pixels().filter(is_marked).count() as f32 / area.pixels().count() as f32
    };
    let label = |from, to| Area { x: x.part(from, to), y: y.part(0.3, 0.7) };
    let border = |from, to| Area { x: x.part(0.15, 0.85), y: y.part(from, to) };
    [label(0.2, 0.5), label(0.5, 0.8)].into_iter().all(|half| share_marked(half) >= 0.12)
        && [border(0.05, 0.18), border(0.88, 0.95)]
            .into_iter()
            .all(|edge| share_marked(edge) <= 0.05)
}

/// Whether a patch is the top or the bottom of a tile's face, or of several that touch.
fn is_part_of(picture: &Picture, patch: &Patch, cell: Area, gap: f32) -> bool {
    let Area { x, y } = patch.area;
    let tiles = if gap <= HAIRLINE { (x.length() / cell.x.length()).round().max(1.0) } else { 1.0 };
    let is_flush = (cell.y.start - y.start).abs().min((cell.y.end - y.end).abs()) <= 2.0;
    let face = || {
        let colours: Vec<Colour> = cell.pixels().map(|(x, y)| picture.colour(x, y)).collect();
        Colour::median(&colours)
    };
    cell.x.resembles(Span::new(x.start, x.length() / tiles))
        && is_flush
        && face().distance(patch.colour) <= 2.0 * TOLERANCE
}
