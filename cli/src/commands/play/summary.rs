//! What is printed of a game that was played or replayed.

use std::path::Path;

use g2048_env::{Record, SpawnTable};

use crate::output::{program, quoted};

/// Linux refuses a command with a word of over 128 KiB.
const LONGEST_WORD: usize = 100_000;

/// The board and the score.
pub fn text(record: &Record) -> String {
    let env = record.env();
    let over = if env.terminated() { "; game over" } else { "" };
    format!("{}\n\nscore {} after {} moves{over}", env.board(), env.score(), env.moves())
}

/// What `play` leaves on the screen. The score comes last, since a long game's moves fill it.
pub fn farewell(record: &Record, file: Option<&Path>) -> String {
    let mut parts = Vec::new();
    if !record.has_given_tiles() {
        parts.push(format!("To repeat this game:\n{}", replay_command(record)));
    }
    if let Some(file) = file {
        let (program, file) = (program(), quoted(file.display()));
        if !record.env().terminated() {
            parts.push(format!("To carry on:\n{program} play --resume {file}"));
        }
        parts.push(format!("To review it:\n{program} analyse {file}"));
    }
    parts.push(text(record));
    parts.join("\n\n")
}

/// The command that comes to the same result.
pub fn replay_command(record: &Record) -> String {
    let (game, rules) = (record.game(), record.env().rules());
    let mut command = format!("{} replay --game {game} --size {}", program(), rules.size());
    if let Some(board) = record.start() {
        command += &format!(" --board {}", quoted(board.to_line()));
    }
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
