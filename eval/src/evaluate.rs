//! Spreads a plan's games over threads, and adds them up in order.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use g2048_agents::{Agent, Player, PlayerError};
use g2048_env::fast::{CodePath, Shape};
use g2048_env::{Rules, Size};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::pairs::Pairs;
use crate::runner::Worker;
use crate::summary::Tally;
use crate::timing::Stopwatch;
use crate::{GameRange, GameResult, MAX_THREADS, Monitor, Plan, Report, Summary};

/// All agents play this many games before any goes on, which bounds memory for any range.
const GAMES_AT_ONCE: u64 = 1 << 16;

/// A name, and a way to make an agent for each thread.
///
/// ```
/// use g2048_agents::{Agent, Turn};
/// use g2048_env::{Direction, Rules};
/// use g2048_eval::{Entrant, Plan, evaluate};
///
/// struct Stubborn;
///
/// impl Agent for Stubborn {
///     fn choose(&mut self, _: &Turn) -> Direction {
///         Direction::Left
///     }
/// }
///
/// let plan = Plan::new(Rules::default(), "1-10".parse()?);
/// let report = evaluate(&plan, &[Entrant::new("stubborn", || Stubborn)], &())?;
/// assert_eq!(report.agents[0].illegal, 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Entrant<'a> {
    pub(crate) name: String,
    training_moves: Option<u64>,
    /// The one board that its agents play, if they are made for one.
    size: Option<Size>,
    pub(crate) make: Box<dyn Fn() -> Box<dyn Agent + 'a> + Sync + 'a>,
}

impl<'a> Entrant<'a> {
    /// An agent of your own.
    pub fn new<A: Agent + 'a>(
        name: impl Into<String>,
        make: impl Fn() -> A + Sync + 'a,
    ) -> Entrant<'a> {
        Entrant::boxed(name, move || Box::new(make()))
    }

    /// The same for an agent that comes in a box.
    pub fn boxed(
        name: impl Into<String>,
        make: impl Fn() -> Box<dyn Agent + 'a> + Sync + 'a,
    ) -> Entrant<'a> {
        Entrant { name: name.into(), training_moves: None, size: None, make: Box::new(make) }
    }

    /// A baseline or a model, for a plan with these rules. A plan for another board refuses it.
    pub fn player(player: Player, rules: Rules) -> Result<Entrant<'a>, PlayerError> {
        player.agent(rules)?;
        let name = player.name().to_owned();
        Ok(Entrant {
            name,
            training_moves: player.training_moves(rules.size()),
            size: Some(rules.size()),
            make: Box::new(move || player.agent(rules).expect("it made an agent before")),
        })
    }

    /// Checks that it can play a plan's board. [`evaluate`] does so before any game.
    pub fn check(&self, plan: &Plan) -> Result<(), EvalError> {
        let size = plan.rules.size();
        match self.size.filter(|&made_for| made_for != size) {
            Some(made_for) => Err(EvalError::OtherSize { name: self.name.clone(), made_for, size }),
            None => Ok(()),
        }
    }
}

/// An evaluation that did not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum EvalError {
    #[error("interrupted")]
    Interrupted,
    #[error("the exact table is for another board or other new tiles than these games")]
    OtherRules,
    #[error("the board to start from has another size than these games")]
    OtherStart,
    #[error("{name} was entered for a {made_for} board, and these games are on {size}")]
    OtherSize { name: String, made_for: Size, size: Size },
    #[error("the results that came back are for other games than were asked for")]
    OtherGames,
    #[error("cannot start the threads: {0}")]
    Threads(String),
    #[error(transparent)]
    Results(#[from] io::Error),
}

/// Plays every entrant on the plan's games.
pub fn evaluate(
    plan: &Plan,
    entrants: &[Entrant],
    monitor: &dyn Monitor,
) -> Result<Report, EvalError> {
    let pool = thread_pool(plan.threads)?;
    let (done, all) = (AtomicU64::new(0), plan.games.count() as f64 * entrants.len() as f64);
    add_up(plan, entrants, monitor, |number, games, stopwatch| {
        let doing = format!("{} {}", plan.rules.size(), entrants[number].name);
        let ended =
            || monitor.progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / all, &doing);
        Ok(play(&pool, plan, games, &entrants[number], (monitor, &ended), stopwatch))
    })
}

/// The report on the results that `play` gets for an entrant's number and a part of the games.
pub(crate) fn add_up(
    plan: &Plan,
    entrants: &[Entrant],
    monitor: &dyn Monitor,
    mut play: impl FnMut(usize, GameRange, &mut Stopwatch) -> Result<Vec<GameResult>, EvalError>,
) -> Result<Report, EvalError> {
    if plan.exact.as_ref().is_some_and(|table| table.rules() != plan.rules) {
        return Err(EvalError::OtherRules);
    }
    if plan.start.is_some_and(|board| board.size() != plan.rules.size()) {
        return Err(EvalError::OtherStart);
    }
    entrants.iter().try_for_each(|entrant| entrant.check(plan))?;
    let mut tallies: Vec<Tally> = entrants.iter().map(|_| Tally::new()).collect();
    let mut pairs = Pairs::new(entrants.len(), plan);
    for games in (0..).map_while(|part| plan.games.part(part, GAMES_AT_ONCE)) {
        let mut played = Vec::new();
        for (number, (entrant, tally)) in entrants.iter().zip(&mut tallies).enumerate() {
            let start = Instant::now();
            let results = play(number, games, &mut tally.stopwatch)?;
            tally.seconds += start.elapsed().as_secs_f64();
            if monitor.stopped() {
                return Err(EvalError::Interrupted);
            }
            results.iter().for_each(|result| tally.add(result));
            monitor.results(&entrant.name, plan.rules.size(), &results)?;
            played.push(results);
        }
        pairs.add(&played);
    }
    let summary = |(number, (entrant, tally)): (usize, (&Entrant, Tally))| Summary {
        difference: pairs.against_first(number),
        ..tally.summary(&entrant.name, entrant.training_moves, plan)
    };
    let agents: Vec<Summary> = entrants.iter().zip(tallies).enumerate().map(summary).collect();
    Ok(Report {
        size: plan.rules.size(),
        game_range: plan.games,
        start: plan.start,
        four_probability: plan.rules.four_probability(),
        spawns: plan.rules.spawn_table(),
        max_moves: plan.max_moves,
        stop_at: plan.stop_at,
        goal_tile: plan.rules.size().goal_tile(),
        exact_goal: plan.exact.as_ref().map(|table| table.goal().to_string()),
        exact_value: plan.exact_value(),
        comparison: pairs.comparison(&agents),
        agents,
    })
}

/// Threads to work on; 0 for one a core.
pub fn thread_pool(threads: usize) -> Result<ThreadPool, EvalError> {
    let pool = ThreadPoolBuilder::new().num_threads(threads.min(MAX_THREADS)).build();
    pool.map_err(|error| EvalError::Threads(error.to_string()))
}

/// Each thread takes the next batch of games as it comes free. Batches are cut by game number, so
/// they are the same for any number of threads. `ended` hears of each game.
pub(crate) fn play(
    pool: &ThreadPool,
    plan: &Plan,
    games: GameRange,
    entrant: &Entrant,
    (monitor, ended): (&dyn Monitor, &(dyn Fn() + Sync)),
    total: &mut Stopwatch,
) -> Vec<GameResult> {
    let shape = Shape::new(plan.rules.size());
    let next_batch = AtomicU64::new(0);
    let shares = pool.broadcast(|_| {
        let mut agent = (entrant.make)();
        let batch_size = agent.batch_size().max(1) as u64;
        let (mut results, mut stopwatch) = (Vec::new(), Stopwatch::new());
        let stopped = || monitor.stopped();
        let next = || {
            games
                .part(next_batch.fetch_add(1, Ordering::Relaxed), batch_size)
                .filter(|_| !stopped())
        };
        let mut finished = |result| {
            results.push(result);
            ended();
        };
        let worker = Worker {
            plan,
            shape: &shape,
            agent: &mut *agent,
            stopwatch: &mut stopwatch,
            next: &next,
            finished: &mut finished,
            stopped: &stopped,
        };
        CodePath::current().run(shape.size(), worker);
        (results, stopwatch)
    });
    shares.iter().for_each(|(_, stopwatch)| total.absorb(stopwatch));
    let mut results: Vec<GameResult> =
        shares.into_iter().flat_map(|(results, _)| results).collect();
    results.sort_unstable_by_key(|result| result.game);
    results
}
