//! The configs of this folder, each under its name, so that the binary needs no checkout. They are a
//! crate, since a packaged crate can hold no file from outside its own folder.

type Shelf = &'static [(&'static str, &'static str)];

macro_rules! embed {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!($name, ".toml")))),*]
    };
}

/// For `train`.
pub const TRAINING: Shelf = embed!(
    "quick",
    "strong",
    "flagship",
    "block",
    "3x3",
    "3x4",
    "4x5",
    "5x5",
    "6x6",
    "7x7",
    "8x8",
    "policy-distill",
    "policy-long",
    "policy-td",
    "policy-ppo"
);

/// For `sweep`.
pub const SWEEPS: Shelf = embed!("sweep-rule", "sweep-lambda", "sweep-tuples", "sweep-values");

/// For `eval --config`.
pub const EVALUATIONS: Shelf = embed!("published", "comparison");
