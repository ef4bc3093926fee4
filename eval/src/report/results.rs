//! Which of a report's numbers are shown, in every output format.

use super::intervals::{or_dash, rate_with_ends, signed, with_ends, with_interval};
use super::stages::{self, Staged};
use super::{Part, Section, Style, Table};
use crate::numbers::{duration, grouped, percent};
use crate::{Estimate, Report, Standing, Summary};

const MOST_TILES: usize = 8;

pub fn heading(report: &Report) -> String {
    let mut heading = format!("{}, games {}", report.size, report.game_range);
    if let Some(board) = report.start {
        heading += &format!(", from {}", board.to_line());
    }
    if let Some(boards) = report.starts {
        let (played, all) = (report.game_range.count(), grouped(boards as f64));
        heading += &match played < boards as u64 {
            true => format!(", from {} of {all} positions", grouped(played as f64)),
            false => format!(", from {all} positions"),
        };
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

/// The tiles that tell the agents apart: the largest ones reached, and always the one asked for.
pub fn tiles(report: &Report) -> Vec<u64> {
    let rates = |tile: u64| report.agents.iter().map(move |agent| agent.rate(tile));
    let telling = |&tile: &u64| {
        rates(tile).any(|rate| rate > 0.0) && rates(2 * tile).any(|rate| rate < 0.995)
    };
    let mut tiles: Vec<u64> =
        (2..62).rev().map(|rank| 1 << rank).filter(telling).take(MOST_TILES).collect();
    tiles.push(report.goal_tile);
    if let Some(last) = report.stop_at {
        tiles.retain(|&tile| tile < last);
        tiles.push(last);
    }
    tiles.sort_unstable();
    tiles.dedup();
    tiles
}

fn named(agents: &[&Summary]) -> Table {
    let mut table = Table::default();
    table.column("agent", agents, |agent| agent.agent.clone());
    table
}

fn score(agent: &Summary) -> Estimate {
    Estimate::new(agent.score.mean, agent.score.ci95)
}

fn mean_score(agent: &Summary) -> String {
    with_interval(score(agent), grouped)
}

fn rate(agent: &Summary, tile: u64) -> Estimate {
    let rate = agent.reach.get(&tile).copied().unwrap_or_else(|| crate::Rate::new(0, agent.games));
    Estimate::new(rate.rate, rate.ci95)
}

/// A terminal has no room for the intervals.
fn rate_cell(agent: &Summary, tile: u64, style: Style) -> String {
    if style == Style::Text { percent(agent.rate(tile)) } else { rate_with_ends(rate(agent, tile)) }
}

fn all_tiles(reports: &[&Report]) -> Vec<u64> {
    let mut all: Vec<u64> = reports.iter().flat_map(|report| tiles(report)).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// One row for each report and agent, in plain numbers.
pub fn numbers(reports: &[&Report]) -> Table {
    let mut rows: Vec<(&Report, usize, &Standing, &Summary)> = Vec::new();
    for &report in reports {
        let ranking = (1..).zip(&report.comparison.ranking);
        rows.extend(ranking.map(|(rank, row)| (report, rank, row, &report.agents[row.index])));
    }
    let mut table = Table::default();
    table.column("agent", &rows, |(.., agent)| agent.agent.clone());
    table.column("size", &rows, |(report, ..)| report.size.to_string());
    table.column("rank", &rows, |(_, rank, ..)| rank.to_string());
    table.column("games", &rows, |(.., agent)| agent.games.to_string());
    table.estimate_columns("score", &rows, |(.., agent)| Some(score(agent)));
    table.column("median", &rows, |(.., agent)| agent.score.median.to_string());
    table.column("max", &rows, |(.., agent)| agent.score.max.to_string());
    table.estimate_columns("behind_best", &rows, |(_, _, row, _)| row.behind_best);
    table.estimate_columns("ahead_of_next", &rows, |(_, _, row, _)| row.ahead_of_next);
    for tile in all_tiles(reports) {
        table.estimate_columns(&format!("reach_{tile}"), &rows, |(report, .., agent)| {
            report.stop_at.is_none_or(|last| tile <= last).then(|| rate(agent, tile))
        });
    }
    table.column("move_seconds", &rows, |(.., agent)| agent.move_seconds.mean.to_string());
    table
}

/// One row for each board and agent, as a site publishes the strength of its hint.
pub fn by_size(sections: &[Section], style: Style) -> String {
    let all: Vec<&Report> = sections.iter().map(|section| &section.report).collect();
    if style == Style::Csv {
        return numbers(&all).csv();
    }
    let rows =
        all.iter().flat_map(|&report| report.agents.iter().map(move |agent| (report, agent)));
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
    for tile in all_tiles(&all) {
        strength.column(tile.to_string(), &rows, |(report, agent)| {
            let is_played_to = report.stop_at.is_none_or(|last| tile <= last);
            or_dash(is_played_to.then_some(tile), |tile| rate_cell(agent, tile, style))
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
    let mut parts = vec![Part::Table(strength), Part::Table(pace)];
    for report in all {
        let players = staged(&report.agents);
        let by_stage = [stages::survival(&players, style), stages::risks(&players)].concat();
        parts.extend(by_stage.first().map(|_| Part::Title(report.size.to_string())));
        parts.extend(by_stage);
    }
    parts.push(Part::Remark("± is a 95% interval.".to_owned()));
    style.write(&parts)
}

/// The tables, with the best agent first, and the conclusion.
pub fn parts(report: &Report, style: Style) -> Vec<Part> {
    let comparison = &report.comparison;
    let agents: Vec<&Summary> =
        comparison.ranking.iter().map(|row| &report.agents[row.index]).collect();
    let (agents, goal) = (&agents[..], report.goal_tile);
    let points = |rate: f64| format!("{:.1}", 100.0 * rate);

    let mut strength = named(agents);
    strength.column("mean score", agents, |agent| mean_score(agent));
    strength.column("median", agents, |agent| grouped(agent.score.median));
    strength.column("max", agents, |agent| grouped(agent.score.max as f64));
    for tile in tiles(report) {
        strength.column(tile.to_string(), agents, |agent| rate_cell(agent, tile, style));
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
    pace.column("mean move", agents, |agent| duration(agent.move_seconds.mean));
    pace.column("99th pct.", agents, |agent| duration(agent.move_seconds.p99));
    pace.column("worst", agents, |agent| duration(agent.move_seconds.worst));
    pace.column("cut short", agents, |agent| agent.truncated.to_string());
    if agents.iter().any(|agent| agent.illegal > 0) {
        pace.column("illegal", agents, |agent| agent.illegal.to_string());
    }

    let mut leads = named(agents);
    leads.lead_columns(comparison);

    let mut against = named(agents);
    if agents.len() > 1 {
        against.column("score against first given", agents, |agent| {
            or_dash(agent.difference, |paired| signed(paired.score))
        });
        let tile = report.stop_at.unwrap_or(goal);
        against.column(format!("{tile} against first given (% points)"), agents, |agent| {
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
    let shown = |tables: [Table; 2]| {
        tables.into_iter().filter(|table| table.rows[0].len() > 1).map(Part::Table)
    };
    let players = staged(agents.iter().copied());
    let mut parts: Vec<Part> =
        report.equal_time.iter().map(|found| Part::Remark(found.text())).collect();
    parts.extend(shown([strength, pace]));
    parts.extend(stages::survival(&players, style));
    parts.extend(stages::risks(&players));
    parts.extend(shown([against, leads]));
    parts.extend(comparison.conclusion.clone().map(Part::Remark));
    parts
}

pub fn staged<'a>(agents: impl IntoIterator<Item = &'a Summary>) -> Vec<Staged<'a>> {
    let staged = |agent: &'a Summary| Staged {
        name: &agent.agent,
        stages: &agent.stages,
        table: agent.table,
    };
    agents.into_iter().map(staged).collect()
}
