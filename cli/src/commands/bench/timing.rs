//! Moves a second, alone or in alternation with a TDL2048 binary on the same weights.

use std::path::{Path, PathBuf};

use g2048_agents::formats::{self, Format, Training};
use g2048_agents::stored::open_network;
use g2048_agents::{LoadError, Player};
use g2048_eval::{Entrant, GameRange, Plan, evaluate};
use g2048_files::AtomicFile;
use g2048_train::ntuple::{NTupleSettings, NTupleTrainer, Rule, TupleChoice};
use g2048_train::{Amount, Config, ConfigFile, Method, Round, TrainError};
use serde::Serialize;

use super::peer::Peer;
use super::task::Task;
use crate::failure::{Failure, Outcome};

/// Measure moves a second, alone or against TDL2048
#[derive(clap::Args)]
pub struct Bench {
    /// A TDL2048 binary to run in alternation on the same weights; may be repeated
    #[arg(long = "peer", value_name = "PATH")]
    pub peers: Vec<PathBuf>,
    /// Trained 4x4 weights to start from [default: train some first]
    #[arg(long)]
    pub model: Option<PathBuf>,
    /// The preset to train first
    #[arg(long, default_value = "4x6", conflicts_with = "model")]
    pub tuples: String,
    /// How long to train first
    #[arg(long, value_name = "N", default_value = "20000", value_parser = crate::commands::count, conflicts_with = "model")]
    pub episodes: u64,
    /// What to time
    #[arg(long, value_delimiter = ',', default_value = "td,tc,greedy,depth2,depth3")]
    tasks: Vec<Task>,
    /// The thread counts to time, such as 1,2
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "1", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Vec<u16>,
    /// Alternations, whose median is reported
    #[arg(long, value_name = "N", default_value = "5", value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Games a thread in one timing; depth 2 plays a 50th of them, and depth 3 a 500th
    #[arg(long, value_name = "N", default_value = "1000", value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
}

/// One task on one thread count. Speeds and ratios are medians over the rounds.
#[derive(Clone, Debug, Serialize)]
pub struct Timing {
    pub task: String,
    pub threads: usize,
    pub moves_per_second: f64,
    pub peers: Vec<PeerTiming>,
}

/// A peer's speed, and ours as a multiple of it in the same round.
#[derive(Clone, Debug, Serialize)]
pub struct PeerTiming {
    pub peer: String,
    pub moves_per_second: f64,
    pub ratio: f64,
    pub ratios: Vec<f64>,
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
    ) -> Outcome<Vec<Timing>> {
        let peers = self.peers.iter().map(|path| Peer::check(path)).collect::<Outcome<Vec<_>>>()?;
        let scratch = tempfile::tempdir().map_err(Failure::job)?;
        let weights = scratch.path().join("weights.w");
        self.write_weights(&weights, stopped).map_err(Failure::input)?;
        let cells = open_network(&weights).map_err(Failure::input)?.design.tuples.cells().to_vec();

        let mut timings = Vec::new();
        let counts = || self.threads.iter().map(|&count| usize::from(count));
        for (task, threads) in self.tasks.iter().flat_map(|&task| counts().map(move |n| (task, n)))
        {
            let games = task.games_a_thread(self.games.into());
            let (mut ours, mut theirs) = (Vec::new(), vec![Vec::new(); peers.len()]);
            for round in 1..=self.rounds.into() {
                ours.push(
                    time_ours(&weights, &cells, task, threads, games * threads as u64, round)
                        .map_err(Failure::input)?,
                );
                for (peer, speeds) in peers.iter().zip(&mut theirs) {
                    let speed = peer.time(&weights, &cells, task, threads, games, round);
                    if stopped() {
                        return Err(Failure::Interrupted);
                    }
                    speeds.push(speed?);
                }
                if stopped() {
                    return Err(Failure::Interrupted);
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
                let named = |error| LoadError::new(model, error);
                open_network(model)?.load().map_err(named)?.into()
            }
            None => {
                let mut file = ConfigFile::parse("bench", "[agent]")?;
                file.set(&format!("agent.tuples={}", self.tuples))?;
                let mut config = Config::read(&file)?;
                config.run.episodes = Some(self.episodes);
                let mut trainer = NTupleTrainer::new(&mut config)?;
                train(&mut trainer, &config, stopped)?;
                trainer.network().clone()
            }
        };
        let mut file = AtomicFile::create(path)?;
        formats::write(Format::Tdl2048, &network, &Training::default(), &mut file)?;
        Ok(file.commit()?)
    }
}

fn train(
    trainer: &mut NTupleTrainer,
    config: &Config<NTupleSettings>,
    stopped: &dyn Fn() -> bool,
) -> Result<Amount, TrainError> {
    let round = Round::whole(config)?;
    round.watch(|round| trainer.train(round), |_| !stopped())?;
    Ok(round.done())
}

/// Times the code that `train` and `eval` run, on freshly loaded weights.
fn time_ours(
    weights: &Path,
    cells: &[Vec<usize>],
    task: Task,
    threads: usize,
    games: u64,
    round: u64,
) -> Result<f64, TrainError> {
    if let Some(depth) = task.depth() {
        let player = Player::open(&format!("{}:depth={depth},cutoff=0", weights.display()))?;
        let range = GameRange::new(round * games, round * games + games - 1)
            .expect("there is at least one game");
        let mut plan = Plan::new(Default::default(), range);
        plan.threads = threads;
        let report = evaluate(&plan, &[Entrant::player(player, plan.rules)?], &())?;
        return Ok(report.agents[0].moves as f64 / report.agents[0].seconds);
    }
    let mut config = Config::<NTupleSettings>::default();
    let NTupleSettings { agent, learning, .. } = &mut config.method;
    agent.tuples = TupleChoice::Cells(cells.to_vec());
    (learning.rule, learning.lambda) =
        if task == Task::Tc { (Rule::Tc, 0.5) } else { (Rule::Td, 0.0) };
    learning.interleave = task == Task::Td2;
    (config.run.episodes, config.run.threads, config.run.seed) =
        (Some(games), threads, 100 + round);
    let mut trainer = NTupleTrainer::new(&mut config)?;
    trainer.start(Some(weights))?;
    trainer.coherence().iter().for_each(|coherence| coherence.clear());
    let done = train(&mut trainer, &config, &|| false)?;
    Ok(done.moves as f64 / done.seconds)
}
