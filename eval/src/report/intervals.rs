//! Means, rates and differences with their intervals, as cells and columns.

use super::Table;
use crate::numbers::{grouped, percent};
use crate::{Comparison, Estimate, Merit};

/// `mean ± half`. Samples that all gave one result show no interval, and one that rounds to nothing
/// shows a bound.
pub fn with_interval(estimate: Estimate, write: impl Fn(f64) -> String) -> String {
    let (mean, half) = (write(estimate.mean), estimate.ci95[1] - estimate.mean);
    match write(half).as_str() {
        _ if half.is_nan() || half == 0.0 => mean,
        zero if zero.chars().all(|c| matches!(c, '0' | '.')) => {
            format!("{mean} ± <{}1", &zero[..zero.len() - 1])
        }
        half => format!("{mean} ± {half}"),
    }
}

/// A rate and the ends of its interval, as far as they are rates.
pub fn rate_with_ends(Estimate { mean, ci95 }: Estimate) -> String {
    let [low, high] = ci95.map(|end| 100.0 * end.clamp(0.0, 1.0));
    if low < high { format!("{} ({low:.1} to {high:.1})", percent(mean)) } else { percent(mean) }
}

pub(super) fn signed(estimate: Estimate) -> String {
    format!("{}{}", if estimate.mean > 0.0 { "+" } else { "" }, with_interval(estimate, grouped))
}

/// A difference of rates has a lopsided interval, which is given by its ends.
pub(super) fn with_ends(Estimate { mean, ci95: [low, high] }: Estimate) -> String {
    let places = if high - low < 0.002 { 3 } else { 1 };
    let has_interval = low <= high;
    let [mean, low, high] = [mean, low, high].map(|rate| format!("{:+.places$}", 100.0 * rate));
    if has_interval { format!("{mean} ({low} to {high})") } else { mean }
}

/// The value, or a dash.
pub fn or_dash<T>(value: Option<T>, write: impl Fn(T) -> String) -> String {
    value.map_or("-".to_owned(), write)
}

impl Table {
    /// Adds the differences between rivals, to a table that has a row for each in their order.
    pub fn lead_columns(&mut self, Comparison { ranked_by, ranking, .. }: &Comparison) {
        let (write, unit): (fn(Estimate) -> String, _) = match ranked_by {
            Merit::Score => (signed, ""),
            Merit::GoalRate => (with_ends, " (% points)"),
        };
        if ranking.len() > 2 {
            self.column(format!("best's lead{unit}"), ranking, |row| {
                or_dash(row.behind_best, write)
            });
        }
        if ranking.len() > 1 {
            self.column(format!("lead over next{unit}"), ranking, |row| {
                or_dash(row.ahead_of_next, write)
            });
            self.column("verdict", ranking, |row| {
                let verdict =
                    |lead: Estimate| if lead.is_above_zero() { "ahead" } else { "cannot tell" };
                or_dash(row.ahead_of_next, |lead| verdict(lead).to_owned())
            });
        }
    }

    /// Adds three columns of plain numbers: `NAME`, `NAME_low` and `NAME_high`.
    pub fn estimate_columns<T>(
        &mut self,
        name: &str,
        items: &[T],
        of: impl Fn(&T) -> Option<Estimate>,
    ) {
        for (part, ending) in ["", "_low", "_high"].into_iter().enumerate() {
            self.column(format!("{name}{ending}"), items, |item| {
                let number =
                    of(item).map(|Estimate { mean, ci95: [low, high] }| [mean, low, high][part]);
                number
                    .filter(|number| number.is_finite())
                    .map_or(String::new(), |number| number.to_string())
            });
        }
    }
}
