//! The values of moves under any [`ValueKind`] and [`Reward`](crate::Reward), for learning and for play.

use g2048_env::fast::{Afterstates, Board, Shape};
use g2048_env::{Direction, Legal, Rules};

use super::memory::Addresses;
use super::{Network, ValueKind};

/// Scratch space for reading one network.
pub(super) struct MoveValues {
    pub shape: Shape,
    addresses: Addresses,
    /// The rank and the chance of each new tile.
    tiles: Vec<(u8, f32)>,
}

impl MoveValues {
    pub fn new(rules: &Rules, addresses: Addresses) -> MoveValues {
        MoveValues {
            shape: Shape::new(rules.size()),
            addresses,
            tiles: rules
                .spawn_table()
                .ranks()
                .map(|(rank, chance)| (rank, chance as f32))
                .collect(),
        }
    }

    /// The sum of the weights of a board, and of a move if the tables are by move.
    #[inline(never)]
    pub fn read<B: Board>(&mut self, network: &Network, board: B, way: Direction) -> f32 {
        B::tuned(
            #[inline(always)]
            || {
                network.locate(board, way, &mut self.addresses);
                network.sum::<B>(&self.addresses)
            },
        )
    }

    /// Q for each move; minus infinity for the illegal ones.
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
    pub fn of_moves<B: Board>(
        &mut self,
        network: &Network,
        board: B,
        moves: &Afterstates<B>,
    ) -> [f32; 4] {
        if network.design().value_kind == ValueKind::Action {
            return self.action_values(network, board, moves.legal);
        }
        let (scoring, mut values) = (network.design().scoring(), [f32::NEG_INFINITY; 4]);
        for way in moves.legal.iter() {
            let later = self.of_afterstate(network, moves.boards[way.index()]);
            values[way.index()] = scoring.move_value(moves.rewards[way.index()], later);
        }
        values
    }

    /// The value of an afterstate: its own, or the mean over the states that follow it.
    #[inline(never)]
    pub fn of_afterstate<B: Board>(&mut self, network: &Network, afterstate: B) -> f32 {
        if network.design().has_won(afterstate) {
            return 1.0;
        }
        if network.design().value_kind == ValueKind::Afterstate {
            return self.read(network, afterstate, Direction::Up);
        }
        B::tuned(
            #[inline(always)]
            || self.mean_of_states(network, afterstate),
        )
    }

    #[inline(always)]
    fn mean_of_states<B: Board>(&mut self, network: &Network, afterstate: B) -> f32 {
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
        if design.value_kind == ValueKind::Action {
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
