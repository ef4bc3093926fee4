//! Solving a whole board: the checks, and the two passes with every layer in memory.

use std::ops::ControlFlow;

use g2048_env::fast::{Board, BoardJob, CodePath};
use g2048_env::{Rules, Size, tile_of};

use super::ExactTable;
use super::keys::{MAX_CELLS, RANKS};
use super::space::WholeGame;
use super::table::Layer;
use crate::solver::{Ahead, Report, Values, best_move, list_layer, value_layer};
use crate::space::Space;
use crate::{Goal, GoalError, MemoryError, Pass, Progress, ensure_memory};

/// Listing a layer takes up to this many bytes for each afterstate of the one before.
const WORKING_BYTES: u64 = 400;

/// Why there is no table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum SolveError {
    #[error(
        "a {0} board is too large to solve exactly: the limit is {MAX_CELLS} cells \
         (2x2, 2x3, 3x2, 2x4, 4x2 or 3x3)"
    )]
    TooLarge(Size),
    #[error("this board is solved exactly only for new tiles of up to {0}")]
    LargeSpawns(u64),
    #[error(transparent)]
    Goal(#[from] GoalError),
    #[error(transparent)]
    Memory(#[from] MemoryError),
    #[error("solving was interrupted")]
    Interrupted,
}

/// Solves a game on the current rayon pool. The table is the same for any number of threads.
///
/// `progress` is called on the calling thread after every layer, and stops the work by breaking.
pub fn solve(
    rules: Rules,
    goal: Goal,
    progress: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<ExactTable, SolveError> {
    let cells = rules.size().cells();
    if cells > MAX_CELLS {
        return Err(SolveError::TooLarge(rules.size()));
    }
    // Each further cell doubles the largest tile that a board can make.
    let largest_spawn = tile_of((RANKS - cells) as u8);
    if rules.spawn_table().largest_tile() > largest_spawn {
        return Err(SolveError::LargeSpawns(largest_spawn));
    }
    goal.rank()?;
    let job = Job { rules, goal, game: WholeGame::new(rules, goal), report: progress };
    CodePath::current().run(rules.size(), job)
}

struct Job<'a> {
    rules: Rules,
    goal: Goal,
    game: WholeGame,
    report: Report<'a>,
}

impl BoardJob for Job<'_> {
    type Output = Result<ExactTable, SolveError>;

    fn run<B: Board>(mut self) -> Self::Output {
        let (states, listed) = self.forward::<B>()?;
        let (value, layers) = self.backward::<B>(listed)?;
        Ok(ExactTable::new(self.rules, self.goal, value, states, layers))
    }
}

impl Job<'_> {
    fn report(&mut self, pass: Pass, done: usize, total: Option<usize>) -> Result<(), SolveError> {
        let flow = (self.report)(Progress { pass, done, total });
        flow.continue_value().ok_or(SolveError::Interrupted)
    }

    /// The number of states, and each layer's afterstates.
    fn forward<B: Board>(&mut self) -> Result<(u64, Vec<Vec<u64>>), SolveError> {
        let (mut states, mut layers) = (0, Vec::<Vec<u64>>::new());
        loop {
            let openings_remain = self.game.openings.iter().any(|one| one.layer >= layers.len());
            let recent = layers.iter().rev().take(self.game.dynamics().reach());
            let largest = recent.map(Vec::len).max().unwrap_or(0) as u64;
            if !openings_remain && largest == 0 {
                return Ok((states, layers));
            }
            // How many positions other spawns lead to is known only by listing them.
            if largest > 1 << 16 {
                ensure_memory(WORKING_BYTES * largest)?;
            }
            let (count, keys) = list_layer::<B>(&self.game, layers.len(), |layer| &layers[layer]);
            states += count;
            layers.push(keys);
            self.report(Pass::Forward, layers.len(), None)?;
        }
    }

    /// The value of a fresh game, and the layers. Only finished layers are rounded to `f32`, so
    /// rounding does not build up over a game.
    fn backward<B: Board>(
        &mut self,
        listed: Vec<Vec<u64>>,
    ) -> Result<(f64, Vec<Layer>), SolveError> {
        let total = Some(listed.len());
        let (mut fresh_game, mut layers, mut ahead) = (0.0, Vec::new(), Ahead::default());
        for (layer, keys) in listed.into_iter().enumerate().rev() {
            let values = value_layer::<B>(&self.game, layer, &keys, &ahead);
            layers.push(Layer {
                keys: keys.iter().map(|&key| key as u32).collect(),
                values: values.iter().map(|&value| value as f32).collect(),
            });
            let values = Values::new(&keys, values);
            for opening in self.game.openings_in(layer) {
                let value = best_move::<B>(&self.game, layer, opening.key, &values);
                fresh_game += opening.probability * value;
            }
            ahead.push(&self.game, values);
            self.report(Pass::Backward, layers.len(), total)?;
        }
        layers.reverse();
        // The chances of the openings can sum to a rounding error above 1.
        let most = if self.goal == Goal::Score { f64::INFINITY } else { 1.0 };
        Ok((f64::min(fresh_game, most), layers))
    }
}
