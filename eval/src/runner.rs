//! The game runner: one agent, and some games.

use std::sync::atomic::{AtomicU64, Ordering};

use g2048_agents::{Agent, Turn};
use g2048_env::fast::{Afterstates, Board, BoardJob, CodePath, Game, Shape};
use g2048_env::{Direction, Grid};
use rayon::ThreadPool;
use serde::{Deserialize, Serialize};

use crate::follow::{Follower, Followers};
use crate::timing::Stopwatch;
use crate::{Entrant, GameRange, Monitor, Plan};

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// No move was legal.
    Over,
    /// It reached the move limit.
    MoveLimit,
    /// It reached the tile to stop at.
    StopTile,
    /// The agent picked an illegal move.
    IllegalMove,
}

impl Ending {
    /// Whether the plan stopped a game that could have gone on.
    pub fn is_truncated(self) -> bool {
        matches!(self, Ending::MoveLimit | Ending::StopTile)
    }
}

/// One game of one agent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameResult {
    /// The game number.
    pub game: u64,
    /// The final score.
    pub score: u64,
    /// The largest tile.
    pub max_tile: u64,
    /// The moves made.
    pub moves: u64,
    /// Why it ended.
    pub ending: Ending,
    /// The moves made and the score when the goal tile first appeared.
    pub first_goal: Option<(u64, u64)>,
    /// What its moves gave away against the plan's exact table; 0 without one.
    pub loss: f64,
    /// The last board.
    pub board: Grid,
}

/// A game and what is being noted about it.
struct Seat<'a, B> {
    game: Game<B>,
    moves: Afterstates<B>,
    /// The next tile whose appearance matters. No smaller reward can have made it.
    watched: u64,
    result: GameResult,
    ended: bool,
    follower: Option<Box<dyn Follower + 'a>>,
}

impl<'a, B: Board> Seat<'a, B> {
    #[inline(always)]
    fn new(plan: &Plan, shape: &Shape, number: u64, followers: Option<&Followers<'a>>) -> Self {
        let game = match &plan.starts {
            Some(starts) => {
                Game::from_board(&plan.rules, B::from_grid(&starts.of_game(number)), number)
            }
            None => Game::<B>::new(&plan.rules, shape, number),
        };
        let result = GameResult {
            game: number,
            score: 0,
            max_tile: 0,
            moves: 0,
            ending: Ending::Over,
            first_goal: None,
            loss: 0.0,
            board: Grid::empty(shape.size()),
        };
        let (moves, follower) = (game.board.afterstates(shape), followers.map(|make| make(number)));
        let mut seat = Seat { moves, game, watched: 0, result, ended: false, follower };
        seat.note_tiles(plan);
        seat
    }

    fn end(&mut self, ending: Ending) {
        self.ended = true;
        // Death on the last permitted move is still death.
        self.result.ending = if self.moves.legal.is_empty() { Ending::Over } else { ending };
    }

    #[cold]
    fn note_tiles(&mut self, plan: &Plan) {
        let (present, goal) = (self.game.board.tiles_present(), plan.rules.size().goal_tile());
        if present >= goal {
            self.result.first_goal.get_or_insert((self.game.moves, self.game.score));
        }
        let stop = plan.stop_at.unwrap_or(u64::MAX);
        if present >= stop {
            self.end(Ending::StopTile);
        }
        // A 4 can also appear without a merge.
        self.watched = if stop <= 4 {
            0
        } else if present >= goal {
            stop
        } else {
            stop.min(goal)
        };
    }

    /// Fills in the next turn, and says whether there is one.
    #[inline(always)]
    fn prepare(&mut self, plan: &Plan, turn: &mut Turn) -> bool {
        if !self.ended && self.game.moves >= plan.max_moves {
            self.end(Ending::MoveLimit);
        }
        self.game.board.write_to(&mut turn.board);
        (turn.legal, turn.moves) = (self.moves.legal, self.game.moves);
        !self.ended && !self.moves.legal.is_empty()
    }

    #[inline(always)]
    fn play(&mut self, plan: &Plan, shape: &Shape, board: &Grid, direction: Option<Direction>) {
        let direction = direction.filter(|&direction| self.moves.legal.contains(direction));
        if plan.exact.is_some() {
            self.result.loss += regret(plan, board, direction);
        }
        if self.follower.as_mut().is_some_and(|follower| follower.see(board, direction).is_break())
        {
            return self.end(Ending::MoveLimit);
        }
        let Some(direction) = direction else { return self.end(Ending::IllegalMove) };
        let reward = self.game.play(shape, &self.moves, direction);
        self.moves = self.game.board.afterstates(shape);
        if reward >= self.watched {
            self.note_tiles(plan);
        }
    }

    fn finish(self, shape: &Shape) -> GameResult {
        let (board, Game { score, moves, .. }) = (self.game.board.to_grid(shape), self.game);
        if let Some(mut follower) = self.follower {
            follower.finish(&board, !self.result.ending.is_truncated());
        }
        GameResult { score, moves, max_tile: board.max_tile(), board, ..self.result }
    }
}

/// The best move's exact value less the chosen one's. Summed over a game, its mean is the agent's
/// whole shortfall, with much less noise than a difference of scores.
fn regret(plan: &Plan, board: &Grid, direction: Option<Direction>) -> f64 {
    let values = plan.exact.as_ref().and_then(|table| table.move_values(board)).unwrap_or_default();
    let best = values.into_iter().flatten().fold(0.0, f64::max);
    best - direction.and_then(|direction| values[direction.index()]).unwrap_or(0.0)
}

/// An entrant, ready to play games of a plan.
pub(crate) struct Match<'a, 'agent, 'follower> {
    pub plan: &'a Plan,
    pub entrant: &'a Entrant<'agent>,
    pub monitor: &'a dyn Monitor,
    /// Hears of each game.
    pub ended: &'a (dyn Fn() + Sync),
    pub followers: Option<&'a Followers<'follower>>,
}

impl Match<'_, '_, '_> {
    /// Each thread takes the next batch of games as it comes free. Batches are cut by game number, so
    /// they are the same for any number of threads.
    pub fn play(
        &self,
        pool: &ThreadPool,
        games: GameRange,
        total: &mut Stopwatch,
    ) -> Vec<GameResult> {
        let &Match { plan, entrant, monitor, ended, followers } = self;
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
                followers,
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
        results.sort_by_cached_key(|result| result.game);
        results
    }
}

/// One thread's share of the games: it takes more until none are left.
struct Worker<'a, 'b> {
    plan: &'a Plan,
    shape: &'a Shape,
    agent: &'a mut dyn Agent,
    stopwatch: &'a mut Stopwatch,
    followers: Option<&'a Followers<'b>>,
    /// The next games to play side by side; one, for an agent that takes no batches.
    next: &'a dyn Fn() -> Option<GameRange>,
    finished: &'a mut dyn FnMut(GameResult),
    /// Asked now and then; once it says yes, the results are worthless.
    stopped: &'a dyn Fn() -> bool,
}

impl Worker<'_, '_> {
    /// Plays games side by side, a move of each at a time, until all have ended.
    #[inline(always)]
    fn play<B: Board>(&mut self, mut seats: Vec<Seat<B>>, mut turns: Vec<Turn>) {
        let (plan, shape, takes_batches) = (self.plan, self.shape, self.agent.batch_size() > 1);
        for step in 0u64.. {
            for place in (0..seats.len()).rev() {
                if !seats[place].prepare(plan, &mut turns[place]) {
                    (self.finished)(seats.swap_remove(place).finish(shape));
                    turns.swap_remove(place);
                }
            }
            if seats.is_empty()
                || (step % 16 == 0 || self.stopwatch.is_watchful()) && (self.stopped)()
            {
                return;
            }
            let (batch, single);
            let directions: &[Direction] = if takes_batches {
                batch = self.stopwatch.time(turns.len() as u32, || self.agent.choose_batch(&turns));
                &batch
            } else {
                single = [self.stopwatch.time(1, || self.agent.choose(&turns[0]))];
                &single
            };
            for (place, (seat, turn)) in seats.iter_mut().zip(&turns).enumerate() {
                seat.play(plan, shape, &turn.board, directions.get(place).copied());
            }
        }
    }
}

impl BoardJob for Worker<'_, '_> {
    type Output = ();

    fn run<B: Board>(mut self) {
        while let Some(games) = (self.next)() {
            let (plan, shape, empty) = (self.plan, self.shape, Grid::empty(self.shape.size()));
            let seat = |number| {
                (Seat::<B>::new(plan, shape, number, self.followers), Turn::blank(empty, number))
            };
            let (seats, turns) = (games.first()..=games.last()).map(seat).unzip();
            self.agent.reset();
            B::tuned(
                #[inline(always)]
                || self.play(seats, turns),
            );
        }
    }
}
