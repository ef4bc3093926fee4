//! The agent of a network, whatever it judges and however it was paid.

use std::sync::Arc;

use g2048_env::fast::Board;
use g2048_env::{Direction, Grid, Rules};

use super::move_values::MoveValues;
use super::{Network, NetworkEvaluator, ValueKind};
use crate::search::{Budget, Root, Settings};
use crate::{Advice, Agent, Evaluator, Scoring, Turn, Unit};

/// An agent that searches over a network. Q-values give a move without a look at any afterstate, so
/// they count as one move of the depth.
pub fn agent(network: Arc<Network>, rules: Rules, settings: Settings) -> Box<dyn Agent> {
    let design = network.design();
    if design.value_kind == ValueKind::Afterstate {
        return settings.agent(NetworkEvaluator::new(network), rules);
    }
    let values = MoveValues::new(&rules, network.address_buffer());
    let budget = match (design.value_kind, settings.budget) {
        (ValueKind::Action, Budget::Depth { high: ..=1, .. }) => {
            let root = Root::new(design.scoring(), &rules, &settings);
            return Box::new(ByMove { network, values, root });
        }
        (ValueKind::Action, Budget::Depth { low, high }) => {
            Budget::Depth { low: low.max(2) - 1, high: high - 1 }
        }
        (_, budget) => budget,
    };
    Settings { budget, ..settings }.agent(MeanOfStates { network, values }, rules)
}

/// Values an afterstate by the states that follow it.
struct MeanOfStates {
    network: Arc<Network>,
    values: MoveValues,
}

impl Evaluator for MeanOfStates {
    fn scoring(&self) -> Scoring {
        self.network.design().scoring()
    }

    fn values<B: Board>(&mut self, afterstates: &[B], values: &mut [f32]) {
        for (&afterstate, value) in afterstates.iter().zip(values) {
            *value = self.values.of_afterstate(&self.network, afterstate);
        }
    }
}

/// Plays the move with the largest Q-value.
struct ByMove {
    network: Arc<Network>,
    values: MoveValues,
    root: Root,
}

impl Agent for ByMove {
    fn choose(&mut self, turn: &Turn) -> Direction {
        self.advise(turn).direction
    }

    fn advise(&mut self, turn: &Turn) -> Advice {
        let board: Grid = self.root.board(&turn.board);
        self.root.advice(turn.legal, self.values.action_values(&self.network, board, turn.legal))
    }

    fn unit(&mut self, turn: &Turn) -> Option<Unit> {
        Some(self.root.unit(&turn.board))
    }

    fn depth(&self) -> Option<u8> {
        Some(1)
    }
}
