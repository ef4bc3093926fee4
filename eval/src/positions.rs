//! Harvests a position set from agents' games and from records.

use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use g2048_env::fast::mix;
use g2048_env::{Direction, Grid, Record, Starts};

use crate::evaluate::{Progress, parts};
use crate::follow::{Follower, follow_record};
use crate::runner::Match;
use crate::timing::Stopwatch;
use crate::{Entrant, EvalError, Monitor, Plan, thread_pool};

/// Which boards are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pick {
    /// From each game, the first board whose tiles sum to this or more. The game is not played on.
    AtSum(u64),
    /// From each lost game, the board this many moves before its end, or its first if it is shorter.
    BeforeLoss(u64),
    /// This many boards in all, in random order. Every move's board is as likely as any other.
    Sample(u64),
}

/// The boards taken so far. They do not depend on threads.
///
/// ```
/// use g2048_agents::Player;
/// use g2048_eval::{Entrant, Harvest, Pick, Plan};
///
/// let plan = Plan::new(Default::default(), "1-10".parse()?);
/// let mut harvest = Harvest::new(Pick::AtSum(50));
/// harvest.play(&plan, &[Entrant::player(Player::open("corner")?, plan.rules)?], &())?;
/// assert!(harvest.boards().iter().all(|board| [50, 52].contains(&board.tile_sum())));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Harvest {
    pick: Pick,
    /// The boards with the least keys. Several agents' games take turns, so that any start of the
    /// set has as many of each.
    taken: Mutex<BTreeMap<(u64, u64), Grid>>,
    /// Once the set is full, no larger key has a chance.
    largest_key: AtomicU64,
    /// Each agent is a source, and so is each record.
    sources: u64,
    games: u64,
}

impl Harvest {
    /// An empty one.
    pub fn new(pick: Pick) -> Harvest {
        Harvest {
            pick,
            taken: Mutex::default(),
            largest_key: u64::MAX.into(),
            sources: 0,
            games: 0,
        }
    }

    /// Has each agent play the plan's games.
    pub fn play(
        &mut self,
        plan: &Plan,
        entrants: &[Entrant],
        monitor: &dyn Monitor,
    ) -> Result<(), EvalError> {
        plan.check(entrants)?;
        let (pool, progress) = (thread_pool(plan.threads)?, Progress::new(monitor, plan, entrants));
        for games in parts(plan) {
            for (source, entrant) in (self.sources..).zip(entrants) {
                let followers = |game| Box::new(self.picker(source, game)) as Box<dyn Follower>;
                let ended = progress.of(entrant, plan.games.count());
                let game =
                    Match { plan, entrant, monitor, ended: &ended, followers: Some(&followers) };
                game.play(&pool, games, &mut Stopwatch::new());
                if monitor.stopped() {
                    return Err(EvalError::Interrupted);
                }
            }
            self.games += games.count() * entrants.len() as u64;
        }
        self.sources += entrants.len() as u64;
        Ok(())
    }

    /// Goes through a game that has been played.
    pub fn add_record(&mut self, record: &Record) {
        follow_record(record, &mut self.picker(self.sources, 0));
        (self.sources, self.games) = (self.sources + 1, self.games + 1);
    }

    /// The games that it has seen.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// The set: up to [`Starts::MAX_BOARDS`] boards, each of which has a legal move.
    pub fn boards(self) -> Vec<Grid> {
        self.taken.into_inner().expect("nothing panics under this lock").into_values().collect()
    }

    fn picker(&self, source: u64, game: u64) -> Picker<'_> {
        Picker { harvest: self, source, game, moves: 0, latest: VecDeque::new() }
    }

    fn offer(&self, key: (u64, u64), board: &Grid) {
        if key.0 > self.largest_key.load(Relaxed) {
            return;
        }
        let wanted = if let Pick::Sample(count) = self.pick { count } else { u64::MAX };
        let mut taken = self.taken.lock().expect("nothing panics under this lock");
        taken.insert(key, *board);
        if taken.len() as u64 > wanted.min(Starts::MAX_BOARDS as u64) {
            self.largest_key.store(taken.pop_last().map_or(0, |(key, _)| key.0), Relaxed);
        }
    }
}

/// Takes the boards of one game.
struct Picker<'a> {
    harvest: &'a Harvest,
    source: u64,
    game: u64,
    moves: u64,
    latest: VecDeque<Grid>,
}

impl Follower for Picker<'_> {
    fn see(&mut self, board: &Grid, _: Option<Direction>) -> ControlFlow<()> {
        self.moves += 1;
        match self.harvest.pick {
            Pick::AtSum(sum) if board.tile_sum() >= sum => return ControlFlow::Break(()),
            Pick::AtSum(_) => {}
            Pick::BeforeLoss(moves) => {
                self.latest.push_back(*board);
                if self.moves > moves {
                    self.latest.pop_front();
                }
            }
            Pick::Sample(_) => {
                let draw = mix(mix(mix(self.source) ^ self.game) ^ self.moves);
                self.harvest.offer((draw, self.source), board);
            }
        }
        ControlFlow::Continue(())
    }

    fn finish(&mut self, last: &Grid, is_lost: bool) {
        let board = match self.harvest.pick {
            Pick::AtSum(sum) => {
                (last.tile_sum() >= sum && !last.legal().is_empty()).then_some(last)
            }
            Pick::BeforeLoss(_) => self.latest.front().filter(|_| is_lost),
            Pick::Sample(_) => None,
        };
        board.into_iter().for_each(|board| self.harvest.offer((self.game, self.source), board));
    }
}
