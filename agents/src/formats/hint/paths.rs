//! A `.hint` file is made to be published, so it names no file of the machine that trained it.

use toml::{Table, Value};

use super::{FormatError, Parts};
use crate::formats::description::text;

/// It still shows that the run started from a model.
const IN_PLACE_OF_A_MODEL: &str = "(a local model)";
const IN_PLACE_OF_POSITIONS: &str = "(a local position set)";

/// A run's config without the paths in `run.init` and `learning.starts`, the only settings of a
/// network that hold any.
pub fn config_without_paths(config: &str) -> String {
    let Ok(settings) = config.parse::<Table>() else { return config.to_owned() };
    let mut hidden = settings.clone();
    hide_in(&mut hidden);
    if hidden == settings { config.to_owned() } else { hidden.to_string() }
}

/// A config's history may repeat a setting, under its dotted key.
fn hide_in(settings: &mut Table) {
    for (key, value) in settings.iter_mut() {
        match value {
            Value::String(model) if matches!(&**key, "init" | "run.init") && model != "builtin" => {
                *model = IN_PLACE_OF_A_MODEL.to_owned();
            }
            Value::String(file) if matches!(&**key, "starts" | "learning.starts") => {
                *file = IN_PLACE_OF_POSITIONS.to_owned();
            }
            Value::Table(section) => hide_in(section),
            Value::Array(list) => list.iter_mut().filter_map(Value::as_table_mut).for_each(hide_in),
            _ => {}
        }
    }
}

/// The same `.hint` file, without the paths that an earlier release may have written into it.
/// [`CompactNetwork::read`](crate::compact::CompactNetwork::read) must have accepted it.
pub fn hint_without_paths(mut file: &[u8]) -> Result<Vec<u8>, FormatError> {
    let length = file.len() as u64;
    let mut parts = Parts::read(&mut file, length)?;
    let config = config_without_paths(text(&parts.fields, "config")?);
    parts.fields.insert("config".to_owned(), config);
    if let Some(rows) = parts.take_rows()? {
        parts.put_rows(&rows)?;
    }
    let mut published = Vec::new();
    parts.write(&mut published)?;
    Ok(published)
}
