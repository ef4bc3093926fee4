//! The "You win!" and "Game over" overlays, known by the buttons that they put on the board.

use super::lattice::Lattice;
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

/// A patch of one colour.
struct Patch {
    area: Area,
    colour: Colour,
    pixels: usize,
}

/// A row of buttons on the board.
pub struct Buttons(Vec<Patch>);

impl Buttons {
    pub fn areas(&self) -> impl Iterator<Item = Area> {
        self.0.iter().map(|button| button.area)
    }

    /// The overlay that they belong to, unless they could be another message's.
    pub fn dialog(&self, picture: &Picture, lattice: &Lattice, has_room: bool) -> Option<Dialog> {
        let Colour([red, green, blue]) = lattice.gap_colour(picture);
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
    let mut buttons = patches(picture, Area { x: board.x, y: board.y.part(0.45, 0.95) });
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
    if !is_shaped || lattice.cells().any(|cell| is_part_of(picture, patch, cell)) {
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

/// Whether a patch is the top or the bottom of a tile's face.
fn is_part_of(picture: &Picture, patch: &Patch, cell: Area) -> bool {
    let Area { x, y } = patch.area;
    let is_flush = (cell.y.start - y.start).abs().min((cell.y.end - y.end).abs()) <= 2.0;
    let face = || {
        let colours: Vec<Colour> = cell.pixels().map(|(x, y)| picture.colour(x, y)).collect();
        Colour::median(&colours)
    };
    cell.x.resembles(x) && is_flush && face().distance(patch.colour) <= 2.0 * TOLERANCE
}

/// Floods the area from each pixel that lies amid its own colour.
fn patches(picture: &Picture, area: Area) -> Vec<Patch> {
    let (columns, rows) = (area.x.pixels(), area.y.pixels());
    let mut taken = vec![false; columns.len() * rows.len()];
    let mut take = |x: i32, y: i32| {
        let inside = columns.contains(&x) && rows.contains(&y);
        let index = || (y - rows.start) as usize * columns.len() + (x - columns.start) as usize;
        inside && !std::mem::replace(&mut taken[index()], true)
    };
    let mut patches = Vec::new();
    for (x, y) in area.pixels() {
        let around = |(x, y): (i32, i32)| [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
        let colour = picture.colour(x, y);
        let is_within = |(x, y), limit: f32| picture.colour(x, y).distance(colour) <= limit;
        let is_amid = around((x, y)).into_iter().all(|next| is_within(next, TOLERANCE / 4.0));
        if !is_amid || !take(x, y) {
            continue;
        }
        let (mut open, mut pixels) = (vec![(x, y)], 0);
        let (mut low, mut high) = ((x, y), (x, y));
        while let Some((x, y)) = open.pop() {
            pixels += 1;
            low = (low.0.min(x), low.1.min(y));
            high = (high.0.max(x), high.1.max(y));
            let joins = |&next: &(i32, i32)| is_within(next, TOLERANCE) && take(next.0, next.1);
            open.extend(around((x, y)).into_iter().filter(joins));
        }
        let span = |low: i32, high: i32| Span { start: low as f32, end: high as f32 + 1.0 };
        let area = Area { x: span(low.0, high.0), y: span(low.1, high.1) };
        patches.push(Patch { area, colour, pixels });
    }
    patches
}
