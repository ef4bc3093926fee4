//! Rectangles that could be a board, from the long straight edges of a picture.

use super::pixels::{Area, Colour, Course, Span};
use crate::Picture;

/// A faint edge needs the low threshold. A glow passes that too, and would lengthen a strong one.
const THRESHOLDS: [f32; 2] = [14.0, 60.0];
/// In pixels. A smaller board has no legible digits.
const SHORTEST: f32 = 56.0;
/// An edge goes on over a break of this many pixels.
const LONGEST_BREAK: usize = 2;
/// These bound the work on a busy picture. The longest edges and the largest outlines are kept.
const MOST_RUNS: usize = 4000;
const MOST_EDGES: usize = 400;
const MOST_OUTLINES: usize = 400;

/// A rectangle with edges on its sides.
#[derive(Clone, Copy)]
pub struct Outline {
    pub area: Area,
    pub closure: Closure,
}

/// How much of an outline was seen.
#[derive(Clone, Copy, PartialEq)]
pub enum Closure {
    Closed,
    /// A side lies on or beyond the picture's border, so the board might go on there.
    Open,
    /// The picture's own border, as when it was cropped to the board.
    Cropped,
}

#[derive(Clone, Copy)]
struct Edge {
    at: f32,
    span: Span,
    strength: f32,
}

/// The largest first.
pub fn find(picture: &Picture) -> Vec<Outline> {
    let whole = picture.area();
    let (levels, uprights) = (edges(picture, Course::Level), edges(picture, Course::Upright));
    let mut outlines = vec![Outline { area: whole, closure: Closure::Cropped }];
    for left in &uprights {
        let is_opposite = |right: &&Edge| right.at > left.at && right.span.resembles(left.span);
        for right in uprights.iter().filter(is_opposite) {
            let x = Span { start: left.at, end: right.at };
            outlines.extend(between(x, Some(left.span), &levels, whole));
        }
    }
    outlines.extend(between(whole.x, None, &levels, whole));
    outlines.retain(|Outline { area, .. }| {
        let (width, height) = (area.x.length(), area.y.length());
        width.min(height) >= SHORTEST.max(width.max(height) / 3.0)
    });
    let extent = |outline: &Outline| outline.area.x.length() * outline.area.y.length();
    outlines.sort_by(|a, b| extent(b).total_cmp(&extent(a)));
    outlines.truncate(MOST_OUTLINES);
    outlines
}

/// The outlines with a given left and right, whose `sides` are edges unless they are the picture's.
fn between(x: Span, sides: Option<Span>, levels: &[Edge], whole: Area) -> Vec<Outline> {
    let fitting = levels.iter().filter(|edge| edge.span.resembles(x));
    let ends: Vec<f32> = fitting.map(|edge| edge.at).take(16).collect();
    let mut outlines = Vec::new();
    let mut offer = |y: Span, closure| {
        let shown = Span { start: y.start.max(0.0), end: y.end.min(whole.y.end) };
        // Sides that stop short of the picture's border hide no further row.
        let runs_out = |sides: Span| sides.start < 3.0 || sides.end > whole.y.end - 3.0;
        let fits = |sides: Span| sides.resembles(shown) && (y.resembles(shown) || runs_out(sides));
        if sides.is_none_or(fits) {
            outlines.push(Outline { area: Area { x, y }, closure });
        }
    };
    let closure = if sides.is_some() { Closure::Closed } else { Closure::Open };
    for &start in &ends {
        ends.iter().for_each(|&end| offer(Span { start, end }, closure));
        // A short window hides one end. A square board would reach this far.
        for y in [Span::new(start, x.length()), Span::new(start - x.length(), x.length())] {
            if y.start < 2.0 || y.end > whole.y.end - 2.0 {
                offer(y, Closure::Open);
            }
        }
    }
    outlines
}

fn edges(picture: &Picture, course: Course) -> Vec<Edge> {
    let Area { x, y } = picture.area();
    let (along, across) = if course == Course::Level { (x, y) } else { (y, x) };
    let mut found = Vec::new();
    for line in across.pixels() {
        let steps: Vec<Colour> = along.pixels().map(|at| picture.step(course, at, line)).collect();
        for threshold in THRESHOLDS {
            found.extend(runs(&steps, threshold, line as f32 + 0.5));
        }
    }
    keep_longest(&mut found, MOST_RUNS);
    let mut edges = thinned(found);
    keep_longest(&mut edges, MOST_EDGES);
    edges
}

/// The long stretches of one line of pixels whose steps pass the threshold.
fn runs(steps: &[Colour], threshold: f32, at: f32) -> Vec<Edge> {
    let passing: Vec<usize> = (0..steps.len()).filter(|&i| steps[i].size() >= threshold).collect();
    let edge = |run: &[usize]| {
        let (first, last) = (run[0], run[run.len() - 1]);
        let span = Span { start: first as f32, end: last as f32 + 1.0 };
        // In text and photographs the steps change sign, and cancel.
        Edge { at, span, strength: Colour::mean(steps[first..=last].iter().copied()).size() }
    };
    passing
        .chunk_by(|a, b| b - a <= LONGEST_BREAK + 1)
        .filter(|run| run.len() as f32 >= 0.8 * SHORTEST)
        .map(edge)
        .filter(|edge| edge.strength >= 0.7 * threshold)
        .collect()
}

/// One edge for each band of runs, at the centre of its strongest ones.
fn thinned(mut runs: Vec<Edge>) -> Vec<Edge> {
    runs.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    let mut edges: Vec<Edge> = Vec::new();
    for run in runs {
        let is_same =
            |edge: &&mut Edge| (edge.at - run.at).abs() < 2.6 && edge.span.resembles(run.span);
        match edges.iter_mut().find(is_same) {
            Some(edge) => {
                edge.strength += run.strength;
                edge.at += (run.at - edge.at) * run.strength / edge.strength;
            }
            None => edges.push(run),
        }
    }
    edges
}

fn keep_longest(edges: &mut Vec<Edge>, count: usize) {
    edges.sort_by(|a, b| b.span.length().total_cmp(&a.span.length()));
    edges.truncate(count);
}
