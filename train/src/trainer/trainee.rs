//! The n-tuple trainer, as a run drives it.

use std::path::Path;

use g2048_agents::Player;
use g2048_agents::formats::{self, Format, FormatError, Training};
use g2048_agents::ntuple::Diverged;
use g2048_agents::stored::{LoadError, model_path, open_network};
use g2048_eval::files::AtomicFile;

use super::Trainer;
use crate::folder::parse_state;
use crate::schedule::Amount;
use crate::trainee::{Stretch, Trainee};

impl Trainee for Trainer {
    fn describe(&self) -> String {
        format!("{} tuples", self.setup.design.tuples.cells().len())
    }

    fn start(&mut self, model: Option<&Path>) -> Result<(), LoadError> {
        let initial_value = self.setup.config.learning.initial_value;
        match model {
            Some(model) => open_network(model)?
                .load_into(&self.network, None)
                .map_err(|error| LoadError::new(&model_path(model), error))?,
            None if initial_value != 0.0 => self.network.fill(initial_value as f32),
            None => {}
        }
        Ok(())
    }

    fn resume(&mut self, checkpoint: &Path) -> Result<(), LoadError> {
        let file = open_network(checkpoint)?;
        self.state = parse_state(checkpoint, file.state())?;
        file.load_into(&self.network, self.coherence.as_ref())
            .map_err(|error| LoadError::new(checkpoint, error))
    }

    fn done(&self) -> Amount {
        self.state.done
    }

    fn best(&mut self) -> &mut Option<f64> {
        &mut self.state.best
    }

    fn train(
        &mut self,
        until_moves: u64,
        go_on: &mut dyn FnMut(&Amount) -> bool,
    ) -> Result<(), Diverged> {
        self.round(until_moves, go_on)
    }

    fn take_stretch(&mut self) -> Stretch {
        Stretch {
            window: std::mem::take(&mut self.window),
            alpha: self.setup.schedule.at(&self.state.done).learning.alpha,
            losses: Vec::new(),
        }
    }

    fn player(&self) -> Player {
        Player::from_network(self.network.clone(), "").expect("there are no options")
    }

    fn write_model(&self, training: Training, file: &mut AtomicFile) -> Result<(), FormatError> {
        formats::write(Format::Safetensors, &self.network, &training, file)
    }

    fn write_checkpoint(
        &self,
        training: Training,
        file: &mut AtomicFile,
    ) -> Result<(), FormatError> {
        let state = serde_json::json!(self.state).to_string();
        formats::write_checkpoint(&self.network, self.coherence.as_ref(), &training, state, file)
    }
}
