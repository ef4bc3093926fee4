//! The search itself.
//!
//! ```text
//! chance(x, d) = 1 if x has won, V(x) if d = 0, else the mean over spawns of best(x + tile, d)
//! best(s, d)   = death with no legal move, else the largest gain(r) + discount * chance(x, d - 1)
//! ```

use std::hint::select_unpredictable;

use g2048_env::fast::{Afterstates, Board};
use g2048_env::{Direction, Grid, Legal, Rules, tile_of};

use super::budget::{Budget, Meter, Metered, depth_for};
use super::cache::{Chances, Leaves, TILES_PER_BATCH};
use super::{Root, Settings};
use crate::evaluator::{BoardEvaluator, best_move};
use crate::{Advice, Agent, Turn, Unit};

/// A tile that can spawn.
#[derive(Clone, Copy)]
struct Tile {
    rank: u8,
    chance: f32,
    /// The value of a board that it leaves without a move: death, unless it is the goal itself.
    ending: f32,
}

/// The moves after one spawn under a last chance node, waiting for their leaves' values.
#[derive(Clone, Copy)]
struct Reply<B> {
    tile: Tile,
    moves: Afterstates<B>,
    /// The places of the leaves' slots, and then their tickets.
    tickets: [u64; 4],
}

pub(super) struct Expectimax<B> {
    evaluator: Box<dyn BoardEvaluator<B>>,
    root: Root,
    settings: Settings,
    tiles: Vec<Tile>,
    leaves: Leaves<B>,
    chances: Chances<B>,
    replies: Vec<Reply<B>>,
    meter: Meter,
}

impl<B: Board> Expectimax<B> {
    pub fn new(
        evaluator: Box<dyn BoardEvaluator<B>>,
        root: Root,
        rules: Rules,
        settings: Settings,
    ) -> Self {
        let blank = B::from_grid(&Grid::empty(rules.size()));
        let scoring = root.scoring;
        let tile = |(rank, chance): (u8, f64)| {
            let wins = scoring.goal().is_some_and(|goal| tile_of(rank) >= goal);
            Tile { rank, chance: chance as f32, ending: if wins { 1.0 } else { scoring.death } }
        };
        // A cache larger than the search needs only pushes weights out of the processor's caches.
        let (leaf_bits, chance_bits) = match settings.budget {
            Budget::Depth { high: ..=2, .. } => (10, 1),
            Budget::Depth { high: 3, .. } => (13, 11),
            _ => (15, 16),
        };
        Expectimax {
            evaluator,
            root,
            settings,
            tiles: rules.spawn_table().ranks().map(tile).collect(),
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
            || self.root.moves(grid),
        );
        self.meter = Meter::new(self.settings.budget);
        let Budget::Depth { low, high } = self.settings.budget else {
            self.chances.clear();
            return self.deepen(|this, depth| this.search(&moves, depth));
        };
        let empty = B::from_grid(grid).empty_mask(&self.root.shape).count_ones();
        let depth = depth_for(low, high, empty, grid.size().cells());
        // With no cutoff a cached value is exact, so it can serve later moves too. Otherwise the
        // cache restarts, which makes the answer a function of the board alone.
        if self.settings.cutoff > 0.0 {
            self.chances.clear();
        }
        self.meter.depth = depth;
        self.search(&moves, depth)
    }

    fn search(&mut self, moves: &Afterstates<B>, depth: u8) -> [f32; 4] {
        let mut values = [0.0; 4];
        for way in moves.legal.iter().map(Direction::index) {
            values[way] = self.chance(moves.boards[way], depth - 1, 1.0);
        }
        self.root.values(moves, |way| values[way])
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
                if self.root.scoring.has_won(afterstate) {
                    return 1.0;
                }
                if depth == 0 || probability < self.settings.cutoff {
                    // Depth 1 always finishes, so that there is an answer.
                    if depth > 0 && self.meter.check_clock() {
                        return 0.0;
                    }
                    let mut batch = self.leaves.batch();
                    let ticket = batch.request(afterstate, true, batch.locate(afterstate, true));
                    let count = batch.count;
                    self.leaves.evaluate(count, &mut *self.evaluator, &self.root);
                    return self.leaves.value(ticket);
                }
                if self.meter.check() {
                    return 0.0;
                }
                let empty = afterstate.empty_mask(&self.root.shape);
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
        while empty != 0 && !self.meter.is_spent() {
            for kind in 0..self.tiles.len() {
                let tile = self.tiles[kind];
                let board = afterstate.place(empty.trailing_zeros(), tile.rank);
                let moves = self.root.moves_of(board);
                let mut values = [0.0; 4];
                for way in moves.legal.iter().map(Direction::index) {
                    values[way] = self.chance(moves.boards[way], depth - 1, per_cell * tile.chance);
                }
                sum += tile.chance * self.best(tile, &moves, values);
            }
            empty &= empty - 1;
        }
        sum
    }

    /// The last chance node, where nearly all the work is. With 2s and 4s its leaves are one batch.
    #[inline(always)]
    fn sum_over_leaves(&mut self, afterstate: B, empty: u64) -> f32 {
        let (mut sum, mut first) = (0.0, 0);
        while first < self.tiles.len() {
            sum += self.sum_over_batch(afterstate, empty, first);
            first += TILES_PER_BATCH;
        }
        sum
    }

    #[inline(always)]
    fn sum_over_batch(&mut self, afterstate: B, mut empty: u64, first_tile: usize) -> f32 {
        let tiles = &self.tiles[first_tile..self.tiles.len().min(first_tile + TILES_PER_BATCH)];
        self.replies.clear();
        let mut batch = self.leaves.batch();
        while empty != 0 {
            for &tile in tiles {
                let board = afterstate.place(empty.trailing_zeros(), tile.rank);
                let moves = self.root.moves_of(board);
                let mut tickets = [0; 4];
                for (way, direction) in Direction::ALL.into_iter().enumerate() {
                    tickets[way] = batch.locate(moves.boards[way], moves.legal.contains(direction));
                }
                self.meter.nodes += moves.legal.len() as u64;
                self.replies.push(Reply { tile, moves, tickets });
            }
            empty &= empty - 1;
        }
        // A pass of its own, by when the slots have arrived.
        for Reply { moves, tickets, .. } in &mut self.replies {
            for (way, direction) in Direction::ALL.into_iter().enumerate() {
                tickets[way] =
                    batch.request(moves.boards[way], moves.legal.contains(direction), tickets[way]);
            }
        }
        let count = batch.count;
        self.leaves.evaluate(count, &mut *self.evaluator, &self.root);
        let mut sum = 0.0;
        for reply in &self.replies {
            let values = reply.tickets.map(|ticket| self.leaves.value(ticket));
            sum += reply.tile.chance * self.best(reply.tile, &reply.moves, values);
        }
        sum
    }

    #[inline(always)]
    fn best(&self, tile: Tile, moves: &Afterstates<B>, afterstates: [f32; 4]) -> f32 {
        let mut best = f32::NEG_INFINITY;
        for (way, penalty) in penalties(moves.legal).into_iter().enumerate() {
            let value =
                self.root.scoring.below_root(moves.rewards[way], afterstates[way]) + penalty;
            best = if value > best { value } else { best };
        }
        select_unpredictable(moves.legal.is_empty(), tile.ending, best)
    }
}

/// What to add to each move's value: nothing if it is legal, or else minus infinity. It is a table,
/// since the compiler would branch on any choice between two numbers.
#[inline(always)]
fn penalties(legal: Legal) -> [f32; 4] {
    static BY_BITS: [[f32; 4]; 16] = {
        let (mut table, mut place) = ([[f32::NEG_INFINITY; 4]; 16], 0);
        while place < 64 {
            let (bits, way) = (place / 4, place % 4);
            if bits >> way & 1 == 1 {
                table[bits][way] = -0.0;
            }
            place += 1;
        }
        table
    };
    let bit = |way: usize| usize::from(legal.contains(Direction::ALL[way])) << way;
    BY_BITS[bit(0) | bit(1) | bit(2) | bit(3)]
}

impl<B> Metered for Expectimax<B> {
    fn meter(&mut self) -> &mut Meter {
        &mut self.meter
    }
}

impl<B: Board> Agent for Expectimax<B> {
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
        let values = self.move_values(&turn.board);
        let moves = self.root.moves::<B>(&turn.board);
        self.root.known_advice(&mut *self.evaluator, &moves, values)
    }

    fn unit(&mut self, turn: &Turn) -> Option<Unit> {
        Some(self.root.unit(&turn.board))
    }

    fn depth(&self) -> Option<u8> {
        Some(self.meter.depth)
    }
}
