//! A policy's run: any method, step after step, with what a checkpoint needs.

use std::path::Path;

use g2048_agents::formats::{FormatError, PolicyFile, Resume};
use g2048_agents::ntuple::Diverged;
use g2048_agents::policy::{Design, Network, Weights};
use g2048_agents::stored::{LoadError, load_policy, model_path};
use g2048_agents::{Agent, Player};
use g2048_env::fast::Snapshot;
use g2048_eval::thread_pool;
use g2048_tables::ensure_memory;
use rayon::ThreadPool;
use serde::{Deserialize, Serialize};

use super::games::Games;
use super::optimiser::Optimiser;
use super::settings::{Distill, PolicySettings};
use super::{distill, ppo, td};
use crate::dataset::Teacher;
use crate::{Amount, Checkpoint, Config, Method, Round, Saving, TrainError};

/// What a checkpoint holds besides the tensors. It is stored without field names, so a change needs
/// a new version of the encoding.
#[derive(Serialize, Deserialize)]
struct State {
    updates: usize,
    games: Snapshot,
}

/// The [`Method`] for neural policies: distillation, TD learning or PPO, as its settings say.
pub struct PolicyTrainer {
    pub(super) config: Config<PolicySettings>,
    pub(super) games: Games,
    pub(super) optimiser: Optimiser,
    pub(super) teacher: Option<Teacher>,
    pool: ThreadPool,
}

impl PolicyTrainer {
    fn design(&self) -> &Design {
        self.optimiser.network.design()
    }

    fn state(&self) -> State {
        State { updates: self.optimiser.updates, games: self.games.envs.snapshot() }
    }

    /// Takes a model's weights. What its values meant may differ, since they are learned anew.
    fn take(&mut self, weights: Weights) -> Result<(), FormatError> {
        let design = self.design().clone();
        weights.design.check_fit(&design)?;
        let device = self.optimiser.network.device();
        self.optimiser.network = Network::new(&Weights { design, ..weights }, &device);
        Ok(())
    }

    fn write(&self, to: Saving, resume: Option<Resume>) -> Result<(), FormatError> {
        let weights = self.optimiser.network.weights();
        PolicyFile { weights, training: to.training, resume }.write(to.file)
    }
}

impl Method for PolicyTrainer {
    type Settings = PolicySettings;

    fn new(config: &mut Config<PolicySettings>) -> Result<PolicyTrainer, TrainError> {
        config.settle()?;
        let design = config.check()?;
        let (settings, rules) = (&config.method, design.rules);
        ensure_memory(settings.memory(&design))?;
        let device = settings.learning.device.open().map_err(TrainError::Device)?;
        let open = |distill: &Distill| {
            Teacher::new(Player::open(&distill.teacher)?, rules, distill.temperature)
        };
        let teacher =
            settings.distill.as_ref().map(open).transpose().map_err(TrainError::Teacher)?;
        let value = teacher.as_ref().map_or(0.0, Teacher::opening_value);
        let network = Network::new(&Weights::random(design, config.run.seed, value), &device);
        Ok(PolicyTrainer {
            config: config.clone(),
            games: Games::new(config, rules)?,
            optimiser: Optimiser::new(network, settings.learning.clone()),
            teacher,
            pool: thread_pool(config.run.threads)?,
        })
    }

    fn train(&mut self, round: &Round) -> Result<(), Diverged> {
        let PolicyTrainer { config, games, optimiser, teacher, pool } = self;
        let PolicySettings { learning, distill, ppo, td, .. } = &config.method;
        let teaching = teacher.as_ref().zip(distill.as_ref());
        while round.goes_on() {
            pool.install(|| match (teaching, td, ppo) {
                (Some(teaching), ..) => distill::teach(teaching, learning, games, optimiser, round),
                (_, Some(td), _) => td::iterate(td, learning, games, optimiser, round),
                (.., Some(ppo)) => ppo::iterate(ppo, learning, games, optimiser, round),
                _ => unreachable!("a checked config has a method"),
            })?;
        }
        Ok(())
    }

    fn agent(&self) -> Box<dyn Agent + '_> {
        let player = Player::from_policy(self.optimiser.network.weights(), "");
        let agent = player.and_then(|player| player.agent(self.design().rules));
        agent.expect("a network plays its own board")
    }

    fn save(&self, to: Saving) -> Result<(), FormatError> {
        let resume = Resume { moments: self.optimiser.moments(), state: to.header(&self.state())? };
        self.write(to, Some(resume))
    }

    fn restore(&mut self, from: Checkpoint) -> Result<Amount, LoadError> {
        let PolicyFile { weights, resume, .. } = load_policy(&from.path)?;
        let (moments, text) = resume.map(|resume| (resume.moments, resume.state)).unzip();
        let mut state = self.state();
        let done = from.header(text.as_deref(), &mut state)?;
        self.take(weights).map_err(|error| from.fault(error))?;
        self.optimiser.restore(state.updates, moments.expect("they come with the state"));
        let games = self.games.envs.restore(&state.games);
        games.map_err(|error| from.fault(FormatError::Damaged(error.to_string())))?;
        Ok(done)
    }

    fn save_model(&self, to: Saving) -> Result<(), FormatError> {
        self.write(to, None)
    }

    fn start(&mut self, model: Option<&Path>) -> Result<(), LoadError> {
        let Some(model) = model else { return Ok(()) };
        let weights = load_policy(model)?.weights;
        self.take(weights).map_err(|error| LoadError::new(&model_path(model), error))
    }

    fn inputs(&self) -> Vec<&Path> {
        let teacher = self.teacher.iter().filter_map(|teacher| teacher.player().path());
        teacher.chain(self.config.method.learning.starts.as_deref()).collect()
    }

    fn alpha(&self, done: &Amount) -> Option<f32> {
        Some(self.optimiser.alpha(done.moves) as f32)
    }

    fn take_scalars(&mut self) -> Vec<(&'static str, f64)> {
        self.optimiser.take_losses()
    }

    fn describe(&self) -> String {
        let design = self.design();
        let method = match self.teacher.as_ref().map(Teacher::player) {
            Some(player) => {
                let notice = player.notice_for(design.rules);
                let notice = notice.map_or(String::new(), |notice| format!(" ({notice})"));
                format!("taught by {}{notice}", player.name())
            }
            None if design.by_value => "by TD learning".to_owned(),
            None => "by PPO".to_owned(),
        };
        let megabytes = self.config.method.memory(design) as f64 / 1e6;
        // wgpu takes a software device where there is no GPU, so the user is told which it is.
        let device = self.config.method.learning.device.gpu_name();
        let device = device.map_or(String::new(), |name| format!(" on {name}"));
        format!("a policy of {} weights{device}, {method}, {megabytes:.0} MB", design.weights())
    }
}
