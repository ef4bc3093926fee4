//! Curves as a picture of their own, with a legend.

use plotters::prelude::DrawingBackend;

use super::Look;
use super::axis::Axis;
use super::bands::{Band, SURVIVAL, draw, extents};
use super::canvas::{Canvas, Frame, picture, png};

const WIDTH: i32 = 720;
const HEIGHT: i32 = 380;
const KEY_HEIGHT: i32 = 20;

/// A chart of curves, on white.
///
/// ```
/// use g2048_eval::report::{Band, Figure};
///
/// let band = Band::across("TD".to_owned(), [[(0.0, 10.0), (5.0, 30.0)]]);
/// assert!(Figure::new("episodes", "score", vec![band]).svg().contains("TD"));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// What the level axis measures.
    pub x: String,
    /// What the upright axis measures.
    pub y: String,
    /// The curves.
    pub bands: Vec<Band>,
    /// Whether the values are shares, and the upright axis runs from 0% to 100%.
    pub shares: bool,
    /// Whether the level axis is logarithmic.
    pub log_x: bool,
    is_by_stage: bool,
}

impl Figure {
    /// With even axes from zero.
    pub fn new(x: &str, y: &str, bands: Vec<Band>) -> Figure {
        Figure {
            x: x.to_owned(),
            y: y.to_owned(),
            bands,
            shares: false,
            log_x: false,
            is_by_stage: false,
        }
    }

    /// Survival against the tile sum, for bands [of stages](Band::of_stages).
    pub fn survival(bands: Vec<Band>) -> Figure {
        Figure { shares: true, is_by_stage: true, ..Figure::new(SURVIVAL.0, SURVIVAL.1, bands) }
    }

    /// As an SVG file.
    pub fn svg(&self) -> String {
        picture(WIDTH, self.height(), |canvas| self.draw(canvas))
    }

    /// The same picture as a PNG file.
    pub fn png(&self) -> Vec<u8> {
        png(WIDTH, self.height(), |canvas| self.draw(canvas))
    }

    fn height(&self) -> i32 {
        HEIGHT + KEY_HEIGHT * self.bands.len() as i32 + 10
    }

    fn draw(&self, canvas: &mut Canvas<impl DrawingBackend>) {
        let bands: Vec<_> = self.bands.iter().zip((0..).map(Look)).collect();
        let (places, values) = extents(&bands);
        let x = match (self.is_by_stage, self.log_x) {
            (true, _) => Axis::doublings(places),
            (_, true) => Axis::logarithmic(places),
            _ => Axis::amounts(places),
        };
        let y = if self.shares { Axis::shares() } else { Axis::amounts(values) };
        let frame = Frame::new(WIDTH, HEIGHT, x, y);
        frame.draw(canvas, &self.x, &self.y);
        draw(canvas, &frame, &bands);
        for (row, &(band, look)) in (0..).zip(&bands) {
            let place = (frame.left, HEIGHT + KEY_HEIGHT * row + 10);
            canvas.key(&band.name, look, place, frame.right - frame.left);
        }
    }
}
