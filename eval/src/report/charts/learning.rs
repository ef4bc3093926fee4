//! Mean score against the moves trained on.

use super::axis::Axis;
use super::canvas::{Canvas, Frame, picture};
use super::{HEIGHT, Look, WIDTH};

/// How a run's score rose.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// Its label. In a report, the name of the agent that the run made.
    pub name: String,
    /// Moves trained on, and the mean score by then.
    pub points: Vec<(u64, f64)>,
}

impl Curve {
    fn finite_points(&self) -> impl Iterator<Item = (f64, f64)> {
        let finite = self.points.iter().filter(|(_, score)| score.is_finite());
        finite.map(|&(moves, score)| (moves as f64, score))
    }
}

fn draw(canvas: &mut Canvas, width: i32, height: i32, curves: &[(&Curve, Look)]) {
    let points = || curves.iter().flat_map(|(curve, _)| curve.finite_points());
    let moves = Axis::counts(points().map(|(moves, _)| moves));
    let scores = Axis::counts(points().map(|(_, score)| score));
    let frame = Frame::new(width, height, moves, scores);
    frame.draw(canvas, "moves trained on", "mean score");
    for &(curve, look) in curves {
        let pixels = || curve.finite_points().map(|(moves, score)| frame.pixel(moves, score));
        canvas.line(pixels(), look.colour(), 2);
        if let Some(end) = pixels().last() {
            canvas.marker(end, look);
        }
    }
}

pub fn chart(curves: &[(&Curve, Look)]) -> String {
    picture(WIDTH, HEIGHT, |canvas| draw(canvas, WIDTH, HEIGHT, curves))
}

/// The learning curves as an SVG file of their own, on white and with a legend.
pub fn learning_curves_svg(curves: &[Curve]) -> String {
    let (width, height, margin, key_height) = (720, 380, 46, 20);
    let curves: Vec<_> = curves.iter().zip((0..).map(Look)).collect();
    picture(width, height + key_height * curves.len() as i32 + 10, |canvas| {
        draw(canvas, width, height, &curves);
        for (row, &(curve, look)) in (0..).zip(&curves) {
            let place = (margin, height + key_height * row + 10);
            canvas.key(&curve.name, look, place, width - 2 * margin);
        }
    })
}
