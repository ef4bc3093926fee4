//! A model for 3x4 plays 4x3, by swapping rows and columns.

use g2048_env::{Direction, Grid, Rules, Size};

use crate::chances::Findings;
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

/// Up and left change places, and so do right and down: the directions' order is reversed.
fn direction(direction: Direction) -> Direction {
    Direction::ALL[3 - direction.index()]
}

fn advice(mut advice: Advice) -> Advice {
    advice.values.reverse();
    Advice { direction: direction(advice.direction), ..advice }
}

fn unit(unit: Unit) -> Unit {
    match unit {
        Unit::DowngradedPoints { board: seen } => Unit::DowngradedPoints { board: board(&seen) },
        unit => unit,
    }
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
        advice(self.0.advise(&turn(given)))
    }

    fn unit(&mut self, given: &Turn) -> Option<Unit> {
        self.0.unit(&turn(given)).map(unit)
    }

    fn depth(&self) -> Option<u8> {
        self.0.depth()
    }

    fn examine(&mut self, given: &Turn) -> Findings {
        let Findings { mut answer, mut grounds } = self.0.examine(&turn(given));
        (answer.board, answer.advice) = (given.board, answer.advice.map(advice));
        answer.unit = answer.unit.map(unit);
        if let Some(grounds) = &mut grounds {
            grounds.values.reverse();
            grounds.table.iter_mut().for_each(|table| table.bounds.reverse());
            grounds.ladder.iter_mut().for_each(|ladder| ladder.reverse());
        }
        Findings { answer, grounds }
    }
}
