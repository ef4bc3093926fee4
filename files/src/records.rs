//! The text of a game's record.

use std::io::{self, Read};

use encoding_rs::UTF_8;
use g2048_env::{Record, RecordError};

/// Reads the text that [`Record::read`] takes, and refuses a longer one.
///
/// ```
/// assert_eq!(g2048_files::record_text(&b"4x4-1_\xbe"[..])?, "4x4-1_¾");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn record_text(source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    if source.take(Record::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)? > Record::MAX_BYTES {
        return Err(io::Error::new(io::ErrorKind::InvalidData, RecordError::TooLong));
    }
    Ok(Record::latin1_replay(&bytes).unwrap_or_else(|| UTF_8.decode(&bytes).0.into_owned()))
}
