//! The configs that the binary carries, so that it needs no checkout.

use std::path::Path;

use g2048_agents::near_miss;
use g2048_eval::config_file::{ConfigError, ConfigFile};

macro_rules! embed {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../configs/", $name, ".toml")))),*]
    };
}

/// Names and texts of configs.
pub type Shelf = &'static [(&'static str, &'static str)];

/// For `train`.
pub const TRAINING: Shelf = embed!(
    "quick",
    "strong",
    "3x3",
    "3x4",
    "5x5",
    "6x6",
    "8x8",
    "guei",
    "policy-distill",
    "policy-ppo"
);

/// For `sweep`.
pub const SWEEPS: Shelf = embed!("sweep-rule", "sweep-lambda", "sweep-tuples");

/// For `eval --config`.
pub const EVALUATION: Shelf = embed!("published", "comparison");

/// A config that cannot be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum FindError {
    #[error("{name}: there is no such file, and the shipped configs are {known}{hint}")]
    Unknown { name: String, known: String, hint: String },
    #[error(transparent)]
    Config(#[from] ConfigError),
}

/// The config in the file `name`, or else the shipped one of that name.
pub fn find(name: &str, shelf: Shelf) -> Result<ConfigFile, FindError> {
    let path = Path::new(name);
    if path.exists() && !path.is_dir() {
        return Ok(ConfigFile::read(path)?);
    }
    if let Some((_, text)) = shelf.iter().find(|config| config.0 == name) {
        return Ok(ConfigFile::parse(name, text)?);
    }
    let names: Vec<&str> = shelf.iter().map(|config| config.0).collect();
    Err(FindError::Unknown {
        name: name.to_owned(),
        known: names.join(", "),
        hint: near_miss(name, names),
    })
}
