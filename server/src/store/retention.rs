//! Deletes what has grown old.

use rusqlite::{Connection, Result};

use crate::Day;

pub const RANKING_DAYS: u64 = 60;
pub const STATISTICS_DAYS: u64 = 30;
/// Today and yesterday.
const OPEN_DAYS: u64 = 2;
/// A million rows at once would hold up every request for a second.
const ROWS_AT_ONCE: usize = 1000;

/// Each table with its key, and the days that it keeps.
const TABLES: [(&str, &str, u64); 4] = [
    ("events", "day, event", STATISTICS_DAYS),
    ("days", "day", RANKING_DAYS),
    ("scores", "day, level, bucket", RANKING_DAYS),
    ("receipts", "day, receipt", OPEN_DAYS),
];

/// Says whether all old rows are gone.
pub fn purge_some(database: &Connection, today: Day) -> Result<bool> {
    for (table, key, days) in TABLES {
        let old = format!("SELECT {key} FROM {table} WHERE day <= ?1 LIMIT {ROWS_AT_ONCE}");
        let deletion = format!("DELETE FROM {table} WHERE ({key}) IN ({old})");
        if database.execute(&deletion, [today.less(days)])? == ROWS_AT_ONCE {
            return Ok(false);
        }
    }
    // The log still holds the old rows.
    database.pragma_update(None, "wal_checkpoint", "TRUNCATE")?;
    Ok(true)
}
