//! Search settings as people write them.

use std::time::Duration;

use super::{Budget, Downgrading, MAX_DEPTH, Settings};
use g2048_env::{Size, near_miss};

const KEYS: [&str; 5] = ["depth", "nodes", "ms", "cutoff", "downgrade"];

/// The search options that were written out, as in `expectimax:depth=2-4,cutoff=0`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// From `depth`, `nodes` or `ms`.
    pub budget: Option<Budget>,
    /// From `cutoff`.
    pub cutoff: Option<f32>,
    /// From `downgrade`, which may turn it off.
    pub downgrade: Option<Option<u64>>,
}

impl Options {
    /// The defaults, with these in their place.
    pub fn over(self, defaults: Settings) -> Settings {
        let threshold = self.downgrade.unwrap_or(defaults.downgrading.threshold);
        Settings {
            budget: self.budget.unwrap_or(defaults.budget),
            cutoff: self.cutoff.unwrap_or(defaults.cutoff),
            downgrading: Downgrading { threshold, ..defaults.downgrading },
        }
    }

    /// Whether they ask for more than one move's look.
    pub(crate) fn searches(&self) -> bool {
        !matches!(self.budget, None | Some(Budget::Depth { high: ..=1, .. }))
    }

    /// The same for one board alone, where nobody notices a wait: with no budget given, about 200 ms. It
    /// is counted in nodes, so that the answer repeats.
    #[must_use]
    pub fn for_single_question(self, size: Size) -> Options {
        // On a larger board than 4x4, each node takes longer.
        let nodes = 40_000_000 / size.cells().max(16) as u64;
        Options { budget: self.budget.or(Some(Budget::Nodes(nodes))), ..self }
    }

    /// Takes one `key=value`, or says what is wrong with it.
    pub fn set(&mut self, option: &str) -> Result<(), String> {
        let (key, value) =
            option.split_once('=').ok_or(format!("write the option `{option}` as key=value"))?;
        let (key, value) = (key.trim(), value.trim());
        let number = value.replace('_', "").parse::<f64>().ok();
        let within = |low: f64, high: f64| {
            number
                .filter(|number| (low..=high).contains(number))
                .ok_or(format!("{key} must be from {low} to {high}, not `{value}`"))
        };
        let budget = match key {
            "depth" => depth(value).ok_or(format!(
                "depth must be from 1 to {MAX_DEPTH}, or a rising range such as 2-4, not `{value}`"
            ))?,
            "nodes" => Budget::Nodes(within(1.0, 1e15)? as u64),
            "ms" => Budget::Time(Duration::from_secs_f64(within(0.001, 3.6e6)? / 1e3)),
            "cutoff" => return within(0.0, 1.0).map(|cutoff| self.cutoff = Some(cutoff as f32)),
            "downgrade" if value == "off" || value == "0" => {
                self.downgrade = Some(None);
                return Ok(());
            }
            "downgrade" => {
                return within(16.0, 1e15).map(|sum| self.downgrade = Some(Some(sum as u64)));
            }
            _ => {
                return Err(format!(
                    "unknown option `{key}`{}; the search options are {}",
                    near_miss(key, KEYS.into_iter().chain(["name", "tables", "device"])),
                    KEYS.join(", ")
                ));
            }
        };
        match self.budget.replace(budget) {
            Some(_) => Err("give only one of depth, nodes and ms".to_owned()),
            None => Ok(()),
        }
    }
}

fn depth(text: &str) -> Option<Budget> {
    let (low, high) = text.split_once('-').unwrap_or((text, text));
    let (low, high) = (low.parse().ok()?, high.parse().ok()?);
    (1 <= low && low <= high && high <= MAX_DEPTH).then_some(Budget::Depth { low, high })
}
