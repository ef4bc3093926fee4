//! `models/index.json`, which `web/engine/catalogue.js` reads too.

use g2048_env::Size;
use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;
pub const NAME: &str = "index.json";

const USUAL_SIZES: [&str; 7] = ["3x3", "3x4", "4x4", "5x5", "6x6", "7x7", "8x8"];

#[derive(Serialize, Deserialize)]
pub struct Catalogue {
    pub version: u32,
    /// Those that have a model.
    pub sizes: Vec<Size>,
    #[serde(default)]
    pub endgames: Vec<Size>,
    /// Those of the page's buttons, unless they are the usual ones.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub offered: Vec<Size>,
}

impl Catalogue {
    /// The sizes of the page's buttons.
    pub fn buttons(&self) -> Vec<Size> {
        let usual = USUAL_SIZES.iter().filter_map(|size| size.parse().ok());
        if self.offered.is_empty() { usual.collect() } else { self.offered.clone() }
    }
}
