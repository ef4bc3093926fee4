//! Files that appear whole or not at all.
//!
//! A writer locks its temporary file, and the system lets go when the process ends, however it ends.
//! So a temporary file that can be locked was left by a process that was killed.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::at;
use crate::place::resolved;

/// A temporary file is called `.NAME.g2048-RANDOM.partial`.
const MARK: &str = ".g2048-";
const ENDING: &str = ".partial";

/// A file that is written beside its place, synced, and renamed by [`AtomicFile::commit`]. Dropping
/// it leaves what was there before. Its errors name it.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("notes.txt");
/// let file = g2048_files::AtomicFile::create(&path)?;
/// assert!(!path.exists());
/// file.commit_with(b"whole")?;
/// assert_eq!(std::fs::read(&path)?, b"whole");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct AtomicFile {
    writer: BufWriter<File>,
    path: PathBuf,
    /// The temporary file and its place. `None` for a device or pipe, which a rename would replace.
    rename: Option<(TempPath, PathBuf)>,
}

impl AtomicFile {
    /// Fails at once if the place cannot be written to. It also clears the folder of the temporary
    /// files of writers that were killed.
    pub fn create(path: &Path) -> io::Result<AtomicFile> {
        let open = || -> io::Result<_> {
            if !is_replaceable(path) {
                return Ok((File::create(path)?, None));
            }
            let place = resolved(path)?;
            let (file, temporary) = temporary_beside(&place)?;
            Ok((file, Some((temporary, place))))
        };
        let (file, rename) = open().map_err(|error| at(path, error))?;
        Ok(AtomicFile { writer: BufWriter::new(file), path: path.to_owned(), rename })
    }

    /// Puts the finished file in its place.
    pub fn commit(mut self) -> io::Result<()> {
        self.flush()?;
        let Some((temporary, place)) = self.rename else { return Ok(()) };
        let renamed =
            self.writer.get_ref().sync_all().and_then(|()| Ok(temporary.persist(&place)?));
        renamed.map_err(|error| at(&self.path, error))?;
        // Not every system can sync a folder, and the file is whole either way.
        let _ = File::open(place.with_file_name("")).and_then(|folder| folder.sync_all());
        Ok(())
    }

    /// Writes `contents` and commits.
    pub fn commit_with(mut self, contents: &[u8]) -> io::Result<()> {
        self.write_all(contents)?;
        self.commit()
    }
}

/// Whether the path is a free name, or that of a regular file.
fn is_replaceable(path: &Path) -> bool {
    // A path such as `out/` or `out/.` can only be a folder, which the rename would find out late.
    let ends_in =
        |name: &OsStr| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes());
    // `/dev/stdout` can lead to a file that has no name.
    let has_a_name = || path.is_file() && path.canonicalize().is_ok();
    path.file_name().is_some_and(ends_in) && (!path.exists() || has_a_name())
}

fn temporary_beside(place: &Path) -> io::Result<(File, TempPath)> {
    let (folder, name) = (place.with_file_name(""), place.file_name().unwrap_or_default());
    let name = name.to_string_lossy();
    clear_leftovers(&folder);
    // The longest name that a file may have must leave room for the rest.
    let prefix = format!(".{}{MARK}", &name[..name.floor_char_boundary(200)]);
    loop {
        let mut builder = tempfile::Builder::new();
        // Unlike a private temporary file, this one gets the permissions of any new file.
        let made =
            builder.prefix(&prefix).suffix(ENDING).make_in(&folder, |at| File::create_new(at));
        let (file, temporary) = made?.into_parts();
        // Without locks nothing is cleared. With them, another writer may have been quicker.
        if file.lock().is_err() || temporary.exists() {
            return Ok((file, temporary));
        }
    }
}

/// Failing to clear a leftover is no reason not to write.
fn clear_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_temporary(&entry.file_name().to_string_lossy())
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_temporary(name: &str) -> bool {
    name.starts_with('.') && name.contains(MARK) && name.ends_with(ENDING)
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| at(&self.path, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| at(&self.path, error))
    }
}

impl Seek for AtomicFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.writer.seek(to).map_err(|error| at(&self.path, error))
    }
}
