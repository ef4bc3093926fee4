//! Counts of events. Neither their order nor their time of day is kept.

use rusqlite::{Connection, Result, params};

use crate::Day;

pub fn count(database: &Connection, day: Day, events: &[String]) -> Result<()> {
    let mut raise = database.prepare_cached(
        "INSERT INTO events VALUES (?1, ?2, 1) ON CONFLICT DO UPDATE SET count = count + 1",
    )?;
    events.iter().try_for_each(|event| raise.execute(params![day, event]).map(drop))
}
