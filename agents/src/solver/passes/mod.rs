//! Solving: the checks, and the two passes in order.

mod backward;
mod forward;
mod space;

use std::ops::ControlFlow;

use g2048_env::fast::{Board, BoardJob, CodePath};
use g2048_env::{Rules, Size};

use super::keys::MAX_CELLS;
use super::{ExactTable, Goal, GoalError};
use space::Space;

/// The boards in one parallel task. Each board's result is its own, so this changes no value.
const CHUNK: usize = 2048;

/// One of the solver's two sweeps over the layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Listing positions, by rising tile sum.
    Forward,
    /// Valuing them, by falling tile sum.
    Backward,
}

/// How far the solver is. It is reported after every layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The current pass.
    pub pass: Pass,
    /// The layers that this pass has finished.
    pub done: usize,
    /// The number of layers, which is known once the forward pass is over.
    pub total: Option<usize>,
}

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
    #[error(transparent)]
    Goal(#[from] GoalError),
    #[error("solving was interrupted")]
    Interrupted,
}

type Report<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// Solves a game on the current rayon pool. The table is the same for any number of threads.
///
/// `progress` is called on the calling thread after every layer, and stops the work by breaking.
pub fn solve(
    rules: Rules,
    goal: Goal,
    progress: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<ExactTable, SolveError> {
    struct Job<'a>(Rules, Goal, Report<'a>);

    impl BoardJob for Job<'_> {
        type Output = Result<ExactTable, SolveError>;

        fn run<B: Board>(self) -> Self::Output {
            let Job(rules, goal, report) = self;
            let space = Space::<B>::new(rules);
            let positions = forward::list(&space, report).continue_value();
            let positions = positions.ok_or(SolveError::Interrupted)?;
            let table = backward::value(&space, goal, positions, report).continue_value();
            table.ok_or(SolveError::Interrupted)
        }
    }

    if rules.size().cells() > MAX_CELLS {
        return Err(SolveError::TooLarge(rules.size()));
    }
    goal.rank()?;
    CodePath::current().run(rules.size(), Job(rules, goal, progress))
}
