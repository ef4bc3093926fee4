//! Follows a long job: a bar on a terminal, elsewhere a line now and then, and Ctrl-C.

use std::fmt::Display;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use g2048_eval::Monitor;
use indicatif::{ProgressBar, ProgressStyle};

use crate::failure::Outcome;
use crate::interrupt::Interrupt;
use crate::output::note;

const STEPS: u64 = 10_000;

pub struct Watch {
    bar: ProgressBar,
    /// When progress is next shown.
    due: Mutex<Instant>,
    interrupt: Interrupt,
}

impl Watch {
    /// From here on, a signal only asks the job to stop.
    pub fn new() -> Outcome<Watch> {
        let style =
            ProgressStyle::with_template("{bar:20} {percent:>3}% {eta:>3} left  {wide_msg}");
        let bar = ProgressBar::new(STEPS).with_style(style.expect("the template is valid"));
        let due = Mutex::new(Instant::now() + pause(&bar));
        Ok(Watch { bar, due, interrupt: Interrupt::catch()? })
    }

    /// Shows the progress of a solver, and tells it whether to go on.
    pub fn step(&self, fraction: f64, doing: &dyn Display) -> ControlFlow<()> {
        self.progress(fraction, doing);
        if self.stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Takes the bar off the screen, for the results.
    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }
}

fn pause(bar: &ProgressBar) -> Duration {
    Duration::from_millis(if bar.is_hidden() { 10_000 } else { 50 })
}

impl Monitor for Watch {
    fn stopped(&self) -> bool {
        self.interrupt.is_set()
    }

    fn progress(&self, fraction: f64, doing: &dyn Display) {
        let Some(mut due) = self.due.try_lock().ok().filter(|due| Instant::now() >= **due) else {
            return;
        };
        *due = Instant::now() + pause(&self.bar);
        if self.bar.is_hidden() {
            return note(format!("{:3.0}%  {doing}", 100.0 * fraction));
        }
        self.bar.set_position((fraction * STEPS as f64) as u64);
        self.bar.set_message(doing.to_string());
    }

    fn note(&self, line: &str) {
        self.bar.suspend(|| note(line));
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.finish();
    }
}
