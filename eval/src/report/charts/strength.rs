//! Mean score against the time that a move takes.

use super::axis::Axis;
use super::canvas::{Frame, picture};
use super::{HEIGHT, Look, WIDTH};
use crate::Summary;

pub fn chart(agents: &[(&Summary, Look)]) -> String {
    // A move can be quicker than the clock, and zero has no place on a logarithmic axis.
    let seconds = |agent: &Summary| agent.move_seconds.mean.max(1e-9);
    let times = Axis::times(agents.iter().map(|(agent, _)| seconds(agent)));
    // Over a few games an interval can reach to zero or below, and is then cut off.
    let scores = agents.iter().flat_map(|(Summary { score, .. }, _)| {
        [score.ci95[0].max(score.mean / 2.0), score.mean, score.ci95[1]]
    });
    let frame = Frame::new(WIDTH, HEIGHT, times, Axis::scores(&scores.collect::<Vec<_>>()));
    picture(WIDTH, HEIGHT, |canvas| {
        frame.draw(canvas, "mean time per move", "mean score");
        for &(agent, look) in agents {
            let pixel = |score: f64| frame.pixel(seconds(agent), score);
            let [low, high] = agent.score.ci95;
            if low.is_finite() && high.is_finite() {
                canvas.whisker(pixel(low), pixel(high), look);
            }
            canvas.marker(pixel(agent.score.mean), look);
        }
    })
}
