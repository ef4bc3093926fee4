//! Perfect play on boards of up to nine cells: an evaluator over a table of [`g2048_tables`].

use std::sync::Arc;

use g2048_env::fast::Board;
use g2048_tables::{ExactTable, Goal};

use crate::{Evaluator, Scoring};

/// Reads afterstate values from a table, so that a search of depth 1 under the table's rules plays
/// perfectly. An afterstate that no game reaches has no value, and search ranks it as death.
#[derive(Clone, Debug)]
pub struct ExactEvaluator {
    table: Arc<ExactTable>,
}

impl ExactEvaluator {
    /// An evaluator that shares `table` with those of other threads.
    pub fn new(table: Arc<ExactTable>) -> ExactEvaluator {
        ExactEvaluator { table }
    }
}

impl Evaluator for ExactEvaluator {
    fn scoring(&self) -> Scoring {
        match self.table.goal() {
            Goal::Score => Scoring::points(),
            Goal::Tile(tile) => Scoring::chance_of(tile),
        }
    }

    #[inline(always)]
    fn values<B: Board>(&mut self, afterstates: &[B], values: &mut [f32]) {
        for (afterstate, value) in afterstates.iter().zip(values) {
            *value = self.table.afterstate_value(*afterstate).unwrap_or(0.0);
        }
    }

    fn knows<B: Board>(&mut self, afterstate: B) -> bool {
        self.table.afterstate_value(afterstate).is_some()
    }
}
