//! Means and rates with their 95% intervals.

use serde::Serialize;

const Z: f64 = 1.959_963_984_540_054;

/// Fewer equal values than this may be chance, and say nothing of the spread.
const ENOUGH_TO_BE_CONSTANT: u64 = 30;

/// A mean over games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// Its Student's t interval, or Tango's for a difference of rates. One game gives no t interval,
    /// and nor do a few with one result: NaN here, and nulls in JSON.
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
    ///
    /// ```
    /// let estimate = g2048_eval::Estimate::of([1.0, 2.0, 6.0]);
    /// assert!(estimate.mean == 3.0 && estimate.ci95[0] < 0.0);
    /// ```
    pub fn of(values: impl IntoIterator<Item = f64>) -> Estimate {
        let mut moments = Moments::default();
        values.into_iter().for_each(|value| moments.add(value));
        moments.estimate()
    }

    /// A mean whose interval is known.
    pub fn new(mean: f64, ci95: [f64; 2]) -> Estimate {
        Estimate { mean, ci95 }
    }

    /// Whether its whole interval is above 0. Without an interval it is not.
    pub fn is_above_zero(&self) -> bool {
        self.ci95[0] > 0.0
    }

    /// This mean less an independent one. The distances to the ends add as squares (Newcombe 1998).
    #[must_use]
    pub fn less(self, other: Estimate) -> Estimate {
        let mean = self.mean - other.mean;
        let reach =
            |end: usize| (self.ci95[end] - self.mean).hypot(other.ci95[1 - end] - other.mean);
        Estimate { mean, ci95: [mean - reach(0), mean + reach(1)] }
    }

    /// One rate less another on the same games, of which only the first was reached in `gains` and
    /// only the second in `losses`. The interval holds each difference that the score test of Tango
    /// (1998) accepts, so it has a width even when every game went the same way.
    pub(crate) fn paired(gains: u64, losses: u64, games: u64) -> Estimate {
        let [gains, losses, n] = [gains, losses, games].map(|count| count as f64);
        let is_accepted = |difference: f64| {
            // The likeliest chance of a loss, given the difference, is the root of a quadratic.
            let b = (2.0 * n - gains + losses) * difference - gains - losses;
            let c = -losses * difference * (1.0 - difference);
            let loss = ((b * b - 8.0 * n * c).max(0.0).sqrt() - b) / (4.0 * n);
            let variance = n * (2.0 * loss + difference * (1.0 - difference));
            (gains - losses - n * difference).powi(2) <= Z * Z * variance
        };
        let mean = (gains - losses) / n;
        let end_towards = |mut outside: f64| {
            let mut inside = mean;
            for _ in 0..60 {
                let middle = inside.midpoint(outside);
                *(if is_accepted(middle) { &mut inside } else { &mut outside }) = middle;
            }
            inside
        };
        Estimate { mean, ci95: [-1.0, 1.0].map(end_towards) }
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
        let half = if half == 0.0 && self.count < ENOUGH_TO_BE_CONSTANT { f64::NAN } else { half };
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
    use g2048_env::fast::mix;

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
    fn independent_rates_match_newcombes_example() {
        let [first, second] =
            [Rate::new(56, 70), Rate::new(48, 80)].map(|it| Estimate::new(it.rate, it.ci95));
        assert_near(first.less(second).ci95, [0.0524, 0.3339]);
    }

    #[test]
    fn paired_intervals_have_a_width_when_all_games_agree() {
        // With no losses possible, or nothing but gains and losses, the ends are Wilson's.
        assert_near(Estimate::paired(0, 0, 10).ci95, [-0.2775, 0.2775]);
        assert_near(Estimate::paired(10, 0, 10).ci95, [1.0 - 2.0 * 0.2775, 1.0]);
        assert_near(Estimate::paired(0, 2, 2).ci95, [-1.0, 0.3152]);
        assert!(Estimate::of([8.0, 8.0]).ci95[0].is_nan());
    }

    #[test]
    fn paired_intervals_cover_the_true_difference() {
        const TRIALS: u32 = 2000;
        let mut draws = (0..).map(|seed| mix(seed) as f64 / 2f64.powi(64));
        let mut coverages = Vec::new();
        for (gain, loss) in [(0.95, 0.0), (0.5, 0.05), (0.2, 0.2), (0.02, 0.01), (0.0, 0.1)] {
            for games in [2, 5, 20, 100, 400] {
                let covers = |_: &u32| {
                    let draws: Vec<f64> = draws.by_ref().take(games).collect();
                    let gains = draws.iter().filter(|&&draw| draw < gain).count();
                    let losses = draws.iter().filter(|&&draw| draw > 1.0 - loss).count();
                    let [low, high] =
                        Estimate::paired(gains as u64, losses as u64, games as u64).ci95;
                    (low..=high).contains(&(gain - loss))
                };
                let coverage = (0..TRIALS).filter(covers).count() as f64 / f64::from(TRIALS);
                // Few games have few outcomes, so coverage moves in steps: 0.9025 for 0.95 in two.
                let bounds = if games < 400 { 0.89..=1.0 } else { 0.93..=0.975 };
                assert!(bounds.contains(&coverage), "{gain} and {loss} in {games}: {coverage}");
                coverages.push(coverage);
            }
        }
        assert!(coverages.iter().sum::<f64>() / coverages.len() as f64 > 0.945, "{coverages:?}");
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
