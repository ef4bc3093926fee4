//! How a run starts, or carries on.

use std::path::Path;

use g2048_files::config::ConfigFile;
use g2048_files::{AtomicFile, Claims};

use super::best::{Best, Measure};
use super::folder::{self, BEST, CONFIG, Folder, claim_model};
use super::metrics::Metrics;
use super::{Amount, Checkpoint, Config, Keep, Method, Resolved, Run};
use crate::TrainError;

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
        let made = Made::new::<M>(config)?;
        Resolved::new(&stored)?.admit(&made.resolved, &[], folder.path())?;
        made.place(folder, Some(&stored.with(())))
    }
}

/// An untrained method and its settled config.
pub struct Made {
    method: Box<dyn Method>,
    pub config: Config<()>,
    resolved: Resolved,
}

impl Made {
    pub fn new<M: Method + 'static>(mut config: Config<M::Settings>) -> Result<Made, TrainError> {
        config.settle()?;
        let method = Box::new(M::new(&mut config)?);
        config.settle()?;
        Ok(Made { method, resolved: Resolved::new(&config)?, config: config.with(()) })
    }

    /// Loads what the run starts from, and only then writes to its folder. `stored` is the config
    /// of the run that is there.
    pub fn place(self, folder: Folder, stored: Option<&Config<()>>) -> Result<Run, TrainError> {
        let Made { mut method, config, resolved } = self;
        let checkpoint = folder::checkpoint(folder.path())?;
        let init = config.run.init.as_deref().filter(|_| checkpoint.is_none());
        let mut inputs = Claims::default();
        method.inputs().into_iter().chain(init).for_each(|model| claim_model(&mut inputs, model));
        folder::keep_off(&inputs, folder.path())?;
        let done = match checkpoint {
            Some(checkpoint) => method.restore(Checkpoint::at(&checkpoint))?,
            None => method.start(init).map(|()| Amount::default())?,
        };
        // The config comes first, since a folder with a log and no config could not be resumed.
        AtomicFile::create(&folder.file(CONFIG))?.commit_with(resolved.to_string().as_bytes())?;
        let (metrics, repair) = Metrics::open(folder.path())?;
        let mut notices: Vec<String> = folder.notice().into_iter().chain(repair).collect();

        let logged = metrics.best_merit().zip(stored);
        let logged =
            logged.map(|(merit, old)| Best { merit, measure: Measure::new(old, method.goal()) });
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
            folder,
            metrics,
            measure,
            best,
            done,
            logged: done,
            window: Default::default(),
            mean_score: None,
            notices,
            kept: Vec::new(),
        })
    }
}
