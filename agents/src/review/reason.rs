//! Why a move is a poor one.

use std::fmt;

use g2048_env::{Direction, Grid, Rules, tile_of};

use crate::chances::risk;

/// A risk that is less than this above the best move's explains nothing.
const NOTABLE: f64 = 0.02;

/// What a move does, and the best move does not. Cells are numbered row by row from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reason {
    /// The game is over within a few moves with this chance, whatever is played.
    Dies(f64),
    /// The largest tile leaves the corner that it was in.
    LeavesCorner {
        /// That corner.
        cell: usize,
        /// The tile.
        tile: u64,
    },
    /// The next move may have to take it out.
    RisksCorner {
        /// Its corner.
        cell: usize,
        /// The tile.
        tile: u64,
        /// The chance of a new tile after which every move does.
        risk: f64,
    },
}

impl Reason {
    pub(super) fn of(
        board: &Grid,
        played: Direction,
        best: Direction,
        rules: &Rules,
    ) -> Option<Reason> {
        let (own, other) = (board.slide(played)?.afterstate, board.slide(best)?.afterstate);
        let excess =
            |risk: &dyn Fn(&Grid) -> f64| Some(risk(&own)).filter(|it| it - risk(&other) > NOTABLE);
        if let Some(risk) = excess(&|after| risk(after, &rules.spawn_table(), board.next_tile())) {
            return Some(Reason::Dies(risk));
        }
        let (columns, cells, tile) =
            (board.size().columns(), board.size().cells(), board.max_tile());
        let corners = [0, columns - 1, cells - columns, cells - 1];
        let cell = corners.into_iter().find(|&cell| tile_of(board.ranks()[cell]) == tile)?;
        let holds = |board: &Grid| tile_of(board.ranks()[cell]) >= tile;
        if !holds(&own) || !holds(&other) {
            return holds(&other).then_some(Reason::LeavesCorner { cell, tile });
        }
        let is_forced_out = |board: Grid| {
            let mut slides = Direction::ALL.into_iter().filter_map(|way| board.slide(way));
            !board.legal().is_empty() && !slides.any(|slide| holds(&slide.afterstate))
        };
        let risk = excess(&|after| {
            let spawns = rules.spawns(after).into_iter();
            let forcing =
                spawns.filter(|spawn| is_forced_out(after.with_rank(spawn.cell, spawn.rank)));
            forcing.map(|spawn| spawn.probability).sum()
        })?;
        Some(Reason::RisksCorner { cell, tile, risk })
    }
}

/// Such as "nine times in ten".
fn how_often(chance: f64) -> String {
    const TIMES: [&str; 8] = ["two", "three", "four", "five", "six", "seven", "eight", "nine"];
    match chance {
        1.0.. => "every time".to_owned(),
        0.95.. => "nearly every time".to_owned(),
        0.15.. => {
            format!("{} times in ten", TIMES[((10.0 * chance).round() as usize).clamp(2, 9) - 2])
        }
        _ => format!("one time in {}", (1.0 / chance).round() as u64),
    }
}

/// What the move does, to follow "It".
impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Reason::Dies(risk) => write!(f, "dies {}", how_often(risk)),
            Reason::LeavesCorner { tile, .. } => write!(f, "frees the corner of the {tile}"),
            Reason::RisksCorner { tile, risk, .. } => {
                write!(f, "forces the {tile} out of its corner {}", how_often(risk))
            }
        }
    }
}

#[test]
fn a_reason_is_what_the_best_move_avoids() {
    use Direction::{Down, Left, Right, Up};

    let reason = |board: &str, played, best| {
        let board: Grid = board.parse().unwrap();
        Reason::of(&board, played, best, &Rules::new(board.size())).map(|it| it.to_string())
    };
    // To the right, the gap is between a 128 and an 8. To the left, a 4 in it merges.
    let crowded = "4 64 32/128 16 256/8 2 2";
    assert_eq!(reason(crowded, Right, Left).unwrap(), "dies every time");
    assert_eq!(reason(crowded, Left, Right), None);
    let open = "256 8 0 0/4 0 0 0/0 0 0 0/0 2 0 0";
    assert_eq!(reason(open, Right, Left).unwrap(), "frees the corner of the 256");
    assert_eq!(reason(open, Right, Down), None);
    // Any new tile in the one gap of two full rows leaves only the move down.
    let rows = "256 64 32 16/8 16 0 0/0 0 8 0/0 0 0 0";
    assert_eq!(reason(rows, Up, Left).unwrap(), "forces the 256 out of its corner one time in 9");
    assert_eq!(
        [0.9, 0.16, 0.97].map(how_often),
        ["nine times in ten", "two times in ten", "nearly every time"]
    );
}
