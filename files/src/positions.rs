//! Position sets as files: a board a line.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use g2048_env::notation::{self, Options};
use g2048_env::{GridError, Starts, StartsError};

use crate::decoded;

const MAX_BYTES: u64 = 256 << 20;
/// Far more than a board takes, even among the other keys of a JSON object.
const MAX_LINE: usize = 1 << 16;

/// Reads a position set. Empty lines are passed over, and a message names the file and the line.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("starts.txt");
/// std::fs::write(&path, "2 0/0 4\r\n[[8, 0], [0, 0]]\r\n")?;
/// assert_eq!(g2048_files::read_positions(&path, &Default::default())?.boards().len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_positions(path: &Path, options: &Options) -> Result<Starts, String> {
    let blame = |line: Option<usize>, cause: String| match line {
        Some(line) => format!("{}, line {line}: {cause}", path.display()),
        None => format!("{}: {cause}", path.display()),
    };
    let text = text_of(path).map_err(|error| blame(None, error.to_string()))?;
    let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')));
    let (mut boards, mut numbers) = (Vec::new(), Vec::new());
    for (number, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
        if boards.len() == Starts::MAX_BOARDS {
            return Err(blame(None, StartsError::TooMany.to_string()));
        }
        boards.push(board(line, options).map_err(|cause| blame(Some(number), cause))?);
        numbers.push(number);
    }
    Starts::new(boards)
        .map_err(|error| blame(error.place().map(|place| numbers[place]), error.to_string()))
}

fn text_of(path: &Path) -> io::Result<String> {
    let text = io::read_to_string(decoded(File::open(path)?).take(MAX_BYTES))?;
    let too_long = || io::Error::other(format!("it must take less than {} MiB", MAX_BYTES >> 20));
    ((text.len() as u64) < MAX_BYTES).then_some(text).ok_or_else(too_long)
}

fn board(line: &str, options: &Options) -> Result<g2048_env::Grid, String> {
    if line.len() > MAX_LINE {
        return Err("it is too long for a board: write one board a line".to_owned());
    }
    let board = notation::parse(line, options).map_err(|error| error.to_string())?;
    match options.size.filter(|&size| size != board.size()) {
        Some(expected) => Err(GridError::OtherSize { found: board.size(), expected }.to_string()),
        None => Ok(board),
    }
}
