//! The files of a site, in memory.

use std::collections::BTreeMap;

use axum::body::Bytes;
use g2048_env::Size;
use include_dir::{Dir, include_dir};
use serde_json::json;

use super::{ModelFlags, models};
use crate::failure::Outcome;

const INDEX: &[u8] = include_bytes!("../../../../web/index.html");
static FOLDERS: [(&str, Dir); 2] = [
    ("engine", include_dir!("$CARGO_MANIFEST_DIR/../web/engine")),
    ("page", include_dir!("$CARGO_MANIFEST_DIR/../web/page")),
];

/// The format of `models/index.json`, which `web/engine/catalogue.js` reads.
const CATALOGUE_VERSION: u32 = 1;

/// Contents by path, with forward slashes.
pub type Files = BTreeMap<String, Bytes>;

pub struct Site {
    pub files: Files,
    /// The sizes that have a model.
    pub sizes: Vec<Size>,
}

impl Site {
    /// The page, the engine and the built-in models, with the user's `own` in place of those.
    pub fn gather(own: &ModelFlags) -> Outcome<Site> {
        let models = models::gather(&own.paths)?;
        let endgames = models::endgames(&own.endgames, &models)?;
        let sizes: Vec<Size> = models.keys().copied().collect();
        let catalogue = json!({"version": CATALOGUE_VERSION, "sizes": sizes, "endgames": Vec::from_iter(endgames.keys())});
        let mut files = Files::from([
            ("index.html".to_owned(), INDEX.into()),
            ("models/index.json".to_owned(), format!("{catalogue}\n").into()),
        ]);
        for (name, folder) in &FOLDERS {
            for file in folder.files() {
                files.insert(format!("{name}/{}", file.path().display()), file.contents().into());
            }
        }
        for (ending, by_size) in [("hint", models), ("endgames", endgames)] {
            let named = |(size, file)| (format!("models/{size}.{ending}"), file);
            files.extend(by_size.into_iter().map(named));
        }
        Ok(Site { files, sizes })
    }
}
