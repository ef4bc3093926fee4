//! Writes a site into a folder that may hold other things.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use g2048_files::{AtomicFile, OverwriteGuard, at};
use g2048_server::Files;

use super::manifest::{self, Manifest};
use crate::failure::{Failure, Outcome};

/// Writes nothing if a file of the user's, or one of the `guard`, is in the way.
pub fn write(folder: &Path, files: &Files, mut guard: OverwriteGuard) -> Outcome {
    let before = Manifest::open(folder, |name| existing(&folder.join(name)))?;
    // `during` knows the old files and the new, so a run that is cut short leaves only known ones.
    let (mut during, mut after) = (before.clone(), before.clone());
    let mut due = Vec::new();
    for (name, contents) in files {
        let path = folder.join(name);
        match existing(&path)? {
            Some(found) if found == *contents => {
                // A model that is read where it lies stays the user's: it may be the only copy.
                if !before.has(name, &found) && guard.clone().write("--out", &path).is_err() {
                    continue;
                }
            }
            Some(found) if !before.has(name, &found) => {
                return Err(Failure::input(format!(
                    "{}: this file is not known as one that `site` wrote, and would be lost: move \
                     it away, or choose another --out",
                    path.display()
                )));
            }
            _ => due.push((path, &contents[..])),
        }
        during.add(name, contents);
        after.forget(name);
        after.add(name, contents);
    }
    let manifest = folder.join(manifest::NAME);
    for path in due.iter().map(|(path, _)| path).chain([&manifest]) {
        guard.write("--out", path).map_err(Failure::input)?;
    }
    let (during, after) = (during.json(), after.json());
    due.insert(0, (manifest.clone(), &during));
    due.push((manifest, &after));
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
