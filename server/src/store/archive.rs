//! A database as its operator reads it.

use rusqlite::{Connection, Row};
use serde::Serialize;

use crate::Day;

/// One day's challenge.
#[derive(Debug, Serialize)]
pub struct DailyTotals {
    /// The day.
    pub day: Day,
    /// The results that were counted.
    pub players: u32,
    /// The share of them with a 2048.
    pub reached_2048: f64,
    /// Their mean time of play, as they gave it.
    pub mean_seconds: f64,
}

/// How often one kind of event had one value in one field, on one day.
#[derive(Debug, Serialize)]
pub struct EventCount {
    /// The day.
    pub day: Day,
    /// The kind of event.
    pub event: String,
    /// One of the [`EVENT_FIELDS`](crate::EVENT_FIELDS).
    pub field: String,
    /// Its value.
    pub value: String,
    /// How often.
    pub count: i64,
}

/// All that a database has counted, from the oldest day. It serialises to the JSON of `g2048 stats`.
#[derive(Debug, Serialize)]
pub struct Archive {
    /// The challenges.
    pub daily: Vec<DailyTotals>,
    /// The statistics.
    pub events: Vec<EventCount>,
}

impl Archive {
    pub(super) fn read(database: &Connection) -> rusqlite::Result<Archive> {
        let query = "SELECT day, players, 1.0 * reached_2048 / players, 1.0 * seconds / players
                     FROM days ORDER BY day";
        let daily = rows(database, query, |row| {
            let (day, players, reached_2048, mean_seconds) = row.try_into()?;
            Ok(DailyTotals { day, players, reached_2048, mean_seconds })
        })?;
        let query = "SELECT day, event ->> 'event', key, value, sum(count)
                     FROM events, json_each(event) GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4";
        let events = rows(database, query, |row| {
            let (day, event, field, value, count) = row.try_into()?;
            Ok(EventCount { day, event, field, value, count })
        })?;
        Ok(Archive { daily, events })
    }
}

fn rows<T>(
    database: &Connection,
    query: &str,
    read: fn(&Row) -> rusqlite::Result<T>,
) -> rusqlite::Result<Vec<T>> {
    database.prepare(query)?.query_map([], read)?.collect()
}
