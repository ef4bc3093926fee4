//! The game on the play page.

use g2048_env::fast::travels;
use g2048_env::{Direction, Record, Rules, SpawnTable};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::Error;

/// A game as a link or the browser's storage names it.
#[derive(Deserialize)]
pub struct Written {
    size: String,
    /// Text, since JavaScript's numbers end at 2^53.
    game: String,
    /// The letters U, R, D and L.
    moves: String,
    #[serde(default)]
    spawns: SpawnTable,
}

pub fn replay(Written { size, game, moves, spawns }: Written) -> Result<Record, Error> {
    let rules = Rules::new(size.parse()?).with_spawn_table(spawns);
    let mut record = Record::new(rules, game.parse().map_err(|_| Error::GameNumber(game))?);
    record.play(&moves)?;
    Ok(record)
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
