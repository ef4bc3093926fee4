//! What is printed of a game that was played or replayed.

use g2048_env::{Record, SpawnTable};
use serde_json::{Value, json};

use crate::output::program;

/// Linux refuses a command with a word of over 128 KiB.
const LONGEST_WORD: usize = 100_000;

/// The board and the score.
pub fn text(record: &Record) -> String {
    let env = record.env();
    let over = if env.terminated() { "; game over" } else { "" };
    format!("{}\n\nscore {} after {} moves{over}", env.board(), env.score(), env.moves())
}

pub fn json(record: &Record) -> Value {
    let env = record.env();
    json!({
        "board": env.board(),
        "score": env.score(),
        "over": env.terminated(),
        "game": record.game().to_string(),
        "moves": record.letters(),
    })
}

/// The command that comes to the same result.
pub fn replay_command(record: &Record) -> String {
    let (game, rules) = (record.game(), record.env().rules());
    let mut command = format!("{} replay --game {game} --size {}", program(), rules.size());
    let spawns = rules.spawn_table();
    if !spawns.is_twos_and_fours() {
        command += &format!(" --spawns {spawns}");
    } else if spawns != SpawnTable::default() {
        command += &format!(" --four-probability {}", rules.four_probability());
    }
    let letters = record.letters();
    let words: Vec<_> =
        letters.as_bytes().chunks(LONGEST_WORD).map(String::from_utf8_lossy).collect();
    let moves = if words.is_empty() { "''".to_owned() } else { words.join(" ") };
    format!("{command} --moves {moves}")
}
