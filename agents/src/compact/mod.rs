//! A pruned and quantised n-tuple network, which plays without being unpacked to full tables.

mod evaluator;
#[cfg(not(target_family = "wasm"))]
mod rounding;
mod rows;
mod sparse;

use std::sync::Arc;

use g2048_env::Rules;
use g2048_env::features::Indexer;

pub use evaluator::CompactEvaluator;
#[cfg(not(target_family = "wasm"))]
pub use rounding::quantised;
#[cfg(not(target_family = "wasm"))]
pub(crate) use rounding::{largest, rounded};
pub(crate) use sparse::Sparse;

use crate::chances::{Calibration, Trust};
use crate::ntuple::Design;
use crate::search::{Budget, Settings};

/// The node budget of a hint model that was exported without one.
pub const USUAL_NODES: u64 = 4000;

/// What a `.hint` file holds. Weights are whole multiples of a step, so sums are exact on any platform.
pub struct CompactNetwork {
    design: Design,
    indexer: Indexer,
    pub(crate) levels: Sparse,
    pub(crate) step: f32,
    nodes: u64,
    /// The network for boards with a row of large tiles, and its own file.
    pub(crate) rows: Option<(Arc<CompactNetwork>, Vec<u8>)>,
    calibration: Option<Arc<Calibration>>,
}

impl CompactNetwork {
    /// `levels` covers all of the design's weights, in the order of an [`Indexer`].
    pub(crate) fn new(design: Design, levels: Sparse, step: f32, nodes: u64) -> CompactNetwork {
        assert!(!design.is_ablated(), "an ablated network has no compact form");
        let indexer = Indexer::new(&design.tuples, &design.ranks);
        CompactNetwork { design, indexer, levels, step, nodes, rows: None, calibration: None }
    }

    /// What the network looks at.
    pub fn design(&self) -> &Design {
        &self.design
    }

    /// The weights that were not pruned. The others read as zero.
    pub fn kept(&self) -> u64 {
        self.levels.kept() as u64
    }

    /// The node budget that it searches with, as a built-in model and in a browser.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The network that takes over on boards whose largest tiles fill an edge, if it has one.
    pub fn rows(&self) -> Option<&Arc<CompactNetwork>> {
        self.rows.as_ref().map(|rows| &rows.0)
    }

    /// The `.hint` file of that network.
    pub fn rows_file(&self) -> Option<&[u8]> {
        self.rows.as_ref().map(|rows| &rows.1[..])
    }

    /// The same with no row network.
    #[must_use]
    pub fn without_rows(self) -> CompactNetwork {
        CompactNetwork { rows: None, ..self }
    }

    /// The same with another node budget.
    #[must_use]
    pub fn with_nodes(self, nodes: u64) -> CompactNetwork {
        CompactNetwork { nodes, ..self }
    }

    /// What turns its values into the chances of its play at that budget.
    pub fn calibration(&self) -> Option<&Arc<Calibration>> {
        self.calibration.as_ref()
    }

    /// What a judge knows of its values in a game. Other new tiles give other chances.
    pub(crate) fn trust(&self, rules: Rules) -> Trust {
        let is_own_game = self.design.rules.spawn_table() == rules.spawn_table();
        let calibration = self.calibration.clone().filter(|_| is_own_game);
        Trust { calibration, is_exact: false, has_real_points: self.design.has_real_points() }
    }

    /// The same with another calibration, or none.
    #[must_use]
    pub fn with_calibration(self, calibration: Option<Calibration>) -> CompactNetwork {
        CompactNetwork { calibration: calibration.map(Arc::new), ..self }
    }

    /// The search that it is meant for.
    pub fn settings(&self) -> Settings {
        Settings { budget: Budget::Nodes(self.nodes), ..self.design.greedy() }
    }
}
