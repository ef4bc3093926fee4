//! Which of a report's numbers are shown, in every output format.

use super::Table;
use super::numbers::{duration, grouped, percent};
use crate::{Estimate, Report, Summary};

const MOST_TILES: usize = 8;

pub fn heading(report: &Report) -> String {
    let mut heading = format!("{}, games {}", report.size, report.game_range);
    if let Some(board) = report.start {
        heading += &format!(", from {}", board.to_line());
    }
    if let Some(tile) = report.stop_at {
        heading += &format!(", stopped at {tile}");
    }
    if report.agents.iter().any(|agent| agent.truncated > agent.stopped) {
        heading += &format!(", at most {} moves", grouped(report.max_moves as f64));
    }
    if !report.spawns.is_twos_and_fours() {
        heading += &format!(", new tiles {}", report.spawns);
    } else if report.four_probability != 0.1 {
        heading += &format!(", chance of a 4 {}", report.four_probability);
    }
    heading + " (± is a 95% interval)"
}

pub fn reach(agent: &Summary, tile: u64) -> f64 {
    agent.reach.get(&tile).map_or(0.0, |reach| reach.rate)
}

/// The tiles that tell the agents apart: the largest ones reached, and always the goal.
pub fn tiles(report: &Report) -> Vec<u64> {
    let rates = |tile: u64| report.agents.iter().map(move |agent| reach(agent, tile));
    let telling = |&tile: &u64| {
        rates(tile).any(|rate| rate > 0.0) && rates(2 * tile).any(|rate| rate < 0.995)
    };
    let mut tiles: Vec<u64> =
        (2..62).rev().map(|rank| 1 << rank).filter(telling).take(MOST_TILES).collect();
    tiles.push(report.goal_tile);
    tiles.sort_unstable();
    tiles.dedup();
    tiles
}

/// Games that all gave one result show no interval, and one that rounds to nothing shows a bound.
fn with_interval(estimate: Estimate, write: impl Fn(f64) -> String) -> String {
    let (mean, half) = (write(estimate.mean), estimate.ci95[1] - estimate.mean);
    match write(half).as_str() {
        _ if half.is_nan() || half == 0.0 => mean,
        "0" => format!("{mean} ± <1"),
        "0.0" => format!("{mean} ± <0.1"),
        half => format!("{mean} ± {half}"),
    }
}

fn signed(estimate: Estimate, write: impl Fn(f64) -> String) -> String {
    format!("{}{}", if estimate.mean > 0.0 { "+" } else { "" }, with_interval(estimate, write))
}

/// A difference of rates has a lopsided interval, which is given by its ends.
fn with_ends(Estimate { mean, ci95: [low, high] }: Estimate) -> String {
    let places = if high - low < 0.002 { 3 } else { 1 };
    let [mean, low, high] = [mean, low, high].map(|rate| format!("{:+.places$}", 100.0 * rate));
    format!("{mean} ({low} to {high})")
}

fn or_dash<T>(value: Option<T>, write: impl Fn(T) -> String) -> String {
    value.map_or("-".to_owned(), write)
}

fn named(agents: &[Summary]) -> Table {
    let mut table = Table::default();
    table.column("agent", agents, |agent| agent.agent.clone());
    table
}

fn mean_score(agent: &Summary) -> String {
    with_interval(Estimate { mean: agent.score.mean, ci95: agent.score.ci95 }, grouped)
}

/// One row for each board and agent, as a site publishes the strength of its hint.
pub fn by_size(reports: &[Report]) -> [Table; 2] {
    let rows =
        reports.iter().flat_map(|report| report.agents.iter().map(move |agent| (report, agent)));
    let rows: Vec<(&Report, &Summary)> = rows.collect();
    let mut strength = Table::default();
    strength.column("board and agent", &rows, |(report, agent)| {
        format!("{} {}", report.size, agent.agent)
    });
    let mut pace = strength.clone();

    strength.column("games", &rows, |(report, _)| report.game_range.to_string());
    strength.column("mean score", &rows, |(_, agent)| mean_score(agent));
    strength.column("median", &rows, |(_, agent)| grouped(agent.score.median));
    strength.column("max", &rows, |(_, agent)| grouped(agent.score.max as f64));
    let mut all_tiles: Vec<u64> = reports.iter().flat_map(tiles).collect();
    all_tiles.sort_unstable();
    all_tiles.dedup();
    for tile in all_tiles {
        strength.column(tile.to_string(), &rows, |(report, agent)| {
            let is_played_to = report.stop_at.is_none_or(|last| tile <= last);
            or_dash(is_played_to.then(|| reach(agent, tile)), percent)
        });
    }

    let firsts: Vec<_> = rows.iter().map(|(_, agent)| agent.first_goal).collect();
    pace.column("goal", &rows, |(report, _)| report.goal_tile.to_string());
    pace.column("moves to it", &firsts, |first| or_dash(*first, |first| grouped(first.moves)));
    pace.column("fewest", &firsts, |first| {
        or_dash(*first, |first| grouped(first.fewest_moves as f64))
    });
    pace.column("score at it", &firsts, |first| or_dash(*first, |first| grouped(first.score)));
    pace.column("a move", &rows, |(_, agent)| duration(agent.move_seconds.mean));
    pace.column("seconds a game", &rows, |(_, agent)| {
        format!("{:.2}", agent.move_seconds.mean * agent.moves as f64 / agent.games as f64)
    });
    pace.column("stopped at", &rows, |(report, _)| {
        or_dash(report.stop_at, |tile| tile.to_string())
    });
    pace.column("cut short", &rows, |(_, agent)| agent.truncated.to_string());
    [strength, pace]
}

pub fn tables(report: &Report) -> Vec<Table> {
    let (agents, goal) = (&report.agents[..], report.goal_tile);
    let points = |rate: f64| format!("{:.1}", 100.0 * rate);

    let mut strength = named(agents);
    strength.column("mean score", agents, mean_score);
    strength.column("median", agents, |agent| grouped(agent.score.median));
    strength.column("max", agents, |agent| grouped(agent.score.max as f64));
    for tile in tiles(report) {
        strength.column(tile.to_string(), agents, |agent| percent(reach(agent, tile)));
    }

    let mut pace = named(agents);
    pace.column(format!("moves to {goal}"), agents, |agent| {
        or_dash(agent.first_goal, |first| grouped(first.moves))
    });
    pace.column(format!("score at {goal}"), agents, |agent| {
        or_dash(agent.first_goal, |first| grouped(first.score))
    });
    if agents.iter().any(|agent| agent.training_moves.is_some()) {
        pace.column("training moves", agents, |agent| {
            or_dash(agent.training_moves, |moves| grouped(moves as f64))
        });
    }
    pace.column("median move", agents, |agent| duration(agent.move_seconds.median));
    pace.column("99th pct.", agents, |agent| duration(agent.move_seconds.p99));
    pace.column("worst", agents, |agent| duration(agent.move_seconds.worst));
    pace.column("cut short", agents, |agent| agent.truncated.to_string());
    if agents.iter().any(|agent| agent.illegal > 0) {
        pace.column("illegal", agents, |agent| agent.illegal.to_string());
    }

    let mut against = named(agents);
    if agents.len() > 1 {
        against.column("score against first", agents, |agent| {
            or_dash(agent.difference, |paired| signed(paired.score, grouped))
        });
        against.column(format!("{goal} against first (% points, 95% interval)"), agents, |agent| {
            or_dash(agent.difference, |paired| with_ends(paired.goal_rate))
        });
    }
    match report.exact_goal.as_deref().zip(report.exact_value) {
        Some(("score", value)) => {
            against.column(format!("loss against perfect {}", grouped(value)), agents, |agent| {
                or_dash(agent.loss, |loss| with_interval(loss, |points| format!("{points:.1}")))
            })
        }
        Some((tile, value)) => {
            let title = format!("loss against perfect {} for {tile} (% points)", percent(value));
            against.column(title, agents, |agent| {
                or_dash(agent.loss, |loss| with_interval(loss, points))
            });
        }
        None => {}
    }
    [strength, pace, against].into_iter().filter(|table| table.rows[0].len() > 1).collect()
}
