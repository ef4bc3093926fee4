//! Reads a tile's number. Each power of two is tried against the ink, so digits that touch need no
//! clean parting; but a number is only sure if no other digit fits any of its places better.

mod glyph;
mod shapes;

use g2048_env::{MAX_RANK, tile_of};

use self::glyph::Glyph;
pub use self::shapes::written;
use super::ink::Ink;
use super::pixels::{Area, Span};

/// In pixels.
const SMALLEST_PRINT: f32 = 4.5;
/// How like its digit each character must be.
const LEAST_LIKENESS: f32 = 0.86;
/// How far the number must be ahead of every other power of two.
const LEAST_LEAD: f32 = 0.025;

/// The power of two that fits best.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub rank: u8,
    pub is_sure: bool,
}

/// How one power of two fits.
struct Fit {
    rank: u8,
    mean: f32,
    least: f32,
    /// The most by which another digit beats one of its own. Negative if none does.
    doubt: f32,
}

/// Reads the ink within `line`.
pub fn read(ink: &Ink, line: Area) -> Option<Number> {
    let height = line.y.length();
    if height < SMALLEST_PRINT {
        return None;
    }
    let numbers: Vec<(u8, String)> =
        (1..=MAX_RANK).map(|rank| (rank, tile_of(rank).to_string())).collect();
    let mut fits = Vec::new();
    for group in numbers.chunk_by(|a, b| a.1.len() == b.1.len()) {
        let count = group[0].1.len();
        let has_room = (0.42..1.15).contains(&(line.x.length() / count as f32 / height));
        if let Some(places) = has_room.then(|| characters(ink, line, count)).flatten() {
            fits.extend(group.iter().map(|(rank, text)| fit(*rank, text, &places)));
        }
    }
    fits.sort_by(|a, b| b.mean.total_cmp(&a.mean));
    let best = fits.first()?;
    let lead = best.mean - fits.get(1).map_or(0.0, |second| second.mean);
    let is_sure = best.least >= LEAST_LIKENESS
        && lead >= LEAST_LEAD
        && best.doubt <= allowed_doubt(best.rank, height);
    Some(Number { rank: best.rank, is_sure })
}

/// A lone digit must win outright. In a long number in small print, where a 6 blurs into an 8, the
/// other digits vouch for it.
fn allowed_doubt(rank: u8, height: f32) -> f32 {
    match tile_of(rank) {
        ..10 => -0.005,
        100.. if height < 10.0 => 0.015,
        _ => 0.0,
    }
}

fn fit(rank: u8, text: &str, places: &[[f32; 10]]) -> Fit {
    let mut fit = Fit { rank, mean: 0.0, least: 1.0, doubt: -1.0 };
    for (character, likenesses) in text.bytes().zip(places) {
        let digit = usize::from(character - b'0');
        let others = (0..10).filter(|&other| other != digit).map(|other| likenesses[other]);
        fit.mean += likenesses[digit] / places.len() as f32;
        fit.least = fit.least.min(likenesses[digit]);
        fit.doubt = fit.doubt.max(others.fold(0.0, f32::max) - likenesses[digit]);
    }
    fit
}

/// Cuts a line into `count` characters, and gives each one's likeness to the ten digits.
fn characters(ink: &Ink, line: Area, count: usize) -> Option<Vec<[f32; 10]>> {
    let mut start = line.x.start - 1.0;
    let mut places = Vec::new();
    for index in 1..=count {
        let end = if index == count { line.x.end + 1.0 } else { cut(ink, line, index, count) };
        let bounds = ink.bounds(Span { start, end })?;
        if bounds.y.length() < 0.65 * line.y.length() {
            return None;
        }
        places.push(Glyph::new(ink, bounds).likenesses());
        start = end;
    }
    Some(places)
}

/// Where a character ends: near its equal share of the line, and through as little ink as can be.
fn cut(ink: &Ink, line: Area, index: usize, count: usize) -> f32 {
    let advance = line.x.length() / count as f32;
    let expected = line.x.start + index as f32 * advance;
    let cost = |x: i32| {
        let crossed: f32 = line.y.pixels().map(|y| ink.at(x - 1, y) * ink.at(x, y)).sum();
        let detour = (x as f32 - expected) / advance;
        crossed / line.y.length() + 0.5 * detour * detour
    };
    let choices = Span::new(expected - 0.45 * advance, 0.9 * advance + 1.0).pixels();
    choices.min_by(|&a, &b| cost(a).total_cmp(&cost(b))).map_or(expected, |x| x as f32)
}
