//! The files of this folder that the `builtin` agent plays, each under its board size. They are a
//! crate, since a packaged crate can hold no file from outside its own folder.

macro_rules! embed {
    ($ending:literal: $($size:literal),*) => {
        &[$(($size, include_bytes!(concat!($size, $ending)))),*]
    };
}

/// The hint models.
pub static HINTS: &[(&str, &[u8])] =
    embed!(".hint": "3x3", "3x4", "4x4", "4x5", "5x5", "6x6", "7x7", "8x8");

/// The distilled endgame tables.
pub static ENDGAMES: &[(&str, &[u8])] = embed!(".endgames": "3x3", "4x4");

/// What turns the values of `master` into its chances.
pub static MASTER_CALIBRATIONS: &[(&str, &[u8])] = embed!("-master.json": "4x4");
