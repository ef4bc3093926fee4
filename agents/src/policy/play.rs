//! Play by the policy head, or by search over the value head with the policy's opinion weighed in.

use burn::tensor::Device;
use g2048_env::fast::{Board, Shape};
use g2048_env::{Direction, Grid, Rules};

use super::{Network, Opinion, Weights};
use crate::evaluator::best_move;
use crate::search::{Budget, Options, Root, Settings};
use crate::{Advice, Agent, Evaluator, Scoring, Turn, Unit};

/// Games side by side. More would fill the matrix products better, but leave threads idle in an
/// evaluation of a few hundred games.
const BATCH: usize = 50;

/// What a move loses in a search for being e times less likely, in units of the value head. That head
/// overrates some boards that play never meets, and the policy knows which moves lead to those.
const DOUBT: f32 = 1.0 / 40.0;

/// At depth 1 it plays the policy's likeliest move.
pub(crate) fn agent(
    weights: &Weights,
    device: &Device,
    rules: Rules,
    options: Options,
) -> Box<dyn Agent> {
    let greedy = Settings { downgrading: weights.design.downgrading, ..Settings::depth(1) };
    let (network, settings) = (Network::new(weights, device), options.over(greedy));
    let head = PolicyHead {
        root: Root::new(Scoring::points(), &rules, &settings),
        network: network.clone(),
        has_values: weights.has_values(),
    };
    if let Budget::Depth { high: ..=1, .. } = settings.budget {
        return Box::new(head);
    }
    let search = settings.agent(ValueHead { network, shape: Shape::new(rules.size()) }, rules);
    if weights.design.by_value { search } else { Box::new(Guided { search, head }) }
}

impl Opinion {
    /// The likeliest legal move on the board that this is an opinion of.
    pub fn best(&self, board: &Grid) -> Direction {
        best_move(board.legal(), self.log_probabilities)
    }
}

struct PolicyHead {
    network: Network,
    root: Root,
    has_values: bool,
}

impl PolicyHead {
    fn opinions(&self, turns: &[Turn]) -> Vec<Opinion> {
        let boards: Vec<Grid> = turns.iter().map(|turn| self.root.board(&turn.board)).collect();
        if boards.is_empty() { Vec::new() } else { self.network.forward(&boards).opinions() }
    }
}

impl Agent for PolicyHead {
    fn choose(&mut self, turn: &Turn) -> Direction {
        self.advise(turn).direction
    }

    fn choose_batch(&mut self, turns: &[Turn]) -> Vec<Direction> {
        let opinions = self.opinions(turns);
        opinions.iter().zip(turns).map(|(opinion, turn)| opinion.best(&turn.board)).collect()
    }

    fn batch_size(&self) -> usize {
        BATCH
    }

    fn advise(&mut self, turn: &Turn) -> Advice {
        let opinion = self.opinions(&[*turn])[0];
        let values = self.root.advice(turn.legal, opinion.values).values;
        let values = if self.has_values { values } else { [None; 4] };
        Advice { direction: opinion.best(&turn.board), values }
    }

    fn unit(&mut self, turn: &Turn) -> Option<Unit> {
        self.has_values.then(|| self.root.unit(&turn.board))
    }
}

/// A search whose moves are also judged by the policy.
struct Guided {
    search: Box<dyn Agent>,
    head: PolicyHead,
}

impl Agent for Guided {
    fn choose(&mut self, turn: &Turn) -> Direction {
        self.advise(turn).direction
    }

    fn reset(&mut self) {
        self.search.reset();
    }

    fn advise(&mut self, turn: &Turn) -> Advice {
        let (advice, opinion) = (self.search.advise(turn), self.head.opinions(&[*turn])[0]);
        let doubt = DOUBT * self.head.network.design().value_scale;
        let worth = |way: usize| {
            advice.values[way].unwrap_or(0.0) as f32 + doubt * opinion.log_probabilities[way]
        };
        Advice { direction: best_move(turn.legal, std::array::from_fn(worth)), ..advice }
    }

    fn unit(&mut self, turn: &Turn) -> Option<Unit> {
        self.search.unit(turn)
    }

    fn depth(&self) -> Option<u8> {
        self.search.depth()
    }
}

struct ValueHead {
    network: Network,
    shape: Shape,
}

impl Evaluator for ValueHead {
    fn scoring(&self) -> Scoring {
        Scoring::points().discounted(self.network.design().discount).learned()
    }

    fn values<B: Board>(&mut self, afterstates: &[B], values: &mut [f32]) {
        if !afterstates.is_empty() {
            let grids: Vec<Grid> =
                afterstates.iter().map(|each| each.to_grid(&self.shape)).collect();
            values.copy_from_slice(&self.network.afterstate_values(&grids));
        }
    }
}
