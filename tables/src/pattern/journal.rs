//! A table that is being built: records are appended, and after a kill the sound ones are kept.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::Endgame;
use super::format::{self, FRAME, Head};
use super::masked::Masked;
use crate::TableError;

/// No endgame takes as many bytes to describe.
const LONGEST_HEAD: u64 = 1 << 16;

/// The file in which the table at `out` is built.
pub fn building_path(out: &Path) -> PathBuf {
    let mut name = out.as_os_str().to_owned();
    name.push(".building");
    name.into()
}

pub struct Journal {
    file: File,
    path: PathBuf,
    /// Where each record after the head starts.
    pub records: Vec<u64>,
    pub end: u64,
}

impl Journal {
    /// Takes up the file if it starts with `head`, less any tail. Only one that can never
    /// be finished is started anew: its own head is damaged or cut short, or of an older format.
    pub fn open(out: &Path, endgame: &Endgame, head: &[u8]) -> io::Result<Journal> {
        let path = building_path(out);
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
        // A file system without locks is no reason not to build.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::other("another process is building this table"));
        }
        let mut found = Vec::new();
        (&file).take(LONGEST_HEAD).read_to_end(&mut found)?;
        let in_the_way =
            |cause| io::Error::other(format!("{} is in the way: {cause}", path.display()));
        match format::described(&found) {
            Ok(Head { game: Masked { endgame: other, .. }, .. }) if other != *endgame => {
                let remedy = "finish that with its own settings, or delete it";
                return Err(in_the_way(format!("it is an unfinished table of {other}; {remedy}")));
            }
            Ok(_) | Err(TableError::Empty | TableError::CutShort | TableError::Damaged(_)) => {}
            Err(cause) => return Err(in_the_way(cause.to_string())),
        }
        let mut journal = Journal { file, path, records: Vec::new(), end: 0 };
        if found.starts_with(head) {
            journal.end = head.len() as u64;
            while journal.records.len() < 2 * endgame.layers()
                && let Ok(contents) = journal.read_at(journal.end)
            {
                journal.records.push(journal.end);
                journal.end += (FRAME + contents.len()) as u64;
            }
        } else {
            journal.write(head)?;
        }
        journal.file.set_len(journal.end)?;
        Ok(journal)
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.end))?;
        self.file.write_all(bytes)?;
        self.end += bytes.len() as u64;
        Ok(())
    }

    pub fn append(&mut self, contents: &[u8]) -> io::Result<()> {
        self.records.push(self.end);
        self.write(&format::framed(contents))
    }

    /// The contents of a record, by its number.
    pub fn read(&mut self, number: usize) -> io::Result<Vec<u8>> {
        self.read_at(self.records[number])
    }

    fn read_at(&mut self, start: u64) -> io::Result<Vec<u8>> {
        let mut length = [0; 8];
        self.file.seek(SeekFrom::Start(start))?;
        self.file.read_exact(&mut length)?;
        let mut record = length.to_vec();
        let rest = u64::from_le_bytes(length).saturating_add((FRAME - length.len()) as u64);
        (&self.file).take(rest).read_to_end(&mut record)?;
        let contents = format::record(&record, 0).map_err(io::Error::other)?;
        Ok(record.split_off(contents.start))
    }

    /// Ends the file and puts it in its place.
    pub fn finish(mut self, tail: &[u8], out: &Path) -> io::Result<()> {
        self.write(tail)?;
        self.file.sync_all()?;
        fs::rename(&self.path, out)
    }
}
