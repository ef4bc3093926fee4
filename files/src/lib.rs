//! How g2048 treats its users' files. An output appears whole or not at all ([`AtomicFile`]), and
//! never in the place of an input or of another output ([`OverwriteGuard`]). A fault in a [`config`] is named
//! with its file, line and key.

pub mod amounts;
mod atomic;
pub mod config;
mod overwrite_guard;
mod place;
mod positions;
mod records;
mod settings;
mod text;

pub use atomic::AtomicFile;
pub use overwrite_guard::OverwriteGuard;
pub use place::at;
pub use positions::read_positions;
pub use records::{Opened, Reading, Source, record_text};
pub use settings::spelled;
pub use text::{decoded, short_text};
