//! A policy's run: either method, step after step, with what a checkpoint needs.

use std::path::Path;
use std::time::Instant;

use burn::tensor::{Device, Tensor};
use g2048_agents::formats::{FormatError, PolicyFile, Resume, Training};
use g2048_agents::ntuple::{Diverged, ensure_memory};
use g2048_agents::policy::{Design, Network, Weights};
use g2048_agents::stored::{LoadError, load_policy, model_path};
use g2048_agents::{MissingFeature, Player};
use g2048_env::fast::Snapshot;
use g2048_eval::EvalError;
use g2048_eval::files::AtomicFile;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::{Deserialize, Serialize};

use super::config::{Backend, Checked};
use super::distill::Teacher;
use super::games::Games;
use super::optimiser::Optimiser;
use super::ppo;
use crate::TrainError;
use crate::folder::{damaged_state, parse_state};
use crate::schedule::Amount;
use crate::trainee::{Stretch, Trainee};

/// What a checkpoint holds besides the tensors.
#[derive(Serialize, Deserialize)]
struct State {
    done: Amount,
    best: Option<f64>,
    updates: usize,
    games: Snapshot,
}

pub struct Trainer {
    pub(super) setup: Checked,
    pub(super) games: Games,
    pub(super) optimiser: Optimiser,
    pub(super) teacher: Option<Teacher>,
    best: Option<f64>,
    pool: ThreadPool,
}

fn device(backend: Backend) -> Result<Device, TrainError> {
    let missing = |feature| MissingFeature { what: "this `learning.device`", feature };
    let open: fn() -> Device = match backend {
        Backend::Cpu => Device::flex,
        #[cfg(feature = "wgpu")]
        Backend::Wgpu => || Device::wgpu(Default::default()),
        #[cfg(feature = "cuda")]
        Backend::Cuda => || Device::cuda(0),
        #[allow(unreachable_patterns, reason = "a build may have every back end")]
        other => return Err(missing(if other == Backend::Wgpu { "wgpu" } else { "cuda" }).into()),
    };
    // burn has no other way to say that a GPU is missing than to panic at its first use.
    let tried = std::panic::catch_unwind(|| Tensor::<1>::zeros([1], &open()).into_data());
    tried.map(|_| open()).map_err(|_| TrainError::NoDevice)
}

impl Trainer {
    pub fn new(setup: Checked) -> Result<Trainer, TrainError> {
        ensure_memory(setup.memory())?;
        let Checked { config, design, .. } = &setup;
        let device = device(config.learning.device)?;
        let teacher = config.distill.as_ref().map(|distill| Teacher::open(distill, design.rules));
        let teacher = teacher.transpose().map_err(TrainError::Teacher)?;
        let value = teacher.as_ref().map_or(0.0, Teacher::opening_value);
        let network =
            Network::new(&Weights::random(design.clone(), config.run.seed, value), &device);
        let pool = ThreadPoolBuilder::new().num_threads(config.run.threads).build();
        Ok(Trainer {
            games: Games::new(&setup),
            optimiser: Optimiser::new(network, config.learning.clone()),
            teacher,
            best: None,
            pool: pool.map_err(|error| EvalError::Threads(error.to_string()))?,
            setup,
        })
    }

    fn step(&mut self) -> Result<(), Diverged> {
        let Trainer { setup: Checked { config, .. }, games, optimiser, teacher, .. } = self;
        self.pool.install(|| match (&config.ppo, teacher) {
            (Some(ppo), _) => ppo::iterate(ppo, &config.learning, games, optimiser),
            (_, Some(teacher)) => teacher.teach(&config.learning, games, optimiser),
            (None, None) => unreachable!("a checked config has a method"),
        })
    }

    /// Takes a model's weights. What its values meant may differ, since they are learned anew.
    fn take(&mut self, weights: Weights) -> Result<(), FormatError> {
        let (stored, design) = (&weights.design, self.setup.design.clone());
        let shape = |design: &Design| (design.rules.size(), design.ranks, design.tensors());
        if shape(stored) != shape(&design) {
            return Err(FormatError::Unsupported(format!(
                "the model is another network: it is for a {} board, and has {stored}",
                stored.rules.size()
            )));
        }
        let device = self.optimiser.network.device();
        self.optimiser.network = Network::new(&Weights { design, ..weights }, &device);
        Ok(())
    }

    fn write(
        &self,
        training: Training,
        resume: Option<Resume>,
        file: &mut AtomicFile,
    ) -> Result<(), FormatError> {
        PolicyFile { weights: self.optimiser.network.weights(), training, resume }.write(file)
    }
}

impl Trainee for Trainer {
    fn describe(&self) -> String {
        let method = match &self.teacher {
            Some(Teacher { player, .. }) => {
                let notice = player.notice_for(self.setup.design.rules.size());
                let notice = notice.map_or(String::new(), |notice| format!(" ({notice})"));
                format!("taught by {}{notice}", player.name())
            }
            None => "by PPO".to_owned(),
        };
        format!("a policy of {} weights, {method}", self.setup.design.weights())
    }

    fn start(&mut self, model: Option<&Path>) -> Result<(), LoadError> {
        let Some(model) = model else { return Ok(()) };
        let weights = load_policy(model)?.weights;
        self.take(weights).map_err(|error| LoadError::new(&model_path(model), error))
    }

    fn resume(&mut self, checkpoint: &Path) -> Result<(), LoadError> {
        let PolicyFile { weights, resume, .. } = load_policy(checkpoint)?;
        let Resume { moments, state } =
            resume.ok_or_else(|| damaged_state(checkpoint, "missing"))?;
        let state: State = parse_state(checkpoint, Some(&state))?;
        self.take(weights).map_err(|error| LoadError::new(checkpoint, error))?;
        self.optimiser.restore(state.updates, moments);
        self.games.envs.restore(&state.games).map_err(|error| damaged_state(checkpoint, error))?;
        (self.games.done, self.best) = (state.done, state.best);
        Ok(())
    }

    fn done(&self) -> Amount {
        self.games.done
    }

    fn best(&mut self) -> &mut Option<f64> {
        &mut self.best
    }

    fn train(
        &mut self,
        until_moves: u64,
        go_on: &mut dyn FnMut(&Amount) -> bool,
    ) -> Result<(), Diverged> {
        let (start, seconds_before) = (Instant::now(), self.games.done.seconds);
        while self.games.done.moves < until_moves && !self.setup.budget.is_reached(&self.games.done)
        {
            self.step()?;
            self.games.done.seconds = seconds_before + start.elapsed().as_secs_f64();
            if !go_on(&self.games.done) {
                break;
            }
        }
        Ok(())
    }

    fn take_stretch(&mut self) -> Stretch {
        Stretch {
            window: std::mem::take(&mut self.games.window),
            alpha: self.optimiser.alpha(self.games.done.moves) as f32,
            losses: self.optimiser.take_losses(),
        }
    }

    fn player(&self) -> Player {
        Player::from_policy(self.optimiser.network.weights(), "").expect("there are no options")
    }

    fn write_model(&self, training: Training, file: &mut AtomicFile) -> Result<(), FormatError> {
        self.write(training, None, file)
    }

    fn write_checkpoint(
        &self,
        training: Training,
        file: &mut AtomicFile,
    ) -> Result<(), FormatError> {
        let state = State {
            done: self.games.done,
            best: self.best,
            updates: self.optimiser.updates,
            games: self.games.envs.snapshot(),
        };
        let state = serde_json::json!(state).to_string();
        self.write(training, Some(Resume { moments: self.optimiser.moments(), state }), file)
    }
}
