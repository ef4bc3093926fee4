//! What a move is paid.

use g2048_env::fast::{Afterstates, Board, Shape};
use serde::{Deserialize, Serialize};

/// What a move is paid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Reward {
    /// The sum of its merges.
    #[default]
    Score,
    /// 1.
    Survival,
    /// The number of its merges.
    Merges,
    /// What it adds to the largest tile, so that a game's rewards sum to that tile's growth.
    Largest,
}

impl Reward {
    /// The rewards of a board's moves, by direction number. Those of illegal moves mean nothing.
    #[cold]
    #[inline(never)]
    pub(crate) fn of<B: Board>(self, board: B, moves: Afterstates<B>, shape: &Shape) -> [u64; 4] {
        let mut rewards = moves.rewards;
        for (reward, &after) in rewards.iter_mut().zip(&moves.boards) {
            *reward = match self {
                Reward::Score => *reward,
                Reward::Survival => 1,
                Reward::Merges => empty_cells(after, shape) - empty_cells(board, shape),
                Reward::Largest => largest_tile(after) - largest_tile(board),
            };
        }
        rewards
    }
}

#[inline(always)]
fn empty_cells<B: Board>(board: B, shape: &Shape) -> u64 {
    board.empty_mask(shape).count_ones().into()
}

#[inline(always)]
fn largest_tile<B: Board>(board: B) -> u64 {
    board.tiles_present().checked_ilog2().map_or(0, |rank| 1 << rank)
}

#[test]
fn each_reward_has_its_worked_example() {
    let board: g2048_env::Grid = "8 8 2 2/4 4 0 0".parse().unwrap();
    let (shape, left) = (Shape::new(board.size()), g2048_env::Direction::Left.index());
    let paid = |reward: Reward| reward.of(board, board.afterstates(&shape), &shape)[left];
    let rewards = [Reward::Score, Reward::Survival, Reward::Merges, Reward::Largest];
    assert_eq!(rewards.map(paid), [28, 1, 3, 8]);
}
