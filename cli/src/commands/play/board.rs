//! A board as lines of text: coloured tiles, or a ruled grid where there is no colour.

use crossterm::style::{Color, StyledContent, Stylize};
use g2048_env::{Grid, tile_of};

use super::terminal::Line;

/// The room for one tile, in characters.
#[derive(Clone, Copy)]
pub struct Cell {
    width: usize,
    height: usize,
    /// Whether a line lies between two rows of tiles.
    spaced: bool,
}

/// From the best looking to the smallest. Heights are odd, so that a number has a middle line.
pub const CELLS: [Cell; 3] = [
    Cell { width: 8, height: 3, spaced: true },
    Cell { width: 6, height: 1, spaced: true },
    Cell { width: 4, height: 1, spaced: false },
];

/// Colours are of the 256, which more terminals have than true colour. These go by rank: pale,
/// orange to red, yellows up to 2048, and then cool ones, which repeat.
const TILES: [u8; 18] =
    [247, 255, 223, 215, 209, 203, 160, 230, 229, 227, 184, 220, 77, 37, 33, 63, 129, 162];
const FIRST_COOL: usize = 12;
const FRAME: Color = Color::AnsiValue(240);

/// The number, or where that is too wide, 16K for 16384 and so on.
fn label(rank: u8, width: usize) -> String {
    match tile_of(rank).to_string() {
        _ if rank == 0 => String::new(),
        digits if digits.len() <= width => digits,
        _ => format!("{}{}", 1 << (rank % 10), ["", "K", "M", "G", "T"][usize::from(rank / 10)]),
    }
}

fn tile(text: String, rank: u8) -> StyledContent<String> {
    let shade = match usize::from(rank).checked_sub(FIRST_COOL) {
        Some(beyond) => FIRST_COOL + beyond % (TILES.len() - FIRST_COOL),
        None => rank.into(),
    };
    let ink = if matches!(shade, 6 | 14..) { 231 } else { 16 };
    text.with(Color::AnsiValue(ink)).on(Color::AnsiValue(TILES[shade])).bold()
}

pub fn lines(board: &Grid, cell: Cell, colour: bool) -> Vec<Line> {
    let (columns, width) = (board.size().columns(), cell.width);
    // Two columns are about as wide as a line is high.
    let gap = if cell.height > 1 { 2 } else { 1 };
    let wall = if colour { " ".repeat(gap).on(FRAME) } else { "│".to_owned().stylize() };
    let rule = |[left, cross, right]: [&str; 3]| {
        if colour {
            return vec![" ".repeat(columns * (width + gap) + gap).on(FRAME)];
        }
        vec![format!("{left}{}{right}", vec!["─".repeat(width); columns].join(cross)).stylize()]
    };

    let mut lines = vec![rule(["┌", "┬", "┐"])];
    for (row, ranks) in board.ranks().chunks(columns).enumerate() {
        if row > 0 && cell.spaced {
            lines.push(rule(["├", "┼", "┤"]));
        }
        for level in 0..cell.height {
            let mut line = vec![wall.clone()];
            for &rank in ranks {
                let text =
                    if level == cell.height / 2 { label(rank, width) } else { String::new() };
                line.extend([tile(format!("{text:^width$}"), rank), wall.clone()]);
            }
            lines.push(line);
        }
    }
    lines.push(rule(["└", "┴", "┘"]));
    lines
}

#[test]
fn wide_tiles_are_abbreviated() {
    assert_eq!(
        [0, 13, 14, 19, 20, 40].map(|rank| label(rank, 4)),
        ["", "8192", "16K", "512K", "1M", "1T"]
    );
}
