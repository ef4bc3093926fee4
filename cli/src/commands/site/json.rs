//! The small JSON files of a site.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::DeserializeOwned;

use crate::failure::{Failure, Outcome};

const LONGEST: u64 = 1 << 20;

pub fn read<T: DeserializeOwned>(path: &Path) -> Outcome<T> {
    let refusal = |cause: String| Failure::input(format!("{}: {cause}", path.display()));
    let file = File::open(path).map_err(|error| refusal(error.to_string()))?;
    let decoded = DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
    match std::io::read_to_string(decoded.take(LONGEST)) {
        Ok(text) if text.len() as u64 == LONGEST => Err(refusal("it has 1 MiB or more".to_owned())),
        Ok(text) => {
            serde_json::from_str(&text).map_err(|error| refusal(format!("its JSON: {error}")))
        }
        Err(error) => Err(refusal(error.to_string())),
    }
}
