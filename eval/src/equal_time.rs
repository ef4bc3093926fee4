//! Node budgets under which agents take equally long over a move.
//!
//! A limit in time would make games depend on the machine's load. So the clock is only read beforehand,
//! and the games are played with the budgets that it found.

use g2048_agents::{Player, PlayerError};
use g2048_env::Starts;
use serde::Serialize;

use crate::numbers::duration;
use crate::{Entrant, EvalError, GameRange, Harvest, Monitor, Pick, Plan, evaluate};

/// An agent is timed on boards from this many of the plan's games, which it plays at a small budget.
const GAMES: u64 = 8;
const SMALL_BUDGET: u64 = 200;
/// It plays on from each board, since a move finds much of the last one's work in the processor's caches.
const MOVES_A_BOARD: u64 = 16;
/// One timing takes about this long, within limits on its boards.
const SECONDS: f64 = 0.5;
const BOARDS: (f64, f64) = (16.0, 2000.0);
const TIMINGS: usize = 12;
/// A time within this factor of the wanted one ends the search.
const CLOSE: f64 = 1.04;
/// Beyond this factor, the user is told that no budget fits.
const FAR: f64 = 1.25;
/// The most that one timing changes the budget by.
const LEAP: f64 = 30.0;

/// The budgets that were found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EqualTime {
    /// The mean time of a move that was asked for.
    pub ms: f64,
    /// One for each player.
    pub budgets: Vec<NodeBudget>,
}

/// One player's budget.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NodeBudget {
    /// The text that opens it with this budget.
    pub agent: String,
    /// The budget; `None` for a player that does not search.
    pub nodes: Option<u64>,
    /// The mean time of a move, as it was measured.
    pub move_seconds: Option<f64>,
}

impl EqualTime {
    /// Gives each player that searches the budget at which a move takes `ms`, on the plan's threads.
    pub fn find(
        ms: f64,
        plan: &Plan,
        players: &mut [Player],
        monitor: &dyn Monitor,
    ) -> Result<EqualTime, EvalError> {
        let mut budgets = Vec::new();
        for player in players {
            let searches = player.with_nodes(1)?.is_some();
            let found = searches.then(|| budget(player, ms / 1e3, plan, monitor)).transpose()?;
            let (nodes, move_seconds) = found.flatten().unzip();
            if let Some(nodes) = nodes {
                *player = with_nodes(player, nodes)?;
            }
            budgets.push(NodeBudget { agent: player.spec().to_string(), nodes, move_seconds });
        }
        Ok(EqualTime { ms, budgets })
    }

    /// The budgets, in a sentence.
    pub fn text(&self) -> String {
        let one = |NodeBudget { agent, move_seconds, .. }: &NodeBudget| match *move_seconds {
            None => format!("{agent} (no budget)"),
            Some(seconds) if mismatch(seconds, self.ms / 1e3) > FAR => {
                format!("{agent} ({}; no budget came closer)", duration(seconds))
            }
            Some(seconds) => format!("{agent} ({})", duration(seconds)),
        };
        let all: Vec<String> = self.budgets.iter().map(one).collect();
        format!("Budgets for {} a move: {}.", duration(self.ms / 1e3), all.join(", "))
    }
}

fn with_nodes(player: &Player, nodes: u64) -> Result<Player, PlayerError> {
    Ok(player.with_nodes(nodes)?.unwrap_or_else(|| player.clone()))
}

fn mismatch(one: f64, other: f64) -> f64 {
    (one / other).max(other / one)
}

/// A budget and its time, unless the plan's games have no move to time.
fn budget(
    player: &Player,
    wanted: f64,
    plan: &Plan,
    monitor: &dyn Monitor,
) -> Result<Option<(u64, f64)>, EvalError> {
    let entrant = |nodes| Entrant::player(with_nodes(player, nodes)?, plan.rules);
    let (stopped, mut trial) = (|| monitor.stopped(), Plan::new(plan.rules, plan.games));
    trial.games = plan.games.part(0, GAMES).expect("a range has a game");
    (trial.starts, trial.threads) = (plan.starts.clone(), plan.threads);
    (trial.max_moves, trial.stop_at) = (plan.max_moves, plan.stop_at);
    let boards = (SECONDS / wanted / MOVES_A_BOARD as f64).clamp(BOARDS.0, BOARDS.1) as u64;
    let mut harvest = Harvest::new(Pick::Sample(boards));
    harvest.play(&trial, &[entrant(SMALL_BUDGET)?], &stopped)?;
    let Ok(starts) = Starts::new(harvest.boards()) else { return Ok(None) };
    (trial.starts, trial.games) = (Some(starts), GameRange::of_count(boards));
    trial.max_moves = MOVES_A_BOARD;
    let time = |nodes| {
        monitor.progress(0.0, &format_args!("timing {} at {nodes} nodes", player.name()));
        Ok(evaluate(&trial, &[entrant(nodes)?], &stopped)?.agents[0].move_seconds.mean)
    };
    closest(wanted, time).map(Some)
}

/// Of the budgets that it tries, the one whose time is closest. Time grows about as the budget does,
/// but in steps, since a search finishes whole depths.
fn closest(
    wanted: f64,
    mut time: impl FnMut(u64) -> Result<f64, EvalError>,
) -> Result<(u64, f64), EvalError> {
    let (mut nodes, mut tried) = (SMALL_BUDGET, Vec::new());
    let (mut too_few, mut too_many) = (0.0, f64::INFINITY);
    while tried.len() < TIMINGS && tried.iter().all(|&(before, _)| before != nodes) {
        let seconds = time(nodes)?.max(1e-9);
        tried.push((nodes, seconds));
        if mismatch(seconds, wanted) <= CLOSE {
            break;
        }
        *(if seconds < wanted { &mut too_few } else { &mut too_many }) = nodes as f64;
        let guess = nodes as f64 * (wanted / seconds).clamp(1.0 / LEAP, LEAP);
        let is_bracketed = too_few > 0.0 && too_many.is_finite();
        let next = if is_bracketed
            && (tried.len() > TIMINGS / 3 || !(too_few..too_many).contains(&guess))
        {
            (too_few * too_many).sqrt()
        } else {
            guess
        };
        nodes = three_digits(next.clamp(1.0, 1e15));
    }
    let by_fit =
        |a: &(u64, f64), b: &(u64, f64)| mismatch(a.1, wanted).total_cmp(&mismatch(b.1, wanted));
    Ok(tried.into_iter().min_by(by_fit).expect("one budget was tried"))
}

fn three_digits(number: f64) -> u64 {
    let unit = 10u64.pow((number as u64).ilog10().saturating_sub(2));
    (number / unit as f64).round() as u64 * unit
}

#[test]
fn the_closest_budget_is_found_whatever_shape_the_time_has() {
    let found =
        |wanted, time: fn(f64) -> f64| closest(wanted, |nodes| Ok(time(nodes as f64))).unwrap();
    let smooth: [fn(f64) -> f64; 3] = [|n| n * 1e-7, |n| 2e-5 + n * 3e-9, |n| n.powf(0.7) * 1e-6];
    for (time, wanted) in smooth.into_iter().flat_map(|time| [(time, 1e-4), (time, 0.05)]) {
        let (nodes, seconds) = found(wanted, time);
        assert!(seconds == time(nodes as f64) && mismatch(seconds, wanted) <= CLOSE, "{nodes}");
    }
    // Where no budget fits, it is the nearer step.
    assert_eq!(found(1e-3, |n| if n < 5000.0 { 1e-4 } else { 2e-3 }).1, 2e-3);
    assert_eq!(found(1e-9, |n| 1e-6 + n * 1e-7).0, 1);
}
