//! Means and rates with their 95% intervals.

use serde::Serialize;

const Z: f64 = 1.959_963_984_540_054;

/// A mean over games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// Its Student's t interval. One game gives none: NaN here, and nulls in JSON.
    pub ci95: [f64; 2],
}

/// A share of games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rate {
    /// The share, from 0 to 1.
    pub rate: f64,
    /// Its Wilson interval.
    pub ci95: [f64; 2],
}

impl Estimate {
    /// The mean of some values, with its interval.
    #[doc(hidden)]
    pub fn of(values: impl IntoIterator<Item = f64>) -> Estimate {
        let mut moments = Moments::default();
        values.into_iter().for_each(|value| moments.add(value));
        moments.estimate()
    }
}

impl Rate {
    pub(crate) fn new(hits: u64, games: u64) -> Rate {
        let n = games as f64;
        let rate = hits as f64 / n;
        let centre = (rate + Z * Z / (2.0 * n)) / (1.0 + Z * Z / n);
        let half = Z * (rate * (1.0 - rate) / n + Z * Z / (4.0 * n * n)).sqrt() / (1.0 + Z * Z / n);
        Rate { rate, ci95: [(centre - half).clamp(0.0, rate), (centre + half).clamp(rate, 1.0)] }
    }
}

/// A running mean and variance (Welford).
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moments {
    pub count: u64,
    mean: f64,
    squares: f64,
    /// Exact for whole numbers, where the running mean picks up rounding.
    sum: f64,
}

impl Moments {
    pub fn add(&mut self, value: f64) {
        self.count += 1;
        self.sum += value;
        let offset = value - self.mean;
        self.mean += offset / self.count as f64;
        self.squares += offset * (value - self.mean);
    }

    pub fn deviation(&self) -> f64 {
        (self.squares / (self.count as f64 - 1.0)).sqrt()
    }

    pub fn estimate(&self) -> Estimate {
        let mean = self.sum / self.count as f64;
        let half =
            student_t(self.count.saturating_sub(1)) * self.deviation() / (self.count as f64).sqrt();
        Estimate { mean, ci95: [mean - half, mean + half] }
    }
}

/// The 97.5% point of Student's t, to 0.1%.
fn student_t(freedom: u64) -> f64 {
    const SMALL: [f64; 7] = [f64::NAN, 12.706, 4.303, 3.182, 2.776, 2.571, 2.447];
    let n = freedom as f64;
    SMALL
        .get(freedom.min(7) as usize)
        .copied()
        .unwrap_or(Z + 2.372 / n + 2.823 / (n * n) + 2.556 / (n * n * n))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(found: [f64; 2], expected: [f64; 2]) {
        assert!((0..2).all(|end| (found[end] - expected[end]).abs() < 2e-3), "{found:?}");
    }

    #[test]
    fn wilson_intervals_match_worked_examples() {
        assert_near(Rate::new(5, 10).ci95, [0.2366, 0.7634]);
        assert_near(Rate::new(0, 10).ci95, [0.0, 0.2775]);
        assert_near(Rate::new(200, 200).ci95, [0.9812, 1.0]);
    }

    #[test]
    fn mean_intervals_use_students_t() {
        let mut moments = Moments::default();
        moments.add(1.0);
        assert!(moments.estimate().ci95[0].is_nan());
        (2..=10).for_each(|value| moments.add(value.into()));
        assert_near(moments.estimate().ci95, [3.3341, 7.6659]);
    }
}
