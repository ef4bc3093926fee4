//! Standard input, in bounded pieces.

use std::io::{self, BufReader, IsTerminal, Read};

use g2048_files::{decoded, short_text};

use crate::failure::{Failure, Outcome};
use crate::output::note;

/// Far more than any board takes.
const LIMIT: usize = 1 << 20;
/// A board that ends itself does so within this many lines, which bounds the tries at reading it.
const EAGER_LINES: usize = 20;

pub struct Input {
    text: BufReader<Box<dyn Read>>,
    /// The last line ended in a carriage return, whose line feed may be still to come.
    after_return: bool,
}

fn within_limit(length: usize) -> Outcome {
    let too_long = || Failure::input("standard input: a board takes less than 1 MiB");
    (length < LIMIT).then_some(()).ok_or_else(too_long)
}

fn unreadable(error: io::Error) -> Failure {
    Failure::input(format!("standard input: {error}"))
}

impl Input {
    pub fn new() -> Input {
        // The decoder waits for three bytes, and a typed reply may be only two.
        let text: Box<dyn Read> = match io::stdin() {
            typed if typed.is_terminal() => Box::new(typed),
            stored => Box::new(decoded(stored)),
        };
        Input { text: BufReader::new(text), after_return: false }
    }

    /// The next line, ended by a line feed whichever ending it had.
    pub fn line(&mut self) -> Outcome<Option<String>> {
        let mut line = Vec::new();
        for byte in (&mut self.text).bytes() {
            let byte = byte.map_err(unreadable)?;
            match (byte, std::mem::replace(&mut self.after_return, byte == b'\r')) {
                (b'\n', true) => {}
                (b'\n' | b'\r', _) => {
                    return Ok(Some(format!("{}\n", String::from_utf8_lossy(&line))));
                }
                _ => line.push(byte),
            }
            within_limit(line.len())?;
        }
        Ok((!line.is_empty()).then(|| format!("{}\n", String::from_utf8_lossy(&line))))
    }

    /// All of a pipe or file; from a terminal, what is typed up to an empty line.
    pub fn everything(&mut self) -> Outcome<String> {
        if io::stdin().is_terminal() {
            return self.one_board(|_| false);
        }
        short_text(&mut self.text).map_err(unreadable)
    }

    /// Lines up to an empty one, or up to one whose slashes or brackets complete a board.
    pub fn one_board(&mut self, is_board: impl Fn(&str) -> bool) -> Outcome<String> {
        if io::stdin().is_terminal() {
            note("Type or paste the board, then an empty line.");
        }
        let (mut text, mut length, mut lines) = (String::new(), 0, 0);
        while let Some(line) = self.line()? {
            length += line.len();
            within_limit(length)?;
            match line.trim_matches([' ', '\n']) {
                "" if text.is_empty() => continue,
                "" => break,
                _ => text += &line,
            }
            lines += 1;
            let is_balanced =
                || text.matches(['[', '{']).count() == text.matches([']', '}']).count();
            let closes = line.contains(['/', '}']) || line.contains("]]");
            if lines <= EAGER_LINES && closes && is_balanced() && is_board(&text) {
                break;
            }
        }
        Ok(text)
    }
}
