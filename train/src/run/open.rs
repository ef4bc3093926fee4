//! How a run starts, or carries on.

use std::path::Path;

use g2048_files::config::{ConfigFile, Fault};
use g2048_files::{AtomicFile, OverwriteGuard};
use serde::Serialize;

use super::best::{Best, Measure};
use super::folder::{self, BEST, CONFIG, Folder, guard_model};
use super::metrics::Metrics;
use super::round::Window;
use super::{Amount, Checkpoint, Config, Keep, Method, Resolved};
use crate::TrainError;

/// A run that is ready to train. It holds its folder until it is dropped. [`Config`] and the
/// [crate's page](crate) have examples.
pub struct Run {
    pub(super) method: Box<dyn Method>,
    /// The settings in force.
    pub(super) config: Config<()>,
    pub(super) resolved: Resolved,
    /// The folder's config. Where this run repeats another, its history has changes still to come.
    pub(super) whole: Resolved,
    remake: Remake,
    pub(super) folder: Folder,
    pub(super) metrics: Metrics,
    pub(super) measure: Measure,
    /// The merit of the best model, if it was picked by this measure.
    pub(super) best: Option<f64>,
    pub(super) done: Amount,
    /// The amount at the last line of the log, the games since, and that line's mean score.
    pub(super) logged: Amount,
    pub(super) window: Window,
    pub(super) mean_score: Option<f64>,
    pub(crate) notices: Vec<String>,
}

impl Run {
    /// A new run of a method, in a folder that holds none. [`Config`] has an example.
    pub fn start<M: Method + 'static>(
        config: Config<M::Settings>,
        folder: &Path,
    ) -> Result<Run, TrainError> {
        // A run that this build or this machine cannot do leaves no folder behind.
        let made = Made::new::<M>(config)?;
        made.place(Folder::create(folder)?, None)
    }

    /// Carries on the run in a folder, under this config. The board and `[agent]` stay as they were.
    pub fn resume<M: Method + 'static>(
        config: Config<M::Settings>,
        folder: &Path,
    ) -> Result<Run, TrainError> {
        let folder = Folder::reopen(folder)?;
        let stored = Config::<M::Settings>::read(&ConfigFile::read(&folder.file(CONFIG))?)?;
        let (stored, made) = (Settled::new(&stored)?, Made::new::<M>(config)?);
        stored.resolved.admit(&made.settled.resolved, &[], folder.path())?;
        made.place(folder, Some(&stored))
    }

    /// Takes up the settings that its history has from here on. It goes through a checkpoint, as the
    /// run that made that history did.
    pub(super) fn with_next_settings(self) -> Result<Run, TrainError> {
        self.save()?;
        let Run { method, config, whole, remake, folder, metrics, .. } = self;
        drop((method, metrics));
        let made = remake(&whole.at(u64::MAX)?)?;
        let run = made.place(folder, Some(&Settled { config, resolved: whole }))?;
        Ok(Run { logged: self.logged, window: self.window, mean_score: self.mean_score, ..run })
    }
}

/// A checked config of any method.
pub struct Settled {
    pub config: Config<()>,
    pub resolved: Resolved,
}

impl Settled {
    pub fn new<M: Serialize>(config: &Config<M>) -> Result<Settled, Fault> {
        Ok(Settled { resolved: Resolved::new(config)?, config: config.with(()) })
    }
}

/// Makes the same method from other settings.
type Remake = fn(&ConfigFile) -> Result<Made, TrainError>;

/// An untrained method and its config.
pub struct Made {
    method: Box<dyn Method>,
    pub settled: Settled,
    remake: Remake,
}

impl Made {
    pub fn new<M: Method + 'static>(mut config: Config<M::Settings>) -> Result<Made, TrainError> {
        config.settle()?;
        let method = Box::new(M::new(&mut config)?);
        config.settle()?;
        let remake: Remake = |file| Made::new::<M>(Config::read(file)?);
        Ok(Made { method, settled: Settled::new(&config)?, remake })
    }

    /// Loads what the run starts from, and only then writes to its folder. `stored` is the config
    /// of the run that is there.
    pub fn place(mut self, folder: Folder, stored: Option<&Settled>) -> Result<Run, TrainError> {
        let checkpoint = folder::checkpoint(folder.path())?;
        let init = self.settled.config.run.init.clone().filter(|_| checkpoint.is_none());
        let mut inputs = OverwriteGuard::default();
        let models = self.method.inputs().into_iter().chain(init.as_deref());
        models.for_each(|model| guard_model(&mut inputs, model));
        folder::keep_off(&inputs, folder.path())?;

        let restore = |made: &mut Made| match &checkpoint {
            Some(checkpoint) => made.method.restore(Checkpoint::at(checkpoint)),
            None => Ok(Amount::default()),
        };
        let done = restore(&mut self)?;
        let whole = self.settled.resolved.clone().going_on(stored.map(|old| &old.resolved), &done);
        if whole.changes_after(done.moves).next().is_some() {
            drop(self.method);
            self = (self.remake)(&whole.at(done.moves)?)?;
            restore(&mut self)?;
        }
        let Made { mut method, settled: Settled { config, resolved }, remake } = self;
        if checkpoint.is_none() {
            method.start(init.as_deref())?;
        }
        // The config comes first, since a folder with a log and no config could not be resumed.
        AtomicFile::create(&folder.file(CONFIG))?.commit_with(whole.to_string().as_bytes())?;
        let (metrics, repair) = Metrics::open(folder.path())?;
        let mut notices: Vec<String> = folder.notice().into_iter().chain(repair).collect();

        let logged = metrics.best_merit().zip(stored);
        let logged = logged
            .map(|(merit, old)| Best { merit, measure: Measure::new(&old.config, method.goal()) });
        let best = Best::read(folder.path(), logged);
        best.iter().try_for_each(|best| best.write(folder.path()))?;
        let measure = Measure::new(&config, method.goal());
        let best = best.filter(|best| best.measure == measure).map(|best| best.merit);
        let picks_a_best = measure.games > 0 && config.run.keep != Keep::Model;
        if picks_a_best && best.is_none() && folder.file(BEST).exists() {
            notices.push(format!(
                "{BEST} was not picked by this evaluation, so it gets a number and another is picked"
            ));
        }
        Ok(Run {
            method,
            config,
            resolved,
            whole,
            remake,
            folder,
            metrics,
            measure,
            best,
            done,
            logged: done,
            window: Default::default(),
            mean_score: None,
            notices,
        })
    }
}
