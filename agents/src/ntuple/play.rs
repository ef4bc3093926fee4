//! The agent of a network, whatever it judges and however it was paid.

use std::sync::Arc;

use g2048_env::fast::{Afterstates, Board, Shape};
use g2048_env::{Direction, Grid, Rules};

use super::judge::Judge;
use super::{Network, NetworkEvaluator, Reward, Subject};
use crate::search::{Budget, Root, Settings};
use crate::{Advice, Agent, Evaluator, Scoring, Turn, Unit};

/// An agent that searches over a network. Q-values give a move without a look at any afterstate, so
/// they count as one move of the depth.
pub fn agent(network: Arc<Network>, rules: Rules, settings: Settings) -> Box<dyn Agent> {
    let design = network.design();
    if (design.subject, design.reward) == (Subject::Afterstate, Reward::Score) {
        return settings.agent(NetworkEvaluator::new(network), rules);
    }
    let judge = Judge::new(&rules, network.indexer.indices());
    let budget = match (design.subject, settings.budget) {
        (Subject::Action, Budget::Depth { high: ..=1, .. }) => {
            let root = Root::new(design.scoring(), &rules, &settings);
            return Box::new(ByMove { network, judge, root });
        }
        (Subject::Action, Budget::Depth { low, high }) => {
            Budget::Depth { low: low.max(2) - 1, high: high - 1 }
        }
        (_, budget) => budget,
    };
    Settings { budget, ..settings }.agent(Judged { network, judge }, rules)
}

struct Judged {
    network: Arc<Network>,
    judge: Judge,
}

impl Evaluator for Judged {
    fn scoring(&self) -> Scoring {
        self.network.design().scoring()
    }

    /// Out of line, since search would otherwise hold several copies of it.
    #[inline(never)]
    fn values<B: Board>(&mut self, afterstates: &[B], values: &mut [f32]) {
        B::tuned(
            #[inline(always)]
            || {
                for (&afterstate, value) in afterstates.iter().zip(values) {
                    *value = self.judge.afterstate(&self.network, afterstate);
                }
            },
        );
    }

    #[inline(always)]
    fn moves<B: Board>(&self, board: B, shape: &Shape) -> Afterstates<B> {
        let moves = board.afterstates(shape);
        Afterstates { rewards: self.network.design().reward.of(board, &moves, shape), ..moves }
    }
}

/// Plays the move with the largest Q-value.
struct ByMove {
    network: Arc<Network>,
    judge: Judge,
    root: Root,
}

impl Agent for ByMove {
    fn choose(&mut self, turn: &Turn) -> Direction {
        self.advise(turn).direction
    }

    fn advise(&mut self, turn: &Turn) -> Advice {
        let board: Grid = self.root.board(&turn.board);
        self.root.advice(turn.legal, self.judge.action_values(&self.network, board, turn.legal))
    }

    fn unit(&mut self, turn: &Turn) -> Option<Unit> {
        Some(self.root.unit(&turn.board))
    }

    fn depth(&self) -> Option<u8> {
        Some(1)
    }
}
