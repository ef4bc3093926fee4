//! Minimax with alpha-beta pruning, which takes every new tile to be an adversary's choice.

use std::marker::PhantomData;

use g2048_env::Direction::{self, Down, Left, Right, Up};
use g2048_env::Rules;
use g2048_env::fast::{Board, BoardJob, CodePath, Shape};

use crate::search::{Budget, Meter, Metered, depth_for};
use crate::{Advice, Agent, Turn, Unit};

/// The likeliest best move comes first, which prunes most. It also wins ties.
const ORDER: [Direction; 4] = [Up, Left, Right, Down];

/// Far below any position, for each move that the search still had to make.
const DEATH: f64 = -1e60;

/// A tile's worth over that of the tile below it. Above 2, a merge gains.
const GROWTH: f64 = 2.25;

/// The share of the largest tile's worth that is lost while it is outside the top left.
const PENALTY: f64 = 0.25;

/// With more empty cells than a 4x4 board has, depth 3 is too slow to be the default.
const WIDE_OPEN: u32 = 16;

/// A minimax player. Without a budget it looks three of its own moves ahead, which is five plies,
/// or two on a wide open board.
pub fn minimax(rules: Rules, budget: Option<Budget>) -> Box<dyn Agent> {
    struct Build(Rules, Option<Budget>);

    impl BoardJob for Build {
        type Output = Box<dyn Agent>;

        fn run<B: Board>(self) -> Box<dyn Agent> {
            Box::new(Minimax::<B>::new(self.0, self.1))
        }
    }

    CodePath::current().run(rules.size(), Build(rules, budget))
}

/// The values between which a search has to be exact. Outside them a bound will do.
#[derive(Clone, Copy)]
struct Window {
    alpha: f64,
    beta: f64,
}

impl Window {
    fn above(alpha: f64) -> Window {
        Window { alpha, beta: f64::INFINITY }
    }
}

struct Minimax<B> {
    shape: Shape,
    budget: Option<Budget>,
    meter: Meter,
    /// The ranks that the adversary chooses from.
    spawns: Vec<u8>,
    /// By rank.
    worths: [f64; 64],
    /// By cell. They rise towards the top row, and slightly towards the left.
    weights: [f64; 64],
    board: PhantomData<B>,
}

impl<B: Board> Minimax<B> {
    fn new(rules: Rules, budget: Option<Budget>) -> Self {
        let size = rules.size();
        let spawns = rules.spawn_table().ranks().map(|(rank, _)| rank).collect();
        let mut worths = [0.0; 64];
        let mut worth = 1.0;
        for entry in &mut worths[1..] {
            *entry = worth;
            worth *= GROWTH;
        }
        let mut weights = [0.0; 64];
        for (cell, weight) in weights[..size.cells()].iter_mut().enumerate() {
            let (row, column) = (cell / size.columns(), cell % size.columns());
            let (up, left) = ((size.rows() - 1 - row) as f64, (size.columns() - 1 - column) as f64);
            *weight = 1.0 + up * (1.0 + up + left / 4.0);
        }
        let (shape, board) = (Shape::new(size), PhantomData);
        Minimax {
            shape,
            budget,
            meter: Meter::new(Budget::Nodes(0)),
            spawns,
            worths,
            weights,
            board,
        }
    }

    #[inline(always)]
    fn material(&self, board: B) -> f64 {
        // Four sums, so that the additions need not wait for each other.
        let mut sums = [0.0; 4];
        let groups = board.bytes().as_chunks::<4>().0.iter().zip(self.weights.as_chunks::<4>().0);
        for (ranks, weights) in groups {
            for lane in 0..4 {
                sums[lane] += self.worths[usize::from(ranks[lane] & 63)] * weights[lane];
            }
        }
        (sums[0] + sums[1]) + (sums[2] + sums[3])
    }

    /// The cost of a largest tile outside the top left, with `depth` moves to come.
    #[inline(always)]
    fn penalty(&self, board: B, depth: u8) -> f64 {
        let top = board.bytes().iter().fold(0, |top, &rank| top.max(rank));
        if board.bytes()[0] == top {
            return 0.0;
        }
        PENALTY * self.worths[usize::from(top & 63)] * (f64::from(depth) + 1.0)
    }

    /// The value of an afterstate with `depth` moves to come, on a path that has `paid` penalties.
    /// They are carried down, not subtracted on the way up, so that the window needs no rounding.
    #[inline(always)]
    fn afterstate(&mut self, board: B, depth: u8, paid: f64, window: Window) -> f64 {
        self.meter.nodes += 1;
        let paid = paid + self.penalty(board, depth);
        if depth == 0 {
            self.material(board) - paid
        } else {
            self.worst(board, depth, paid, window)
        }
    }

    /// Meaningless once the budget is spent.
    fn worst(&mut self, afterstate: B, depth: u8, paid: f64, mut window: Window) -> f64 {
        B::tuned(
            #[inline(always)]
            || {
                let mut empty = afterstate.empty_mask(&self.shape);
                while empty != 0 && !self.meter.check() {
                    for kind in 0..self.spawns.len() {
                        let rank = self.spawns[kind];
                        let board = afterstate.place(empty.trailing_zeros(), rank);
                        window.beta = window.beta.min(self.best(board, depth, paid, window));
                        if window.beta <= window.alpha {
                            return window.beta;
                        }
                    }
                    empty &= empty - 1;
                }
                window.beta
            },
        )
    }

    #[inline(always)]
    fn best(&mut self, board: B, depth: u8, paid: f64, mut window: Window) -> f64 {
        let moves = board.afterstates(&self.shape);
        if moves.legal.is_empty() {
            return DEATH * f64::from(depth);
        }
        for direction in ORDER {
            if moves.legal.contains(direction) {
                let after = moves.boards[direction.index()];
                window.alpha = window.alpha.max(self.afterstate(after, depth - 1, paid, window));
                if window.alpha >= window.beta {
                    break;
                }
            }
        }
        window.alpha
    }

    fn think(&mut self, turn: &Turn, exact: bool) -> Advice {
        let size = self.shape.size();
        assert!(turn.board.size() == size, "the agent was made for another board size");
        let board = B::from_grid(&turn.board);
        let empty = board.empty_mask(&self.shape).count_ones();
        let usual = if empty > WIDE_OPEN { 2 } else { 3 };
        let budget = self.budget.unwrap_or(Budget::Depth { low: usual, high: usual });
        self.meter = Meter::new(budget);
        match budget {
            Budget::Depth { low, high } => {
                self.meter.depth = depth_for(low, high, empty, size.cells());
                self.search(board, self.meter.depth, exact)
            }
            // Always exact, so that a hint and a move get equally far.
            _ => self.deepen(|this, depth| this.search(board, depth, true)),
        }
    }

    /// Unless `exact`, the value of a move that is no better than an earlier one is only a bound.
    fn search(&mut self, board: B, depth: u8, exact: bool) -> Advice {
        let moves = board.afterstates(&self.shape);
        let mut advice = Advice { direction: Up, values: [None; 4] };
        let mut best = f64::NEG_INFINITY;
        for direction in ORDER.into_iter().filter(|&direction| moves.legal.contains(direction)) {
            let window = Window::above(if exact { f64::NEG_INFINITY } else { best });
            let value = self.afterstate(moves.boards[direction.index()], depth - 1, 0.0, window);
            advice.values[direction.index()] = Some(value);
            if value > best {
                (best, advice.direction) = (value, direction);
            }
        }
        advice
    }
}

impl<B> Metered for Minimax<B> {
    fn meter(&mut self) -> &mut Meter {
        &mut self.meter
    }
}

impl<B: Board> Agent for Minimax<B> {
    fn choose(&mut self, turn: &Turn) -> Direction {
        self.think(turn, false).direction
    }

    fn depth(&self) -> Option<u8> {
        Some(self.meter.depth)
    }

    fn advise(&mut self, turn: &Turn) -> Advice {
        self.think(turn, true)
    }

    fn unit(&mut self, _: &Turn) -> Option<Unit> {
        Some(Unit::Heuristic)
    }
}
