//! The game runner: one agent, some games, on the calling thread.

use g2048_agents::{Agent, Turn};
use g2048_env::fast::{Afterstates, Board, BoardJob, Game, Shape};
use g2048_env::{Direction, Grid};
use serde::{Deserialize, Serialize};

use crate::timing::Stopwatch;
use crate::{GameRange, Plan};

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

    /// `over`, `move_limit`, `stop_tile` or `illegal_move`.
    pub fn name(self) -> &'static str {
        ["over", "move_limit", "stop_tile", "illegal_move"][self as usize]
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
}

/// A game and what is being noted about it.
struct Seat<B> {
    game: Game<B>,
    moves: Afterstates<B>,
    /// The next tile whose appearance matters. No smaller reward can have made it.
    watched: u64,
    result: GameResult,
    ended: bool,
}

impl<B: Board> Seat<B> {
    #[inline(always)]
    fn new(plan: &Plan, shape: &Shape, number: u64) -> Seat<B> {
        let game = match &plan.start {
            Some(board) => Game::from_board(&plan.rules, B::from_grid(board), number),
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
        };
        let mut seat =
            Seat { moves: game.board.afterstates(shape), game, watched: 0, result, ended: false };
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
    fn play(&mut self, plan: &Plan, shape: &Shape, direction: Option<Direction>) {
        let direction = direction.filter(|&direction| self.moves.legal.contains(direction));
        if plan.exact.is_some() {
            self.result.loss += regret(plan, &self.game.board.to_grid(shape), direction);
        }
        let Some(direction) = direction else { return self.end(Ending::IllegalMove) };
        let reward = self.game.play(shape, &self.moves, direction);
        self.moves = self.game.board.afterstates(shape);
        if reward >= self.watched {
            self.note_tiles(plan);
        }
    }

    fn finish(&self, shape: &Shape) -> GameResult {
        let max_tile = self.game.board.to_grid(shape).max_tile();
        GameResult { score: self.game.score, moves: self.game.moves, max_tile, ..self.result }
    }
}

/// The best move's exact value less the chosen one's. Summed over a game, its mean is the agent's
/// whole shortfall, with much less noise than a difference of scores.
fn regret(plan: &Plan, board: &Grid, direction: Option<Direction>) -> f64 {
    let values = plan.exact.as_ref().and_then(|table| table.move_values(board)).unwrap_or_default();
    let best = values.into_iter().flatten().fold(0.0, f64::max);
    best - direction.and_then(|direction| values[direction.index()]).unwrap_or(0.0)
}

/// One thread's share of the games: it takes more until none are left.
pub(crate) struct Worker<'a> {
    pub plan: &'a Plan,
    pub shape: &'a Shape,
    pub agent: &'a mut dyn Agent,
    pub stopwatch: &'a mut Stopwatch,
    /// The next games to play side by side; one, for an agent that takes no batches.
    pub next: &'a dyn Fn() -> Option<GameRange>,
    pub finished: &'a mut dyn FnMut(GameResult),
    /// Asked now and then; once it says yes, the results are worthless.
    pub stopped: &'a dyn Fn() -> bool,
}

impl Worker<'_> {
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
            for (place, seat) in seats.iter_mut().enumerate() {
                seat.play(plan, shape, directions.get(place).copied());
            }
        }
    }
}

impl BoardJob for Worker<'_> {
    type Output = ();

    fn run<B: Board>(mut self) {
        while let Some(games) = (self.next)() {
            let (plan, shape, empty) = (self.plan, self.shape, Grid::empty(self.shape.size()));
            let seat = |number| (Seat::<B>::new(plan, shape, number), Turn::blank(empty, number));
            let (seats, turns) = (games.first()..=games.last()).map(seat).unzip();
            self.agent.reset();
            B::tuned(
                #[inline(always)]
                || self.play(seats, turns),
            );
        }
    }
}
