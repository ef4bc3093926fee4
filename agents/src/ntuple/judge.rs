//! The values of moves under any [`Subject`] and [`Reward`](super::Reward), for learning and for play.

use g2048_env::fast::{Afterstates, Board, Indices, Shape};
use g2048_env::{Direction, Legal, Rules};

use super::{Network, Subject};

/// Scratch space for reading one network.
pub(super) struct Judge {
    pub shape: Shape,
    indices: Indices,
    /// The rank and the chance of each new tile.
    tiles: Vec<(u8, f32)>,
}

impl Judge {
    pub fn new(rules: &Rules, indices: Indices) -> Judge {
        Judge {
            shape: Shape::new(rules.size()),
            indices,
            tiles: rules
                .spawn_table()
                .ranks()
                .map(|(rank, chance)| (rank, chance as f32))
                .collect(),
        }
    }

    /// The sum of the weights of a board, and of a move if the tables are by move.
    #[inline(always)]
    pub fn read<B: Board>(&mut self, network: &Network, board: B, way: Direction) -> f32 {
        network.index_move(board, way, &mut self.indices);
        network.sum(&self.indices)
    }

    /// Q for each move; minus infinity for the illegal ones.
    #[inline(always)]
    pub fn action_values<B: Board>(
        &mut self,
        network: &Network,
        board: B,
        legal: Legal,
    ) -> [f32; 4] {
        let mut values = [f32::NEG_INFINITY; 4];
        for way in legal.iter() {
            values[way.index()] = self.read(network, board, way);
        }
        values
    }

    /// The value of each move, with its reward from `moves`; minus infinity for the illegal ones.
    #[inline(always)]
    pub fn move_values<B: Board>(
        &mut self,
        network: &Network,
        board: B,
        moves: &Afterstates<B>,
    ) -> [f32; 4] {
        if network.design().subject == Subject::Action {
            return self.action_values(network, board, moves.legal);
        }
        let (scoring, mut values) = (network.design().scoring(), [f32::NEG_INFINITY; 4]);
        for way in moves.legal.iter() {
            let later = self.afterstate(network, moves.boards[way.index()]);
            values[way.index()] = scoring.move_value(moves.rewards[way.index()], later);
        }
        values
    }

    /// The value of an afterstate: its own, or the mean over the states that follow it.
    #[inline(always)]
    pub fn afterstate<B: Board>(&mut self, network: &Network, afterstate: B) -> f32 {
        if network.design().has_won(afterstate) {
            return 1.0;
        }
        if network.design().subject == Subject::Afterstate {
            return self.read(network, afterstate, Direction::Up);
        }
        let mut empty = afterstate.empty_mask(&self.shape);
        let (cells, mut sum) = (empty.count_ones(), 0.0);
        while empty != 0 {
            for kind in 0..self.tiles.len() {
                let (rank, chance) = self.tiles[kind];
                let state = afterstate.place(empty.trailing_zeros(), rank);
                sum += chance * self.state(network, state, cells == 1);
            }
            empty &= empty - 1;
        }
        sum / cells as f32
    }

    /// Only a board that `is_full` can be dead. State tables judge a dead board like any other, as
    /// Szubert and Jaśkowski's do: to know that it is worth nothing would be a search for them alone.
    #[inline(always)]
    fn state<B: Board>(&mut self, network: &Network, state: B, is_full: bool) -> f32 {
        let design = network.design();
        if design.subject == Subject::Action {
            let legal = state.afterstates(&self.shape).legal;
            if legal.is_empty() {
                return -design.death_penalty;
            }
            return self.action_values(network, state, legal).into_iter().fold(f32::MIN, f32::max);
        }
        let is_dead = is_full && state.afterstates(&self.shape).legal.is_empty();
        self.read(network, state, Direction::Up) - if is_dead { design.death_penalty } else { 0.0 }
    }
}
