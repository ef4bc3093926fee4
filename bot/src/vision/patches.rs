//! The parts of a picture that have one colour each.

use super::pixels::{Area, Colour, Span};
use crate::Picture;

/// Joined pixels of about one colour.
#[derive(Clone, Copy)]
pub struct Patch {
    /// The box around them.
    pub area: Area,
    pub colour: Colour,
    pub pixels: usize,
}

/// When a pixel joins a patch: if it is near enough to either of two others.
#[derive(Clone, Copy)]
pub struct Tolerance {
    /// To the patch's first pixel.
    pub overall: f32,
    /// To its neighbour, which lets a patch follow a shading.
    pub step: f32,
}

/// Floods the area from each pixel that lies amid its own colour.
pub fn find(picture: &Picture, area: Area, tolerance: Tolerance) -> Vec<Patch> {
    let (columns, rows) = (area.x.pixels(), area.y.pixels());
    let mut taken = vec![false; columns.len() * rows.len()];
    let place = |(x, y): (i32, i32)| {
        let is_inside = columns.contains(&x) && rows.contains(&y);
        is_inside.then(|| (y - rows.start) as usize * columns.len() + (x - columns.start) as usize)
    };
    let around = |(x, y): (i32, i32)| [(x, y - 1), (x, y + 1), (x - 1, y), (x + 1, y)];
    let colour_at = |(x, y)| picture.colour(x, y);
    let mut patches = Vec::new();
    for (index, seed) in area.pixels().enumerate() {
        let is_level = |next| colour_at(next).distance(colour_at(seed)) <= tolerance.overall / 4.0;
        if taken[index] || !around(seed).into_iter().all(is_level) {
            continue;
        }
        taken[index] = true;
        let (colour, mut open, mut pixels) = (colour_at(seed), vec![seed], 0);
        let (mut low, mut high) = (seed, seed);
        while let Some((x, y)) = open.pop() {
            pixels += 1;
            low = (low.0.min(x), low.1.min(y));
            high = (high.0.max(x), high.1.max(y));
            for next in around((x, y)) {
                let Some(index) = place(next).filter(|&index| !taken[index]) else { continue };
                let own = colour_at(next);
                if own.distance(colour) <= tolerance.overall
                    || own.distance(colour_at((x, y))) < tolerance.step
                {
                    taken[index] = true;
                    open.push(next);
                }
            }
        }
        let span = |low: i32, high: i32| Span { start: low as f32, end: high as f32 + 1.0 };
        let area = Area { x: span(low.0, high.0), y: span(low.1, high.1) };
        patches.push(Patch { area, colour, pixels });
    }
    patches
}
