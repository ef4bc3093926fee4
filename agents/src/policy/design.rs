//! Everything about a policy network except its weights.

use std::fmt;

use g2048_env::{Grid, MAX_RANK, Rules};
use serde::{Deserialize, Serialize};

use crate::ntuple::DesignError;
use crate::search::Downgrading;

const MAX_LAYERS: usize = 16;
const MAX_WIDTH: usize = 4096;
const MAX_WEIGHTS: u64 = 1 << 26;

/// A tile's rank less its neighbour's: -2 or lower, -1, 0, 1, 2 or higher.
pub(super) const RELATIONS: usize = 5;

/// What the network is shown, to judge a position's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Head {
    /// Each legal move's afterstate in turn, so it need not learn to slide.
    Afterstates,
    /// The position, once, for all four moves.
    Moves,
}

/// A policy network's shape, and what its values mean.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Design {
    /// The game that it learns.
    pub rules: Rules,
    /// What it is shown.
    pub head: Head,
    /// The ranks that it tells apart, the empty cell included. Higher ones read as the last.
    pub ranks: usize,
    /// Whether it is also told how each tile compares with the next in its row and its column.
    pub neighbours: bool,
    /// The channels of each 2x2 convolution.
    pub convolutions: Vec<usize>,
    /// The widths of the dense layers that follow them.
    pub layers: Vec<usize>,
    /// What the future is worth, a move later.
    pub discount: f32,
    /// The points that one unit of the value head stands for.
    pub value_scale: f32,
    /// Whether it plays the move of the highest value, as its policy head is untrained.
    pub by_value: bool,
    /// How the boards that it learns and plays on are downgraded.
    pub downgrading: Downgrading,
}

impl Design {
    /// Checks that its weights also suit another design, whose values may mean something else.
    pub fn check_fit(&self, wanted: &Design) -> Result<(), crate::FormatError> {
        let shape = |design: &Design| (design.rules.size(), design.ranks, design.tensors());
        if shape(self) == shape(wanted) {
            return Ok(());
        }
        Err(crate::FormatError::Unsupported(format!(
            "the model is another network: it is for a {} board, and has {self}",
            self.rules.size()
        )))
    }

    /// Dense layers of these widths, which judge afterstates without a discount.
    pub fn new(rules: Rules, layers: Vec<usize>) -> Design {
        Design {
            rules,
            head: Head::Afterstates,
            ranks: 16,
            neighbours: true,
            convolutions: Vec::new(),
            layers,
            discount: 1.0,
            value_scale: 3000.0,
            by_value: false,
            downgrading: Downgrading::OFF,
        }
    }

    /// Checks what the types do not.
    pub fn check(&self) -> Result<(), DesignError> {
        let require = DesignError::unless;
        let ranks = 2..=usize::from(MAX_RANK) + 1;
        require(ranks.contains(&self.ranks), "ranks", "must be from 2 to 41")?;
        for (field, widths) in [("convolutions", &self.convolutions), ("layers", &self.layers)] {
            require(widths.len() <= MAX_LAYERS, field, "there can be at most 16")?;
            let fit = widths.iter().all(|width| (1..=MAX_WIDTH).contains(width));
            require(fit, field, "each width must be from 1 to 4096")?;
        }
        let size = self.rules.size();
        require(
            self.convolutions.len() < size.rows().min(size.columns()),
            "convolutions",
            "each takes a row and a column off the board, and this board is too small for so many",
        )?;
        require(self.weights() <= MAX_WEIGHTS, "layers", "the network exceeds 2^26 weights")?;
        require(
            self.discount > 0.0 && self.discount <= 1.0,
            "discount",
            "the discount must be above 0, up to 1",
        )?;
        DesignError::check_downgrading(self.downgrading)?;
        require((1.0..=1e12).contains(&self.value_scale), "value_scale", "must be from 1 to 1e12")
    }

    /// The board that it is shown in place of this one.
    pub fn view(&self, board: Grid) -> Grid {
        self.downgrading.under(&self.rules, self.downgrading.threshold).apply(board)
    }

    /// The inputs of one cell.
    pub fn planes(&self) -> usize {
        self.ranks + if self.neighbours { 2 * RELATIONS } else { 0 }
    }

    /// The name and shape of every tensor: each layer's weight, as inputs by outputs, then its bias.
    pub fn tensors(&self) -> Vec<(String, Vec<usize>)> {
        let mut tensors = Vec::new();
        let mut add = |layer: String, inputs: usize, outputs: usize| {
            tensors.push((format!("{layer}.weight"), vec![inputs, outputs]));
            tensors.push((format!("{layer}.bias"), vec![outputs]));
            outputs
        };
        let mut width = self.planes();
        for (number, &channels) in self.convolutions.iter().enumerate() {
            width = add(format!("convolution{number}"), 4 * width, channels);
        }
        let (size, lost) = (self.rules.size(), self.convolutions.len());
        width *= (size.rows() - lost) * (size.columns() - lost);
        for (number, &units) in self.layers.iter().enumerate() {
            width = add(format!("dense{number}"), width, units);
        }
        // A logit and a value, for one afterstate or for each of the four moves.
        add("heads".to_owned(), width, if self.head == Head::Moves { 8 } else { 2 });
        tensors
    }

    /// The number of weights, biases included.
    pub fn weights(&self) -> u64 {
        let length = |shape: &[usize]| shape.iter().map(|&side| side as u64).product::<u64>();
        self.tensors().iter().map(|(_, shape)| length(shape)).sum()
    }
}

impl fmt::Display for Design {
    /// The config keys that decide its tensors.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Design { head, ranks, neighbours, convolutions, layers, .. } = self;
        write!(f, "head = {}, ranks = {ranks}, ", serde_json::json!(head))?;
        write!(f, "neighbours = {neighbours}, convolutions = {convolutions:?}, layers = {layers:?}")
    }
}
