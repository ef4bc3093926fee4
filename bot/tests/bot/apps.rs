//! Paints the screens of made-up apps, which look unlike the original game.

use g2048_bot::Picture;
use g2048_env::{Grid, Size, tile_of};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;

use crate::painter::{Colour, Painting, Rect, Style, face};

const WHITE: Colour = [255.0; 3];
const BLACK: Colour = [20.0; 3];

/// What an app is sure to have. It may have any of the others too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    NoRim,
    NoGaps,
    Oblong,
    PaleWindow,
    Buttons,
}

pub const KINDS: [Kind; 5] =
    [Kind::NoRim, Kind::NoGaps, Kind::Oblong, Kind::PaleWindow, Kind::Buttons];

pub struct App {
    pub rng: Pcg32,
    pub board: Grid,
    pub style: Style,
    /// The height of a cell. Its width is the style's side.
    height: f32,
    rim: f32,
    radius: f32,
    page: Colour,
    ground: Colour,
    /// By rank.
    faces: Vec<Colour>,
    has_buttons: bool,
    is_window: bool,
}

fn is_light(colour: Colour) -> bool {
    0.3 * colour[0] + 0.6 * colour[1] + 0.1 * colour[2] > 150.0
}

/// Darker if it is light, and lighter if it is dark.
fn shaded(colour: Colour, amount: f32) -> Colour {
    colour.map(|channel| channel + if is_light(colour) { -amount } else { amount })
}

fn ink(face: Colour) -> Colour {
    if is_light(face) { BLACK } else { WHITE }
}

fn board(rng: &mut Pcg32) -> Grid {
    let sizes = ["3", "4", "4", "4", "4", "5", "6", "7", "8", "3x4", "5x4"];
    let size: Size = sizes.choose(rng).unwrap().parse().unwrap();
    let (fullness, largest) = (rng.random_range(0.05..1.1), rng.random_range(2..=14));
    let first = rng.random_range(0..size.cells());
    let rank = |cell| {
        let is_tile = cell == first || rng.random::<f64>() < fullness;
        if is_tile { rng.random_range(1..=largest) } else { 0 }
    };
    Grid::from_ranks(size, &(0..size.cells()).map(rank).collect::<Vec<u8>>()).unwrap()
}

impl App {
    pub fn new(kind: Kind, seed: u64) -> App {
        let mut rng = Pcg32::new(seed, kind as u64);
        let [no_rim, no_gaps, oblong, is_window, has_buttons] =
            KINDS.map(|other| other == kind || rng.random_bool(0.2));
        let board = board(&mut rng);
        let mut style = Style { tint: [1.0; 3], ..Style::random(&mut rng, board.size()) };
        let stretch = if oblong { rng.random_range(0.55..1.4) } else { 1.0 };
        let height = (style.side * stretch).max(40.0);
        if no_gaps {
            style.gap = *[0.0, 0.0, 1.0, 2.0].choose(&mut rng).unwrap();
        }
        if rng.random() || no_gaps {
            (style.side, style.gap) = (style.side.round(), style.gap.round());
        }
        style.margins = style.margins.map(|margin| margin.round() + 15.0);
        style.margins[1] += if has_buttons { 3.0 * style.side } else { 40.0 };
        let rim = if no_rim { 0.0 } else { rng.random_range(0.06..0.2) * style.side };

        let grey = if is_window || rng.random_bool(0.7) { 245.0 } else { 30.0 };
        let page = [(); 3].map(|()| grey + rng.random_range(-10.0..10.0));
        let depth = rng.random_range(if is_window { 12.0..35.0 } else { 30.0..110.0 });
        let is_bare = no_rim && !no_gaps && !is_window && rng.random_bool(0.8);
        let ground = if is_bare { page } else { shaded(page, depth) };
        let step = rng.random_range(7.0..30.0);
        let empty =
            if is_window { ground.map(|c| (c + step).min(255.0)) } else { shaded(ground, step) };
        let empty = if style.gap == 0.0 && rng.random() { ground } else { empty };
        // Some apps have the original's colours, and some a few of their own that they repeat.
        let own: Vec<Colour> = (0..rng.random_range(4..12))
            .map(|_| [(); 3].map(|()| rng.random_range(20.0..235.0)))
            .collect();
        let has_own = is_window || rng.random_bool(0.6);
        let tile = |rank: u8| if has_own { own[usize::from(rank) % own.len()] } else { face(rank) };
        let faces = [empty].into_iter().chain((1..=14).map(tile)).collect();
        let radius = if rng.random_bool(0.4) {
            0.0
        } else {
            rng.random_range(0.0..0.18) * height.min(style.side)
        };
        let height = if oblong { height.round() } else { style.side };
        App { rng, board, style, height, rim, radius, page, ground, faces, has_buttons, is_window }
    }

    pub fn cell(&self, index: usize) -> Rect {
        let Style { size, side, gap, margins, .. } = self.style;
        let (row, column) = ((index / size.columns()) as f32, (index % size.columns()) as f32);
        let [left, top] = [0, 1].map(|axis| (margins[axis] + self.rim).round());
        [left + column * (side + gap), top + row * (self.height + gap), side, self.height]
    }

    fn outline(&self) -> Rect {
        let (first, last) = (self.cell(0), self.cell(self.style.size.cells() - 1));
        let length = |axis: usize| last[axis] + last[axis + 2] - first[axis] + 2.0 * self.rim;
        [first[0] - self.rim, first[1] - self.rim, length(0), length(1)]
    }

    pub fn paint(&self) -> Painting<'_> {
        let mut rng = self.rng.clone();
        let [left, top, width, height] = self.outline();
        let (right, bottom) = (left + width, top + height);
        let [_, _, beside, below] = self.style.margins;
        let outside = if self.is_window { BLACK } else { self.page };
        let mut painting = Painting::blank(&self.style, right + beside, bottom + below, outside);
        if self.is_window {
            painting.plate([left, 5.0, width, top], 8.0, self.page);
        }
        painting.fill(self.outline(), self.ground, 1.0);
        if self.has_buttons {
            self.buttons(&mut painting, &mut rng);
        } else {
            painting.write("Score 1024", [left, 5.0, width / 2.0, 40.0], 24.0, ink(self.page));
        }
        let em = rng.random_range(0.28..0.55) * self.height.min(self.style.side);
        for (index, &rank) in self.board.ranks().iter().enumerate() {
            let (cell, face) = (self.cell(index), self.faces[usize::from(rank)]);
            painting.plate(cell, self.radius, face);
            if rank > 0 {
                painting.write(&tile_of(rank).to_string(), cell, em.max(15.0), ink(face));
            }
        }
        painting
    }

    /// Rows of boxes above the board, most of them in one grid. Some show a power of two.
    fn buttons(&self, painting: &mut Painting, rng: &mut Pcg32) {
        let [left, top, width, _] = self.outline();
        let (count, gap) = (rng.random_range(3..=6), rng.random_range(0.1..0.25) * self.style.side);
        let length = |count: usize| (width + gap) / count as f32 - gap;
        let (height, colour) = (length(count).min(self.style.side), shaded(self.page, 80.0));
        let mut y = top - rng.random_range(0.25..0.5) * self.style.side - height;
        while y > 5.0 {
            let count = if rng.random_bool(0.7) { count } else { rng.random_range(2..=3) };
            for index in 0..count {
                let place = [left + index as f32 * (length(count) + gap), y, length(count), height];
                let labels = ["2048", "16", "New", "Undo", "?", "+", "<", "#", "1180", "Top", ""];
                let label = labels.choose(rng).unwrap();
                if !label.is_empty() {
                    painting.plate(place, 0.05 * height, colour);
                    painting.write(label, place, 0.3 * height, ink(colour));
                }
            }
            y -= height + gap;
        }
    }
}

/// Every third picture goes through JPEG.
pub fn shot(painting: &Painting, seed: u64) -> Picture {
    match seed % 6 {
        0 => Picture::decode(&painting.jpeg(90)).unwrap(),
        3 => Picture::decode(&painting.jpeg(70)).unwrap(),
        _ => painting.picture(),
    }
}
