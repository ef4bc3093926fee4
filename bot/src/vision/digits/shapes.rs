//! The digits as pen strokes, in the forms that typefaces give them.
//!
//! A form is strokes parted by `|`, on a field 8 wide and 12 high. A stroke of two points is a line.
//! A longer one is a curve from its first point to its last, pulled towards those between.

use crate::vision::ink::Ink;

type Point = (f32, f32);

const FORMS: [(u8, &str); 23] = [
    (0, "4,0 8,0 8,12 0,12 0,0 4,0"),
    (0, "4,0 8,0 8,12 0,12 0,0 4,0|4,5.6 4,6.4"),
    (1, "5,0 5,12|5,0 1,3"),
    (1, "5,0 5,12|5,0 4,2 1.5,2.2"),
    (1, "5,0 5,12|5,0 1.3,1|1.3,12 8.7,12"),
    (1, "5,0 5,12|5,0 1.5,2.5|1.5,12 8.5,12"),
    (2, "0,3 0.5,0 7.7,0 7.7,6 0,9.5 0,12|0,12 8,12"),
    (2, "0.3,1.2 2,0 7.5,0 7.5,5.5 0,12|0,12 8,12"),
    (2, "0,2.5 1,0 7.3,0 7.3,6 0,12|0,12 8,12|8,12 8,10"),
    (3, "0,2.5 1,0 7.5,0 7.5,5.7 3,5.7|3,5.7 8,5.7 8,12 0.5,12 0,9.5"),
    (3, "0.5,0.8 2,0 7.5,0 7.5,5.7 2.5,5.7|2.5,5.7 8,5.7 8,12 2,12 0,11"),
    (3, "0.5,0 7.5,0|7.5,0 3,5|3,5 8,5 8,12 2,12 0,11"),
    (4, "6.5,0 6.5,12|6,0 0,8.7|0,8.7 8.7,8.7"),
    (4, "4,0 0,8.7|0,8.7 8.7,8.7|6.5,4.5 6.5,12"),
    (4, "0.5,0 0.5,7.5|0.5,7.5 8.5,7.5|6.5,0 6.5,12"),
    (5, "7.3,0 1.2,0|1.2,0 0.6,5.8|0.6,5.8 2,4.4 8,4.4 8,12 0.5,12 0,9.5"),
    (5, "7.3,0 1,0|1,0 0.8,5|0.8,5 8,4 8,12 2,12 0,11"),
    (6, "4,4.6 8,4.6 8,12 0,12 0,4.6 4,4.6|7.6,2.2 7,0 0,0 0,8"),
    (6, "4,4.6 8,4.6 8,12 0,12 0,4.6 4,4.6|7,0.3 5.5,0 0,0 0,8"),
    (6, "4,4.6 8,4.6 8,12 0,12 0,4.6 4,4.6|5.5,0 1,4 0,8"),
    (7, "0,0 8,0|8,0 2.5,12"),
    (8, "4,0 7.5,0 7.5,5.6 0.5,5.6 0.5,0 4,0|4,5.6 8,5.6 8,12 0,12 0,5.6 4,5.6"),
    (8, "4,0 7.5,0 7.5,4.5 0,7 0,12 8,12 8,7 0.5,4.5 0.5,0 4,0"),
];

/// Half the width and height of the nib: regular, bold, heavy, and a serif face's flat one.
const PENS: [Point; 4] = [(0.75, 0.7), (1.35, 1.15), (1.9, 1.35), (1.5, 0.5)];

/// Pixels to a unit of the field. Small print blurs into other shapes than large.
const SCALES: [f32; 2] = [2.0, 0.6];

/// The room around the field, in its units.
const BORDER: f32 = 3.0;

/// Every form of every digit, with each pen and at each scale.
pub fn specimens() -> Vec<(u8, Ink)> {
    let mut specimens = Vec::new();
    for digit in 0..10 {
        for form in forms(digit) {
            for pen in PENS {
                specimens.extend(SCALES.map(|scale| (digit, draw(&form, pen, scale))));
            }
        }
    }
    specimens
}

/// A digit on a slip that is `height` pixels high.
pub fn written(digit: u8, height: f32) -> Ink {
    let form = forms(digit).next().expect("every digit has a form");
    draw(&form, PENS[1], height / (12.0 + 2.0 * BORDER))
}

/// A 9 is a 6, turned round.
fn forms(digit: u8) -> impl Iterator<Item = Vec<[Point; 2]>> {
    let source = if digit == 9 { 6 } else { digit };
    let place = move |(x, y): Point| if digit == 9 { (8.0 - x, 12.0 - y) } else { (x, y) };
    let own = FORMS.iter().filter(move |form| form.0 == source);
    own.map(move |form| form.1.split('|').flat_map(lines).map(|line| line.map(place)).collect())
}

fn between(a: Point, b: Point, share: f32) -> Point {
    (a.0 + share * (b.0 - a.0), a.1 + share * (b.1 - a.1))
}

/// A stroke as short lines. Its curve is a quadratic B-spline.
fn lines(stroke: &str) -> Vec<[Point; 2]> {
    let point = |text: &str| {
        let (x, y) = text.split_once(',')?;
        x.parse().ok().zip(y.parse().ok())
    };
    let points: Vec<Point> =
        stroke.split(' ').map(|text| point(text).expect("the forms are well written")).collect();
    let last = points.len() - 1;
    let mut path = vec![points[0]];
    for index in 1..last {
        let (from, pull) = (path[path.len() - 1], points[index]);
        let to = between(pull, points[index + 1], if index + 1 == last { 1.0 } else { 0.5 });
        let on_curve = |share| between(between(from, pull, share), between(pull, to, share), share);
        path.extend([0.25, 0.5, 0.75, 1.0].map(on_curve));
    }
    if last == 1 {
        path.push(points[1]);
    }
    path.windows(2).map(|pair| [pair[0], pair[1]]).collect()
}

fn draw(lines: &[[Point; 2]], pen: Point, scale: f32) -> Ink {
    // In units of the nib, the nib is a circle of radius 1.
    let in_nibs = |(x, y): Point| (x / pen.0, y / pen.1);
    let ink_at = |x: f32, y: f32| {
        let point = in_nibs((x / scale - BORDER, y / scale - BORDER));
        let distances = lines.iter().map(|line| squared_distance(point, line.map(in_nibs)));
        let nearest = distances.fold(f32::MAX, f32::min).sqrt();
        (0.5 + (1.0 - nearest) * scale * pen.1).clamp(0.0, 1.0)
    };
    let pixels = |units: f32| ((units + 2.0 * BORDER) * scale).ceil() as usize;
    Ink::drawn(pixels(9.0), pixels(12.0), ink_at)
}

fn squared_distance(point: Point, [from, to]: [Point; 2]) -> f32 {
    let (across, down) = (to.0 - from.0, to.1 - from.1);
    let projection = (point.0 - from.0) * across + (point.1 - from.1) * down;
    let share = projection / (across * across + down * down);
    let nearest = between(from, to, share.clamp(0.0, 1.0));
    (point.0 - nearest.0).powi(2) + (point.1 - nearest.1).powi(2)
}
