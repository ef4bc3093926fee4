//! The share of games that reach each tile.

use std::ops::RangeInclusive;

use plotters::style::Color;

use super::axis::Axis;
use super::canvas::{Frame, picture};
use super::{HEIGHT, Look, WIDTH};
use crate::{Report, Summary};

/// From the last tile that every game reached to the goal or the largest seen.
fn ranks(report: &Report) -> RangeInclusive<u32> {
    let rates = |rank: u32| report.agents.iter().map(move |agent| agent.rate(1 << rank));
    let largest = (2..62).rfind(|&rank| rates(rank).any(|rate| rate > 0.0));
    let last = largest.unwrap_or(2).max(report.goal_tile.ilog2());
    let first = (2..last).rfind(|&rank| rates(rank).all(|rate| rate == 1.0));
    first.unwrap_or(2)..=last
}

fn tile_axis(ranks: RangeInclusive<u32>) -> Axis {
    let count = ranks.clone().count();
    let label = |rank: u32| match rank {
        20.. => format!("{}M", 1u64 << (rank - 20)),
        10.. if count > 7 => format!("{}K", 1 << (rank - 10)),
        _ => (1 << rank).to_string(),
    };
    let (low, high) = (f64::from(*ranks.start()) - 0.5, f64::from(*ranks.end()) + 0.5);
    let labelled = ranks.step_by(count.div_ceil(13));
    Axis::linear(low, high, labelled.map(|rank| (rank.into(), label(rank))).collect())
}

pub fn chart(report: &Report, agents: &[(&Summary, Look)]) -> String {
    let ranks = ranks(report);
    let frame = Frame::new(WIDTH, HEIGHT, tile_axis(ranks.clone()), Axis::shares());
    let spacing = (0.45 / agents.len() as f64).min(0.1);
    picture(WIDTH, HEIGHT, |canvas| {
        frame.draw(canvas, "tile", "games that reach it");
        for (nth, &(agent, look)) in agents.iter().enumerate() {
            // Side by side, so that equal rates do not hide each other.
            let shift = spacing * (nth as f64 - (agents.len() - 1) as f64 / 2.0);
            let pixel = |rank: u32, rate: f64| frame.pixel(f64::from(rank) + shift, rate);
            let mut points = Vec::new();
            for rank in ranks.clone() {
                let Some(found) = agent.reach.get(&(1 << rank)) else { break };
                points.push(pixel(rank, found.rate));
                // All but the last of the certain tiles would only crowd the top edge.
                if agent.rate(2 << rank) < 1.0 {
                    canvas.whisker(pixel(rank, found.ci95[0]), pixel(rank, found.ci95[1]), look);
                    canvas.marker(pixel(rank, found.rate), look);
                }
                if found.rate == 0.0 {
                    break;
                }
            }
            canvas.line(points, look.colour().mix(0.85), 2);
        }
    })
}
