//! The n-tuple trainer, as a run drives it.

use std::path::Path;

use g2048_agents::formats::{self, Format, FormatError};
use g2048_agents::ntuple::{Coherence, Diverged, Network};
use g2048_agents::stored::{LoadError, model_path};
use g2048_agents::{Agent, Player};
use g2048_env::fast::CodePath;
use g2048_tables::ensure_memory;

use super::state::State;
use super::{NTupleSettings, NTupleTrainer, open_start};
use crate::{Amount, Checkpoint, Config, Method, Round, Saving, TrainError, starts};

impl Method for NTupleTrainer {
    type Settings = NTupleSettings;

    fn new(config: &mut Config<NTupleSettings>) -> Result<NTupleTrainer, TrainError> {
        config.settle()?;
        let (design, schedule) = config.check()?;
        ensure_memory(schedule.memory(&design))?;
        let learning = &config.method.learning;
        let starts =
            starts::read(learning.starts.as_deref(), learning.starts_share, config.game.size)?;
        let network = Network::new(design)?;
        Ok(NTupleTrainer {
            config: config.clone(),
            coherence: schedule.uses_coherence().then(|| Coherence::new(&network)).transpose()?,
            schedule,
            starts,
            network: network.into(),
            state: State::default(),
            path: CodePath::current(),
        })
    }

    fn train(&mut self, round: &Round) -> Result<(), Diverged> {
        self.play(round)
    }

    fn agent(&self) -> Box<dyn Agent + '_> {
        let player = Player::from_network(self.network.clone(), "");
        let agent = player.and_then(|player| player.agent(self.network.design().rules));
        agent.expect("a network plays its own board")
    }

    fn save(&self, to: Saving) -> Result<(), FormatError> {
        to.network(&self.network, self.coherence(), &self.state)
    }

    fn restore(&mut self, from: Checkpoint) -> Result<Amount, LoadError> {
        from.network(&self.network, self.coherence.as_ref(), &mut self.state)
    }

    fn save_model(&self, to: Saving) -> Result<(), FormatError> {
        formats::write(Format::Safetensors, &self.network, &to.training, to.file)
    }

    fn start(&mut self, model: Option<&Path>) -> Result<(), LoadError> {
        let initial_value = self.config.method.learning.initial_value;
        match model {
            Some(model) => {
                let loaded =
                    open_start(model, self.config.game.size)?.load_into(&self.network, None);
                loaded.map_err(|error| LoadError::new(&model_path(model), error))?;
                self.coherence.iter().for_each(|coherence| coherence.settle(&self.network));
            }
            None if initial_value != 0.0 => self.network.fill(initial_value as f32),
            None => {}
        }
        Ok(())
    }

    fn inputs(&self) -> Vec<&Path> {
        self.config.method.learning.starts.as_deref().into_iter().collect()
    }

    fn goal(&self) -> Option<u64> {
        self.network.design().goal
    }

    fn alpha(&self, done: &Amount) -> Option<f32> {
        Some(self.schedule.at(done).learning.alpha)
    }

    fn describe(&self) -> String {
        let design = self.network.design();
        let megabytes = self.schedule.memory(design) as f64 / 1e6;
        format!("{} tuples, {megabytes:.0} MB", design.tuples.cells().len())
    }
}
