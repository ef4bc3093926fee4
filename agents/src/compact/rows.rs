//! A second network, for boards whose largest tiles fill a row.
//!
//! A network that was steered into a block has hardly seen such boards, and loses them. They are the
//! boards that most people play.

use std::cell::LazyCell;
use std::sync::Arc;

use g2048_env::{Direction, Grid, Rules};

use super::{CompactEvaluator, CompactNetwork};
use crate::chances::Findings;
use crate::search::{Options, Settings};
use crate::{Advice, Agent, Turn, Unit};

/// The rank of 256. A steered network often makes a 128 at the end of a row, and then moves it.
const LARGE: u8 = 8;

/// Whether one edge of the board holds its largest tiles, and none of them is under 256.
fn has_row(board: &Grid) -> bool {
    let (rows, columns, ranks) = (board.size().rows(), board.size().columns(), board.ranks());
    let holds_largest = |first: usize, stride: usize, length: usize| {
        let edge = || (0..length).map(|place| ranks[first + place * stride]);
        let least = edge().min().unwrap_or(0);
        let is_larger = |rank: &u8| *rank > least;
        least >= LARGE
            && edge().filter(is_larger).count() == ranks.iter().copied().filter(is_larger).count()
    };
    [0, ranks.len() - columns].into_iter().any(|first| holds_largest(first, 1, columns))
        || [0, columns - 1].into_iter().any(|first| holds_largest(first, columns, rows))
}

impl CompactNetwork {
    /// The file of its row network, if that is the one to play the boards of a pattern.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn rows_file_for(&self, pattern: g2048_tables::Pattern) -> Option<&[u8]> {
        let held = |board: Grid, cell| board.with_rank(cell, LARGE);
        let board = pattern.held_cells().fold(Grid::empty(pattern.size()), held);
        self.rows_file().filter(|_| has_row(&board))
    }

    /// The agent `usual`, which leaves boards with a row to this model's row network, if it has one.
    /// That searches as far as `settings` say, and downgrades in its own way unless `options` say.
    pub(crate) fn with_row_agent(
        &self,
        usual: Box<dyn Agent>,
        rules: Rules,
        (settings, options): (Settings, Options),
    ) -> Box<dyn Agent> {
        let Some(network) = self.rows().map(Arc::clone) else { return usual };
        let settings = Settings { budget: settings.budget, ..options.over(network.settings()) };
        let rows = LazyCell::new(move || settings.agent(CompactEvaluator::new(network), rules));
        Box::new(Either { usual, rows, was_row: false })
    }
}

struct Either<F> {
    usual: Box<dyn Agent>,
    rows: LazyCell<Box<dyn Agent>, F>,
    was_row: bool,
}

impl<F: FnOnce() -> Box<dyn Agent>> Either<F> {
    fn pick(&mut self, turn: &Turn) -> &mut dyn Agent {
        self.was_row = has_row(&turn.board);
        if self.was_row { self.rows.as_mut() } else { self.usual.as_mut() }
    }
}

impl<F: FnOnce() -> Box<dyn Agent>> Agent for Either<F> {
    fn choose(&mut self, turn: &Turn) -> Direction {
        self.pick(turn).choose(turn)
    }

    fn reset(&mut self) {
        self.usual.reset();
        LazyCell::get_mut(&mut self.rows).into_iter().for_each(|rows| rows.reset());
    }

    fn advise(&mut self, turn: &Turn) -> Advice {
        self.pick(turn).advise(turn)
    }

    fn unit(&mut self, turn: &Turn) -> Option<Unit> {
        self.pick(turn).unit(turn)
    }

    fn depth(&self) -> Option<u8> {
        if self.was_row { self.rows.depth() } else { self.usual.depth() }
    }

    fn examine(&mut self, turn: &Turn) -> Findings {
        let mut findings = self.pick(turn).examine(turn);
        findings.answer.network = self.was_row.into();
        findings.grounds.iter_mut().for_each(|grounds| grounds.network = self.was_row.into());
        findings
    }
}

#[test]
fn a_row_is_an_edge_of_the_largest_tiles_in_any_symmetry() {
    for (text, expected) in [
        ("4096 2048 1024 256/0 2 128 256/0 0 0 0/0 0 0 0", true),
        ("256 4096 2048 512/0 0 0 0/0 0 0 0/0 0 0 0", true),
        ("4096 2048 1024 128/0 2 4 8/0 0 0 0/0 0 0 0", false),
        ("4096 2048 1024 256/512 2 4 8/0 0 0 0/0 0 0 0", false),
        ("0 0 0 0/4096 2048 1024 256/0 0 0 0/0 0 0 0", false),
    ] {
        let board: Grid = text.parse().unwrap();
        for symmetry in g2048_env::Symmetry::all(board.size()) {
            assert_eq!(has_row(&symmetry.apply(&board)), expected, "{text}");
        }
    }
}
