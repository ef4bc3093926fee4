//! Days as Japan counts them.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use chrono::{DateTime, Datelike, Days, NaiveDate, TimeDelta, Utc};
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::{Serialize, Serializer};

/// Tells the time.
pub type Clock = Arc<dyn Fn() -> SystemTime + Send + Sync>;

/// Japan has no summer time.
const AHEAD_OF_UTC: TimeDelta = TimeDelta::hours(9);

/// A day opens this early, for the players whose clocks are fast.
const HEAD_START: Duration = Duration::from_secs(600);

/// A date in Japan, written `2027-01-31`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Day(NaiveDate);

impl Day {
    /// The day of a moment.
    pub fn at(time: SystemTime) -> Day {
        Day((DateTime::<Utc>::from(time) + AHEAD_OF_UTC).date_naive())
    }

    /// The latest day whose ranking is open at a moment.
    pub(crate) fn latest_open(time: SystemTime) -> Day {
        Day::at(time + HEAD_START)
    }

    /// An earlier day.
    #[must_use]
    pub fn less(self, days: u64) -> Day {
        Day(self.0 - Days::new(days))
    }

    /// The number of its challenge: the date as YYYYMMDD.
    pub fn game(self) -> u64 {
        self.0.year() as u64 * 10_000 + u64::from(self.0.month() * 100 + self.0.day())
    }
}

impl FromStr for Day {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Day, &'static str> {
        let date = ["%Y-%m-%d", "%Y%m%d"]
            .iter()
            .find_map(|form| NaiveDate::parse_from_str(text, form).ok());
        let date = date.filter(|date| (1000..=9999).contains(&date.year()));
        date.map(Day).ok_or("the day is not a date such as 2027-01-31")
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Day {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl ToSql for Day {
    fn to_sql(&self, place: Assign<'_>) -> rusqlite::Result<()> {
        (self.game() as i64).to_sql(place)
    }
}

impl FromSql for Day {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Day> {
        let number = value.as_i64()?;
        number.to_string().parse().map_err(|_| FromSqlError::OutOfRange(number))
    }
}
