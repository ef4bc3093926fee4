//! A numbered game together with the moves that led to its board.

use g2048_agents::Turn;
use g2048_env::{Direction, Env, Rules};
use serde_json::{Value, json};

use crate::failure::{Failure, Outcome};
use crate::output::program;

/// Bounds the memory of a game on a large board, which an agent may never lose.
const UNDO_LIMIT: usize = 100_000;
/// Linux refuses a command with a word of over 128 KiB.
const LONGEST_WORD: usize = 100_000;

pub struct Record {
    game: u64,
    env: Env,
    /// One letter for each of `env`'s moves.
    letters: String,
}

impl Record {
    pub fn new(rules: Rules, game: u64) -> Record {
        let env = Env::new(rules, game).with_undo_limit(UNDO_LIMIT);
        Record { game, env, letters: String::new() }
    }

    pub fn with_max_moves(self, max_moves: u64) -> Record {
        Record { env: self.env.with_max_moves(max_moves), ..self }
    }

    pub fn game(&self) -> u64 {
        self.game
    }

    pub fn env(&self) -> &Env {
        &self.env
    }

    /// What an agent is asked next; `None` once the game is over or at its move limit.
    pub fn turn(&self) -> Option<Turn> {
        Turn::new(*self.env.board(), self.game, self.env.moves()).filter(|_| !self.env.truncated())
    }

    /// Makes a move. An illegal one changes nothing.
    pub fn step(&mut self, direction: Direction) -> Outcome {
        if !self.env.step(direction).legal {
            let (number, board) = (self.env.moves() + 1, self.env.board().to_line());
            return Err(Failure::input(format!(
                "move {number}, {direction}, is illegal on {board}"
            )));
        }
        self.letters.push(direction.letter());
        Ok(())
    }

    pub fn undo(&mut self) {
        if self.env.undo() {
            self.letters.pop();
        }
    }

    /// The board and the score.
    pub fn result(&self) -> String {
        let (board, score, moves) = (self.env.board(), self.env.score(), self.env.moves());
        let over = if self.env.terminated() { "; game over" } else { "" };
        format!("{board}\n\nscore {score} after {moves} moves{over}")
    }

    pub fn json(&self) -> Value {
        json!({
            "board": self.env.board(),
            "score": self.env.score(),
            "over": self.env.terminated(),
            "game": self.game.to_string(),
            "moves": self.letters,
        })
    }

    /// The command that comes to the same result.
    pub fn replay_command(&self) -> String {
        let rules = self.env.rules();
        let mut command =
            format!("{} replay --game {} --size {}", program(), self.game, rules.size());
        if rules.four_probability() != Rules::default().four_probability() {
            command += &format!(" --four-probability {}", rules.four_probability());
        }
        let words: Vec<_> =
            self.letters.as_bytes().chunks(LONGEST_WORD).map(String::from_utf8_lossy).collect();
        let moves = if words.is_empty() { "''".to_owned() } else { words.join(" ") };
        format!("{command} --moves {moves}")
    }
}
