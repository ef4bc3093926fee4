//! Each move's chance of making a tile: from a table that knows it, or else by playing games out.

use g2048_agents::{Agent, Answer, Player, PlayerError, Turn, Unit};
use g2048_env::{Direction, Rules, Starts, rank_of};
use serde_json::{Value, json};

use crate::evaluate::thread_pool;
use crate::runner::Match;
use crate::timing::Stopwatch;
use crate::{Entrant, EvalError, GameRange, Monitor, Plan, Rate};

/// A tile that the board's tiles fall short of by more than this is too far to play out to.
const FURTHEST: u64 = 1 << 18;

/// What is known of one move's chance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chance {
    /// With perfect play.
    Exact(f64),
    /// The share of the agent's games that made the tile.
    Sampled(Rate),
}

/// A question that has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum ReachError {
    #[error("{0} is not a tile (a power of two, such as 2048)")]
    Tile(u64),
    #[error("{0} is too far to play out to: the board's tiles must sum to within {FURTHEST} of it")]
    Far(u64),
    #[error(transparent)]
    Player(#[from] PlayerError),
}

/// The chances of a tile from one board.
///
/// ```
/// use g2048_agents::{Answer, Player};
/// use g2048_env::{Direction, Rules};
/// use g2048_eval::{Chance, Reach};
///
/// let (player, rules) = (Player::open("corner")?, Rules::new("2x2".parse()?));
/// let answer = Answer::new(player.agent(rules)?.as_mut(), "8 8/2 0".parse()?, 0);
/// let mut reach = Reach::new(&player, rules, &answer, 16)?;
/// reach.roll_out(100, &())?;
/// assert_eq!(reach.chance(Direction::Left), Some(Chance::Exact(1.0)));
/// assert!(matches!(reach.chance(Direction::Down), Some(Chance::Sampled(_))));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reach {
    player: Player,
    plan: Plan,
    answer: Answer,
    tile: u64,
    exact: [Option<f64>; 4],
    hits: [u64; 4],
    rollouts: u64,
}

/// Makes a given move first, and leaves the rest to an agent.
struct Opening(Direction, Box<dyn Agent>);

impl Agent for Opening {
    fn choose(&mut self, turn: &Turn) -> Direction {
        if turn.moves == 0 { self.0 } else { self.1.choose(turn) }
    }

    fn reset(&mut self) {
        self.1.reset();
    }
}

impl Reach {
    /// Starts from the player's own `answer` on the board, which may settle the question.
    pub fn new(
        player: &Player,
        rules: Rules,
        answer: &Answer,
        tile: u64,
    ) -> Result<Reach, ReachError> {
        rank_of(tile).filter(|&rank| rank > 0).ok_or(ReachError::Tile(tile))?;
        let board = answer.board;
        let is_solved =
            answer.unit == Some(Unit::Chance { tile }) && player.has_solved_chances(rules);
        let exact = Direction::ALL.map(|way| {
            let is_made = board.slide(way)?.afterstate.max_tile() >= tile;
            answer.value(way).filter(|_| is_solved).or(is_made.then_some(1.0))
        });
        let mut plan = Plan::new(rules, GameRange::default());
        // A dead board has no move to roll out.
        plan.starts = Starts::new(vec![board]).ok();
        (plan.stop_at, plan.max_moves) = (Some(tile), u64::MAX);
        let reach = Reach {
            player: player.clone(),
            plan,
            answer: *answer,
            tile,
            exact,
            hits: [0; 4],
            rollouts: 0,
        };
        if !reach.is_exact() {
            if tile.saturating_sub(board.tile_sum()) > FURTHEST {
                return Err(ReachError::Far(tile));
            }
            player.agent(rules)?;
        }
        Ok(reach)
    }

    /// The tile that was asked about.
    pub fn tile(&self) -> u64 {
        self.tile
    }

    fn unsettled(&self) -> impl Iterator<Item = Direction> + use<> {
        let exact = self.exact;
        self.answer.board.legal().iter().filter(move |way| exact[way.index()].is_none())
    }

    /// Whether every move's chance is known without playing.
    pub fn is_exact(&self) -> bool {
        self.unsettled().next().is_none()
    }

    /// The games played after each move so far.
    pub fn rollouts(&self) -> u64 {
        self.rollouts
    }

    /// Plays this many more games after each move, on all cores. They are the next game numbers
    /// from 1, and the same for every move.
    pub fn roll_out(&mut self, games: u64, monitor: &dyn Monitor) -> Result<(), EvalError> {
        let Ok(range) = GameRange::new(self.rollouts + 1, self.rollouts + games) else {
            return Ok(());
        };
        let (pool, mut hits) = (thread_pool(self.plan.threads)?, self.hits);
        for way in self.unsettled() {
            let agent = || self.player.agent(self.plan.rules).expect("it made an agent before");
            let entrant = Entrant::new(way.name(), || Opening(way, agent()));
            let game = Match {
                plan: &self.plan,
                entrant: &entrant,
                monitor,
                ended: &|| {},
                followers: None,
            };
            let results = game.play(&pool, range, &mut Stopwatch::new());
            hits[way.index()] +=
                results.iter().filter(|game| game.max_tile >= self.tile).count() as u64;
        }
        if monitor.stopped() {
            return Err(EvalError::Interrupted);
        }
        (self.hits, self.rollouts) = (hits, range.last());
        Ok(())
    }

    /// `None` for an illegal move, and for one that waits for its first rollouts.
    pub fn chance(&self, direction: Direction) -> Option<Chance> {
        let is_sampled = self.rollouts > 0 && self.answer.board.legal().contains(direction);
        let sampled = is_sampled.then(|| Rate::new(self.hits[direction.index()], self.rollouts));
        self.exact[direction.index()].map(Chance::Exact).or(sampled.map(Chance::Sampled))
    }

    fn estimate(&self, direction: Direction) -> Option<Rate> {
        Some(match self.chance(direction)? {
            Chance::Exact(rate) => Rate { rate, ci95: [rate; 2] },
            Chance::Sampled(rate) => rate,
        })
    }

    /// The move with the largest chance. Among equals, it is a certain one, or the agent's own.
    pub fn best(&self) -> Option<Direction> {
        let own = self.answer.advice?.direction;
        let rank = |way: Direction| self.estimate(way).map(|it| (it.rate, it.ci95[0]));
        Direction::ALL
            .into_iter()
            .chain([own])
            .reduce(|best, way| if rank(way) >= rank(best) { way } else { best })
    }

    /// The object of a hint, in the unit `chance`. It adds `exact` and `rollouts`, and to each move
    /// its `ci95`.
    pub fn json(&self) -> Value {
        let mut object = self
            .answer
            .with_chances(self.tile, self.best(), |way| Some(self.estimate(way)?.rate))
            .json();
        for way in Direction::ALL {
            if let Some(estimate) = self.estimate(way) {
                object["moves"][way.name()]["ci95"] = json!(estimate.ci95);
            }
        }
        (object["exact"], object["rollouts"]) = (json!(self.is_exact()), json!(self.rollouts));
        object
    }
}
