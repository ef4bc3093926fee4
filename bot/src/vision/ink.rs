//! What is written on a cell, parted from the colour of its face.

use super::pixels::{Area, Colour, Span};
use crate::Picture;

/// The share of full ink at which a stroke begins.
const STROKE: f32 = 0.42;

/// How much ink each pixel holds, from 0 to 1.
pub struct Ink {
    width: usize,
    values: Vec<f32>,
}

/// The middle of a cell.
pub struct Face {
    pub ink: Ink,
    /// How far the ink is from the face's colour, in steps of brightness.
    pub contrast: f32,
    pub colour: Colour,
    /// The sharpest change in the face's colour from side to side, as at a passing tile's edge.
    pub unevenness: f32,
}

impl Face {
    /// Looks at the cell's whole width, and its height less a `margin` above and below.
    ///
    /// Each column is compared with its own ends. That removes a neighbour's glow and the cell's
    /// borders, which long numbers almost touch.
    pub fn new(picture: &Picture, cell: Area, margin: f32) -> Face {
        let window = Area { x: cell.x, y: cell.y.part(margin, 1.0 - margin) };
        let ends = [cell.y.part(margin - 0.03, margin), cell.y.part(1.0 - margin, 1.03 - margin)];
        let column_ends =
            |x: i32| ends.map(|y| picture.mean(Area { x: Span::new(x as f32, 1.0), y }));
        let columns: Vec<[Colour; 2]> = window.x.pixels().map(column_ends).collect();
        let width = columns.len();
        let mark = |(index, (x, y)): (usize, (i32, i32))| {
            let [top, bottom] = columns[index % width];
            let share = (y as f32 + 0.5 - window.y.start) / window.y.length();
            brightness_first(picture.colour(x, y) - top.towards(bottom, share))
        };
        let marks: Vec<[f32; 3]> = window.pixels().enumerate().map(mark).collect();

        let centre = width / 5..width - width / 5;
        let central = marks.chunks(width).flat_map(|row| &row[centre.clone()]);
        let full = strongest(central.copied().collect());
        let contrast = dot(full, full).sqrt();
        let share = |mark: &[f32; 3]| (dot(*mark, full) / dot(full, full).max(1.0)).clamp(0.0, 1.0);
        let ink = Ink { width, values: marks.iter().map(share).collect() };

        let inside = &columns[width / 8..width - width / 8];
        let changes = inside
            .windows(3)
            .flat_map(|trio| [0, 1].map(|end| trio[0][end].distance(trio[2][end])));
        Face {
            ink,
            contrast,
            colour: Colour::mean(columns[centre].iter().flatten().copied()),
            unevenness: changes.fold(0.0, f32::max),
        }
    }
}

/// Brightness, then two damped colour differences: JPEG keeps those at half the resolution.
fn brightness_first(Colour([red, green, blue]): Colour) -> [f32; 3] {
    let brightness = 0.299 * red + 0.587 * green + 0.114 * blue;
    [brightness, 0.2 * (blue - brightness), 0.2 * (red - brightness)]
}

fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The mean of the strongest hundredth, which even a small number covers.
fn strongest(mut marks: Vec<[f32; 3]>) -> [f32; 3] {
    let count = marks.len().div_ceil(100);
    marks.select_nth_unstable_by(count - 1, |a, b| dot(*b, *b).total_cmp(&dot(*a, *a)));
    Colour::mean(marks[..count].iter().copied().map(Colour)).0
}

impl Ink {
    /// Takes the ink at each pixel's centre from a function.
    pub fn drawn(width: usize, height: usize, ink_at: impl Fn(f32, f32) -> f32) -> Ink {
        let at = |index: usize| ink_at((index % width) as f32 + 0.5, (index / width) as f32 + 0.5);
        Ink { width, values: (0..width * height).map(at).collect() }
    }

    pub fn area(&self) -> Area {
        let height = self.values.len() / self.width;
        Area { x: Span::new(0.0, self.width as f32), y: Span::new(0.0, height as f32) }
    }

    /// None beyond the edges.
    pub fn at(&self, x: i32, y: i32) -> f32 {
        if x < 0 || y < 0 || x as usize >= self.width {
            return 0.0;
        }
        self.values.get(y as usize * self.width + x as usize).copied().unwrap_or(0.0)
    }

    /// Interpolated between pixels.
    pub fn sample(&self, x: f32, y: f32) -> f32 {
        let (left, top) = ((x - 0.5).floor(), (y - 0.5).floor());
        let (across, down) = (x - 0.5 - left, y - 0.5 - top);
        let row = |y: i32| {
            (1.0 - across) * self.at(left as i32, y) + across * self.at(left as i32 + 1, y)
        };
        (1.0 - down) * row(top as i32) + down * row(top as i32 + 1)
    }

    /// The box around the strokes in some columns, to a fraction of a pixel.
    pub fn bounds(&self, columns: Span) -> Option<Area> {
        let rows = self.area().y;
        let in_column = |x| rows.pixels().map(|y| self.at(x, y)).fold(0.0, f32::max);
        let in_row = |y| columns.pixels().map(|x| self.at(x, y)).fold(0.0, f32::max);
        Some(Area { x: inked(columns, in_column)?, y: inked(rows, in_row)? })
    }
}

/// From the first stroke to the last. A pixel that is partly inked counts by its share.
fn inked(span: Span, most_ink: impl Fn(i32) -> f32) -> Option<Span> {
    let first = span.pixels().find(|&at| most_ink(at) >= STROKE)?;
    let last = span.pixels().rfind(|&at| most_ink(at) >= STROKE)?;
    let fringe = |at: i32| if span.pixels().contains(&at) { most_ink(at) } else { 0.0 };
    Some(Span {
        start: (first + 1) as f32 - most_ink(first) - fringe(first - 1),
        end: last as f32 + most_ink(last) + fringe(last + 1),
    })
}
