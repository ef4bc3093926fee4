//! One character, described by which way its outline faces in each part of it. That changes far less
//! from typeface to typeface than the pixels do.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use super::shapes;
use crate::vision::ink::Ink;
use crate::vision::pixels::{Area, Span};

/// A character is scaled to this many pixels, inside a border.
const WIDTH: usize = 16;
const HEIGHT: usize = 24;
const BORDER: usize = 2;
/// The parts that it is described in.
const COLUMNS: usize = 4;
const ROWS: usize = 6;
const DIRECTIONS: usize = 8;
/// A narrower character, such as a 1, is not stretched to the full width.
const NARROWEST: f32 = 0.55;

static SPECIMENS: LazyLock<Vec<(u8, Glyph)>> = LazyLock::new(|| {
    let describe = |(digit, ink): (u8, Ink)| {
        let bounds = ink.bounds(ink.area().x).expect("every form leaves ink");
        (digit, Glyph::new(&ink, bounds))
    };
    shapes::specimens().into_iter().map(describe).collect()
});

/// A vector of length 1.
pub struct Glyph([[f32; DIRECTIONS]; COLUMNS * ROWS]);

impl Glyph {
    pub fn new(ink: &Ink, bounds: Area) -> Glyph {
        let scaled = scaled(ink, bounds);
        let mut parts = [[0.0; DIRECTIONS]; COLUMNS * ROWS];
        for (x, y) in scaled.area().pixels() {
            let at = |across, down| scaled.at(x + across, y + down);
            let across =
                at(1, -1) + 2.0 * at(1, 0) + at(1, 1) - at(-1, -1) - 2.0 * at(-1, 0) - at(-1, 1);
            let down =
                at(-1, 1) + 2.0 * at(0, 1) + at(1, 1) - at(-1, -1) - 2.0 * at(0, -1) - at(1, -1);
            let slope = (across * across + down * down).sqrt();
            if slope < 0.2 {
                continue;
            }
            let angle = (down.atan2(across) / TAU + 1.0) * DIRECTIONS as f32;
            for (row, in_row) in shared(place(y, HEIGHT, ROWS)) {
                for (column, in_column) in shared(place(x, WIDTH, COLUMNS)) {
                    let part = &mut parts[row.min(ROWS - 1) * COLUMNS + column.min(COLUMNS - 1)];
                    for (direction, share) in shared(angle) {
                        part[direction % DIRECTIONS] += slope * in_row * in_column * share;
                    }
                }
            }
        }
        // The root keeps long straight strokes from outweighing the small ones that tell digits apart.
        let total = parts.as_flattened().iter().sum::<f32>().max(f32::EPSILON);
        Glyph(parts.map(|part| part.map(|value| (value / total).sqrt())))
    }

    /// For each digit, the likeness to its nearest form, from 0 to 1.
    pub fn likenesses(&self) -> [f32; 10] {
        let mut best = [0.0_f32; 10];
        for (digit, specimen) in SPECIMENS.iter() {
            let mut sums = [0.0; DIRECTIONS];
            for (own, other) in self.0.iter().zip(&specimen.0) {
                sums = std::array::from_fn(|i| sums[i] + own[i] * other[i]);
            }
            let best = &mut best[usize::from(*digit)];
            *best = best.max(sums.iter().sum());
        }
        best
    }
}

/// Where a pixel of the scaled character lies among the centres of the parts.
fn place(pixel: i32, pixels: usize, parts: usize) -> f32 {
    ((pixel as f32 + 0.5 - BORDER as f32) / pixels as f32 * parts as f32 - 0.5).max(0.0)
}

/// The two whole numbers around a value, each with its share of it.
fn shared(value: f32) -> [(usize, f32); 2] {
    [(value as usize, 1.0 - value.fract()), (value as usize + 1, value.fract())]
}

fn scaled(ink: &Ink, bounds: Area) -> Ink {
    let width = bounds.x.length().max(NARROWEST * bounds.y.length());
    let field = Span::new(bounds.x.at(0.5) - width / 2.0, width);
    // Large print is averaged over several points a pixel.
    let count = (bounds.y.length() / HEIGHT as f32).ceil().clamp(1.0, 4.0) as usize;
    let offset = |index: usize| (index as f32 + 0.5) / count as f32 - 0.5 - BORDER as f32;
    let point = |x: f32, y: f32| {
        let (x, y) = (field.at(x / WIDTH as f32), bounds.y.at(y / HEIGHT as f32));
        // What lies beside the bounds belongs to the next character.
        let beyond = (bounds.x.start - x).max(x - bounds.x.end);
        ink.sample(x, y) * (1.0 - beyond).clamp(0.0, 1.0)
    };
    Ink::drawn(WIDTH + 2 * BORDER, HEIGHT + 2 * BORDER, |x, y| {
        let points =
            (0..count * count).map(|i| point(x + offset(i % count), y + offset(i / count)));
        // The faintest ink is glow or noise.
        (points.sum::<f32>() / (count * count) as f32 - 0.15).max(0.0)
    })
}
