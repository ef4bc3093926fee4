//! The search: each step races some changes of the best set so far, and drops the weak ones early
//! (successive halving: Jamieson and Talwalkar 2016).

use std::path::PathBuf;
use std::sync::Mutex;

use g2048_env::fast::mix;
use g2048_eval::numbers::grouped;
use g2048_eval::{Monitor, thread_pool};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use rayon::prelude::*;

use super::changes::{Set, changed};
use super::journal::Journal;
use super::trial::{PLAY_SHARE, Trial, with_tuples};
use crate::ntuple::NTupleSettings;
use crate::{Config, JobError};

/// The longest trial takes this share of all the time on one core, and twice that on more. Further cores
/// make room for further steps, since a round has few trials.
const LONGEST: f64 = 1.0 / 80.0;
/// The rounds of a step: the sets that take part beside the best so far, and their share of the longest trial.
const ROUNDS: [(usize, f64); 3] = [(11, 1.0 / 16.0), (3, 1.0 / 4.0), (1, 1.0 / 2.0)];
/// The seeds on which the result is held against the config's own set.
pub const SEEDS: u64 = 4;

pub struct Search<'a> {
    pub config: &'a Config<NTupleSettings>,
    pub journal: Mutex<Journal>,
    pub file: PathBuf,
    pub monitor: &'a dyn Monitor,
    /// The share of the time that the trials so far were given.
    pub spent: f64,
}

impl Search<'_> {
    fn journal(&self) -> std::sync::MutexGuard<'_, Journal> {
        self.journal.lock().expect("nothing panics under this lock")
    }

    /// The training time of the longest trial.
    pub fn seconds(&self) -> f64 {
        let terms = &self.journal().terms;
        60.0 * terms.minutes * terms.jobs.min(2) as f64 * LONGEST
    }

    /// The share of all the time that a race of so many trials takes.
    fn cost(&self, trials: usize, length: f64) -> f64 {
        let jobs = self.journal().terms.jobs;
        (trials.div_ceil(jobs) * jobs.min(2)) as f64 * length * LONGEST * (1.0 + PLAY_SHARE)
    }

    /// The results of sets, each with a seed, after this share of the longest trial.
    fn race(&mut self, entries: &[(&Set, u64)], length: f64) -> Result<Vec<f64>, JobError> {
        let (milliseconds, jobs) =
            ((1e3 * self.seconds() * length).ceil() as u64, self.journal().terms.jobs);
        let result = |&(tuples, seed): &(&Set, u64)| {
            let trial = Trial { tuples: tuples.clone(), milliseconds, seed };
            if let Some(known) = self.journal().result(&trial) {
                return Ok(known);
            }
            let (merit, mut journal) = (trial.run(self.config, self.monitor)?, self.journal());
            journal.results.push((trial, merit));
            journal.write(&self.file).map(|()| merit)
        };
        // A pool's thread that waits for games would take up another trial meanwhile.
        let alone = |entry| std::thread::scope(|scope| scope.spawn(|| result(entry)).join());
        let run = |entry| alone(entry).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let results =
            thread_pool(jobs)?.install(|| entries.par_iter().with_max_len(1).map(run).collect());
        self.spent += self.cost(entries.len(), length);
        self.monitor.progress(self.spent, &"racing tuple sets");
        results
    }

    /// Some different changes of a set that fit in memory.
    fn candidates(&self, set: &Set, seed: u64) -> Vec<Set> {
        let (mut random, memory) = (Pcg32::seed_from_u64(seed), self.journal().terms.memory);
        let mut found: Vec<Set> = Vec::new();
        for set in (0..1000).filter_map(|_| changed(set, self.config.game.size, &mut random)) {
            let checked = with_tuples(self.config, &set).check();
            let fits = checked.is_ok_and(|(design, schedule)| schedule.memory(&design) <= memory);
            if fits && found.len() < ROUNDS[0].0 && !found.contains(&set) {
                found.push(set);
            }
        }
        found
    }

    /// The best set that the time allows to find from `best`.
    pub fn improve(&mut self, mut best: Set) -> Result<Set, JobError> {
        let step: f64 = ROUNDS.iter().map(|&(sets, length)| self.cost(sets + 1, length)).sum();
        let steps = ((1.0 - self.cost(2 * SEEDS as usize, 1.0)) / step) as u64;
        for number in 1..=steps {
            // The top bit keeps these seeds from those of the confirmation.
            let seed =
                |round: u64| mix(mix(self.config.run.seed) + 4 * number + round) >> 2 | 1 << 62;
            let (mut sets, seeds) = (self.candidates(&best, seed(3)), [0, 1, 2].map(seed));
            let mut merits = (0.0, 0.0);
            for ((count, length), seed) in ROUNDS.into_iter().zip(seeds) {
                sets.truncate(count);
                let entries: Vec<_> = sets.iter().chain([&best]).map(|set| (set, seed)).collect();
                let results = self.race(&entries, length)?;
                if number == 1 && self.config.evaluation.stop_at > 0 && results.last() == Some(&1.0)
                {
                    return Err(JobError::refused(
                        "the config's tuples reach `evaluation.stop_at` in every game at once, so no set can \
                         do better: raise that, and search in another folder",
                    ));
                }
                let mut ranked: Vec<(f64, Set)> = results.iter().copied().zip(sets).collect();
                ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
                merits = (ranked.first().map_or(0.0, |first| first.0), results[results.len() - 1]);
                sets = ranked.into_iter().map(|ranked| ranked.1).collect();
            }
            if merits.0 > merits.1 {
                best = sets.swap_remove(0);
                let gain = grouped(100.0 * (merits.0 / merits.1.max(1e-9) - 1.0));
                self.monitor
                    .note(&format!("step {number} of {steps}: {gain}% better with {best:?}"));
            }
        }
        Ok(best)
    }

    /// Each set's results in the longest trials, on seeds that the search has not used.
    pub fn confirm(&mut self, sets: [&Set; 2]) -> Result<[Vec<f64>; 2], JobError> {
        let entries: Vec<_> = (1..=SEEDS).flat_map(|seed| sets.map(|set| (set, seed))).collect();
        let results = self.race(&entries, 1.0)?;
        Ok([0, 1].map(|set| results.iter().copied().skip(set).step_by(2).collect()))
    }
}
