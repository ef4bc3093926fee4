//! `.g2048-site.json`, which tells the files that `site` wrote from those that the user wrote or edited.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::failure::{Failure, Outcome};

pub const NAME: &str = ".g2048-site.json";
const VERSION: u64 = 2;

/// The built-in models and tables that sites of version 1 hold.
const BUILT_INTO_VERSION_1: [&str; 10] = [
    "45d370366adc1fba90bc1ce19c70f2952ec142986c22ad152134ecab415c4fe5", // 3x3.hint
    "dd5dce59ea4271d1911bce5e133d29d3b5268f8c4fc9900194b314e796017463", // 3x4.hint
    "e350ac1fa15607f0dde88e7241ddd5eebff004659528c11e879f747db92dea9c", // 4x4.hint
    "234f9508e0bcd3762257c0c87af4df88ba302639cb80d83dca6dc9fef3cc0919", // 4x5.hint
    "59db5ebe6ebead1843bc4544105d95e23ef895c71107fed39c85b7ceb28d6476", // 5x5.hint
    "b501d8949be428d8492abb29275ec7bf7a0931b87241036730a24ed50ef69773", // 6x6.hint
    "dc8ecf930401e2dc5f811bedc9a7fda3d4e756133f03e3828b23115ade0f9dc7", // 7x7.hint
    "d451a6688c86998f7201db04c49dfd98aba862ebcc38f4ad87a704d653b8b40d", // 8x8.hint
    "451b51f5cf80b978a3c81eb23899264a8e6513728e42b00727bc2a66865a78e6", // 3x3.endgames
    "58020808bf20bf7ff2447723bafcb8dfbba2b4653757e62b15a88943af863e95", // 4x4.endgames
];

#[derive(Clone, Serialize, Deserialize)]
pub struct Manifest {
    version: u64,
    /// By name, the SHA-256 of what `site` has put there. While a file is replaced, it has two.
    files: BTreeMap<String, BTreeSet<String>>,
}

fn hash(contents: &[u8]) -> String {
    format!("{:x}", Sha256::digest(contents))
}

impl Manifest {
    /// `read` gives a file of the folder. Without a readable manifest, every file is the user's.
    pub fn open(
        folder: &Path,
        read: impl Fn(&str) -> Outcome<Option<Vec<u8>>>,
    ) -> Outcome<Manifest> {
        let stored: Value =
            serde_json::from_slice(&read(NAME)?.unwrap_or_default()).unwrap_or_default();
        let mut manifest = Manifest { version: VERSION, files: BTreeMap::new() };
        match stored["version"].as_u64() {
            Some(VERSION) => return Ok(serde_json::from_value(stored).unwrap_or(manifest)),
            Some(found) => {
                let path = folder.join(NAME);
                let cause =
                    format!("it has version {found}, and this release reads up to {VERSION}");
                return Err(Failure::input(format!("{}: {cause}: upgrade g2048", path.display())));
            }
            None => {}
        }
        let checksums: BTreeMap<String, u32> = serde_json::from_value(stored).unwrap_or_default();
        for (name, checksum) in checksums {
            if let Ok(Some(found)) = read(&name)
                && version_1_wrote(&name, &found, checksum)
            {
                manifest.add(&name, &found);
            }
        }
        Ok(manifest)
    }

    pub fn has(&self, name: &str, contents: &[u8]) -> bool {
        self.files.get(name).is_some_and(|known| known.contains(&hash(contents)))
    }

    pub fn add(&mut self, name: &str, contents: &[u8]) {
        self.files.entry(name.to_owned()).or_default().insert(hash(contents));
    }

    pub fn forget(&mut self, name: &str) {
        self.files.remove(name);
    }

    pub fn json(&self) -> Vec<u8> {
        serde_json::to_vec_pretty(self).expect("a manifest is plain data")
    }
}

/// Version 1 gave each file's CRC-32. Models and tables hold their own, which cancels out of the
/// whole file's, so it cannot tell one of them from another.
fn version_1_wrote(name: &str, found: &[u8], checksum: u32) -> bool {
    if name.ends_with(".hint") || name.ends_with(".endgames") {
        BUILT_INTO_VERSION_1.contains(&&*hash(found))
    } else {
        crc32fast::hash(found) == checksum
    }
}
