//! A checked config of whichever method its `agent.kind` names. Making one allocates no model.

use std::path::Path;

use g2048_agents::Player;
use g2048_agents::ntuple::{Design, lies_within};
use g2048_agents::stored::{LoadError, load_policy, model_path};
use g2048_files::config::{ConfigError, ConfigFile, Fault};
use serde::{Deserialize, Serialize};

use crate::kind::Kind;
use crate::ntuple::{NTupleSettings, NTupleTrainer, adopt, open_start};
use crate::policy::PolicySettings;
use crate::run::{Made, Resolved, Settled};
use crate::{Config, Keep, TrainError};

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Settings {
    NTuple(NTupleSettings),
    Policy(PolicySettings),
}

#[derive(Clone, Debug)]
pub struct Setup {
    pub config: Config<Settings>,
    pub weights: u64,
    /// The bytes of memory that training takes.
    pub memory: u64,
    checkpoint_bytes: u64,
    /// The n-tuple network, if it is one.
    design: Option<Design>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Outline {
    agent: AgentOutline,
}

#[derive(Default, Deserialize)]
#[serde(expecting = "a section")]
struct AgentOutline {
    kind: Option<Kind>,
}

impl Setup {
    pub fn new(file: &ConfigFile) -> Result<Setup, ConfigError> {
        let setup = match file.typed::<Outline>()?.agent.kind {
            Some(Kind::Policy) => Setup::policy(Config::read(file)?),
            _ => Setup::ntuple(Config::read(file)?),
        };
        let setup = setup.map_err(|fault| file.locate(&fault))?;
        let resolved = setup.resolved();
        for change in resolved.changes_after(0) {
            let earlier = resolved.at(change - 1)?;
            let admitted = Setup::new(&earlier)?.admit(&setup, Path::new(""));
            let cause = "a run keeps its board, its network and its method";
            admitted.map_err(|_| file.locate(&Fault::new("history", cause)))?;
        }
        Ok(setup)
    }

    /// The same, with the parts of the model in `run.init` that the config leaves out. One that does not
    /// open changes nothing here, since a resumed run has no need of it.
    pub fn after_its_model(mut file: ConfigFile) -> Result<Setup, ConfigError> {
        // The config may need those parts to be sound, as a carousel needs stages.
        let Config { game, run, .. } = Config::read_shared(&file)?;
        let model = run.init.and_then(|model| open_start(&model, game.size).ok());
        if let Some(model) = model.filter(|model| model.design.rules.size() == game.size)
            && !matches!(file.typed::<Outline>()?.agent.kind, Some(Kind::Policy))
        {
            adopt(&mut file, &model.design)?;
        }
        Setup::new(&file)
    }

    /// Checks that a new run's model to start from, its teacher and its position set open and suit it.
    pub fn check_inputs(&self) -> Result<(), TrainError> {
        if let Settings::Policy(PolicySettings { distill: Some(distill), .. }) = &self.config.method
        {
            let teacher = Player::open(&distill.teacher).map_err(TrainError::Teacher)?;
            teacher.check_size(self.config.game.size).map_err(TrainError::Teacher)?;
        }
        let starts = match &self.config.method {
            Settings::NTuple(settings) => &settings.learning.starts,
            Settings::Policy(settings) => &settings.learning.starts,
        };
        crate::starts::read(starts.as_deref(), None, self.config.game.size)?;
        let Some(model) = &self.config.run.init else { return Ok(()) };
        let fits = match &self.config.method {
            Settings::NTuple(_) => {
                let design = self.design.as_ref().expect("an n-tuple network has one");
                open_start(model, self.config.game.size)?.check_fit(design)
            }
            Settings::Policy(settings) => {
                let design = self.config.with(settings.clone()).check()?;
                load_policy(model)?.weights.design.check_fit(&design)
            }
        };
        Ok(fits.map_err(|error| LoadError::new(&model_path(model), error))?)
    }

    fn ntuple(mut config: Config<NTupleSettings>) -> Result<Setup, Fault> {
        config.settle()?;
        let (design, schedule) = config.check()?;
        let (weights, memory) = (design.weights(), schedule.memory(&design));
        let config = config.with(Settings::NTuple(config.method.clone()));
        Ok(Setup { config, weights, memory, checkpoint_bytes: memory, design: Some(design) })
    }

    fn policy(mut config: Config<PolicySettings>) -> Result<Setup, Fault> {
        config.settle()?;
        let design = config.check()?;
        let (weights, memory) = (design.weights(), config.method.memory(&design));
        let config = config.with(Settings::Policy(config.method.clone()));
        // Each weight has Adam's two moments beside it.
        Ok(Setup { config, weights, memory, checkpoint_bytes: 12 * weights, design: None })
    }

    /// The untrained model.
    pub fn make(&self) -> Result<Made, TrainError> {
        match self.config.method.clone() {
            Settings::NTuple(settings) => Made::new::<NTupleTrainer>(self.config.with(settings)),
            #[cfg(feature = "policy")]
            Settings::Policy(settings) => {
                Made::new::<crate::policy::PolicyTrainer>(self.config.with(settings))
            }
            #[cfg(not(feature = "policy"))]
            Settings::Policy(_) => Err(g2048_agents::MissingFeature::POLICY.into()),
        }
    }

    pub fn settled(&self) -> Settled {
        Settled::new(&self.config).expect("a config that came from TOML goes back to it")
    }

    pub fn resolved(&self) -> Resolved {
        self.settled().resolved
    }

    /// A notice for each tuple that is an earlier one again, turned or mirrored.
    pub fn repeats(&self) -> Vec<String> {
        let tuples = self.design.iter().map(|design| &design.tuples).find(|it| it.is_symmetric());
        let (size, cells) =
            (self.config.game.size, tuples.map_or(&[][..], |tuples| tuples.cells()));
        let repeat = |(place, tuple): (usize, &Vec<usize>)| {
            let is_twin =
                |other: &&Vec<usize>| other.len() == tuple.len() && lies_within(size, tuple, other);
            let twin = cells[..place].iter().find(is_twin)?;
            Some(format!(
                "the tuple {tuple:?} repeats {twin:?} under symmetry, so it costs time and memory and sees nothing new"
            ))
        };
        cells.iter().enumerate().filter_map(repeat).collect()
    }

    /// The tile that it learns to make, if it does not learn the score.
    pub fn goal(&self) -> Option<u64> {
        self.design.as_ref()?.goal
    }

    /// The most that its models and checkpoint take on disk, once it has finished under `keep`.
    pub fn disk_bytes(&self, keep: Keep) -> u64 {
        let models = 1 + u64::from(keep != Keep::Model && self.config.evaluation.games > 0);
        4 * self.weights * models + if keep == Keep::All { self.checkpoint_bytes } else { 0 }
    }

    /// Whether `learning.alpha` is what `learning.rule` would bring by itself.
    pub fn has_usual_alpha(&self) -> bool {
        matches!(&self.config.method, Settings::NTuple(NTupleSettings { learning, .. })
            if learning.alpha == Some(learning.rule.usual_alpha()))
    }

    /// Refuses to carry this run on as one with another board, network or method.
    pub fn admit(&self, given: &Setup, folder: &Path) -> Result<(), TrainError> {
        let [ours, theirs] = [self, given].map(|setup| setup.design.as_ref().map(|it| &it.tuples));
        let respelled = if ours == theirs {
            &["agent.tuples", "agent.redundant", "agent.features"][..]
        } else {
            &[]
        };
        self.resolved().admit(&given.resolved(), respelled, folder)
    }
}

#[test]
fn every_shipped_config_is_valid() {
    for (name, text) in g2048_configs::TRAINING {
        Setup::new(&ConfigFile::parse(name, text).unwrap()).unwrap();
    }
}
