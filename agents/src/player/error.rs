//! Why a player or its agent cannot be made.

use g2048_env::{Size, SpawnTable, near_miss};
use g2048_tables::Unsound;

use super::stored::LoadError;
use crate::MissingFeature;

pub const NAMES: [&str; 7] =
    ["random", "corner", "alternate", "expectimax", "minimax", "builtin", "master"];

/// An agent that cannot be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum PlayerError {
    #[error("`{0}` is no agent ({names}) and there is no such file{hint}", names = NAMES.join(", "), hint = near_miss(.0, NAMES))]
    Unknown(String),
    #[error("agent `{spec}`: {cause}")]
    Options { spec: String, cause: String },
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error("the built-in model cannot be unpacked: {0}")]
    Unpacking(String),
    #[error("{name}: the model is for a {made_for} board, not {size}")]
    OtherSize { name: String, made_for: Size, size: Size },
    #[error("{0}: no game reaches this board, so the exact table does not hold it")]
    Unreachable(String),
    #[error(transparent)]
    MissingFeature(#[from] MissingFeature),
    #[error("{name}: its tables were solved for the new tiles {made_for}, not {spawns}")]
    OtherSpawns { name: String, made_for: Box<SpawnTable>, spawns: Box<SpawnTable> },
    #[error("{name}: this board is outside the table, which holds {holds}")]
    Outside { name: String, holds: String },
    #[error(
        "{0} holds endgames only, so it gives hints and plays no whole game; `builtin:tables={0}` does"
    )]
    OnlyEndgames(String),
    #[error("{0} holds no endgame tables")]
    NoTables(String),
    #[error("{0} is for another game than the tables before it")]
    UnlikeTables(String),
    #[error(transparent)]
    Unsound(#[from] Unsound),
    #[cfg(not(target_family = "wasm"))]
    #[error(transparent)]
    Folder(#[from] g2048_tables::FolderError),
}
