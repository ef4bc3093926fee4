//! Moves a second, alone or in alternation with a TDL2048 binary on the same weights.

mod peer;

use std::path::{Path, PathBuf};

use g2048_agents::formats::{self, Format, FormatError, Training};
use g2048_agents::stored::open_network;
use g2048_agents::{Player, PlayerError};
use g2048_env::fast::CodePath;
use g2048_eval::files::AtomicFile;
use g2048_eval::{Entrant, GameRange, Plan, evaluate};
use serde::Serialize;

use self::peer::Peer;
pub use self::peer::PeerError;
use crate::config::{Checked, Config, Rule, TupleChoice};
use crate::schedule::Amount;
use crate::setup::Setup;
use crate::trainer::Trainer;
use crate::{Job, TrainError};

/// Something to time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// TD(0) training with alpha 0.1.
    Td,
    /// TC(0.5) training with alpha 1, from zeroed counters.
    Tc,
    /// Play at a depth, with no pruning that changes a value. Depth 1 is greedy.
    Play(u8),
}

impl Task {
    /// The tasks by their names.
    pub const ALL: [(&str, Task); 5] = [
        ("td", Task::Td),
        ("tc", Task::Tc),
        ("greedy", Task::Play(1)),
        ("depth2", Task::Play(2)),
        ("depth3", Task::Play(3)),
    ];

    fn name(self) -> &'static str {
        Task::ALL.iter().find(|task| task.1 == self).map_or("search", |task| task.0)
    }

    /// Search is far slower, so it plays fewer games.
    fn games_a_thread(self, greedy: u64) -> u64 {
        match self {
            Task::Play(2) => greedy / 50,
            Task::Play(3..) => greedy / 500,
            _ => greedy,
        }
        .max(1)
    }
}

/// What to measure.
#[derive(Clone, Debug)]
pub struct Bench {
    /// Trained weights. Without them, `quick` is trained first with these `tuples` and `episodes`.
    pub model: Option<PathBuf>,
    /// A preset.
    pub tuples: String,
    /// Episodes of that training.
    pub episodes: u64,
    /// TDL2048 binaries.
    pub peers: Vec<PathBuf>,
    /// What to time.
    pub tasks: Vec<Task>,
    /// The thread counts to time it on.
    pub threads: Vec<usize>,
    /// Alternations.
    pub rounds: usize,
    /// Games a thread in one timing of training or greedy play.
    pub games: u64,
}

/// One task on one thread count. Speeds and ratios are medians over the rounds.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "the fields are the documented JSON keys")]
pub struct Timing {
    pub task: &'static str,
    pub threads: usize,
    pub moves_per_second: f64,
    pub peers: Vec<PeerTiming>,
}

/// A peer's speed, and ours as a multiple of it in the same round.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "the fields are the documented JSON keys")]
pub struct PeerTiming {
    pub peer: String,
    pub moves_per_second: f64,
    pub ratio: f64,
    pub ratios: Vec<f64>,
}

/// A benchmark that could not be run.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the causes describe the variants")]
pub enum BenchError {
    #[error(transparent)]
    Train(#[from] TrainError),
    #[error(transparent)]
    Player(#[from] PlayerError),
    #[error(transparent)]
    Peer(#[from] PeerError),
    #[error("interrupted")]
    Interrupted,
}

/// The instruction set in use.
pub fn path_name() -> &'static str {
    CodePath::current().name()
}

fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}

impl Bench {
    /// Runs every timing, and shows each to `report` as it is ready.
    pub fn run(
        &self,
        stopped: &dyn Fn() -> bool,
        report: &mut dyn FnMut(&Timing),
    ) -> Result<Vec<Timing>, BenchError> {
        let peers =
            self.peers.iter().map(|path| Peer::check(path)).collect::<Result<Vec<_>, _>>()?;
        let scratch = tempfile::tempdir().map_err(TrainError::from)?;
        let weights = scratch.path().join("weights.w");
        self.write_weights(&weights, stopped)?;
        let cells =
            open_network(&weights).map_err(TrainError::from)?.design.tuples.cells().to_vec();

        let mut timings = Vec::new();
        for (&task, &threads) in
            self.tasks.iter().flat_map(|task| self.threads.iter().map(move |n| (task, n)))
        {
            let games = task.games_a_thread(self.games);
            let (mut ours, mut theirs) = (Vec::new(), vec![Vec::new(); peers.len()]);
            for round in 1..=self.rounds as u64 {
                ours.push(time_ours(
                    &weights,
                    &cells,
                    task,
                    threads,
                    games * threads as u64,
                    round,
                )?);
                for (peer, speeds) in peers.iter().zip(&mut theirs) {
                    let speed = peer.time(&weights, &cells, task, threads, games, round);
                    if stopped() {
                        return Err(BenchError::Interrupted);
                    }
                    speeds.push(speed?);
                }
                if stopped() {
                    return Err(BenchError::Interrupted);
                }
            }
            let against = |(peer, speeds): (&PathBuf, &Vec<f64>)| {
                let ratios: Vec<f64> =
                    ours.iter().zip(speeds).map(|(ours, theirs)| ours / theirs).collect();
                PeerTiming {
                    peer: peer.display().to_string(),
                    moves_per_second: median(speeds),
                    ratio: median(&ratios),
                    ratios,
                }
            };
            let peers = self.peers.iter().zip(&theirs).map(against).collect();
            timings.push(Timing {
                task: task.name(),
                threads,
                moves_per_second: median(&ours),
                peers,
            });
            report(&timings[timings.len() - 1]);
        }
        Ok(timings)
    }

    /// Both programs start every timing from this one file.
    fn write_weights(&self, path: &Path, stopped: &dyn Fn() -> bool) -> Result<(), TrainError> {
        let network = match &self.model {
            Some(model) => {
                let named = |error: FormatError| g2048_agents::stored::LoadError::new(model, error);
                open_network(model)?.load().map_err(named)?.into()
            }
            None => {
                let mut job = Job::new("quick");
                job.set = vec![format!("agent.tuples={}", self.tuples)];
                job.episodes = Some(self.episodes);
                let mut trainer = match job.given()? {
                    Setup::NTuple(checked) => Trainer::new(checked)?,
                    Setup::Policy(_) => unreachable!("the job above is for an n-tuple network"),
                };
                train(&mut trainer, |_| !stopped())?;
                trainer.network
            }
        };
        let mut file = AtomicFile::create(path)?;
        formats::write(Format::Tdl2048, &network, &Training::default(), &mut file)?;
        Ok(file.commit()?)
    }
}

fn train(trainer: &mut Trainer, go_on: impl FnMut(&Amount) -> bool) -> Result<(), TrainError> {
    let round = trainer.round(u64::MAX, go_on);
    round.map_err(|_| TrainError::Diverged { episodes: trainer.state.done.episodes })
}

/// Times the code that `train` and `eval` run, on freshly loaded weights.
fn time_ours(
    weights: &Path,
    cells: &[Vec<usize>],
    task: Task,
    threads: usize,
    games: u64,
    round: u64,
) -> Result<f64, BenchError> {
    if let Task::Play(depth) = task {
        let player = Player::open(&format!("{}:depth={depth},cutoff=0", weights.display()))?;
        let range = GameRange::new(round * games, round * games + games - 1)
            .expect("there is at least one game");
        let mut plan = Plan::new(Default::default(), range);
        plan.threads = threads;
        let report = evaluate(&plan, &[Entrant::player(player, plan.rules)?], &mut ())
            .map_err(TrainError::from)?;
        return Ok(report.agents[0].moves as f64 / report.agents[0].seconds);
    }
    let mut config = Config::default();
    config.agent.tuples = TupleChoice::Cells(cells.to_vec());
    (config.learning.rule, config.learning.lambda) =
        if task == Task::Td { (Rule::Td, 0.0) } else { (Rule::Tc, 0.5) };
    (config.run.episodes, config.run.threads, config.run.seed) =
        (Some(games), threads, 100 + round);
    let mut trainer =
        Trainer::new(Checked::from_config(config).expect("the tuples came from a model"))
            .map_err(TrainError::from)?;
    open_network(weights)
        .map_err(TrainError::from)?
        .load_into(&trainer.network, None)
        .map_err(TrainError::from)?;
    trainer.coherence.iter().for_each(|coherence| coherence.clear());
    train(&mut trainer, |_| true)?;
    Ok(trainer.state.done.moves as f64 / trainer.state.done.seconds)
}
