//! A site's models, as `.hint` files of the current version, and their endgame tables.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use g2048_agents::compact::CompactNetwork;
use g2048_agents::formats::hint_without_paths;
use g2048_agents::stored::Stored;
use g2048_agents::{Format, builtin, stored};
use g2048_env::{Rules, Size};
use g2048_train::Export;

use crate::failure::{Failure, Outcome};
use crate::output::{note, program, quoted};

/// Twice the largest built-in model. Beyond it, a first hint keeps a phone waiting.
const COMFORTABLE_BYTES: usize = 8_000_000;

/// The models for the `offered` sizes, or for all if none are named.
pub fn gather(own: &[PathBuf], offered: &[Size]) -> Outcome<BTreeMap<Size, Bytes>> {
    let mut models: BTreeMap<Size, Bytes> =
        builtin::files().map(|(size, file)| (size, file.into())).collect();
    let is_offered = |size: &Size| {
        offered.is_empty() || offered.contains(size) || offered.contains(&size.transposed())
    };
    models.retain(|size, _| is_offered(size));
    let mut given = BTreeMap::new();
    for path in own {
        let (size, file) = as_hint(path)?;
        if !is_offered(&size) {
            let path = path.display();
            return Err(Failure::input(format!(
                "{path}: it is for {size}, which --sizes leaves out"
            )));
        }
        if let Some(earlier) = given.insert(size, path) {
            return Err(Failure::input(format!(
                "{} and {} are both for {size}: give one model a size",
                earlier.display(),
                path.display()
            )));
        }
        if file.len() > COMFORTABLE_BYTES {
            note(format!(
                "note: {} makes a download of {:.1} MB, which may be too large for a browser; {}",
                path.display(),
                file.len() as f64 / 1e6,
                how_to_shrink(path)
            ));
        }
        models.insert(size, file.into());
    }
    Ok(models)
}

/// The user's `own` tables, and the built-in ones where the model is the built-in one, since another
/// may not keep their shapes.
pub fn endgames(own: &[PathBuf], models: &BTreeMap<Size, Bytes>) -> Outcome<BTreeMap<Size, Bytes>> {
    let kept =
        builtin::files().filter(|(size, file)| models.get(size).is_some_and(|own| own == file));
    let mut endgames: BTreeMap<Size, Bytes> = kept
        .filter_map(|(size, _)| Some((size, builtin::endgames_file(Rules::new(size))?.into())))
        .collect();
    for path in own {
        let refusal = |cause: &str| Failure::input(format!("{}: {cause}", path.display()));
        let rules = match stored::load(path).map_err(Failure::input)? {
            Stored::Endgames(tables) if tables.is_distilled() => tables.rules(),
            _ => None,
        };
        let rules = rules.ok_or_else(|| refusal("it is not from `g2048 tables distil`"))?;
        let model = models.get(&rules.size()).and_then(|file| CompactNetwork::read(file).ok());
        if model.is_none_or(|model| model.design().rules != rules) {
            return Err(refusal("the site has no model for its board and its new tiles"));
        }
        endgames.insert(rules.size(), fs::read(path).map_err(Failure::job)?.into());
    }
    Ok(endgames)
}

/// A current `.hint` file keeps all but its local paths, and any other model is converted.
fn as_hint(path: &Path) -> Outcome<(Size, Vec<u8>)> {
    let size_of = |file: &[u8]| CompactNetwork::read(file).map(|model| model.design().rules.size());
    if stored::open_network(path).map_err(Failure::input)?.format() == Format::Hint
        && let Ok(file) = fs::read(stored::model_path(path))
        && let Ok(size) = size_of(&file)
    {
        return Ok((size, hint_without_paths(&file).map_err(Failure::job)?));
    }
    note(format!("Converting {} for the browser.", path.display()));
    let scratch = tempfile::tempdir().map_err(Failure::job)?;
    let converted = scratch.path().join("model.hint");
    Export::new(path, &converted).run(&())?;
    let file = fs::read(&converted).map_err(Failure::job)?;
    let size = size_of(&file).map_err(|error| {
        Failure::input(format!("{}: {error}; {}", path.display(), how_to_shrink(path)))
    })?;
    Ok((size, file))
}

fn how_to_shrink(path: &Path) -> String {
    let model = quoted(path.display());
    format!("shrink it with: {} export {model} --out small.hint --max-size 4MB", program())
}
