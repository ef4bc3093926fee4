//! What `g2048 tuples` does: search for the tuples that learn most in a given time, and write their config.

mod changes;
mod journal;
mod search;
mod trial;

use std::path::PathBuf;

use g2048_eval::{Estimate, Monitor};
use g2048_files::config::ConfigFile;
use g2048_files::{AtomicFile, OverwriteGuard};
use g2048_tables::ensure_memory;
use serde::Serialize;

use self::journal::{Journal, Terms};
use self::search::Search;
use self::trial::with_tuples;
use crate::job::assign;
use crate::ntuple::NTupleSettings;
use crate::run::Resolved;
use crate::run::folder::Folder;
use crate::setup::{Settings, Setup};
use crate::{Config, JobError, TrainError};

const JOURNAL: &str = "search.json";
const FOUND: &str = "tuples.toml";
const USUAL_MINUTES: f64 = 30.0;
const USUAL_MEMORY: u64 = 1_000_000_000;

/// A request for a search: the arguments of `g2048 tuples`. A resumed one keeps its own budgets.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TupleSearch {
    /// A TOML file, or the name of a shipped config. The search starts from its tuples.
    pub config: String,
    /// The folder.
    pub out: PathBuf,
    /// Overrides, each `section.key=value`.
    pub set: Vec<String>,
    /// The time in all; by default 30.
    pub minutes: Option<f64>,
    /// The most bytes that training a set may take; by default 1 GB.
    pub memory: Option<u64>,
    /// Trials at once; by default one a core.
    pub jobs: Option<usize>,
    /// Carry on the search in the folder.
    pub resume: bool,
}

/// What a search found. It serialises to the JSON of `g2048 tuples`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FoundTuples {
    /// The config that it wrote.
    pub config: String,
    /// The tuples in that: those that it found, or the given ones if they did as well on new seeds.
    pub tuples: Vec<Vec<usize>>,
    /// How long each set trained on each of those seeds.
    pub seconds: f64,
    /// The given set's mean score, or its rate of the tile at which games stop, over those seeds.
    pub given: Estimate,
    /// The same of the set that the search ended with.
    pub found: Estimate,
    /// The second less the first, seed by seed.
    pub lead: Estimate,
}

impl TupleSearch {
    /// A search with the usual budgets.
    pub fn new(config: impl Into<String>, out: impl Into<PathBuf>) -> TupleSearch {
        TupleSearch { config: config.into(), out: out.into(), ..TupleSearch::default() }
    }

    fn setup(&self) -> Result<Setup, TrainError> {
        let mut file = ConfigFile::find(&self.config, g2048_configs::TRAINING)?;
        self.set.iter().try_for_each(|assignment| assign(&mut file, assignment))?;
        let setup = Setup::new(&file)?;
        setup.check_inputs().map(|()| setup)
    }

    /// The folder's journal, or a new one.
    fn journal(&self, setup: &Setup) -> Result<Journal, JobError> {
        let (stored, folder) = (Journal::read(&self.out.join(JOURNAL))?, self.out.display());
        let own = stored.as_ref().map(|stored| &stored.terms);
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let terms = Terms {
            config: setup.resolved().settings(),
            minutes: self.minutes.or(own.map(|own| own.minutes)).unwrap_or(USUAL_MINUTES),
            jobs: self.jobs.filter(|&jobs| jobs > 0).or(own.map(|own| own.jobs)).unwrap_or(cores),
            memory: self.memory.or(own.map(|own| own.memory)).unwrap_or(USUAL_MEMORY),
        };
        let cause = match stored {
            _ if !(terms.minutes > 0.0 && terms.minutes <= 1e6) => {
                "the setting `minutes` must be above 0, up to 1e6".to_owned()
            }
            _ if setup.memory > terms.memory => {
                format!(
                    "the config's own tuples take {} bytes: raise the setting `memory`",
                    setup.memory
                )
            }
            Some(stored) if self.resume && stored.terms.respelled()? == terms => return Ok(stored),
            Some(_) if self.resume => {
                format!("the search in {folder} has another config or other budgets")
            }
            Some(_) => format!(
                "{folder} already holds a search: carry it on with the setting `resume=true`"
            ),
            None if self.resume => format!("there is no search to resume in {folder}"),
            None if self.out.join(FOUND).exists() => format!("{folder} already holds a {FOUND}"),
            None => return Ok(Journal::new(terms)),
        };
        Err(JobError::Refused(cause))
    }

    /// Searches, holds the result against the config's own tuples on new seeds, and writes the config.
    pub fn run(&self, monitor: &dyn Monitor) -> Result<FoundTuples, JobError> {
        let setup = self.setup()?;
        let (Settings::NTuple(settings), None) = (&setup.config.method, &setup.config.run.init)
        else {
            return Err(JobError::refused(
                "a search is for an n-tuple network that starts from no model",
            ));
        };
        let config: Config<NTupleSettings> = setup.config.with(settings.clone());
        let Terms { memory, jobs, .. } = self.journal(&setup)?.terms;
        ensure_memory(memory.saturating_mul(jobs as u64)).map_err(|error| {
            JobError::Refused(format!("{error}: lower the setting `memory` or the setting `jobs`"))
        })?;
        let mut guard = OverwriteGuard::default();
        guard.read("the config", &self.config);
        guard.write("the result", self.out.join(FOUND))?;
        let folder = Folder::lock(&self.out, ".tuples")?;
        let (journal, file) = (self.journal(&setup)?, folder.file(JOURNAL));
        journal.write(&file)?;
        folder.notice().into_iter().chain(setup.repeats()).for_each(|notice| monitor.note(&notice));

        let given = config.main_tuples()?.cells().to_vec();
        let mut search =
            Search { config: &config, journal: journal.into(), file, monitor, spent: 0.0 };
        let best = search.improve(given.clone())?;
        let [before, after] = search.confirm([&given, &best])?;
        let lead = Estimate::of(after.iter().zip(&before).map(|(after, before)| after - before));
        // Equal leads have no spread to give an interval by.
        let lead =
            if lead.ci95[0].is_nan() { Estimate::new(lead.mean, [lead.mean; 2]) } else { lead };
        let tuples = if lead.mean > 0.0 { best } else { given };
        let (path, text) =
            (folder.file(FOUND), Resolved::new(&with_tuples(&config, &tuples))?.settings());
        let written = AtomicFile::create(&path).and_then(|file| file.commit_with(text.as_bytes()));
        written.map_err(JobError::Unwritten)?;
        let ([given, found], seconds) = ([before, after].map(Estimate::of), search.seconds());
        Ok(FoundTuples { config: path.display().to_string(), tuples, seconds, given, found, lead })
    }
}
