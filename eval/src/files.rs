//! Files that appear whole or not at all.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// The ending of the temporary files.
pub const PARTIAL: &str = ".partial";

/// A file that is written beside its place, synced, and renamed by [`AtomicFile::commit`]. Dropping
/// it leaves what was there before.
pub struct AtomicFile {
    writer: BufWriter<File>,
    path: PathBuf,
    /// `None` for a device or pipe, which a rename would replace.
    temporary: Option<PathBuf>,
}

/// An error that names its file.
pub fn at(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

impl AtomicFile {
    /// Fails at once if the place cannot be written to.
    pub fn create(path: &Path) -> io::Result<AtomicFile> {
        // A path such as `out/` or `out/.` can only be a folder, which the rename would find out late.
        let ends_in =
            |name: &OsStr| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes());
        let special = !path.file_name().is_some_and(ends_in)
            || path.metadata().is_ok_and(|metadata| !metadata.is_file());
        let target =
            path.canonicalize().ok().filter(|_| !special).unwrap_or_else(|| path.to_owned());
        let temporary = (!special).then(|| {
            let name = target.file_name().unwrap_or_default().to_string_lossy();
            target.with_file_name(format!(".{name}.{}{PARTIAL}", std::process::id()))
        });
        let file =
            File::create(temporary.as_ref().unwrap_or(&target)).map_err(|error| at(path, error))?;
        Ok(AtomicFile { writer: BufWriter::new(file), path: target, temporary })
    }

    /// Puts the finished file in its place.
    pub fn commit(mut self) -> io::Result<()> {
        self.flush()?;
        let Some(temporary) = &self.temporary else { return Ok(()) };
        let renamed =
            self.writer.get_ref().sync_all().and_then(|()| fs::rename(temporary, &self.path));
        renamed.map_err(|error| at(&self.path, error))?;
        self.temporary = None;
        // Not every system can sync a folder, and the file is whole either way.
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let _ = File::open(folder.unwrap_or(Path::new("."))).and_then(|folder| folder.sync_all());
        Ok(())
    }

    /// Writes `contents` and commits.
    pub fn commit_with(mut self, contents: &[u8]) -> io::Result<()> {
        self.write_all(contents)?;
        self.commit()
    }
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

impl Drop for AtomicFile {
    fn drop(&mut self) {
        if let Some(temporary) = &self.temporary {
            let _ = fs::remove_file(temporary);
        }
    }
}
