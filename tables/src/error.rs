//! Why a file gives no table.

use std::io;

use g2048_env::Rules;

/// Why a file gives no table.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum TableError {
    #[error("the file is empty")]
    Empty,
    #[error("the file is cut short")]
    CutShort,
    #[error("the file is not an exact table")]
    NotATable,
    #[error("the file is damaged: {0}")]
    Damaged(&'static str),
    #[error("the file has the newer format version {0}, which this g2048 does not read")]
    NewerVersion(u32),
    #[error("the table is for version {0} of the rules; this g2048 plays up to version {latest}", latest = Rules::LATEST_VERSION)]
    OtherRules(u32),
    #[error("it leads into the table of {0}, which is not with it")]
    NoNext(String),
    #[error("the file cannot be read: {0}")]
    Io(io::Error),
}

pub(crate) fn require(sound: bool, damage: &'static str) -> Result<(), TableError> {
    if sound { Ok(()) } else { Err(TableError::Damaged(damage)) }
}
