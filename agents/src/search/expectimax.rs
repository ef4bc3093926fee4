//! The search itself.
//!
//! ```text
//! chance(x, d) = V(x) if d = 0, else the mean over spawns of best(x + tile, d)
//! best(s, d)   = death with no legal move, else the largest gain(r) + discount * chance(x, d - 1)
//! ```

use std::hint::select_unpredictable;

use g2048_env::fast::{Afterstates, Board, Shape};
use g2048_env::{Direction, Grid, Legal, Rules};

use super::budget::{Budget, MAX_DEPTH, Meter, depth_for};
use super::cache::{Chances, Leaves};
use super::{Settings, advice, root_moves};
use crate::evaluator::{best_move, if_legal};
use crate::{Advice, Agent, Evaluator, Scoring, Turn};

/// The moves after one spawn under a last chance node, waiting for their leaves' values.
#[derive(Clone, Copy)]
struct Reply {
    chance: f32,
    legal: Legal,
    rewards: [u64; 4],
    tickets: [u64; 4],
}

pub(super) struct Expectimax<B, E> {
    evaluator: E,
    scoring: Scoring,
    shape: Shape,
    settings: Settings,
    /// The ranks that can spawn, with their chances.
    tiles: [(u8, f32); 2],
    leaves: Leaves<B>,
    chances: Chances<B>,
    replies: Vec<Reply>,
    meter: Meter,
}

impl<B: Board, E: Evaluator> Expectimax<B, E> {
    pub fn new(evaluator: E, rules: Rules, settings: Settings) -> Self {
        let blank = B::from_grid(&Grid::empty(rules.size()));
        let four = rules.four_probability() as f32;
        // A cache larger than the search needs only pushes weights out of the processor's caches.
        let (leaf_bits, chance_bits) = match settings.budget {
            Budget::Depth { high: ..=2, .. } => (9, 1),
            Budget::Depth { high: 3, .. } => (13, 11),
            _ => (15, 16),
        };
        Expectimax {
            scoring: evaluator.scoring(),
            evaluator,
            shape: Shape::new(rules.size()),
            settings,
            tiles: [(1, 1.0 - four), (2, four)],
            leaves: Leaves::new(blank, leaf_bits),
            chances: Chances::new(blank, chance_bits),
            replies: Vec::with_capacity(128),
            meter: Meter::new(Budget::Nodes(0)),
        }
    }

    /// The value of each move; minus infinity for illegal ones.
    fn move_values(&mut self, grid: &Grid) -> [f32; 4] {
        let moves = B::tuned(
            #[inline(always)]
            || root_moves(grid, &self.shape, &self.settings),
        );
        let Budget::Depth { low, high } = self.settings.budget else { return self.deepen(&moves) };
        let empty = B::from_grid(grid).empty_mask(&self.shape).count_ones();
        let depth = depth_for(low, high, empty, grid.size().cells());
        // With no cutoff a cached value is exact, so it can serve later moves too. Otherwise the
        // cache restarts, which makes the answer a function of the board alone.
        if self.settings.cutoff > 0.0 {
            self.chances.clear();
        }
        self.meter = Meter::new(self.settings.budget);
        self.root(&moves, depth)
    }

    /// Searches ever deeper, and answers with the last search that finished within the budget.
    fn deepen(&mut self, moves: &Afterstates<B>) -> [f32; 4] {
        self.meter = Meter::new(self.settings.budget);
        self.chances.clear();
        let mut values = self.root(moves, 1);
        let mut last_cost = self.meter.nodes;
        for depth in 2..=MAX_DEPTH {
            let before = self.meter.nodes;
            let deeper = self.root(moves, depth);
            if self.meter.is_spent() {
                break;
            }
            // Equal values mean that every line ends in death or at the cutoff.
            let settled = deeper == values;
            values = deeper;
            // A search that is broken off is wasted. Each depth multiplies the cost by less than the
            // one before, though rarely by less than a quarter as much.
            let cost = self.meter.nodes - before;
            let next_at_least = cost.max(cost.saturating_mul(cost) / (4 * last_cost.max(1)));
            if settled || !self.meter.allows(next_at_least) {
                break;
            }
            last_cost = cost;
        }
        values
    }

    fn root(&mut self, moves: &Afterstates<B>, depth: u8) -> [f32; 4] {
        let mut values = [0.0; 4];
        for way in moves.legal.iter().map(Direction::index) {
            values[way] = self.chance(moves.boards[way], depth - 1, 1.0);
        }
        self.scoring.root_values(moves, |way| values[way])
    }

    /// The value of an afterstate with `depth` moves to come, on a path of this `probability`.
    /// Meaningless once the budget is spent.
    #[inline(always)]
    fn chance(&mut self, afterstate: B, depth: u8, probability: f32) -> f32 {
        self.meter.nodes += 1;
        match self.chances.get(afterstate, depth) {
            Some(value) => value,
            None => self.expand(afterstate, depth, probability),
        }
    }

    fn expand(&mut self, afterstate: B, depth: u8, probability: f32) -> f32 {
        B::tuned(
            #[inline(always)]
            || {
                if depth == 0 || probability < self.settings.cutoff {
                    let ticket = self.leaves.request(afterstate, true);
                    self.leaves.evaluate(&mut self.evaluator);
                    return self.leaves.value(ticket);
                }
                if self.meter.check() {
                    return 0.0;
                }
                let empty = afterstate.empty_mask(&self.shape);
                let cells = empty.count_ones() as f32;
                let per_cell = probability / cells;
                let sum = if depth == 1 || per_cell < self.settings.cutoff {
                    self.sum_over_leaves(afterstate, empty)
                } else {
                    self.sum_over_searches(afterstate, empty, depth, per_cell)
                };
                self.chances.put(afterstate, depth, sum / cells);
                sum / cells
            },
        )
    }

    #[inline(always)]
    fn sum_over_searches(
        &mut self,
        afterstate: B,
        mut empty: u64,
        depth: u8,
        per_cell: f32,
    ) -> f32 {
        let mut sum = 0.0;
        while empty != 0 {
            for (rank, chance) in self.tiles {
                let moves = afterstate.place(empty.trailing_zeros(), rank).afterstates(&self.shape);
                let mut values = [0.0; 4];
                for way in moves.legal.iter().map(Direction::index) {
                    values[way] = self.chance(moves.boards[way], depth - 1, per_cell * chance);
                }
                sum += chance * self.best(moves.legal, moves.rewards, values);
            }
            empty &= empty - 1;
        }
        sum
    }

    /// The last chance node, where nearly all the work is: its leaves are evaluated as one batch.
    #[inline(always)]
    fn sum_over_leaves(&mut self, afterstate: B, mut empty: u64) -> f32 {
        self.replies.clear();
        while empty != 0 {
            for (rank, chance) in self.tiles {
                let moves = afterstate.place(empty.trailing_zeros(), rank).afterstates(&self.shape);
                let mut tickets = [0; 4];
                for (way, direction) in Direction::ALL.into_iter().enumerate() {
                    tickets[way] =
                        self.leaves.request(moves.boards[way], moves.legal.contains(direction));
                }
                self.meter.nodes += moves.legal.len() as u64;
                self.replies.push(Reply {
                    chance,
                    legal: moves.legal,
                    rewards: moves.rewards,
                    tickets,
                });
            }
            empty &= empty - 1;
        }
        self.leaves.evaluate(&mut self.evaluator);
        let mut sum = 0.0;
        for reply in &self.replies {
            let values = reply.tickets.map(|ticket| self.leaves.value(ticket));
            sum += reply.chance * self.best(reply.legal, reply.rewards, values);
        }
        sum
    }

    #[inline(always)]
    fn best(&self, legal: Legal, rewards: [u64; 4], afterstates: [f32; 4]) -> f32 {
        let mut best = f32::NEG_INFINITY;
        for (way, direction) in Direction::ALL.into_iter().enumerate() {
            let value = self.scoring.below_root(rewards[way], afterstates[way]);
            let value = if_legal(legal, direction, value);
            best = if value > best { value } else { best };
        }
        select_unpredictable(legal.is_empty(), self.scoring.death, best)
    }
}

impl<B: Board, E: Evaluator> Agent for Expectimax<B, E> {
    fn choose(&mut self, turn: &Turn) -> Direction {
        if turn.legal.len() == 1 {
            return turn.legal.iter().next().unwrap_or(Direction::Up);
        }
        best_move(turn.legal, self.move_values(&turn.board))
    }

    fn reset(&mut self) {
        self.leaves.clear();
        self.chances.clear();
    }

    fn advise(&mut self, turn: &Turn) -> Advice {
        advice(turn.legal, self.move_values(&turn.board))
    }
}
