//! The game on the play page.

use g2048_env::fast::travels;
use g2048_env::{Direction, Record};
use serde_json::{Value, json};

use crate::error::Error;

/// The page keeps the letters of the moves that it gave, so they have to be the whole game.
pub fn check_letters(given: &Value, record: &Record) -> Result<(), Error> {
    let moves = given["moves"].as_str().ok_or(Error::NoLetters)?;
    let letters = moves.chars().filter_map(Direction::from_letter);
    letters.eq(record.moves().iter().copied()).then_some(()).ok_or(Error::NoLetters)
}

pub fn position(record: &Record) -> Value {
    let (env, board) = (record.env(), record.env().board());
    json!({
        "size": board.size(),
        "game": record.game().to_string(),
        "spawns": env.rules().spawn_table(),
        "goal": board.size().goal_tile(),
        "board": board,
        "score": env.score(),
        "top": board.max_tile(),
        "legal": env.legal().iter().map(Direction::name).collect::<Vec<_>>(),
    })
}

/// The new position, with the reward and the way of each tile; `None` for an illegal move. The new
/// tile is the one that no way leads to.
pub fn step(record: &mut Record, letter: char) -> Option<Value> {
    let (before, direction) = (*record.env().board(), Direction::from_letter(letter)?);
    let reward = record.step(direction).ok()?.reward;
    let travels = travels(&before, direction);
    Some(json!({"position": position(record), "reward": reward, "travels": travels}))
}
