//! Where a path leads.

use std::io;
use std::path::{Component, Path, PathBuf};

/// Linux gives up after as many.
const MOST_LINKS: u32 = 40;

/// An error that names its file.
pub fn at(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

/// The one spelling of a place, with every link followed, whether or not anything is there yet.
pub(crate) fn resolved(path: &Path) -> io::Result<PathBuf> {
    follow(&std::path::absolute(path)?, MOST_LINKS)
}

fn follow(path: &Path, links_left: u32) -> io::Result<PathBuf> {
    let (mut place, mut parts) = (PathBuf::new(), path.components());
    while let Some(part) = parts.next() {
        if part == Component::ParentDir {
            place.pop();
            continue;
        }
        place.push(part);
        if let Ok(target) = place.read_link() {
            let links_left =
                links_left.checked_sub(1).ok_or(io::Error::other("its links go in a circle"))?;
            place.pop();
            return follow(&place.join(target).join(parts.as_path()), links_left);
        }
    }
    Ok(place)
}
