//! The model that a run starts from.

use std::path::Path;

use g2048_agents::builtin;
use g2048_agents::formats::{FormatError, NetworkFile, Source};
use g2048_agents::ntuple::{Design, preset};
use g2048_agents::stored::{LoadError, open_network};
use g2048_env::Size;
use g2048_files::config::{ConfigError, ConfigFile};
use serde_json::json;

/// Whether `run.init` names the built-in model. A file of that name comes first.
pub fn is_builtin(model: &Path) -> bool {
    model == Path::new("builtin") && !model.exists()
}

/// Opens `run.init` for a board.
pub fn open_start(model: &Path, size: Size) -> Result<NetworkFile<Box<dyn Source>>, LoadError> {
    if !is_builtin(model) {
        return open_network(model);
    }
    let missing = || FormatError::Unsupported(format!("no model is built in for {size}"));
    builtin::file(size).ok_or_else(|| LoadError::new(model, missing()))
}

/// Gives a config the parts of a model's design that it leaves out, and that the model would lose or be
/// refused for.
pub fn adopt(file: &mut ConfigFile, model: &Design) -> Result<(), ConfigError> {
    let mut parts = vec![
        ("stages", json!(model.stages)),
        ("rank_map", json!(model.ranks)),
        ("discount", json!(model.discount.to_string().parse::<f64>().ok())),
        ("downgrade_gap", json!(model.downgrading.gap)),
        ("downgrade_foresight", json!(model.downgrading.foresight)),
    ];
    parts.extend(model.goal.map(|tile| ("goal", json!(tile))));
    if !file.has("learning", "downgrade") {
        parts.extend(model.downgrading.threshold.map(|threshold| ("downgrade", json!(threshold))));
    }
    let usual = preset("auto", model.rules.size());
    let fits = usual.is_ok_and(|usual| usual.cells().starts_with(model.tuples.cells()));
    if model.tuples.is_plain() && !fits && !file.has("agent", "redundant") {
        parts.push(("tuples", json!(model.tuples.cells())));
    }
    parts.retain(|(key, _)| !file.has("agent", key));
    parts.iter().try_for_each(|(key, value)| file.set(&format!("agent.{key}={value}")))
}
