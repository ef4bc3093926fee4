//! Spreads a plan's games over threads, and adds them up in order.

use std::collections::BTreeMap;
use std::io;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use g2048_agents::{Agent, Player, PlayerError};
use g2048_env::{Rules, Size};
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::{Deserialize, Serialize};

use crate::follow::{Follower, Followers};
use crate::pairs::Pairs;
use crate::runner::Match;
use crate::sequential::FEWEST_GAMES;
use crate::stages::{GameRisks, RiskFollower};
use crate::summary::Tally;
use crate::timing::Stopwatch;
use crate::{Finding, GameRange, GameResult, MAX_THREADS, Monitor, Plan, Report, Summary};

/// All agents play this many games before any goes on, which bounds memory for any range.
const GAMES_AT_ONCE: u64 = 1 << 16;
/// A sequential test looks again once the games have grown by this part.
const GROWTH: u64 = 10;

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
    #[error("the table is for another board or other new tiles than these games")]
    OtherRules,
    #[error("the board to start from has another size than these games")]
    OtherStart,
    #[error("{name} was entered for a {made_for} board, and these games are on {size}")]
    OtherSize { name: String, made_for: Size, size: Size },
    #[error("the setting `until_decided` compares two agents, not {0}")]
    NotTwo(usize),
    #[error(transparent)]
    Player(#[from] PlayerError),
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
    let (pool, progress) = (thread_pool(plan.threads)?, Progress::new(monitor, plan, entrants));
    add_up(plan, entrants, monitor, |number, games, expected, stopwatch| {
        let entrant = &entrants[number];
        let ended = progress.of(entrant, expected);
        Ok(measure(
            Match { plan, entrant, monitor, ended: &ended, followers: None },
            &pool,
            games,
            stopwatch,
        ))
    })
}

/// Tells a monitor of each game that ends.
pub(crate) struct Progress<'a> {
    monitor: &'a dyn Monitor,
    size: Size,
    entrants: usize,
    done: AtomicU64,
}

impl<'a> Progress<'a> {
    pub fn new(monitor: &'a dyn Monitor, plan: &Plan, entrants: &[Entrant]) -> Progress<'a> {
        Progress { monitor, size: plan.rules.size(), entrants: entrants.len(), done: 0.into() }
    }

    /// What to call after an entrant's game, if each is to play so many `games`.
    pub fn of(&self, entrant: &Entrant, games: u64) -> impl Fn() + Sync + use<'_, 'a> {
        let (doing, all) =
            (format!("{} {}", self.size, entrant.name), games as f64 * self.entrants as f64);
        move || {
            self.monitor
                .progress((self.done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / all, &doing)
        }
    }
}

/// One entrant's games, in order. They have risks if the plan has tables.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Played {
    pub results: Vec<GameResult>,
    pub risks: Vec<GameRisks>,
}

/// Plays games, and asks the plan's tables about them.
pub(crate) fn measure(
    game: Match,
    pool: &ThreadPool,
    games: GameRange,
    stopwatch: &mut Stopwatch,
) -> Played {
    const UNPOISONED: &str = "nothing panics under this lock";
    let (plan, risks) = (game.plan, Mutex::new(BTreeMap::new()));
    let followers = plan.tables.as_deref().map(|tables| {
        let risks = &risks;
        move |number: u64| {
            let keep = move |own| drop(risks.lock().expect(UNPOISONED).insert(number, own));
            Box::new(RiskFollower::new(tables, &plan.stages, keep)) as Box<dyn Follower>
        }
    });
    let followers = followers.as_ref().map(|make| make as &Followers);
    let Match { entrant, monitor, ended, .. } = game;
    let results = Match { plan, entrant, monitor, ended, followers }.play(pool, games, stopwatch);
    Played { results, risks: risks.into_inner().expect(UNPOISONED).into_values().collect() }
}

/// The plan's games, in the parts after each of which all agents are level. Only the plan decides them.
pub(crate) fn parts(plan: &Plan) -> impl Iterator<Item = GameRange> {
    let (first, last) = (plan.games.first(), plan.games.last());
    let from = move |next: u64| {
        let length = match plan.until_decided {
            Some(_) => ((next - first) / GROWTH).max(1).next_multiple_of(FEWEST_GAMES),
            None => GAMES_AT_ONCE,
        };
        GameRange::new(next, last).ok()?.part(0, length.min(GAMES_AT_ONCE))
    };
    std::iter::successors(from(first), move |part| from(part.last().checked_add(1)?))
}

/// The report on the results that `play` gets for an entrant's number and a part of the games. It is
/// also told how many games each entrant is likely to play in all.
pub(crate) fn add_up(
    plan: &Plan,
    entrants: &[Entrant],
    monitor: &dyn Monitor,
    mut play: impl FnMut(usize, GameRange, u64, &mut Stopwatch) -> Result<Played, EvalError>,
) -> Result<Report, EvalError> {
    plan.check(entrants)?;
    if plan.until_decided.is_some() && entrants.len() != 2 {
        return Err(EvalError::NotTwo(entrants.len()));
    }
    let mut tallies: Vec<Tally> = entrants.iter().map(|_| Tally::new(plan)).collect();
    let (mut pairs, mut game_range) = (Pairs::new(entrants.len(), plan), plan.games);
    for games in parts(plan) {
        game_range = GameRange::new(plan.games.first(), games.last()).expect("the parts rise");
        let expected = pairs.expected_games().max(game_range.count()).min(plan.games.count());
        let mut played = Vec::new();
        for (number, (entrant, tally)) in entrants.iter().zip(&mut tallies).enumerate() {
            let start = Instant::now();
            let Played { results, risks } = play(number, games, expected, &mut tally.stopwatch)?;
            tally.seconds += start.elapsed().as_secs_f64();
            if monitor.stopped() {
                return Err(EvalError::Interrupted);
            }
            (0..).zip(&results).for_each(|(nth, result)| tally.add(plan, result, risks.get(nth)));
            monitor.results(&entrant.name, plan.rules.size(), &results)?;
            played.push(results);
        }
        pairs.add(&played);
        if pairs.decision().is_some_and(|decision| decision.verdict != Finding::Undecided) {
            break;
        }
    }
    let summary = |(number, (entrant, tally)): (usize, (&Entrant, Tally))| Summary {
        difference: pairs.against_first(number),
        ..tally.summary(&entrant.name, entrant.training_moves, plan)
    };
    let agents: Vec<Summary> = entrants.iter().zip(tallies).enumerate().map(summary).collect();
    let boards = plan.starts.as_ref().map_or(&[][..], |starts| starts.boards());
    Ok(Report {
        size: plan.rules.size(),
        game_range,
        start: boards.first().copied().filter(|_| boards.len() == 1),
        starts: (boards.len() > 1).then_some(boards.len()),
        four_probability: plan.rules.four_probability(),
        spawns: plan.rules.spawn_table(),
        max_moves: plan.max_moves,
        stop_at: plan.stop_at,
        goal_tile: plan.rules.size().goal_tile(),
        exact_goal: plan.exact.as_ref().map(|table| table.goal().to_string()),
        exact_value: plan.exact_value(game_range),
        comparison: pairs.comparison(&agents),
        decision: pairs.decision(),
        equal_time: None,
        agents,
    })
}

/// Threads to work on; 0 for one a core.
pub fn thread_pool(threads: usize) -> Result<ThreadPool, EvalError> {
    let pool = ThreadPoolBuilder::new().num_threads(threads.min(MAX_THREADS)).build();
    pool.map_err(|error| EvalError::Threads(error.to_string()))
}
