//! The numbers of the games that a job plays.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

/// Game numbers from one to another, both included. Written `101-200`, or `100` for that many games
/// from the first number. That is 1, unless the job [has its own](GameRange::counted_from).
///
/// ```
/// use g2048_eval::GameRange;
///
/// let games: GameRange = "101-200".parse()?;
/// assert_eq!((games.first(), games.count()), (101, 100));
/// assert_eq!("100".parse::<GameRange>()?.counted_from(101), games);
/// # Ok::<(), g2048_eval::GameRangeError>(())
/// ```
#[derive(Clone, Copy, Debug, Eq, Deserialize)]
#[serde(try_from = "Value")]
pub struct GameRange {
    first: u64,
    last: u64,
    /// It was written as a number of games.
    is_a_count: bool,
}

impl PartialEq for GameRange {
    fn eq(&self, other: &GameRange) -> bool {
        (self.first, self.last) == (other.first, other.last)
    }
}

/// Text or numbers that make no range of games.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{0}` is not a range of game numbers: write how many games, such as 1000, or FIRST-LAST with \
     the lower one first, such as 1-1000"
)]
pub struct GameRangeError(String);

impl GameRange {
    /// Checks that `first` is not above `last`.
    pub fn new(first: u64, last: u64) -> Result<GameRange, GameRangeError> {
        (first <= last)
            .then_some(GameRange { first, last, is_a_count: false })
            .ok_or_else(|| GameRangeError(format!("{first}-{last}")))
    }

    /// This many games from the first number.
    ///
    /// # Panics
    /// If that is none.
    pub const fn of_count(games: u64) -> GameRange {
        assert!(games > 0, "a range has a game");
        GameRange { first: 1, last: games, is_a_count: true }
    }

    /// The range in a job whose games start at `first`. Only a count moves.
    #[must_use]
    pub fn counted_from(self, first: u64) -> GameRange {
        let last = first.saturating_add(self.count() - 1);
        if self.is_a_count { GameRange { first, last, is_a_count: false } } else { self }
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

    /// Part number `part`, when the range is cut into parts of `length` games.
    pub(crate) fn part(self, part: u64, length: u64) -> Option<GameRange> {
        let first = self.first.checked_add(part.checked_mul(length)?)?;
        GameRange::new(first, first.saturating_add(length - 1).min(self.last)).ok()
    }
}

impl Default for GameRange {
    fn default() -> GameRange {
        GameRange::of_count(1000)
    }
}

impl FromStr for GameRange {
    type Err = GameRangeError;

    fn from_str(text: &str) -> Result<GameRange, GameRangeError> {
        let range = match text.split_once(['-', '–']) {
            Some((first, last)) => (first.trim().parse().ok().zip(last.trim().parse().ok()))
                .and_then(|(first, last)| GameRange::new(first, last).ok()),
            None => g2048_files::amounts::count(text).ok().map(GameRange::of_count),
        };
        range.ok_or_else(|| GameRangeError(text.to_owned()))
    }
}

/// A config may give a count with or without quotes.
impl TryFrom<Value> for GameRange {
    type Error = GameRangeError;

    fn try_from(value: Value) -> Result<GameRange, GameRangeError> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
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

#[test]
fn one_number_is_a_count_and_only_a_count_moves() {
    let from_50 =
        |text: &str| text.parse().map(|games: GameRange| games.counted_from(50).to_string());
    for (text, expected) in [("1", "50-50"), ("1e3", "50-1049"), ("7-7", "7-7"), ("1 – 3", "1-3")]
    {
        assert_eq!(from_50(text).unwrap(), expected);
    }
    for text in ["0", "", "-5", "2.5", "10-1", "1-"] {
        assert!(from_50(text).is_err(), "{text}");
    }
}
