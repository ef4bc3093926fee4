//! Minimax with alpha-beta pruning, which takes every new tile to be an adversary's choice.

use std::marker::PhantomData;

use g2048_env::Direction::{self, Down, Left, Right, Up};
use g2048_env::Size;
use g2048_env::fast::{Board, BoardJob, CodePath, Shape};

use crate::{Advice, Agent, Turn};

/// The likeliest best move comes first, which prunes most. It also wins ties.
const ORDER: [Direction; 4] = [Up, Left, Right, Down];

/// Far below any position, for each move that the search still had to make.
const DEATH: f64 = -1e60;

/// A tile's worth over that of the tile below it. Above 2, a merge gains.
const GROWTH: f64 = 2.25;

/// The share of the largest tile's worth that is lost while it is outside the top left.
const PENALTY: f64 = 0.25;

/// A minimax player that looks `depth` of its own moves ahead, and at least one. Depth 3 is five
/// plies.
pub fn minimax(size: Size, depth: u8) -> Box<dyn Agent> {
    struct Build(Size, u8);

    impl BoardJob for Build {
        type Output = Box<dyn Agent>;

        fn run<B: Board>(self) -> Box<dyn Agent> {
            Box::new(Minimax::<B>::new(self.0, self.1))
        }
    }

    CodePath::current().run(size, Build(size, depth.max(1)))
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
    depth: u8,
    /// By rank.
    worths: [f64; 64],
    /// By cell. They rise towards the top row, and slightly towards the left.
    weights: [f64; 64],
    board: PhantomData<B>,
}

impl<B: Board> Minimax<B> {
    fn new(size: Size, depth: u8) -> Self {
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
        Minimax { shape, depth, worths, weights, board }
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
    fn afterstate(&self, board: B, depth: u8, paid: f64, window: Window) -> f64 {
        let paid = paid + self.penalty(board, depth);
        if depth == 0 {
            self.material(board) - paid
        } else {
            self.worst(board, depth, paid, window)
        }
    }

    fn worst(&self, afterstate: B, depth: u8, paid: f64, mut window: Window) -> f64 {
        B::tuned(
            #[inline(always)]
            || {
                let mut empty = afterstate.empty_mask(&self.shape);
                while empty != 0 {
                    for rank in [1, 2] {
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
    fn best(&self, board: B, depth: u8, paid: f64, mut window: Window) -> f64 {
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

    /// Unless `exact`, the value of a move that is no better than an earlier one is only a bound.
    fn search(&self, turn: &Turn, exact: bool) -> Advice {
        assert!(
            turn.board.size() == self.shape.size(),
            "the agent was made for another board size"
        );
        let moves = B::from_grid(&turn.board).afterstates(&self.shape);
        let mut advice = Advice { direction: Up, values: [None; 4] };
        let mut best = f64::NEG_INFINITY;
        for direction in ORDER.into_iter().filter(|&direction| moves.legal.contains(direction)) {
            let window = Window::above(if exact { f64::NEG_INFINITY } else { best });
            let value =
                self.afterstate(moves.boards[direction.index()], self.depth - 1, 0.0, window);
            advice.values[direction.index()] = Some(value);
            if value > best {
                (best, advice.direction) = (value, direction);
            }
        }
        advice
    }
}

impl<B: Board> Agent for Minimax<B> {
    fn choose(&mut self, turn: &Turn) -> Direction {
        self.search(turn, false).direction
    }

    fn advise(&mut self, turn: &Turn) -> Advice {
        self.search(turn, true)
    }
}
