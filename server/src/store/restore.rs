//! Puts a backup in the place of a stopped server's database.

use std::fs::{self, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use g2048_files::{AtomicFile, at};

use super::error::{Cause, StoreError};
use super::{disk, schema};

/// Returns where the replaced database is kept, with its log: it may have results that the backup lacks.
pub fn replace(path: &Path, backup: &[u8]) -> Result<Option<PathBuf>, StoreError> {
    may_replace(path).map_err(|cause| cause.at(path))?;
    let place = disk::part(path, "");
    let mut file = AtomicFile::create(&place).map_err(StoreError::Destination)?;
    // A full disk must show before anything is moved.
    file.write_all(backup).and_then(|()| file.flush())?;
    let replaced = place.metadata().ok();
    let kept = set_aside(&place)?;
    file.commit()?;
    hand_over(&place, replaced).map_err(|error| at(path, error))?;
    Ok(kept)
}

fn may_replace(path: &Path) -> Result<(), Cause> {
    if !path.exists() {
        return Ok(());
    }
    if !path.is_file() {
        return Err(Cause::Foreign);
    }
    disk::refuse_in_use(path)?;
    let length = disk::length(path);
    match schema::open_to_read(path, true) {
        Err(Cause::Foreign) if length > 0 => Err(Cause::Foreign),
        // A database that has lost its header still consists of whole pages.
        Err(cause) if cause.is_headless() && !length.is_multiple_of(disk::PAGE_BYTES) => {
            Err(Cause::Foreign)
        }
        _ => Ok(()),
    }
}

/// The log moves first. If it were left without its database, a server would delete it.
fn set_aside(place: &Path) -> io::Result<Option<PathBuf>> {
    let is_free = |name: &Path| disk::database_files(name).all(|file| !file.exists());
    if is_free(place) {
        return Ok(None);
    }
    let mut names = (1_u64..).map(|number| disk::part(place, &format!(".replaced-{number}")));
    let kept = names.find(|name| is_free(name)).expect("a folder holds fewer files");
    for (from, to) in disk::database_files(place).zip(disk::database_files(&kept)) {
        if from.exists() {
            fs::rename(&from, to).map_err(|error| at(&from, error))?;
        }
    }
    Ok(Some(kept))
}

/// Root restores, and the server's user has to write. That user owns the replaced file, unless root
/// put it there, or else the folder.
#[cfg(unix)]
fn hand_over(place: &Path, replaced: Option<Metadata>) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, lchown};

    if let Some(replaced) = &replaced {
        fs::set_permissions(place, replaced.permissions())?;
    }
    let folder = std::path::absolute(place)?.with_file_name("").metadata()?;
    let owner = replaced.filter(|file| file.uid() != 0).unwrap_or(folder);
    match lchown(place, Some(owner.uid()), Some(owner.gid())) {
        // Other users keep the file, as they would one that their own server made.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(()),
        changed => changed,
    }
}

#[cfg(not(unix))]
fn hand_over(_place: &Path, _replaced: Option<Metadata>) -> io::Result<()> {
    Ok(())
}
