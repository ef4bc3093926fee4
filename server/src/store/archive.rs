//! A database as its operator reads it.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, Row};
use serde::Serialize;

use super::{StoreError, schema};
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

/// Reads a database, even while a server writes it.
pub struct Archive {
    database: Connection,
    path: PathBuf,
}

impl Archive {
    /// Opens a database that exists.
    pub fn open(path: &Path) -> Result<Archive, StoreError> {
        let database = schema::open_to_read(path).map_err(|cause| StoreError::new(path, cause))?;
        Ok(Archive { database, path: path.to_owned() })
    }

    fn rows<T>(
        &self,
        query: &str,
        read: fn(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>, StoreError> {
        let all = || -> rusqlite::Result<_> {
            self.database.prepare(query)?.query_map([], read)?.collect()
        };
        all().map_err(|error| StoreError::new(&self.path, error))
    }

    /// From the oldest day.
    pub fn daily(&self) -> Result<Vec<DailyTotals>, StoreError> {
        let query = "SELECT day, players, 1.0 * reached_2048 / players, 1.0 * seconds / players
                     FROM days ORDER BY day";
        self.rows(query, |row| {
            let (day, players, reached_2048, mean_seconds) = row.try_into()?;
            Ok(DailyTotals { day, players, reached_2048, mean_seconds })
        })
    }

    /// From the oldest day.
    pub fn events(&self) -> Result<Vec<EventCount>, StoreError> {
        let query = "SELECT day, event ->> 'event', key, value, sum(count)
                     FROM events, json_each(event) GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4";
        self.rows(query, |row| {
            let (day, event, field, value, count) = row.try_into()?;
            Ok(EventCount { day, event, field, value, count })
        })
    }

    /// The whole database at one moment, as the bytes of a file.
    pub fn snapshot(&mut self) -> Result<Vec<u8>, StoreError> {
        let bytes = self.database.serialize(rusqlite::MAIN_DB);
        bytes.map(|bytes| bytes.to_vec()).map_err(|error| StoreError::new(&self.path, error))
    }
}
