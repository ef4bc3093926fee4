//! What a sweep found, as tables and as a page.

use g2048_eval::numbers::grouped;
use g2048_eval::report::intervals::{or_dash, rate_with_ends, with_interval};
use g2048_eval::report::{Band, Part, Style, Table, sweep_html};
use g2048_eval::{Comparison, GameRange, Merit, Standing};
use serde::Serialize;

use super::SweepRun;
use super::grid::written;
use super::pooling::{self, Factor, Ranked};

/// What a sweep found. It serialises to the JSON of `g2048 sweep`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SweepReport {
    /// The games that every run was evaluated on.
    pub game_range: GameRange,
    /// Every run, in the order of the grid.
    pub runs: Vec<SweepRun>,
    /// `score`, or `goal_rate` if the games of any run stop at a tile, which also cuts scores short.
    pub ranked_by: &'static str,
    /// Every setting that has a result, from the best down. Rates are compared only for one tile,
    /// the largest first.
    pub ranking: Vec<Ranked>,
    /// The differences between those settings.
    pub comparison: Comparison,
    /// With several keys in the grid, the effect of each.
    pub factors: Vec<Factor>,
    /// How the heading starts.
    #[serde(skip)]
    played: String,
}

impl SweepReport {
    /// `outsiders` are ranked among the runs' settings. `stops` says whether any games stop at a tile.
    pub(super) fn new(
        played: String,
        game_range: GameRange,
        stops: bool,
        runs: Vec<SweepRun>,
        outsiders: Vec<Ranked>,
    ) -> SweepReport {
        let (merit, ranked_by) =
            if stops { (Merit::GoalRate, "goal_rate") } else { (Merit::Score, "score") };
        let mut ranking = pooling::settings(&runs);
        let factors = pooling::factors(&ranking, merit);
        ranking.extend(outsiders);
        let comparison = pooling::rank(&mut ranking, merit);
        SweepReport { game_range, runs, ranked_by, ranking, comparison, factors, played }
    }

    fn is_by_rate(&self) -> bool {
        self.comparison.ranked_by == Merit::GoalRate
    }

    fn heading(&self) -> String {
        let measure = if self.is_by_rate() { "the goal tile's rate" } else { "score" };
        format!("{}, ranked by {measure} (intervals are 95%, across seeds)", self.played)
    }

    fn ranked_table(title: &str, rows: &[Ranked], comparison: &Comparison) -> Table {
        let mut table = Table::default();
        table.column(title, rows, |row| row.name.clone());
        table.column("mean score", rows, |row| with_interval(row.score, grouped));
        match rows.first().filter(|first| rows.iter().all(|row| row.goal_tile == first.goal_tile)) {
            Some(first) => {
                table.column(first.goal_tile.to_string(), rows, |row| rate_with_ends(row.rate()))
            }
            None => table.column("goal tile", rows, |row| {
                format!("{} in {}", row.goal_tile, rate_with_ends(row.rate()))
            }),
        }
        table.lead_columns(comparison);
        table
    }

    /// With just two keys, the values of one down and those of the other across.
    fn cross_table(&self) -> Option<Table> {
        let keys = pooling::levels(self.runs.iter().map(|run| &run.settings));
        let [(down, rows), (across, columns)] = &keys[..] else { return None };
        let mut table = Table::default();
        table.column(format!("{down} by {across}"), rows, |value| written(value));
        for &column in columns {
            table.column(written(column), rows, |&value| {
                let is_here = |row: &&Ranked| {
                    (row.settings.get(*down), row.settings.get(*across))
                        == (Some(value), Some(column))
                };
                or_dash(self.ranking.iter().find(is_here), |row| match self.is_by_rate() {
                    true => rate_with_ends(row.rate()),
                    false => with_interval(row.score, grouped),
                })
            });
        }
        Some(table)
    }

    fn parts(&self) -> Vec<Part> {
        let mut ranked = SweepReport::ranked_table("settings", &self.ranking, &self.comparison);
        let of_runs =
            |row: &Ranked, cell: String| or_dash((row.seeds > 0).then_some(cell), |cell| cell);
        ranked
            .column("training", &self.ranking, |row| of_runs(row, format!("{:.1} s", row.seconds)));
        ranked.column("seeds", &self.ranking, |row| of_runs(row, row.seeds.to_string()));
        let mut parts = vec![Part::Table(ranked)];
        parts.extend(self.comparison.conclusion.clone().map(Part::Remark));
        if self.ranking.iter().any(|row| row.seeds == 0) {
            parts.push(Part::Remark(
                "An agent without seeds has its intervals over games.".to_owned(),
            ));
        }
        if self.ranking.iter().any(|row| row.seeds == 1) {
            parts.push(Part::Remark(
                "One seed gives no interval: add some to `sweep.seeds`.".to_owned(),
            ));
        }
        parts.extend(self.cross_table().map(Part::Table));
        for Factor { key, ranking, comparison } in &self.factors {
            parts.push(Part::Title(format!(
                "The effect of {key}, averaged over the other settings"
            )));
            parts.push(Part::Table(SweepReport::ranked_table(key, ranking, comparison)));
            parts.extend(comparison.conclusion.clone().map(Part::Remark));
        }
        let failure = |run: &SweepRun| {
            Some(Part::Remark(format!("{} failed: {}", run.dir, run.error.as_ref()?)))
        };
        parts.extend(self.runs.iter().filter_map(failure));
        parts
    }

    /// The settings and then each factor's values, in plain numbers.
    fn numbers(&self) -> Table {
        let factors =
            self.factors.iter().map(|factor| (&*factor.key, &factor.ranking, &factor.comparison));
        let mut rows: Vec<(&str, &Ranked, &Standing)> = Vec::new();
        for (key, ranking, comparison) in
            [("", &self.ranking, &self.comparison)].into_iter().chain(factors)
        {
            rows.extend(
                ranking.iter().zip(&comparison.ranking).map(|(row, standing)| (key, row, standing)),
            );
        }
        let mut table = Table::default();
        table.column("name", &rows, |(_, row, _)| row.name.clone());
        table.column("factor", &rows, |(key, ..)| (*key).to_owned());
        table.column("rank", &rows, |(.., standing)| (standing.index + 1).to_string());
        table.column("seeds", &rows, |(_, row, _)| row.seeds.to_string());
        table.estimate_columns("score", &rows, |(_, row, _)| Some(row.score));
        table.column("goal_tile", &rows, |(_, row, _)| row.goal_tile.to_string());
        table.estimate_columns("goal_rate", &rows, |(_, row, _)| Some(row.rate()));
        table.estimate_columns("behind_best", &rows, |(.., standing)| standing.behind_best);
        table.estimate_columns("ahead_of_next", &rows, |(.., standing)| standing.ahead_of_next);
        table
    }

    /// The ranked settings, each factor, what they allow one to say, and the runs that failed.
    pub fn tables(&self, style: Style) -> String {
        match style {
            Style::Csv => self.numbers().csv(),
            _ => style.write(&[vec![Part::Remark(self.heading())], self.parts()].concat()),
        }
    }

    /// The same for a terminal.
    pub fn text(&self) -> String {
        self.tables(Style::Text).trim_end().to_owned()
    }

    /// The same as a self-contained page, with the learning curves.
    pub fn html(&self) -> String {
        let bands: Vec<&Band> = self.ranking.iter().filter_map(|row| row.band.as_ref()).collect();
        sweep_html(&self.heading(), &self.parts(), &bands)
    }
}
