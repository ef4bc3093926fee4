//! How long an agent takes over a move.

use std::time::{Duration, Instant};

use hdrhistogram::Histogram;
use serde::Serialize;

/// Two clock reads cost a tenth of a greedy move, so an agent that is faster than [`SLOW`] is timed
/// on one move in this many. It is odd, so that it keeps no step with an agent's own rhythm.
const SAMPLING: u64 = 31;
const SLOW: Duration = Duration::from_micros(2);
/// After a slow move, this many are all timed. Search answers forced moves at once.
const WATCHFUL_MOVES: u64 = 8;

/// Seconds per move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MoveTimes {
    /// The mean.
    pub mean: f64,
    /// The median.
    pub median: f64,
    /// The 99th percentile.
    pub p99: f64,
    /// The slowest move that was timed.
    pub worst: f64,
}

#[derive(Clone)]
pub(crate) struct Stopwatch {
    nanoseconds: Histogram<u64>,
    /// The moves since the last timed one, and how many the next timed one will stand for.
    waited: u64,
    interval: u64,
    watchful: u64,
}

impl Stopwatch {
    pub fn new() -> Stopwatch {
        let nanoseconds = Histogram::new(2).expect("two digits are a valid precision");
        Stopwatch { nanoseconds, waited: 0, interval: 1, watchful: WATCHFUL_MOVES }
    }

    /// Runs `decide`, which picks `moves` moves.
    #[inline(always)]
    pub fn time<T>(&mut self, moves: u32, decide: impl FnOnce() -> T) -> T {
        self.waited += 1;
        let start = (self.waited >= self.interval).then(Instant::now);
        let decision = decide();
        if let Some(start) = start {
            self.record(start.elapsed(), moves);
        }
        decision
    }

    fn record(&mut self, elapsed: Duration, moves: u32) {
        let each = (elapsed / moves).as_nanos() as u64;
        let count = std::mem::take(&mut self.waited) * u64::from(moves);
        self.nanoseconds.record_n(each, count).expect("the histogram grows as needed");
        self.watchful =
            if elapsed >= SLOW { WATCHFUL_MOVES } else { self.watchful.saturating_sub(1) };
        self.interval = if self.watchful > 0 { 1 } else { SAMPLING };
    }

    /// Whether one of the last few moves was slow.
    #[inline(always)]
    pub fn is_watchful(&self) -> bool {
        self.watchful > 0
    }

    pub fn absorb(&mut self, other: &Stopwatch) {
        self.nanoseconds.add(&other.nanoseconds).expect("the histogram grows as needed");
    }

    /// Each time that was seen, in nanoseconds, with its number of moves.
    pub fn counts(&self) -> Vec<(u64, u64)> {
        let seen = self.nanoseconds.iter_recorded();
        seen.map(|each| (each.value_iterated_to(), each.count_at_value())).collect()
    }

    pub fn add_counts(&mut self, counts: &[(u64, u64)]) {
        for &(time, moves) in counts {
            self.nanoseconds.record_n(time, moves).expect("the histogram grows as needed");
        }
    }

    pub fn times(&self) -> MoveTimes {
        let at = |quantile| self.nanoseconds.value_at_quantile(quantile) as f64 / 1e9;
        MoveTimes {
            mean: self.nanoseconds.mean() / 1e9,
            median: at(0.5),
            p99: at(0.99),
            worst: at(1.0),
        }
    }
}
