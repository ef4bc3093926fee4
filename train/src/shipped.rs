//! The configs that the binary carries, so that it needs no checkout.

use g2048_files::config::Shelf;

macro_rules! embed {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../configs/", $name, ".toml")))),*]
    };
}

pub const TRAINING: Shelf = embed!(
    "quick",
    "strong",
    "block",
    "block-long",
    "3x3",
    "3x4",
    "4x5",
    "5x5",
    "6x6",
    "7x7",
    "8x8",
    "guei",
    "policy-distill",
    "policy-ppo"
);

pub const SWEEPS: Shelf = embed!("sweep-rule", "sweep-lambda", "sweep-tuples", "sweep-values");
