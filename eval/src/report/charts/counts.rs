//! Counts as upright bars.

use super::axis::Axis;
use super::canvas::{Frame, picture};
use super::{Look, WIDTH};

const HEIGHT: i32 = 240;
/// The characters that fit under the frame, with the gaps between labels.
const ROOM: usize = 46;

/// Named counts, for one chart.
#[derive(Clone, Debug)]
pub struct Counts {
    /// What is counted.
    pub title: &'static str,
    /// From the left.
    pub bars: Vec<(String, f64)>,
}

impl Counts {
    /// The sum of the bars.
    pub fn total(&self) -> f64 {
        self.bars.iter().map(|bar| bar.1).sum()
    }
}

pub fn chart(Counts { bars, .. }: &Counts) -> String {
    let longest = bars.iter().map(|bar| bar.0.len()).max().unwrap_or(0);
    let stride = (bars.len() * (longest + 1)).div_ceil(ROOM).max(1);
    let labelled = bars.iter().enumerate().rev().step_by(stride);
    let labels = labelled.map(|(place, bar)| (place as f64, bar.0.clone())).collect();
    let x = Axis::linear(-0.6, bars.len() as f64 - 0.4, labels);
    let frame = Frame::new(WIDTH, HEIGHT, x, Axis::counts(bars.iter().map(|bar| bar.1)));
    picture(WIDTH, HEIGHT, |canvas| {
        frame.draw(canvas, "", "");
        for (place, &(_, count)) in bars.iter().enumerate() {
            let [left, right] = [-0.35, 0.35].map(|side| place as f64 + side);
            canvas.block(frame.pixel(left, count), frame.pixel(right, 0.0), Look(0).colour());
        }
    })
}
