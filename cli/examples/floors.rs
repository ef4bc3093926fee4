//! The floors of `scripts/benchmark`: each feature's work, done by the library alone.
//!
//! `floors JOB AMOUNT FILE` prints the seconds that the job takes once its inputs are loaded. With
//! `--once` first, it does the work a single time, as a command would.

use std::error::Error;
use std::fs;
use std::hint::black_box;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use g2048_agents::ntuple::{Network, NetworkEvaluator};
use g2048_agents::{Evaluator, Hints, Player, stored};
use g2048_env::fast::{Board, BoardJob, CodePath};
use g2048_env::{Direction, Env, Grid, Rules, Size, VecEnv, features};
use g2048_eval::suite::Request;
use g2048_eval::{Entrant, GameRange, Pick, Plan, calibrate, evaluate};
use g2048_files::{AtomicFile, Reading, Source, read_positions};
use g2048_tables::{Endgame, Goal};
use g2048_train::dataset::Dataset;
use g2048_train::{Analysis, Export, Job, Plot, Positions, Run, SweepJob};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;
type Work = Box<dyn FnMut() -> Outcome>;

/// A quick job is repeated for this long, and its best time counts.
const PATIENCE: Duration = Duration::from_millis(200);
/// The folder that jobs write to. It is emptied between two timings.
const OUT: &str = "out";

fn work<T>(mut job: impl FnMut() -> Outcome<T> + 'static) -> Work {
    Box::new(move || job().map(|result| drop(black_box(result))))
}

fn boards(amount: usize) -> Outcome<Vec<Grid>> {
    let file = format!("boards-{amount}.txt");
    Ok(read_positions(Path::new(&file), &Default::default())?.boards().to_vec())
}

fn network(file: &str) -> Outcome<Arc<Network>> {
    Ok(stored::open_network(Path::new(file))?.load()?.into())
}

fn store(bytes: &[u8]) -> Outcome {
    Ok(AtomicFile::create(&Path::new(OUT).join("file"))?.commit_with(bytes)?)
}

/// The values of boards, or an update of each.
struct Lookups<'a>(NetworkEvaluator, &'a [Grid], bool);

impl BoardJob for Lookups<'_> {
    type Output = Vec<f32>;

    fn run<B: Board>(self) -> Vec<f32> {
        let Lookups(mut evaluator, boards, updates) = self;
        let boards: Vec<B> = boards.iter().map(B::from_grid).collect();
        let mut values = vec![0.0; boards.len()];
        B::tuned(
            #[inline(always)]
            || {
                if !updates {
                    return evaluator.values(&boards, &mut values);
                }
                for (&board, error) in boards.iter().zip(&mut values) {
                    *error = evaluator.update(board, 1000.0, 0.1);
                }
            },
        );
        values
    }
}

/// The jobs on arrays of boards, and on one game.
fn board_job(name: &str, amount: usize, file: &str) -> Outcome<Option<Work>> {
    let turns = || Direction::ALL.into_iter().cycle();
    Ok(Some(match name {
        "step" => {
            let mut env = Env::new(Rules::new("8x8".parse()?), 1).with_undo_limit(0);
            work(move || {
                env.reset(1);
                Ok(turns().take(amount).map(|way| env.step(way).reward).sum::<u64>())
            })
        }
        "vector" => {
            let mut envs = VecEnv::new(Rules::default(), amount, 1);
            work(move || {
                for way in turns().take(100) {
                    envs.step(&vec![way; amount])?;
                    black_box(features::ranks(&envs.boards()));
                }
                Ok(())
            })
        }
        "afterstates" => {
            let boards = boards(amount)?;
            work(move || Ok(features::moves(Size::CLASSIC, &boards)))
        }
        "indices" => {
            let (boards, design) = (boards(amount)?, stored::open_network(Path::new(file))?.design);
            work(move || Ok(features::all_tuple_indices(&boards, &design.tuples, &design.ranks)))
        }
        "values" | "update" => {
            let (boards, network, updates) = (boards(amount)?, network(file)?, name == "update");
            work(move || {
                let job = Lookups(NetworkEvaluator::new(network.clone()), &boards, updates);
                Ok(CodePath::current().run(Size::CLASSIC, job))
            })
        }
        "moves" => {
            let (boards, mut agent) =
                (boards(amount)?, Player::open(file)?.agent(Rules::default())?);
            work(move || {
                agent.reset();
                Ok(agent.advise_all(&boards))
            })
        }
        "hint" => {
            let boards = boards(amount)?;
            let mut hints = Hints::new(Player::open(file)?, Default::default(), None);
            work(move || Ok(boards.iter().try_for_each(|&it| hints.answer(it, 0).map(drop))?))
        }
        "seek" => {
            let record = Reading::default().open(file)?.record;
            let score = move |share| record.position(amount * share / 101).score();
            work(move || Ok((0..100).map(&score).max()))
        }
        "follow" => {
            let record = Reading::default().open(file)?.record;
            let mut hints = Hints::new(Player::open("builtin")?, Default::default(), None);
            work(move || {
                let mut record = record.clone();
                for _ in 0..100 {
                    record.undo();
                    hints.answer(*record.env().board(), 0)?;
                }
                store(record.to_string().as_bytes())
            })
        }
        _ => return Ok(None),
    }))
}

/// The jobs that a command stands for.
fn whole_job(name: &str, amount: usize, file: String) -> Outcome<Work> {
    let out = |name: &str| Path::new(OUT).join(name);
    let games = GameRange::of_count(amount as u64);
    let plan = Plan::new(Rules::default(), games);
    Ok(match name {
        "copy" => work(move || Ok(fs::read(&file)?)),
        "rewrite" => work(move || store(&fs::read(&file)?)),
        "record" => work(move || Ok(Reading::default().open(&file)?)),
        "load" => work(move || network(&file)),
        "duplicate" => {
            let network = network(&file)?;
            work(move || Ok(network.copy()?))
        }
        "weights" => {
            let network = network(&file)?;
            let tables = 0..network.design().tuples.cells().len();
            work(move || Ok(tables.clone().map(|it| network.weights(0, it)).collect::<Vec<_>>()))
        }
        "eval" => {
            let entrants = [Entrant::player(Player::open(&file)?, plan.rules)?];
            work(move || Ok(evaluate(&plan, &entrants, &())?))
        }
        "dataset" => {
            let player = Player::open(&file)?;
            work(move || {
                let agent = || player.agent(plan.rules).expect("it plays 4x4");
                Ok(Dataset::create(&out("games.npz"), &plan)?.fill("", agent, &())?)
            })
        }
        "positions" => work(move || {
            let (sources, out) = (std::slice::from_ref(&file), out("boards.txt"));
            let request = Request { games: Some(games), ..Request::default() };
            let pick = Pick::Sample(1000);
            Ok(Positions::open(sources, &request, Reading::default(), pick, &out)?.run(&())?)
        }),
        "train" => work(move || {
            let mut job = Job::new(&file);
            (job.out, job.episodes) = (Some(out("run")), Some(amount as u64));
            Ok(Run::open(&job)?.train(&())?)
        }),
        "plan" => work(move || Ok(SweepJob::new(&file).dry_run()?)),
        "sweep" => work(move || {
            let mut job = SweepJob::new(&file);
            job.out = Some(out("sweep"));
            Ok(job.open()?.run(None, &[], &())?)
        }),
        "plot" => {
            let runs: Vec<String> = (0..amount).map(|run| format!("{file}:name={run}")).collect();
            work(move || Ok(Plot::new(runs.clone()).write(&[out("plot.png")])?))
        }
        "analyse" => {
            let player = Player::open("builtin")?;
            player.judge(plan.rules)?;
            work(move || {
                let games = Reading::default().games(&Source::open(&file)?)?;
                Ok(Analysis::default().run(&games, &player, &())?)
            })
        }
        "convert" => work(move || Ok(Export::new(&file, out("model.w")).run(&())?)),
        "prune" => work(move || {
            let mut export = Export::new(&file, out("model.hint"));
            export.max_bytes = Some(amount as u64);
            Ok(export.run(&())?)
        }),
        "calibrate" => {
            let player = Player::open(&file)?;
            work(move || Ok(calibrate(&player, plan.rules, amount as u64, &())?))
        }
        "solve" => work(move || {
            let rules = Rules::new(file.parse()?);
            Ok(g2048_tables::solve(rules, Goal::Score, &mut |_| ControlFlow::Continue(()))?)
        }),
        "pattern" => work(move || {
            let endgame = Endgame::new(&[file.parse()?], amount as u64, Default::default())?;
            Ok(g2048_tables::build(&endgame, &out("a.table"), &mut |_| ControlFlow::Continue(()))?)
        }),
        #[cfg(feature = "bot")]
        "read" => work(move || {
            Ok(g2048_bot::Scene::new(&g2048_bot::Picture::open(Path::new(&file))?).reading()?)
        }),
        _ => return Err(format!("there is no job `{name}`").into()),
    })
}

fn main() -> Outcome {
    let mut words: Vec<String> = std::env::args().skip(1).collect();
    let is_once = words.first().is_some_and(|word| word == "--once");
    words.drain(..usize::from(is_once));
    let [name, amount, file] = &words[..] else { return Err("give JOB AMOUNT FILE".into()) };
    let amount = amount.parse()?;
    let mut job = match board_job(name, amount, file)? {
        Some(job) => job,
        None => whole_job(name, amount, file.clone())?,
    };
    let (start, mut least) = (Instant::now(), Duration::MAX);
    while least == Duration::MAX || !is_once && start.elapsed() < PATIENCE {
        if fs::read_dir(OUT)?.next().is_some() {
            fs::remove_dir_all(OUT)?;
            fs::create_dir(OUT)?;
        }
        let began = Instant::now();
        job()?;
        least = least.min(began.elapsed());
    }
    println!("{}", least.as_secs_f64());
    Ok(())
}
