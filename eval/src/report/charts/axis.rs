//! From values to places along an axis, and where its labels go.

use crate::numbers::duration;

/// About this many labels fit on either axis of a chart at a phone's width.
const MOST_TICKS: usize = 6;

/// A range that is finite and never empty, whatever the data.
pub struct Axis {
    low: f64,
    high: f64,
    logarithmic: bool,
    /// The labelled values.
    pub ticks: Vec<(f64, String)>,
}

/// The least and the greatest of the positive, finite values; 1 if there are none.
fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let usable = values.into_iter().filter(|value| value.is_finite() && *value > 0.0);
    let widen = |a: (f64, f64), b: (f64, f64)| (a.0.min(b.0), a.1.max(b.1));
    usable.map(|value| (value, value)).reduce(widen).unwrap_or((1.0, 1.0))
}

/// The numbers that are one of `leads` times a power of ten, rising through all that a chart meets.
fn round_numbers(leads: &[f64]) -> impl Iterator<Item = f64> {
    // Dividing gives exactly 1e-6, where multiplying can fall short and be written as 1000 ns.
    let scaled = |lead: f64, power: i32| match power {
        ..0 => lead / 10f64.powi(-power),
        _ => lead * 10f64.powi(power),
    };
    (-10..20).flat_map(move |power| leads.iter().map(move |&lead| scaled(lead, power)))
}

/// A round number in few characters: 0.005, 500, 2.5k, 20M.
fn short(value: f64) -> String {
    if value < 0.0 {
        return format!("-{}", short(-value));
    }
    let units = [(1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")];
    let (unit, suffix) = units.into_iter().find(|&(unit, _)| value >= unit).unwrap_or((1.0, ""));
    let precision = if value < 1.0 { 1e9 } else { 100.0 };
    format!("{}{suffix}", (value / unit * precision).round() / precision)
}

impl Axis {
    /// An even scale with these labels.
    pub fn linear(low: f64, high: f64, ticks: Vec<(f64, String)>) -> Axis {
        Axis { low, high, logarithmic: false, ticks }
    }

    /// From 0% to 100%.
    pub fn shares() -> Axis {
        let tick = |quarter: u8| (f64::from(quarter) / 4.0, format!("{}%", 25 * quarter));
        Axis::linear(0.0, 1.0, (0..=4).map(tick).collect())
    }

    /// From zero to a little past the greatest count.
    pub fn counts(values: impl IntoIterator<Item = f64>) -> Axis {
        Axis::with_zero(0.0, extent(values).1.max(1.0), 1.0)
    }

    /// The same for quantities that need not be whole, or positive.
    pub fn amounts(values: impl IntoIterator<Item = f64>) -> Axis {
        let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
        match values.into_iter().filter(|value| value.is_finite()).fold((0.0, 0.0), widen) {
            (0.0, 0.0) => Axis::with_zero(0.0, 1.0, 1e-9),
            (least, greatest) => Axis::with_zero(least, greatest, 1e-9),
        }
    }

    /// Tile sums, on a logarithmic scale with powers of two as its labels.
    pub fn doublings(values: impl IntoIterator<Item = f64>) -> Axis {
        let (low, high) = extent(values);
        let high = high.max(1.01 * low);
        let powers = (0..64).map(|rank| 2f64.powi(rank)).filter(|sum| (low..=high).contains(sum));
        let mut sums: Vec<f64> = powers.collect();
        if sums.len() < 2 {
            sums = vec![low, high];
        }
        let label = |sum: f64| if sum < 1e6 { format!("{sum:.0}") } else { short(sum) };
        let ticks =
            sums.iter().step_by(sums.len().div_ceil(MOST_TICKS)).map(|&sum| (sum, label(sum)));
        // A little further, to make room for the last label.
        let high = high * (high / low).powf(0.02);
        Axis { low, high, logarithmic: true, ticks: ticks.collect() }
    }

    /// Those quantities on a logarithmic scale.
    pub fn logarithmic(values: impl IntoIterator<Item = f64>) -> Axis {
        let (low, high) = extent(values);
        Axis::ratios(low, high.max(2.0 * low), short)
    }

    fn with_zero(least: f64, greatest: f64, least_step: f64) -> Axis {
        let (low, high) = (1.05 * least, 1.05 * greatest);
        let fits =
            |&step: &f64| step >= least_step && (high - low) / step < MOST_TICKS as f64 + 0.5;
        let step = round_numbers(&[1.0, 2.0, 5.0]).find(fits).unwrap_or(high - low);
        let ticks = ((low / step) as i64..=(high / step) as i64).map(|nth| nth as f64 * step);
        Axis::linear(low, high, ticks.map(|value| (value, short(value))).collect())
    }

    /// Logarithmic where an even scale would crowd the weak agents into a corner.
    pub fn scores(values: &[f64]) -> Axis {
        match extent(values.iter().copied()) {
            (low, high) if low >= 1.0 && high > 30.0 * low => Axis::ratios(low, high, short),
            (_, high) => Axis::counts([high]),
        }
    }

    /// Seconds, on a logarithmic scale.
    pub fn times(values: impl IntoIterator<Item = f64>) -> Axis {
        let (low, high) = extent(values);
        Axis::ratios(low / 1.5, high * 1.5, |seconds| duration(seconds).replace(".0 ", " "))
    }

    fn ratios(low: f64, high: f64, write: fn(f64) -> String) -> Axis {
        let (low, high) = (low / 1.3, high * 1.3);
        let within = |leads: &[f64]| -> Vec<f64> {
            round_numbers(leads).filter(|value| (low..=high).contains(value)).collect()
        };
        let finer = [within(&[1.0, 2.0, 5.0]), within(&[1.0, 3.0])];
        let values = finer.into_iter().find(|values| values.len() <= MOST_TICKS + 1);
        let values = values.unwrap_or_else(|| within(&[1.0]));
        let stride = values.len().div_ceil(MOST_TICKS + 1).max(1);
        let ticks = values.into_iter().step_by(stride).map(|value| (value, write(value)));
        Axis { low, high, logarithmic: true, ticks: ticks.collect() }
    }

    /// How far along a value lies, from 0 to 1. Values off the axis lie at its ends.
    pub fn place(&self, value: f64) -> f64 {
        let value = value.clamp(self.low, self.high);
        if self.logarithmic {
            (value / self.low).ln() / (self.high / self.low).ln()
        } else {
            (value - self.low) / (self.high - self.low)
        }
    }

    /// The quantity's name, with a word on the scale if it is not an even one.
    pub fn title(&self, quantity: &str) -> String {
        format!("{quantity}{}", if self.logarithmic { " (log scale)" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> Vec<String> {
        axis.ticks.into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn labels_are_round() {
        assert_eq!(labels(Axis::counts([139e6])), ["0", "50M", "100M"]);
        assert_eq!(
            labels(Axis::amounts([0.003])),
            ["0", "0.0005", "0.001", "0.0015", "0.002", "0.0025", "0.003"]
        );
        assert_eq!(labels(Axis::amounts([-2.5, 1.0])), ["-2", "-1", "0", "1"]);
        assert_eq!(labels(Axis::doublings([200.0, 1500.0])), ["256", "512", "1024"]);
        assert_eq!(labels(Axis::scores(&[90.0, 5e5])), ["100", "1k", "10k", "100k"]);
        assert_eq!(labels(Axis::times([2e-7, 1e-3])), ["1 µs", "10 µs", "100 µs", "1 ms"]);
    }

    #[test]
    fn any_data_gives_a_usable_axis() {
        for values in [&[][..], &[0.0], &[7.0, 7.0], &[f64::NAN, f64::INFINITY, -3.0]] {
            for axis in [Axis::scores(values), Axis::times(values.iter().copied())] {
                assert!(!axis.ticks.is_empty() && (0.0..=1.0).contains(&axis.place(0.0)));
            }
        }
    }
}
