//! Self-play that differs from the usual: other rewards, a death penalty, exploration, state values
//! and Q-learning. Its move is a function of its own, so the usual method pays nothing for it.
//!
//! Each method is a chain of boards, in which a board's target is the next one's `gain` and `value`:
//!
//! ```text
//! values       board learned   gain                  value
//! afterstate   after the move  this move's reward    V(afterstate)
//! state        before it       the last move's       V(state)
//! action       before it       the last move's       Q(state, move)
//! ```
//!
//! A random move breaks the chain, which ends with the best move's value (Watkins 1989). So values
//! are those of greedy play, however much it explores.

use std::ops::ControlFlow::{self, Break, Continue};

use g2048_env::Direction;
use g2048_env::fast::{Afterstates, Board, mix};

use super::game::SelfPlay;
use super::updates::{Diverged, Updates};
use crate::evaluator::best_move;
use crate::ntuple::memory::Addresses;
use crate::ntuple::move_values::MoveValues;
use crate::ntuple::{Network, ValueKind};

pub struct Ablation<'a> {
    network: &'a Network,
    values: MoveValues,
    random: u64,
    /// What the move before gained.
    last_gain: f32,
}

/// The board to move on, its moves with the network's rewards, and their values.
struct Position<B> {
    board: B,
    moves: Afterstates<B>,
    values: [f32; 4],
}

impl<'a> Ablation<'a> {
    pub fn new(network: &'a Network, buffer: Addresses, game: u64) -> Self {
        let values = MoveValues::new(&network.design().rules, buffer);
        Ablation { network, values, random: !game, last_gain: 0.0 }
    }

    /// The gain and the value that end a lost game's chain.
    pub fn death(&self) -> (f32, f32) {
        match self.network.design() {
            design if design.value_kind == ValueKind::Afterstate => (-design.death_penalty, 0.0),
            design => (self.last_gain, -design.death_penalty),
        }
    }

    #[inline(never)]
    pub fn learn_a_move<B: Board>(
        &mut self,
        play: &mut SelfPlay<B>,
        updates: &mut Updates<B>,
        max_moves: u64,
    ) -> Result<ControlFlow<()>, Diverged> {
        let (board, design) = (play.seen, self.network.design());
        let moves = design.scoring().paid(board, play.candidates.moves, &self.values.shape);
        let here =
            Position { board, moves, values: self.values.of_moves(self.network, board, &moves) };
        let (mut way, mut is_learned) = (best_move(moves.legal, here.values), false);
        let is_cut_short = play.game.moves == max_moves;
        if !is_cut_short && let Some(other) = self.explore(&moves, way, updates.learning.epsilon) {
            let (board, gain, value) = self.link(&here, way, updates);
            is_learned = design.value_kind == ValueKind::State;
            if is_learned {
                record(updates, (board, gain, value));
                updates.cut(board, here.values[way.index()], 0.0);
            } else {
                updates.cut(board, gain, value);
            }
            way = other;
        }
        updates.check(here.values[way.index()])?;
        let has_ended = is_cut_short
            || B::tuned(
                #[inline(always)]
                || play.play(way),
            );
        if has_ended {
            let (board, gain, value) = self.link(&here, way, updates);
            updates.finish(board, gain, value);
            return Ok(Break(()));
        }
        if !is_learned {
            let link = self.link(&here, way, updates);
            record(updates, link);
        }
        self.last_gain = self.gain(&here, way, updates);
        Ok(Continue(()))
    }

    /// With the chance `epsilon` a legal move is drawn, which counts unless it is the best.
    fn explore<B>(
        &mut self,
        moves: &Afterstates<B>,
        best: Direction,
        epsilon: f32,
    ) -> Option<Direction> {
        self.random = mix(self.random);
        let draw = (self.random >> 40) as f32 / (1 << 24) as f32;
        let picked = moves.legal.iter().nth(self.random as u32 as usize % moves.legal.len());
        picked.filter(|&way| draw < epsilon && way != best)
    }

    fn gain<B: Board>(&self, here: &Position<B>, way: Direction, updates: &Updates<B>) -> f32 {
        let reward =
            self.network.design().scoring().move_value(here.moves.rewards[way.index()], 0.0);
        reward - updates.cost(here.board, here.values[way.index()] - reward)
    }

    /// The link of the chain for a move: its board, gain and value.
    fn link<B: Board>(
        &mut self,
        here: &Position<B>,
        way: Direction,
        updates: &mut Updates<B>,
    ) -> (B, f32, f32) {
        updates.way = way;
        if self.network.design().value_kind != ValueKind::Afterstate {
            return (here.board, self.last_gain, self.values.read(self.network, here.board, way));
        }
        let afterstate = here.moves.boards[way.index()];
        (
            afterstate,
            self.gain(here, way, updates),
            self.values.of_afterstate(self.network, afterstate),
        )
    }
}

#[inline(never)]
fn record<B: Board>(updates: &mut Updates<B>, (board, gain, value): (B, f32, f32)) {
    B::tuned(
        #[inline(always)]
        || updates.record(board, gain, value),
    );
}
