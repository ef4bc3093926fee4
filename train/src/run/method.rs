//! What a run needs of whatever it trains.

use std::path::Path;

use g2048_agents::ntuple::Diverged;
use g2048_agents::{Agent, FormatError, LoadError};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Amount, Checkpoint, Config, Round, Saving};
use crate::TrainError;

/// A model with its way of learning. A [`Run`](crate::Run) trains it in rounds, and between them logs,
/// evaluates and saves it. `examples/own_method.rs` is a whole method in one file.
///
/// A run that is stopped and resumed ends as an unbroken one would, if the games come from
/// [`Round::next_episode`] and [`Method::save`] stores all else that carries over.
pub trait Method: Send + Sync {
    /// Its sections of the config, as a struct with a field for each.
    type Settings: Serialize + DeserializeOwned
    where
        Self: Sized;

    /// Checks the settings, and makes an untrained model. What it fills in is stored with the run.
    fn new(config: &mut Config<Self::Settings>) -> Result<Self, TrainError>
    where
        Self: Sized;

    /// Learns until the round is over, and tells it what was played.
    fn train(&mut self, round: &Round) -> Result<(), Diverged>;

    /// The model as it is now, for one thread of an evaluation.
    fn agent(&self) -> Box<dyn Agent + '_>;

    /// Writes a checkpoint.
    fn save(&self, to: Saving) -> Result<(), FormatError>;

    /// Reads what [`Method::save`] wrote, and returns how far the run was.
    fn restore(&mut self, from: Checkpoint) -> Result<Amount, LoadError>;

    /// Writes what play needs, for the last model and the best. By default, a checkpoint.
    fn save_model(&self, to: Saving) -> Result<(), FormatError> {
        self.save(to)
    }

    /// Called in place of [`Method::restore`] at a run's start, with `run.init` if there is one.
    fn start(&mut self, model: Option<&Path>) -> Result<(), LoadError> {
        model.map_or(Ok(()), |model| self.restore(Checkpoint::at(model)).map(drop))
    }

    /// The model files or run folders that it reads, such as a teacher's, which a run must not replace.
    fn inputs(&self) -> Vec<&Path> {
        Vec::new()
    }

    /// The tile that it learns to make, if it does not learn the score.
    fn goal(&self) -> Option<u64> {
        None
    }

    /// The step size in force, for the log.
    fn alpha(&self, _done: &Amount) -> Option<f32> {
        None
    }

    /// Further numbers for TensorBoard, by their tags, about the training since the last call.
    fn take_scalars(&mut self) -> Vec<(&'static str, f64)> {
        Vec::new()
    }

    /// A few words on the model.
    fn describe(&self) -> String {
        std::any::type_name::<Self>().to_owned()
    }
}
