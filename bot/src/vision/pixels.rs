//! Colours and areas of a picture. Pixel `i` reaches from position `i` to `i + 1`.

use std::array;
use std::ops::{Range, Sub};

use crate::Picture;

/// Red, green and blue from 0 to 255, or a difference between two colours.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Colour(pub [f32; 3]);

impl Colour {
    /// The sum of the channels' sizes: the measure of every colour threshold.
    pub fn size(self) -> f32 {
        self.0.iter().map(|channel| channel.abs()).sum()
    }

    pub fn distance(self, other: Colour) -> f32 {
        (self - other).size()
    }

    /// The colour that lies a `share` of the way to `other`.
    pub fn towards(self, other: Colour, share: f32) -> Colour {
        Colour(array::from_fn(|i| self.0[i] + share * (other.0[i] - self.0[i])))
    }

    pub fn mean(colours: impl IntoIterator<Item = Colour>) -> Colour {
        let (mut sum, mut count) = ([0.0; 3], 0.0_f32);
        for colour in colours {
            sum = array::from_fn(|i| sum[i] + colour.0[i]);
            count += 1.0;
        }
        Colour(sum.map(|channel| channel / count.max(1.0)))
    }

    /// Channel by channel.
    pub fn median(colours: &[Colour]) -> Colour {
        Colour(array::from_fn(|i| median(colours.iter().map(|colour| colour.0[i]))))
    }
}

impl Sub for Colour {
    type Output = Colour;

    fn sub(self, other: Colour) -> Colour {
        Colour(array::from_fn(|i| self.0[i] - other.0[i]))
    }
}

/// 0 for no values.
pub fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

/// A stretch of one axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub start: f32,
    pub end: f32,
}

impl Span {
    pub fn new(start: f32, length: f32) -> Span {
        Span { start, end: start + length }
    }

    pub fn length(self) -> f32 {
        self.end - self.start
    }

    /// The position at a share of the length.
    pub fn at(self, share: f32) -> f32 {
        self.start + share * self.length()
    }

    pub fn part(self, from: f32, to: f32) -> Span {
        Span { start: self.at(from), end: self.at(to) }
    }

    pub fn contains(self, position: f32) -> bool {
        (self.start..=self.end).contains(&position)
    }

    pub fn is_within(self, other: Span) -> bool {
        other.start < self.start && self.end < other.end
    }

    /// Longer by `margin` at each end.
    pub fn widened(self, margin: f32) -> Span {
        Span { start: self.start - margin, end: self.end + margin }
    }

    pub fn overlaps(self, other: Span) -> bool {
        self.start < other.end && other.start < self.end
    }

    /// Whether both ends agree, give or take a rounded corner.
    pub fn resembles(self, other: Span) -> bool {
        let slack = 3.0 + 0.06 * self.length().max(other.length());
        (self.start - other.start).abs() <= slack && (self.end - other.end).abs() <= slack
    }

    /// At least one pixel.
    pub fn pixels(self) -> Range<i32> {
        let first = self.start.round() as i32;
        first..(self.end.round() as i32).max(first + 1)
    }
}

/// A rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub x: Span,
    pub y: Span,
}

impl Area {
    /// The area without a margin, which is a share of each side.
    pub fn inner(self, margin: f32) -> Area {
        Area { x: self.x.part(margin, 1.0 - margin), y: self.y.part(margin, 1.0 - margin) }
    }

    /// Across, then down.
    pub fn spans(self) -> [Span; 2] {
        [self.x, self.y]
    }

    pub fn is_within(self, other: Area) -> bool {
        self.x.is_within(other.x) && self.y.is_within(other.y)
    }

    pub fn holds_middle_of(self, other: Area) -> bool {
        self.x.contains(other.x.at(0.5)) && self.y.contains(other.y.at(0.5))
    }

    pub fn overlaps(self, other: Area) -> bool {
        self.x.overlaps(other.x) && self.y.overlaps(other.y)
    }

    /// Row by row.
    pub fn pixels(self) -> impl Iterator<Item = (i32, i32)> {
        self.y.pixels().flat_map(move |y| self.x.pixels().map(move |x| (x, y)))
    }

    /// The area cut into equal pieces, row by row.
    pub fn pieces(self, across: usize, down: usize) -> impl Iterator<Item = Area> {
        let piece = |span: Span, index: usize, count: usize| {
            span.part(index as f32 / count as f32, (index + 1) as f32 / count as f32)
        };
        (0..across * down).map(move |index| Area {
            x: piece(self.x, index % across, across),
            y: piece(self.y, index / across, down),
        })
    }
}

/// The way that an edge runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Course {
    Level,
    Upright,
}

impl Picture {
    pub(crate) fn area(&self) -> Area {
        Area { x: Span::new(0.0, self.width() as f32), y: Span::new(0.0, self.height() as f32) }
    }

    /// Beyond the picture, the nearest pixel.
    #[inline]
    pub(crate) fn colour(&self, x: i32, y: i32) -> Colour {
        let x = (x.max(0) as u32).min(self.width() - 1);
        let y = (y.max(0) as u32).min(self.height() - 1);
        Colour(self.0.get_pixel(x, y).0.map(f32::from))
    }

    pub(crate) fn mean(&self, area: Area) -> Colour {
        Colour::mean(area.pixels().map(|(x, y)| self.colour(x, y)))
    }

    pub(crate) fn is_same_within(&self, other: &Picture, area: Area) -> bool {
        area.pixels().all(|(x, y)| self.colour(x, y) == other.colour(x, y))
    }

    /// The change of colour across an edge that would run through this pixel.
    #[inline]
    pub(crate) fn step(&self, course: Course, along: i32, across: i32) -> Colour {
        match course {
            Course::Level => self.colour(along, across + 1) - self.colour(along, across - 1),
            Course::Upright => self.colour(across + 1, along) - self.colour(across - 1, along),
        }
    }
}
