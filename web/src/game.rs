//! The game on the play page.

use g2048_env::fast::travels;
use g2048_env::{Direction, Env, Rules, SpawnTable};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::Error;

/// Positions kept for undo. Earlier ones are played again from the start, so that hours of autoplay
/// on a large board take a byte a move.
const KEPT_POSITIONS: usize = 4096;

/// A game as a link or the browser's storage names it.
#[derive(Deserialize)]
pub struct Record {
    size: String,
    /// Text, since JavaScript's numbers end at 2^53.
    game: String,
    /// The letters U, R, D and L.
    moves: String,
    spawns: Option<SpawnTable>,
}

pub struct Game {
    number: u64,
    env: Env,
    moves: Vec<Direction>,
}

impl Game {
    pub fn replay(record: &Record) -> Result<Game, Error> {
        let size = record.size.parse()?;
        let number = record.game.parse().map_err(|_| Error::GameNumber(record.game.clone()))?;
        let rules = Rules::new(size).with_spawn_table(record.spawns.unwrap_or_default());
        let env = Env::new(rules, number).with_undo_limit(KEPT_POSITIONS);
        let mut game = Game { number, env, moves: Vec::new() };
        for (number, letter) in (1..).zip(record.moves.chars()) {
            game.play(letter).ok_or(Error::Move { number, letter, size })?;
        }
        Ok(game)
    }

    /// Makes a move if it is legal, and returns it with its reward.
    fn play(&mut self, letter: char) -> Option<(Direction, u64)> {
        let direction = Direction::from_letter(letter)?;
        let step = Some(self.env.step(direction)).filter(|step| step.legal)?;
        self.moves.push(direction);
        Some((direction, step.reward))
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
        let Some((direction, reward)) = self.play(letter) else { return Value::Null };
        json!({"position": self.position(), "reward": reward, "travels": travels(&before, direction)})
    }

    pub fn undo(&mut self) -> Value {
        if self.moves.pop().is_some() && !self.env.undo() {
            self.env.reset(self.number);
            for &direction in &self.moves {
                self.env.step(direction);
            }
        }
        self.position()
    }
}
