//! The small JSON files of a site.

use std::fs::File;
use std::path::Path;

use g2048_files::{at, short_text};
use serde::de::DeserializeOwned;

use crate::failure::{Failure, Outcome};

pub fn read<T: DeserializeOwned>(path: &Path) -> Outcome<T> {
    let refusal = |cause: String| Failure::input(format!("{}: {cause}", path.display()));
    match File::open(path).and_then(short_text).map_err(|error| Failure::input(at(path, error)))? {
        text if text.contains(char::REPLACEMENT_CHARACTER) => {
            Err(refusal("save it as UTF-8".into()))
        }
        text => serde_json::from_str(&text).map_err(|error| refusal(format!("its JSON: {error}"))),
    }
}
