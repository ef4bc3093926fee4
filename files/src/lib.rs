//! How g2048 treats its users' files. An output appears whole or not at all ([`AtomicFile`]), and
//! never in the place of an input or of another output ([`Claims`]). A fault in a [`config`] is named
//! with its file, line and key.

pub mod amounts;
mod atomic;
mod claims;
pub mod config;
mod place;
mod records;
mod settings;

pub use atomic::AtomicFile;
pub use claims::Claims;
pub use place::at;
pub use records::record_text;
pub use settings::spelled;
