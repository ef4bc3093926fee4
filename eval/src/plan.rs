//! Which games are played, and how far.

use std::sync::Arc;
use std::{fmt, str::FromStr};

use g2048_agents::solver::ExactTable;
use g2048_env::{Grid, Rules};
use serde::{Deserialize, Serialize, Serializer};

/// The most threads that a job may ask for.
pub const MAX_THREADS: usize = 1024;

/// Game numbers from one to another, both included. Written `1-1000`, or `7` for one game.
///
/// ```
/// let games: g2048_eval::GameRange = "101-200".parse()?;
/// assert_eq!((games.first(), games.count()), (101, 100));
/// # Ok::<(), g2048_eval::GameRangeError>(())
/// ```
#[derive(Clone, Copy, Debug, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct GameRange {
    first: u64,
    last: u64,
    /// It was written as one number, which may have been meant as a count.
    is_one_number: bool,
}

impl PartialEq for GameRange {
    fn eq(&self, other: &GameRange) -> bool {
        (self.first, self.last) == (other.first, other.last)
    }
}

/// Text or numbers that make no range of games.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{0}` is not a range of game numbers: write FIRST-LAST with the lower one first, such as 1-1000"
)]
pub struct GameRangeError(String);

impl GameRange {
    /// Checks that `first` is not above `last`.
    pub fn new(first: u64, last: u64) -> Result<GameRange, GameRangeError> {
        (first <= last)
            .then_some(GameRange { first, last, is_one_number: false })
            .ok_or_else(|| GameRangeError(format!("{first}-{last}")))
    }

    /// The lowest game number.
    pub fn first(self) -> u64 {
        self.first
    }

    /// The highest game number.
    pub fn last(self) -> u64 {
        self.last
    }

    /// The number of games, up to `u64::MAX`.
    pub fn count(self) -> u64 {
        (self.last - self.first).saturating_add(1)
    }

    /// What to tell a user who wrote one number, and may have meant that many games.
    pub fn notice(self) -> Option<String> {
        let game = self.first;
        (self.is_one_number && game > 1).then(|| {
            format!("`{game}` is the one game numbered {game}; for {game} games, write 1-{game}")
        })
    }

    /// Part number `part`, when the range is cut into parts of `length` games.
    pub(crate) fn part(self, part: u64, length: u64) -> Option<GameRange> {
        let first = self.first.checked_add(part.checked_mul(length)?)?;
        GameRange::new(first, first.saturating_add(length - 1).min(self.last)).ok()
    }
}

impl Default for GameRange {
    fn default() -> GameRange {
        GameRange { first: 1, last: 1000, is_one_number: false }
    }
}

impl FromStr for GameRange {
    type Err = GameRangeError;

    fn from_str(text: &str) -> Result<GameRange, GameRangeError> {
        let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
        match (first.trim().parse(), last.trim().parse()) {
            (Ok(first), Ok(last)) if !text.contains(['-', '–']) => {
                Ok(GameRange { first, last, is_one_number: true })
            }
            (Ok(first), Ok(last)) => GameRange::new(first, last),
            _ => Err(GameRangeError(text.to_owned())),
        }
    }
}

impl TryFrom<String> for GameRange {
    type Error = GameRangeError;

    fn try_from(text: String) -> Result<GameRange, GameRangeError> {
        text.parse()
    }
}

impl fmt::Display for GameRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.first, self.last)
    }
}

impl Serialize for GameRange {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// An evaluation's settings. Only timings depend on `threads`.
///
/// ```
/// use g2048_agents::Player;
/// use g2048_env::Rules;
/// use g2048_eval::{Entrant, Plan, evaluate};
///
/// let mut plan = Plan::new(Rules::new("5x5".parse()?), "1-20".parse()?);
/// plan.stop_at = Some(64);
/// let report = evaluate(&plan, &[Entrant::player(Player::open("corner")?, plan.rules)?], &mut ())?;
/// assert_eq!(report.agents[0].stopped, 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Plan {
    /// The board and its new tiles.
    pub rules: Rules,
    /// The games that every agent plays.
    pub games: GameRange,
    /// The board that every game starts from, with a score of 0, in place of its own opening.
    pub start: Option<Grid>,
    /// Threads to play on; 0 for one a core.
    pub threads: usize,
    /// A game is cut short after this many moves.
    pub max_moves: u64,
    /// A game is cut short once it has this tile.
    pub stop_at: Option<u64>,
    /// A solved board to measure every agent's loss against. It has the same rules.
    pub exact: Option<Arc<ExactTable>>,
}

impl Plan {
    /// The usual move limit.
    pub const MAX_MOVES: u64 = 100_000;

    /// Whole games on all cores, up to [`Plan::MAX_MOVES`].
    pub fn new(rules: Rules, games: GameRange) -> Plan {
        let max_moves = Plan::MAX_MOVES;
        Plan { rules, games, start: None, threads: 0, max_moves, stop_at: None, exact: None }
    }

    /// What perfect play makes of a game, by the exact table.
    pub(crate) fn exact_value(&self) -> Option<f64> {
        let table = self.exact.as_ref()?;
        let Some(start) = self.start else { return Some(table.value()) };
        Some(table.move_values(&start)?.into_iter().flatten().fold(0.0, f64::max))
    }
}
