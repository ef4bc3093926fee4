//! Works off runs side by side, within the machine's cores and memory.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use g2048_eval::Monitor;
use g2048_eval::numbers::grouped;
use g2048_tables::free_memory;

use super::Trial;

const POLL: Duration = Duration::from_millis(50);

/// What a run takes up, or what there is.
#[derive(Clone, Copy, Debug, Default)]
struct Resources {
    slots: usize,
    bytes: u64,
}

impl Resources {
    /// A run that is too large for the machine still gets its turn, alone, and says so itself.
    fn admits(self, running: impl Iterator<Item = Resources>, next: Resources) -> bool {
        let add = |a: Resources, b: Resources| Resources {
            slots: a.slots + b.slots,
            bytes: a.bytes + b.bytes,
        };
        let all = running.reduce(add).map(|running| add(running, next));
        all.is_none_or(|all| all.slots <= self.slots && all.bytes <= self.bytes)
    }
}

struct Reporter<'a> {
    number: usize,
    fractions: Sender<(usize, f64)>,
    sweep: &'a dyn Monitor,
}

impl Monitor for Reporter<'_> {
    fn progress(&self, fraction: f64, _: &dyn std::fmt::Display) {
        let _ = self.fractions.send((self.number, fraction));
    }

    fn stopped(&self) -> bool {
        self.sweep.stopped()
    }
}

/// Returns the cause of each failure, by the run's name.
pub fn work_off(
    trials: &[(&Trial, PathBuf)],
    jobs: Option<usize>,
    monitor: &dyn Monitor,
) -> BTreeMap<String, String> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // A tenth is left for what the tables' size does not count.
    let bytes = free_memory().map_or(u64::MAX, |free| free / 10 * 9);
    let machine = Resources { slots: jobs.unwrap_or(cores), bytes };
    let need = |trial: &Trial| {
        trial.setup().map_or(Resources::default(), |setup| Resources {
            slots: if jobs.is_some() { 1 } else { setup.config.run.threads },
            bytes: setup.memory,
        })
    };
    let needs: Vec<Resources> = trials.iter().map(|(trial, _)| need(trial)).collect();
    let (sender, reports) = mpsc::channel();
    let mut fractions = vec![0.0; trials.len()];
    let mut failures = BTreeMap::new();

    std::thread::scope(|scope| {
        let mut waiting = (0..trials.len()).peekable();
        let mut running = Vec::new();
        while !running.is_empty() || waiting.peek().is_some() && !monitor.stopped() {
            while let Some(number) = waiting.next_if(|&next| {
                let taken = running.iter().map(|&(number, _)| needs[number]);
                !monitor.stopped() && machine.admits(taken, needs[next])
            }) {
                let (trial, folder) = &trials[number];
                let reporter = Reporter { number, fractions: sender.clone(), sweep: monitor };
                running.push((number, scope.spawn(move || trial.run(folder, None, &reporter))));
            }
            std::thread::sleep(POLL);
            reports.try_iter().for_each(|(number, fraction)| fractions[number] = fraction);
            for (number, thread) in running.extract_if(.., |(_, thread)| thread.is_finished()) {
                let (trial, folder) = &trials[number];
                let result = thread.join().map_err(|_| "it crashed".to_owned());
                match result.and_then(|result| result.map_err(|error| error.to_string())) {
                    Ok(Some(score)) => {
                        monitor.note(&format!("{}: mean {}", folder.display(), grouped(score)))
                    }
                    Ok(None) => {}
                    Err(cause) => {
                        monitor.note(&format!("{}: failed: {cause}", folder.display()));
                        fractions[number] = 1.0;
                        failures.insert(trial.name.clone(), cause);
                    }
                }
            }
            monitor.progress(
                fractions.iter().sum::<f64>() / trials.len() as f64,
                &format_args!("{} running", running.len()),
            );
        }
    });
    failures
}

#[test]
fn a_run_waits_for_cores_and_memory_unless_it_would_be_alone() {
    let room = |slots, bytes| Resources { slots, bytes };
    let admits = |running: &[Resources], next| room(4, 100).admits(running.iter().copied(), next);
    assert!(admits(&[room(1, 40), room(2, 40)], room(1, 20)));
    assert!(!admits(&[room(1, 40), room(2, 40)], room(2, 20)));
    assert!(!admits(&[room(1, 40), room(2, 40)], room(1, 21)));
    assert!(admits(&[], room(8, 1000)));
}
