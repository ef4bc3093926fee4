//! A model for 3x4 plays 4x3, by swapping rows and columns.

use g2048_env::{Direction, Grid, Rules, Size};

use crate::{Advice, Agent, Turn, Unit};

/// An agent for `rules`, from one that `make` gives for the model's size: theirs, or its transpose.
pub(crate) fn fitted(
    made_for: Size,
    rules: Rules,
    make: impl FnOnce(Rules) -> Box<dyn Agent>,
) -> Box<dyn Agent> {
    if made_for == rules.size() {
        return make(rules);
    }
    Box::new(Transposed(make(Rules::new(made_for).with_spawn_table(rules.spawn_table()))))
}

struct Transposed(Box<dyn Agent>);

fn board(board: &Grid) -> Grid {
    let (size, ranks) = (board.size(), board.ranks());
    let down_a_column = |column: usize| ranks[column..].iter().step_by(size.columns());
    let ranks: Vec<u8> = (0..size.columns()).flat_map(down_a_column).copied().collect();
    Grid::from_ranks(size.transposed(), &ranks).expect("these are the same tiles")
}

/// Up and left change places, and so do right and down.
fn direction(direction: Direction) -> Direction {
    Direction::ALL[3 - direction.index()]
}

fn turn(turn: &Turn) -> Turn {
    let mut seen = *turn;
    seen.board = board(&turn.board);
    seen.legal = seen.board.legal();
    seen
}

impl Agent for Transposed {
    fn choose(&mut self, given: &Turn) -> Direction {
        direction(self.0.choose(&turn(given)))
    }

    fn reset(&mut self) {
        self.0.reset();
    }

    fn advise(&mut self, given: &Turn) -> Advice {
        let advice = self.0.advise(&turn(given));
        let values = Direction::ALL.map(|way| advice.values[direction(way).index()]);
        Advice { direction: direction(advice.direction), values }
    }

    fn unit(&mut self, given: &Turn) -> Option<Unit> {
        match self.0.unit(&turn(given))? {
            Unit::DowngradedPoints { board: seen } => {
                Some(Unit::DowngradedPoints { board: board(&seen) })
            }
            unit => Some(unit),
        }
    }

    fn depth(&self) -> Option<u8> {
        self.0.depth()
    }

    fn model(&self) -> usize {
        self.0.model()
    }
}
