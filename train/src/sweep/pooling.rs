//! From runs to settings, and from settings to factors.
//!
//! A seed is the unit throughout: a run counts once, however many games it played, and two rows are
//! compared seed by seed. That also holds where they share their models, as two search depths do.

use std::collections::{BTreeMap, BTreeSet};

use g2048_eval::report::Band;
use g2048_eval::{Comparison, Estimate, Merit, Summary};
use serde::Serialize;
use toml::Value;

use super::SweepRun;
use super::grid::{label, written};

/// What one seed gave, or its mean over several settings.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Figures {
    score: f64,
    goal_rate: f64,
    seconds: f64,
}

impl Figures {
    fn mean(all: &[Figures]) -> Figures {
        let mean =
            |figure: fn(&Figures) -> f64| all.iter().map(figure).sum::<f64>() / all.len() as f64;
        Figures {
            score: mean(|it| it.score),
            goal_rate: mean(|it| it.goal_rate),
            seconds: mean(|it| it.seconds),
        }
    }
}

/// One point of the grid, over its seeds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ranked {
    /// What reports call it.
    pub name: String,
    /// Its values of the grid's keys.
    pub settings: toml::Table,
    /// The runs that finished; 0 for an agent from outside the sweep, whose intervals are over games.
    pub seeds: usize,
    /// The mean of their mean scores, with its interval across seeds.
    pub score: Estimate,
    /// The tile at which their games stop, or else the board's goal.
    pub goal_tile: u64,
    /// Their mean share of games that reached it.
    pub goal_rate: f64,
    /// That share's interval across seeds.
    pub goal_rate_ci95: [f64; 2],
    /// Their mean training time.
    pub seconds: f64,
    #[serde(skip)]
    by_seed: BTreeMap<u64, Figures>,
    #[serde(skip)]
    pub(super) band: Option<Band>,
}

/// One key of the grid, averaged over the others.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Factor {
    /// The key.
    pub key: String,
    /// Its values, from the best down.
    pub ranking: Vec<Ranked>,
    /// The differences between them.
    pub comparison: Comparison,
}

impl Ranked {
    fn pooled(
        name: String,
        settings: toml::Table,
        goal_tile: u64,
        by_seed: BTreeMap<u64, Figures>,
    ) -> Ranked {
        let over_seeds = |figure: fn(&Figures) -> f64| Estimate::of(by_seed.values().map(figure));
        let rate = over_seeds(|seed| seed.goal_rate);
        Ranked {
            name,
            settings,
            seeds: by_seed.len(),
            score: over_seeds(|seed| seed.score),
            goal_tile,
            goal_rate: rate.mean,
            goal_rate_ci95: rate.ci95,
            seconds: over_seeds(|seed| seed.seconds).mean,
            by_seed,
            band: None,
        }
    }

    /// The runs of one setting, if any has finished.
    fn of_runs(runs: &[&SweepRun]) -> Option<Ranked> {
        let figures = |run: &&SweepRun| {
            Some((
                run.seed,
                Figures { score: run.score?, goal_rate: run.goal_rate?, seconds: run.seconds? },
            ))
        };
        let first = runs.iter().find(|run| figures(run).is_some())?;
        let curves =
            runs.iter().map(|run| run.curve.iter().map(|&(moves, score)| (moves as f64, score)));
        let band = Some(Band::across(first.label(), curves)).filter(|band| !band.is_empty());
        let by_seed = runs.iter().filter_map(figures).collect();
        Some(Ranked {
            band,
            ..Ranked::pooled(first.label(), first.settings.clone(), first.goal_tile, by_seed)
        })
    }

    /// An agent that has no seeds.
    pub(super) fn outsider(agent: &Summary, goal_tile: u64) -> Ranked {
        let reach = agent.reach.get(&goal_tile);
        Ranked {
            score: Estimate::new(agent.score.mean, agent.score.ci95),
            goal_rate: reach.map_or(0.0, |reach| reach.rate),
            goal_rate_ci95: reach.map_or([f64::NAN; 2], |reach| reach.ci95),
            ..Ranked::pooled(agent.agent.clone(), toml::Table::new(), goal_tile, BTreeMap::new())
        }
    }

    pub(super) fn rate(&self) -> Estimate {
        Estimate::new(self.goal_rate, self.goal_rate_ci95)
    }

    /// This row less another. Rates of different tiles are not compared.
    fn lead(&self, other: &Ranked, merit: Merit) -> Option<Estimate> {
        let by_rate = merit == Merit::GoalRate;
        if by_rate && self.goal_tile != other.goal_tile {
            return None;
        }
        let difference = |(seed, own): (&u64, &Figures)| {
            let other = other.by_seed.get(seed)?;
            Some(if by_rate { own.goal_rate - other.goal_rate } else { own.score - other.score })
        };
        let paired: Vec<f64> = self.by_seed.iter().filter_map(difference).collect();
        let whole = |row: &Ranked| if by_rate { row.rate() } else { row.score };
        Some(if paired.is_empty() { whole(self).less(whole(other)) } else { Estimate::of(paired) })
    }
}

/// Items that have the same key, in the order in which the keys first come.
fn grouped<T, K: Ord>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let (mut places, mut groups) = (BTreeMap::new(), Vec::<Vec<T>>::new());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(item);
    }
    groups
}

/// Each setting that has a result, in the order of the grid.
pub fn settings(runs: &[SweepRun]) -> Vec<Ranked> {
    grouped(runs, |run| run.settings.to_string())
        .iter()
        .filter_map(|runs| Ranked::of_runs(runs))
        .collect()
}

/// Sorts rows from the best down, and compares them.
pub fn rank(rows: &mut [Ranked], merit: Merit) -> Comparison {
    rows.sort_by(|a, b| b.score.mean.total_cmp(&a.score.mean));
    if merit == Merit::GoalRate {
        rows.sort_by(|a, b| {
            b.goal_tile.cmp(&a.goal_tile).then(b.goal_rate.total_cmp(&a.goal_rate))
        });
    }
    let names = rows.iter().map(|row| row.name.as_str()).enumerate();
    Comparison::new(merit, "seeds", names, |a, b| rows[a].lead(&rows[b], merit))
}

/// The keys that take several values among some settings, each with those values.
pub fn levels<'a>(
    settings: impl IntoIterator<Item = &'a toml::Table>,
) -> Vec<(&'a String, Vec<&'a Value>)> {
    let by_key = grouped(settings.into_iter().flatten(), |&(key, _)| key);
    let values = |entries: Vec<(&'a String, &'a Value)>| {
        let alike = grouped(entries.iter().map(|entry| entry.1), |value| value.to_string());
        (entries[0].0, alike.iter().map(|values| values[0]).collect::<Vec<_>>())
    };
    by_key.into_iter().map(values).filter(|(_, values)| values.len() > 1).collect()
}

/// Each key's effect. With a single key, the rows already say it all.
pub fn factors(rows: &[Ranked], merit: Merit) -> Vec<Factor> {
    let keys = levels(rows.iter().map(|row| &row.settings));
    let has_one_goal = rows.iter().all(|row| row.goal_tile == rows[0].goal_tile);
    if keys.len() < 2 || !has_one_goal {
        return Vec::new();
    }
    keys.iter().filter_map(|(key, values)| factor(rows, key, values, merit)).collect()
}

/// Only those values of the other keys count that have a result for every value of this one and every
/// seed. Otherwise a value whose weak runs had failed would look strong.
fn factor(rows: &[Ranked], key: &str, values: &[&Value], merit: Merit) -> Option<Factor> {
    let rows: Vec<&Ranked> = rows.iter().filter(|row| row.settings.contains_key(key)).collect();
    let seeds: BTreeSet<u64> = rows.iter().flat_map(|row| row.by_seed.keys()).copied().collect();
    let others = |row: &&Ranked| {
        let mut others = row.settings.clone();
        others.remove(key);
        label(&others)
    };
    let blocks = grouped(rows.into_iter().filter(|row| row.seeds == seeds.len()), others);
    let whole: Vec<&Ranked> =
        blocks.into_iter().filter(|block| block.len() == values.len()).flatten().collect();
    let goal_tile = whole.first()?.goal_tile;
    let level = |&value: &&Value| {
        let rows: Vec<_> = whole.iter().filter(|row| row.settings[key] == *value).collect();
        let mean = |&seed: &u64| {
            (seed, Figures::mean(&rows.iter().map(|row| row.by_seed[&seed]).collect::<Vec<_>>()))
        };
        let settings = toml::Table::from_iter([(key.to_owned(), value.clone())]);
        Ranked::pooled(written(value), settings, goal_tile, seeds.iter().map(mean).collect())
    };
    let mut ranking: Vec<Ranked> = values.iter().map(level).collect();
    Some(Factor { key: key.to_owned(), comparison: rank(&mut ranking, merit), ranking })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(settings: &str, scores: &[f64]) -> Ranked {
        let figures = scores.iter().map(|&score| Figures { score, goal_rate: 0.0, seconds: 0.0 });
        Ranked::pooled(
            settings.to_owned(),
            settings.replace(' ', "\n").parse().unwrap(),
            2048,
            (1..).zip(figures).collect(),
        )
    }

    #[test]
    fn rows_are_compared_seed_by_seed() {
        // The seeds differ far more than the rows do, and yet every seed agrees.
        let mut rows = [row("a=1", &[100.0, 500.0, 900.0]), row("a=2", &[110.0, 511.0, 912.0])];
        let lead = rank(&mut rows, Merit::Score).ranking[0].ahead_of_next.unwrap();
        assert_eq!((&*rows[0].name, lead.mean), ("a=2", 11.0));
        assert!((lead.ci95[1] - 11.0 - 4.303 / 3f64.sqrt()).abs() < 1e-9);
    }

    #[test]
    fn a_factor_is_averaged_over_the_blocks_that_are_whole() {
        let rows = [
            row("a=1 b=1", &[10.0, 20.0]),
            row("a=2 b=1", &[14.0, 26.0]),
            row("a=1 b=2", &[30.0, 40.0]),
            row("a=2 b=2", &[32.0, 44.0]),
            row("a=1 b=3", &[1000.0, 1000.0]),
            row("a=2 b=3", &[0.0]),
        ];
        let means = |factor: &Factor| {
            factor.ranking.iter().map(|level| level.score.mean).collect::<Vec<_>>()
        };
        let found = factors(&rows, Merit::Score);
        assert_eq!(
            found.iter().map(means).collect::<Vec<_>>(),
            [vec![29.0, 25.0], vec![1000.0, 35.0, 15.0]]
        );
        assert_eq!(found[0].comparison.ranking[1].behind_best, Some(Estimate::of([3.0, 5.0])));
        assert!(factors(&rows[..2], Merit::Score).is_empty());
    }
}
