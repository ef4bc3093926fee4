//! Keeps a job's outputs off its inputs, and off each other.

use std::io;
use std::path::{Path, PathBuf};

use crate::place::resolved;
use crate::{AtomicFile, at};

/// The files that one job reads and writes. Name the inputs first; each output is then refused if it
/// is a file that was named before, by any spelling, symbolic link or hard link.
///
/// ```
/// use g2048_files::OverwriteGuard;
///
/// let mut guard = OverwriteGuard::default();
/// guard.read("the model", "m.safetensors");
/// let refusal = guard.write("the table", "./m.safetensors").unwrap_err();
/// assert_eq!(refusal.to_string(), "./m.safetensors: the table would replace the model m.safetensors");
/// ```
#[derive(Clone, Debug, Default)]
pub struct OverwriteGuard {
    /// What a message calls each file, and its path as it was given.
    files: Vec<(String, PathBuf)>,
}

impl OverwriteGuard {
    /// Names an input. `role` is what a message calls it, such as `the model`.
    pub fn read(&mut self, role: &str, path: impl AsRef<Path>) {
        self.files.push((role.to_owned(), path.as_ref().to_owned()));
    }

    /// Names an output, and touches nothing. `role` is what asked for it, such as `the table`.
    pub fn write(&mut self, role: &str, path: impl AsRef<Path>) -> io::Result<()> {
        let path = path.as_ref();
        if let Some((other_role, other)) = self.files.iter().find(|file| same(&file.1, path)) {
            let cause = format!("{role} would replace {other_role} {}", other.display());
            return Err(at(path, io::Error::new(io::ErrorKind::InvalidInput, cause)));
        }
        self.read(&format!("the same file as {role}"), path);
        Ok(())
    }

    /// Names an output, and starts it.
    pub fn create(&mut self, role: &str, path: impl AsRef<Path>) -> io::Result<AtomicFile> {
        self.write(role, &path)?;
        AtomicFile::create(path.as_ref())
    }
}

fn same(one: &Path, other: &Path) -> bool {
    // Comparing files opens them, which for a pipe would wait for its other end.
    if one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false) {
        return true;
    }
    matches!((resolved(one), resolved(other)), (Ok(one), Ok(other)) if one == other)
}
