//! Players that follow a fixed rule.

use g2048_env::Direction::{self, Down, Left, Right, Up};

use crate::{Agent, Turn};

fn first_legal(turn: &Turn, order: [Direction; 4]) -> Direction {
    order.into_iter().find(|&direction| turn.legal.contains(direction)).unwrap_or(Up)
}

/// A uniformly random legal move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Random;

impl Agent for Random {
    fn choose(&mut self, turn: &Turn) -> Direction {
        let draw = turn.random().next().map_or(0, u64::from);
        let nth = (draw * turn.legal.len() as u64) >> 32;
        turn.legal.iter().nth(nth as usize).unwrap_or(Up)
    }
}

/// The first legal of down, left, right, up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Corner;

impl Agent for Corner {
    fn choose(&mut self, turn: &Turn) -> Direction {
        first_legal(turn, [Down, Left, Right, Up])
    }
}

/// Down first on even moves and left first on odd ones; then the other; then right, up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Alternate;

impl Agent for Alternate {
    fn choose(&mut self, turn: &Turn) -> Direction {
        let even = turn.moves.is_multiple_of(2);
        first_legal(turn, if even { [Down, Left, Right, Up] } else { [Left, Down, Right, Up] })
    }
}
