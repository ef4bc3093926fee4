//! A histogram of final scores for each agent, one under another on a shared axis.

use plotters::style::Color;

use super::axis::Axis;
use super::canvas::{Frame, INK, picture};
use super::{HEIGHT, Look, WIDTH};
use crate::{Scores, Summary};

/// Fine enough to show the lump that each largest tile makes.
const BINS: usize = 84;
const LEAST_ROW_HEIGHT: i32 = 48;
const NAME_HEIGHT: i32 = 24;

fn histogram(scores: &Scores, axis: &Axis) -> [u64; BINS] {
    let mut bins = [0; BINS];
    for (&score, count) in &scores.counts {
        let bin = (axis.place(score as f64) * BINS as f64) as usize;
        bins[bin.min(BINS - 1)] += count;
    }
    bins
}

pub fn chart(agents: &[(&Summary, Look)]) -> String {
    let scores = agents.iter().flat_map(|(agent, _)| agent.score.counts.keys());
    let axis = Axis::scores(&scores.map(|&score| score as f64).collect::<Vec<_>>());
    let rows = agents.len().max(1) as i32;
    let height = HEIGHT.max(rows * LEAST_ROW_HEIGHT + Frame::FOOT);
    let frame = Frame::new(WIDTH, height, axis, Axis::linear(0.0, 1.0, Vec::new()));
    let width = frame.right - frame.left;
    let edge = |bin: usize| frame.left + width * bin as i32 / BINS as i32;
    let row_edge = |row: i32| frame.top + (frame.bottom - frame.top) * row / rows;

    picture(WIDTH, height, |canvas| {
        frame.draw(canvas, "final score", "");
        for (row, &(agent, look)) in (0..).zip(agents) {
            let (top, floor) = (row_edge(row) + NAME_HEIGHT, row_edge(row + 1));
            let bins = histogram(&agent.score, &frame.x);
            let peak = bins.into_iter().max().unwrap_or(0).max(1);
            let steps = bins.into_iter().enumerate().flat_map(|(bin, count)| {
                // Rounded up, so that a single game still shows.
                let rise = (count as f64 / peak as f64 * f64::from(floor - top)).ceil() as i32;
                [(edge(bin), floor - rise), (edge(bin + 1), floor - rise)]
            });
            let base = [(frame.right, floor), (frame.left, floor)];
            canvas.area(steps.chain(base), look.colour().mix(0.8));
            canvas.line(base, look.colour().mix(0.5), 1);
            let (median, _) = frame.pixel(agent.score.median, 0.0);
            canvas.line([(median, top - 2), (median, floor)], INK, 1);
            canvas.key(&agent.agent, look, (frame.left, top - 11), width);
        }
    })
}
