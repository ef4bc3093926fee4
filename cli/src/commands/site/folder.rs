//! Writes a site into a folder that may hold other things.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use g2048_files::{AtomicFile, Claims, at};
use g2048_server::Files;

use crate::failure::{Failure, Outcome};

/// The checksum of each file as it was last written. It tells an older site's files, which are
/// replaced, from those that the user wrote or edited.
const RECEIPT: &str = ".g2048-site.json";

type Receipt = BTreeMap<String, u32>;

/// Writes nothing if a file of the user's, or one of the `claims`, is in the way.
pub fn write(folder: &Path, files: &Files, mut claims: Claims) -> Outcome {
    let receipt_path = folder.join(RECEIPT);
    // Without a readable receipt, every file that differs counts as the user's.
    let mut receipt: Receipt = existing(&receipt_path)?
        .and_then(|text| serde_json::from_slice(&text).ok())
        .unwrap_or_default();
    let mut due = Vec::new();
    for (name, contents) in files {
        let path = folder.join(name);
        let written = receipt.insert(name.clone(), crc32fast::hash(contents));
        match existing(&path)? {
            Some(found) if found == *contents => {}
            Some(found) if written != Some(crc32fast::hash(&found)) => {
                return Err(Failure::input(format!(
                    "{}: this file is not as `site` wrote it, and would be lost: move it away, or \
                     choose another --out",
                    path.display()
                )));
            }
            _ => due.push((path, &contents[..])),
        }
    }
    let receipt = serde_json::to_vec_pretty(&receipt).map_err(Failure::job)?;
    due.push((receipt_path, &receipt));
    for (path, _) in &due {
        claims.write("--out", path).map_err(Failure::input)?;
    }
    let staged: io::Result<Vec<_>> = due.iter().map(|(path, _)| stage(path)).collect();
    for (file, (_, contents)) in staged.map_err(Failure::input)?.into_iter().zip(&due) {
        file.commit_with(contents).map_err(Failure::job)?;
    }
    Ok(())
}

fn existing(path: &Path) -> Outcome<Option<Vec<u8>>> {
    // Reading a pipe would wait for a writer.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(Failure::input(format!("{}: it is not a regular file", path.display())));
    }
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|error| Failure::input(at(path, error))),
    }
}

fn stage(path: &Path) -> io::Result<AtomicFile> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(|error| at(folder, error))?;
    }
    AtomicFile::create(path)
}
