//! The time, for budgets in milliseconds.

use std::sync::{LazyLock, OnceLock};
use std::time::{Duration, Instant};

static CLOCK: OnceLock<fn() -> Duration> = OnceLock::new();

/// Supplies the time since some fixed moment, where the standard library has no clock: on
/// WebAssembly, [`Instant`] panics. Once a clock is in use, it stays.
pub fn set_clock(clock: fn() -> Duration) {
    CLOCK.get_or_init(|| clock);
}

fn system_clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

pub(super) fn now() -> Duration {
    CLOCK.get_or_init(|| system_clock)()
}
