//! Curves in bands: the mean of several seeds between the lowest and the highest, or a rate in its interval.

use plotters::prelude::{Color, DrawingBackend};

use super::axis::Axis;
use super::canvas::{Canvas, Frame, picture};
use super::{HEIGHT, Look, WIDTH};
use crate::Estimate;

/// The titles of the axes of survival by stage.
pub const SURVIVAL: (&str, &str) = ("tile sum", "games that survive the stage");

/// One setting's curves.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    pub(in crate::report) name: String,
    /// A place along the run, with the lowest, the mean and the highest value there.
    points: Vec<(f64, [f64; 3])>,
}

/// The value on the straight line between the logged points around `x`.
fn value_at(curve: &[(f64, f64)], x: f64) -> f64 {
    let after = curve.partition_point(|point| point.0 < x).min(curve.len() - 1);
    let ((from, low), (to, high)) = (curve[after.saturating_sub(1)], curve[after]);
    if to <= from { high } else { low + (high - low) * (x - from) / (to - from) }
}

impl Band {
    /// The band over the stretch that all curves cover. Runs that logged only once, at their ends,
    /// share no stretch, and make a single point.
    pub fn across(
        name: String,
        curves: impl IntoIterator<Item = impl IntoIterator<Item = (f64, f64)>>,
    ) -> Band {
        let is_finite = |(x, y): &(f64, f64)| x.is_finite() && y.is_finite();
        let curves = curves.into_iter().map(|curve| curve.into_iter().filter(is_finite).collect());
        let curves: Vec<Vec<(f64, f64)>> =
            curves.filter(|curve: &Vec<_>| !curve.is_empty()).collect();
        let Some(last) = curves.iter().map(|curve| curve[curve.len() - 1].0).reduce(f64::min)
        else {
            return Band { name, points: Vec::new() };
        };
        let first = curves.iter().map(|curve| curve[0].0).fold(f64::MIN, f64::max).min(last);
        let mut places: Vec<f64> =
            curves[0].iter().map(|point| point.0.clamp(first, last)).collect();
        places.dedup();
        let point = |x: f64| {
            let values = || curves.iter().map(|curve| value_at(curve, x));
            let (low, high) =
                (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
            (x, [low, values().sum::<f64>() / curves.len() as f64, high])
        };
        Band { points: places.into_iter().map(point).collect(), name }
    }

    /// A step for each stage, given its first tile sum, the next stage's, and its survival.
    pub fn of_stages(
        name: String,
        stages: impl IntoIterator<Item = (u64, Option<u64>, Estimate)>,
    ) -> Band {
        let step =
            |(from, to, Estimate { mean, ci95: [low, high] }): (u64, Option<u64>, Estimate)| {
                let to = to.map_or(2.0 * from.max(1) as f64, |to| to as f64);
                // A logarithmic axis has no zero.
                let from = if from == 0 { to / 2.0 } else { from as f64 };
                [from, to].map(|sum| (sum, [low, mean, high]))
            };
        Band { name, points: stages.into_iter().flat_map(step).collect() }
    }

    /// A curve through estimates, each at its place and in its interval.
    pub fn of_estimates(name: String, points: impl IntoIterator<Item = (f64, Estimate)>) -> Band {
        let point =
            |(x, Estimate { mean, ci95: [low, high] }): (f64, Estimate)| (x, [low, mean, high]);
        Band { name, points: points.into_iter().map(point).collect() }
    }

    /// Whether it has no point.
    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }
}

/// The places of all points, and their lowest and highest values.
pub fn extents(bands: &[(&Band, Look)]) -> (Vec<f64>, Vec<f64>) {
    let points = bands.iter().flat_map(|(band, _)| &band.points);
    points.flat_map(|&(x, [low, _, high])| [(x, low), (x, high)]).unzip()
}

pub fn draw(canvas: &mut Canvas<impl DrawingBackend>, frame: &Frame, bands: &[(&Band, Look)]) {
    for &(band, look) in bands {
        let edge = |which: usize| {
            band.points.iter().map(move |(x, values)| frame.pixel(*x, values[which]))
        };
        if !edge(0).eq(edge(2)) {
            canvas.area(edge(0).chain(edge(2).rev()), look.colour().mix(0.2));
        }
        canvas.line(edge(1), look.colour(), 2);
        edge(1).next_back().into_iter().for_each(|end| canvas.marker(end, look));
    }
}

pub fn chart(bands: &[(&Band, Look)]) -> String {
    let (moves, scores) = extents(bands);
    let frame = Frame::new(WIDTH, HEIGHT, Axis::counts(moves), Axis::counts(scores));
    picture(WIDTH, HEIGHT, |canvas| {
        frame.draw(canvas, "moves trained on", "mean score");
        draw(canvas, &frame, bands);
    })
}

pub fn survival_chart(bands: &[(&Band, Look)]) -> String {
    let frame = Frame::new(WIDTH, HEIGHT, Axis::doublings(extents(bands).0), Axis::shares());
    picture(WIDTH, HEIGHT, |canvas| {
        frame.draw(canvas, SURVIVAL.0, SURVIVAL.1);
        draw(canvas, &frame, bands);
    })
}

#[test]
fn a_band_spans_the_seeds_where_all_have_a_score() {
    let one = vec![(0.0, 0.0), (250.0, 250.0), (400.0, 400.0)];
    let other = vec![(100.0, 300.0), (200.0, 300.0), (300.0, 100.0)];
    let band = Band::across(String::new(), [one, other, Vec::new()]);
    let expected = [
        (100.0, [100.0, 200.0, 300.0]),
        (250.0, [200.0, 225.0, 250.0]),
        (300.0, [100.0, 200.0, 300.0]),
    ];
    assert_eq!(band.points, expected);
    let ends = Band::across(String::new(), [[(10.0, 1.0)], [(20.0, 3.0)]]);
    assert_eq!(ends.points, [(10.0, [1.0, 2.0, 3.0])]);
}
