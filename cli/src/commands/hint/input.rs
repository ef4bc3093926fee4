//! Standard input, in bounded pieces.

use std::io::{self, IsTerminal, Read};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use g2048_eval::config_file::decode;

use crate::failure::{Failure, Outcome};
use crate::output::note;

/// Far more than any board takes.
const LIMIT: usize = 1 << 20;

/// The byte-order mark that UTF-16 input began with, which every later line needs too.
static UTF16_MARK: OnceLock<[u8; 2]> = OnceLock::new();
/// Whether the last line ended in a carriage return, whose line feed may be still to come.
static AFTER_RETURN: AtomicBool = AtomicBool::new(false);

fn too_long() -> Failure {
    Failure::input("standard input: a board takes less than 1 MiB")
}

fn unreadable(error: io::Error) -> Failure {
    Failure::input(format!("standard input: {error}"))
}

/// The next line, ended by a line feed whichever ending it had.
pub fn line() -> Outcome<Option<String>> {
    let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
    let ended = loop {
        let (mark, start) = (UTF16_MARK.get(), bytes.len());
        let width = mark.map_or(1, |mark| mark.len() as u64);
        input.by_ref().take(width).read_to_end(&mut bytes).map_err(unreadable)?;
        let ending = match (mark, &bytes[start..]) {
            (_, []) => break false,
            (None, &[byte]) | (Some([0xFF, _]), &[byte, 0]) | (Some([0xFE, _]), &[0, byte]) => {
                Some(byte).filter(|byte| b"\r\n".contains(byte))
            }
            _ => None,
        };
        let after_return = AFTER_RETURN.swap(ending == Some(b'\r'), Ordering::Relaxed);
        if let Some(ending) = ending {
            bytes.truncate(start);
            if !(after_return && ending == b'\n') {
                break true;
            }
        } else if let (None, &[first @ 0xFF, second @ 0xFE] | &[first @ 0xFE, second @ 0xFF]) =
            (mark, &bytes[..])
        {
            UTF16_MARK.get_or_init(|| [first, second]);
            bytes.clear();
        } else if bytes.len() >= LIMIT {
            return Err(too_long());
        }
    };
    let marked = [UTF16_MARK.get().map_or(&[][..], |mark| mark), &bytes].concat();
    Ok((ended || !bytes.is_empty()).then(|| decode(&marked) + "\n"))
}

/// All of a pipe or file; from a terminal, what is typed up to an empty line.
pub fn everything() -> Outcome<String> {
    if io::stdin().is_terminal() {
        return one_board(|_| false);
    }
    let mut bytes = Vec::new();
    io::stdin().take(LIMIT as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() < LIMIT { Ok(decode(&bytes)) } else { Err(too_long()) }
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
        if text.len() >= LIMIT {
            return Err(too_long());
        }
        if closed && is_board(&text) {
            break;
        }
    }
    Ok(text)
}
