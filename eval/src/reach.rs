//! Each move's chance of making a tile: from a table that knows it, or else by playing games out.

use std::time::{Duration, Instant};

use g2048_agents::{Answer, Player, PlayerError};
use g2048_env::{Direction, Grid, Rules, rank_of, tile_of};
use g2048_tables::Goal;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::rollout::{Rollout, until};
use crate::{Estimate, EvalError, Monitor, Rate};

/// A tile that the board's smaller tiles fall short of by more than this is too far to play out to.
const FURTHEST: u64 = 1 << 18;
/// Unless a number is given, rollouts go on to this many a move, or for about this long.
const ENOUGH: u64 = 2000;
const PATIENCE: Duration = Duration::from_secs(10);

/// What is known of one move's chance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chance {
    /// With perfect play, in the real game.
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

/// The chances of a tile from one board. If the board has such a tile, or a larger one, they are those of
/// making another.
///
/// ```
/// use g2048_agents::{Answer, Player};
/// use g2048_env::{Direction, Rules};
/// use g2048_eval::{Chance, Reach};
///
/// let (player, rules) = (Player::open("corner")?, Rules::new("2x2".parse()?));
/// let answer = Answer::new(player.agent(rules)?.as_mut(), "8 8/2 0".parse()?, 0);
/// let mut reach = Reach::new(&player, rules, &answer, 16)?;
/// reach.run(Some(100), &())?;
/// assert_eq!(reach.chance(Direction::Left), Some(Chance::Exact(1.0)));
/// assert!(matches!(reach.chance(Direction::Down), Some(Chance::Sampled(_))));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reach {
    player: Player,
    rules: Rules,
    answer: Answer,
    tile: u64,
    exact: [Option<f64>; 4],
    hits: [u64; 4],
    rollouts: u64,
}

/// The sum of the tiles from this one up. It grows just when another is made.
fn held(board: &Grid, tile: u64) -> u64 {
    board.ranks().iter().map(|&rank| tile_of(rank)).filter(|&own| own >= tile).sum()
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
        let table = player.exact_table().filter(|_| board.max_tile() < tile);
        let is_solved =
            table.is_some_and(|it| (it.rules(), it.goal()) == (rules, Goal::Tile(tile)));
        let exact = Direction::ALL.map(|way| {
            let is_made = held(&board.slide(way)?.afterstate, tile) > held(&board, tile);
            let stated = answer.chance(way).filter(|it| it.is_exact && tile == answer.next_tile());
            let solved = answer.value(way).filter(|_| is_solved).or(stated.map(|it| it.chance));
            is_made.then_some(1.0).or(solved)
        });
        let reach = Reach {
            player: player.clone(),
            rules,
            answer: *answer,
            tile,
            exact,
            hits: [0; 4],
            rollouts: 0,
        };
        if !reach.is_exact() {
            if tile.saturating_sub(board.tile_sum() - held(&board, tile)) > FURTHEST {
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

    /// Plays the games that were `asked` for after each move, on all cores; by default 2,000, or those that
    /// fit in about ten seconds. They are the game numbers from 1, and the same for every move.
    pub fn run(&mut self, asked: Option<u64>, monitor: &dyn Monitor) -> Result<(), EvalError> {
        let (most, start) = (asked.unwrap_or(ENOUGH), Instant::now());
        while !self.is_exact() && self.rollouts < most {
            let (done, spent) = (self.rollouts, start.elapsed().div_duration_f64(PATIENCE));
            let spent = if asked.is_some() { 0.0 } else { spent };
            if spent >= 1.0 {
                break;
            }
            monitor.progress(
                spent.max(done as f64 / most as f64),
                &format_args!("{done} rollouts a move"),
            );
            self.roll_out((done / 4).max(2).min(most - done), monitor)?;
        }
        Ok(())
    }

    fn roll_out(&mut self, games: u64, monitor: &dyn Monitor) -> Result<(), EvalError> {
        let (Reach { rules, tile, .. }, board, mut hits) = (&*self, self.answer.board, self.hits);
        let (last, before) = (self.rollouts + games, held(&board, *tile));
        for first in self.unsettled() {
            let agent = || self.player.agent(*rules).expect("it made an agent before");
            let wins = (self.rollouts + 1..=last).into_par_iter().map_init(agent, |agent, game| {
                let is_over = |now: &Grid, _| until(held(now, *tile) > before || monitor.stopped());
                u64::from(Rollout { rules: *rules, board, first }.play(
                    agent.as_mut(),
                    game,
                    is_over,
                ))
            });
            hits[first.index()] += wins.sum::<u64>();
        }
        if monitor.stopped() {
            return Err(EvalError::Interrupted);
        }
        (self.hits, self.rollouts) = (hits, last);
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

    /// The other moves that the games cannot tell from the best: the 95% interval of the difference
    /// reaches to zero.
    pub fn tied(&self) -> Vec<Direction> {
        let estimate = |way| self.estimate(way).map(|it| Estimate::new(it.rate, it.ci95));
        let Some((best, top)) = self.best().and_then(|best| Some((best, estimate(best)?))) else {
            return Vec::new();
        };
        let is_sampled = |way: Direction| self.exact[way.index()].is_none();
        let is_near = |way| estimate(way).is_some_and(|own| !top.less(own).is_above_zero());
        let others = Direction::ALL.into_iter().filter(|&way| way != best);
        others.filter(|&way| (is_sampled(way) || is_sampled(best)) && is_near(way)).collect()
    }

    /// The object of a hint, in the unit `chance`. It adds `exact`, `rollouts` and `tied`, and to each
    /// move its `ci95`.
    pub fn json(&self) -> Value {
        let mut object = self
            .answer
            .with_chances(self.tile, self.best(), |way| Some(self.estimate(way)?.rate))
            .json();
        for way in Direction::ALL {
            let (Some(estimate), entry) = (self.estimate(way), &mut object["moves"][way.name()])
            else {
                continue;
            };
            entry["ci95"] = json!(estimate.ci95);
            if self.tile == self.answer.next_tile() {
                let is_exact = self.exact[way.index()].is_some();
                (entry["chance"], entry["exact"]) = (json!(estimate.rate), json!(is_exact));
            }
        }
        (object["exact"], object["rollouts"]) = (json!(self.is_exact()), json!(self.rollouts));
        object["tied"] = self.tied().into_iter().map(Direction::name).collect();
        object
    }
}
