//! The game on the play page.

use g2048_env::fast::travels;
use g2048_env::{Direction, Env, Rules};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::Error;

/// A game as a link or the browser's storage names it.
#[derive(Deserialize)]
pub struct Record {
    size: String,
    /// Text, since JavaScript's numbers end at 2^53.
    game: String,
    /// The letters U, R, D and L.
    moves: String,
}

pub struct Game {
    number: u64,
    env: Env,
}

impl Game {
    pub fn replay(record: &Record) -> Result<Game, Error> {
        let size = record.size.parse()?;
        let number = record.game.parse().map_err(|_| Error::GameNumber(record.game.clone()))?;
        let mut env = Env::new(Rules::new(size), number);
        for letter in record.moves.chars() {
            if !Direction::from_letter(letter).is_some_and(|direction| env.step(direction).legal) {
                return Err(Error::Move { number: env.moves() + 1, letter, size });
            }
        }
        Ok(Game { number, env })
    }

    pub fn position(&self) -> Value {
        let board = self.env.board();
        json!({
            "size": board.size(),
            "game": self.number.to_string(),
            "goal": board.size().goal_tile(),
            "board": board,
            "score": self.env.score(),
            "top": board.max_tile(),
            "legal": self.env.legal().iter().map(Direction::name).collect::<Vec<_>>(),
        })
    }

    /// The new position, with the reward and the way of each tile. The new tile is the one that no
    /// way leads to.
    pub fn step(&mut self, letter: char) -> Value {
        let before = *self.env.board();
        match Direction::from_letter(letter).map(|way| (way, self.env.step(way))) {
            Some((direction, step)) if step.legal => json!({
                "position": self.position(),
                "reward": step.reward,
                "travels": travels(&before, direction),
            }),
            _ => Value::Null,
        }
    }

    pub fn undo(&mut self) -> Value {
        self.env.undo();
        self.position()
    }
}
