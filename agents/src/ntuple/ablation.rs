//! Self-play that differs from the usual: other rewards, a death penalty, exploration, state values
//! and Q-learning. It is a [`Follower`] of its own, so the usual one pays nothing for it.
//!
//! Each method is a chain of boards, in which a board's target is the next one's `gain` and `value`:
//!
//! ```text
//! subject      board learned   gain                  value
//! afterstate   after the move  this move's reward    V(afterstate)
//! state        before it       the last move's       V(state)
//! action       before it       the last move's       Q(state, move)
//! ```
//!
//! A random move breaks the chain, which ends with the best move's value (Watkins 1989). So values
//! are those of greedy play, however much it explores.

use g2048_env::Direction;
use g2048_env::fast::{Afterstates, Board, Indices, mix};

use super::follower::Follower;
use super::judge::Judge;
use super::updates::Updates;
use super::values::Lookahead;
use super::{Network, Subject};
use crate::evaluator::{Candidates, best_move};

pub(super) struct Ablation<'a, B> {
    network: &'a Network,
    updates: Updates<'a, B>,
    judge: Judge,
    random: u64,
    /// The board to move on, its moves with the network's rewards, and their values.
    board: B,
    moves: Afterstates<B>,
    values: [f32; 4],
    /// The move that is played next.
    way: Direction,
    /// What the move before gained.
    last_gain: f32,
    /// Whether the board to move on has been learned already.
    is_learned: bool,
}

impl<'a, B: Board> Ablation<'a, B> {
    pub fn new(
        network: &'a Network,
        room: &Indices,
        updates: Updates<'a, B>,
        board: B,
        game: u64,
    ) -> Self {
        let judge = Judge::new(&network.design().rules, room.clone());
        Ablation {
            network,
            updates,
            moves: board.afterstates(&judge.shape),
            judge,
            random: !game,
            board,
            values: [0.0; 4],
            way: Direction::Up,
            last_gain: 0.0,
            is_learned: false,
        }
    }

    /// What the move that is played next gains.
    #[inline(always)]
    fn gain(&self) -> f32 {
        let (scoring, way) = (self.network.design().scoring(), self.way.index());
        let reward = scoring.move_value(self.moves.rewards[way], 0.0);
        reward - self.updates.cost(self.board, self.values[way] - reward)
    }

    /// The link of the chain for the move that is played next: its board, gain and value.
    #[inline(always)]
    fn link(&mut self) -> (B, f32, f32) {
        let (network, way) = (self.network, self.way);
        self.updates.way = way;
        if network.design().subject != Subject::Afterstate {
            return (self.board, self.last_gain, self.judge.read(network, self.board, way));
        }
        let afterstate = self.moves.boards[way.index()];
        (afterstate, self.gain(), self.judge.afterstate(network, afterstate))
    }

    fn break_the_chain(&mut self) {
        let (board, gain, value) = B::tuned(
            #[inline(always)]
            || self.link(),
        );
        if self.network.design().subject == Subject::State {
            self.updates.record(board, gain, value);
            self.updates.cut(board, self.values[self.way.index()], 0.0);
            self.is_learned = true;
        } else {
            self.updates.cut(board, gain, value);
        }
    }
}

impl<B: Board> Follower<B> for Ablation<'_, B> {
    #[inline(always)]
    fn wait(&mut self) {
        self.updates.step();
    }

    #[inline(always)]
    fn look(&mut self, board: B, moves: &Afterstates<B>) {
        let rewards = self.network.design().reward.of(board, moves, &self.judge.shape);
        (self.board, self.moves, self.is_learned) =
            (board, Afterstates { rewards, ..*moves }, false);
        self.values = self.judge.move_values(self.network, board, &self.moves);
        self.way = best_move(moves.legal, self.values);
    }

    #[inline(always)]
    fn choose(&mut self, _: Direction, _: &Candidates<B>, _: &Lookahead) -> Direction {
        self.random = mix(self.random);
        let (draw, legal) = ((self.random >> 40) as f32 / (1 << 24) as f32, self.moves.legal);
        let picked = legal.iter().nth(self.random as u32 as usize % legal.len());
        if let Some(way) =
            picked.filter(|&way| draw < self.updates.learning.epsilon && way != self.way)
        {
            self.break_the_chain();
            self.way = way;
        }
        self.way
    }

    #[inline(always)]
    fn played(&mut self, _: B, _: f32, _: f32, _: &Lookahead, _: usize) {
        if !self.is_learned {
            let (board, gain, value) = self.link();
            self.updates.record(board, gain, value);
        }
        self.last_gain = self.gain();
    }

    #[inline(always)]
    fn ended(&mut self, _: B, _: f32, _: f32) {
        let (board, gain, value) = self.link();
        self.updates.finish(board, gain, value);
    }

    #[inline(always)]
    fn died(&mut self, board: B) {
        let design = self.network.design();
        match design.subject {
            Subject::Afterstate => self.updates.finish(board, -design.death_penalty, 0.0),
            _ => self.updates.finish(board, self.last_gain, -design.death_penalty),
        }
    }

    #[inline(always)]
    fn has_diverged(&self, _: f32) -> bool {
        self.updates.has_diverged(self.values[self.way.index()])
    }
}
