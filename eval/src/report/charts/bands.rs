//! Learning curves over several seeds: their mean, in a band from the lowest to the highest.

use plotters::style::Color;

use super::axis::Axis;
use super::canvas::{Frame, picture};
use super::{HEIGHT, Look, WIDTH};

const POINTS: u64 = 100;

/// One setting's curves.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    pub(in crate::report) name: String,
    /// Moves trained on, with the lowest, the mean and the highest score.
    points: Vec<(f64, [f64; 3])>,
}

/// The score on the straight line between the logged points around `moves`.
fn score_at(curve: &[(u64, f64)], moves: u64) -> f64 {
    let after = curve.partition_point(|point| point.0 < moves).min(curve.len() - 1);
    let ((from, low), (to, high)) = (curve[after.saturating_sub(1)], curve[after]);
    if to <= from { high } else { low + (high - low) * (moves - from) as f64 / (to - from) as f64 }
}

impl Band {
    /// The band over the stretch of moves that all curves cover. Runs that logged only once, at
    /// their ends, share no stretch, and make a single point.
    pub fn across(name: String, curves: &[&[(u64, f64)]]) -> Band {
        let curves: Vec<_> = curves.iter().filter(|curve| !curve.is_empty()).collect();
        let Some(last) = curves.iter().map(|curve| curve[curve.len() - 1].0).min() else {
            return Band { name, points: Vec::new() };
        };
        let first = curves.iter().map(|curve| curve[0].0).fold(0, u64::max).min(last);
        let point = |step: u64| {
            let moves = first + (last - first) * step / POINTS;
            let scores = || curves.iter().map(|curve| score_at(curve, moves));
            let (low, high) = (scores().fold(f64::MAX, f64::min), scores().fold(0.0, f64::max));
            (moves as f64, [low, scores().sum::<f64>() / curves.len() as f64, high])
        };
        Band { points: (0..=POINTS).map(point).collect(), name }
    }
}

pub fn chart(bands: &[(&Band, Look)]) -> String {
    let points = || bands.iter().flat_map(|(band, _)| &band.points);
    let moves = Axis::counts(points().map(|point| point.0));
    let frame = Frame::new(WIDTH, HEIGHT, moves, Axis::counts(points().map(|point| point.1[2])));
    picture(WIDTH, HEIGHT, |canvas| {
        frame.draw(canvas, "moves trained on", "mean score");
        for &(band, look) in bands {
            let frame = &frame;
            let edge = |which: usize| {
                band.points.iter().map(move |(moves, scores)| frame.pixel(*moves, scores[which]))
            };
            canvas.area(edge(0).chain(edge(2).rev()), look.colour().mix(0.2));
            canvas.line(edge(1), look.colour(), 2);
            edge(1).next_back().into_iter().for_each(|end| canvas.marker(end, look));
        }
    })
}

#[test]
fn a_band_spans_the_seeds_where_all_have_a_score() {
    let (one, other) = ([(0, 0.0), (400, 400.0)], [(100, 300.0), (200, 300.0), (300, 100.0)]);
    let band = Band::across(String::new(), &[&one, &other, &[]]);
    let expected = [(100.0, [100.0, 200.0, 300.0]), (250.0, [200.0, 225.0, 250.0])];
    assert_eq!([band.points[0], band.points[75]], expected);
    assert_eq!(band.points[100], (300.0, [100.0, 200.0, 300.0]));
    let ends = Band::across(String::new(), &[&[(10, 1.0)], &[(20, 3.0)]]);
    assert_eq!(ends.points[0], (10.0, [1.0, 2.0, 3.0]));
}
