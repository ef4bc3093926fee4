//! Standard input, in bounded pieces.

use std::io::{self, BufRead, IsTerminal, Read};

use g2048_eval::config_file::decode;

use crate::failure::{Failure, Outcome};
use crate::output::note;

/// Far more than any board takes.
const LIMIT: u64 = 1 << 20;

fn bounded(
    read: impl FnOnce(&mut dyn BufRead, &mut Vec<u8>) -> io::Result<usize>,
) -> Outcome<Option<String>> {
    let mut bytes = Vec::new();
    match read(&mut io::stdin().lock().take(LIMIT), &mut bytes) {
        Ok(0) => Ok(None),
        Ok(length) if length < LIMIT as usize => Ok(Some(decode(&bytes))),
        Ok(_) => Err(Failure::input("standard input: a board takes less than 1 MiB")),
        Err(error) => Err(Failure::input(format!("standard input: {error}"))),
    }
}

pub fn line() -> Outcome<Option<String>> {
    bounded(|input, bytes| input.read_until(b'\n', bytes))
}

/// All of a pipe or file; from a terminal, what is typed up to an empty line.
pub fn everything() -> Outcome<String> {
    if io::stdin().is_terminal() {
        return one_board(|_| false);
    }
    Ok(bounded(|input, bytes| input.read_to_end(bytes))?.unwrap_or_default())
}

/// Lines up to an empty one. A first line whose slashes or brackets make a whole board is enough.
pub fn one_board(is_board: impl Fn(&str) -> bool) -> Outcome<String> {
    if io::stdin().is_terminal() {
        note("Type or paste the board, then an empty line.");
    }
    let mut text = String::new();
    while let Some(line) = line()? {
        if line.trim_matches([' ', '\r', '\n']).is_empty() && !text.trim().is_empty() {
            break;
        }
        text += &line;
        let closed = line.contains(['/', '}']) || line.contains("]]");
        if text.len() as u64 > LIMIT || closed && is_board(&text) {
            break;
        }
    }
    Ok(text)
}
