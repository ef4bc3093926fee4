//! Survival by stage, and what endgame tables say of each, as tables.

use super::intervals::{or_dash, rate_with_ends, with_interval};
use super::{Part, Style, Table};
use crate::numbers::{grouped, percent};
use crate::{Stage, TableRisk};

/// A terminal has room for the intervals of this many players.
const ROOM: usize = 3;

/// One player's stages, and the tables' sums over whole games.
#[derive(Clone, Copy)]
pub struct Staged<'a> {
    pub name: &'a str,
    pub stages: &'a [Stage],
    pub table: Option<TableRisk>,
}

pub fn label(stage: &Stage) -> String {
    match stage.to_sum {
        Some(to) => format!("{}-{to}", stage.from_sum),
        None => format!("{} up", stage.from_sum),
    }
}

/// Adds a column of survivors, for a table that has a row for each of the `stages`.
pub fn survival_column(table: &mut Table, title: &str, stages: &[Option<&Stage>], has_ends: bool) {
    let count = |games: u64| grouped(games as f64);
    let rate = |stage: &Stage| {
        if has_ends { rate_with_ends(stage.survival()) } else { percent(stage.rate) }
    };
    table.column(title, stages, |stage| {
        or_dash(*stage, |stage| {
            let all =
                format!("{} of {}, {}", count(stage.survived), count(stage.entered), rate(stage));
            match stage.cut_short {
                0 => all,
                cut => format!("{all}; {} of them cut short", count(cut)),
            }
        })
    });
}

/// The stages in which any of the players lost a game.
pub fn survival(players: &[Staged], style: Style) -> Vec<Part> {
    let all = players.iter().flat_map(|player| player.stages);
    let mut rows: Vec<&Stage> = all.filter(|stage| stage.lost() > 0).collect();
    rows.sort_by_key(|stage| stage.from_sum);
    rows.dedup_by_key(|stage| stage.from_sum);
    if rows.is_empty() {
        return Vec::new();
    }
    let mut table = Table::default();
    table.column("survived tile sum", &rows, |stage| label(stage));
    for Staged { name, stages, .. } in players {
        let own = |row: &&Stage| stages.iter().find(|stage| stage.from_sum == row.from_sum);
        let own: Vec<_> = rows.iter().map(own).collect();
        survival_column(&mut table, name, &own, style != Style::Text || players.len() <= ROOM);
    }
    vec![Part::Table(table)]
}

/// A row for each player and stage in which a table applied, and one for its whole games.
pub fn risks(players: &[Staged]) -> Vec<Part> {
    let mut rows: Vec<(&str, String, TableRisk)> = Vec::new();
    for &Staged { name, stages, table } in players {
        let applied =
            |stage: &Stage| Some((name, label(stage), stage.table.filter(|it| it.moves > 0)?));
        rows.extend(stages.iter().filter_map(applied));
        rows.extend(table.map(|table| (name, "all".to_owned(), table)));
    }
    if rows.is_empty() {
        return Vec::new();
    }
    let (count, chance) =
        (|count: u64| grouped(count as f64), |chance: f64| format!("{chance:.4}"));
    let mut table = Table::default();
    table.column("in the tables", &rows, |row| row.0.to_owned());
    table.column("tile sum", &rows, |row| row.1.clone());
    table.column("entries", &rows, |row| count(row.2.entries));
    table.column("risk a game", &rows, |row| with_interval(row.2.risk, chance));
    table.column("moves", &rows, |row| count(row.2.moves));
    table.column("regret a game", &rows, |row| with_interval(row.2.regret, chance));
    if rows.iter().any(|row| row.2.unknown_moves > 0) {
        table.column("entries not known", &rows, |row| count(row.2.unknown_entries));
        table.column("moves not known", &rows, |row| count(row.2.unknown_moves));
    }
    vec![Part::Table(table)]
}
