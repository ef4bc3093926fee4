//! The one loader: from a path to a network, a policy or an exact table.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use crate::compact::CompactNetwork;
use crate::formats::{Format, FormatError, NetworkFile, PolicyFile, Training};
use crate::ntuple::Network;
use crate::solver::{self, ExactTable, TableError};

/// The model that a run folder stands for: its latest.
pub const RUN_MODEL: &str = "model.safetensors";

/// A model file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct LoadError {
    path: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("there is no such file")]
    Missing,
    #[error("it is not a regular file")]
    Special,
    #[error("it is an exact table, and an n-tuple network is needed")]
    NoNetwork,
    #[error("it is not a neural policy, and one is needed")]
    NoPolicy,
    #[error(transparent)]
    Network(#[from] FormatError),
    #[error(transparent)]
    Table(#[from] TableError),
}

impl LoadError {
    /// A fault in the network file at `path`.
    #[doc(hidden)]
    pub fn new(path: &Path, cause: FormatError) -> LoadError {
        LoadError { path: path.to_owned(), cause: cause.into() }
    }
}

/// What a model file holds.
pub enum Stored {
    /// An n-tuple network, how it was made, and the format that it was in.
    Network(Box<Network>, Training, Format),
    /// A hint model, and how it was made.
    Compact(Box<CompactNetwork>, Training),
    /// A neural policy.
    Policy(Box<PolicyFile>),
    /// A solved board.
    Exact(ExactTable),
}

/// The file that a path to a model or a run folder means.
pub fn model_path(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(RUN_MODEL) } else { path.to_owned() }
}

fn with_file<T>(
    path: &Path,
    read: impl FnOnce(BufReader<File>, u64) -> Result<T, Cause>,
) -> Result<T, LoadError> {
    let path = model_path(path);
    let result = match path.metadata() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Err(Cause::Missing),
        // Opening a pipe would wait for a writer.
        Ok(metadata) if !metadata.is_file() => Err(Cause::Special),
        found => found
            .and_then(|metadata| Ok((File::open(&path)?, metadata.len())))
            .map_err(|error| Cause::Network(error.into()))
            .and_then(|(file, length)| read(BufReader::new(file), length)),
    };
    result.map_err(|cause| LoadError { path, cause })
}

fn is_exact(reader: &mut impl BufRead) -> Result<bool, FormatError> {
    Ok(reader.fill_buf()?.starts_with(solver::MAGIC))
}

/// Reads a network file's header.
pub fn open_network(path: &Path) -> Result<NetworkFile<BufReader<File>>, LoadError> {
    with_file(path, |mut reader, _| {
        if is_exact(&mut reader)? { Err(Cause::NoNetwork) } else { Ok(NetworkFile::open(reader)?) }
    })
}

/// Reads and verifies a neural policy.
pub fn load_policy(path: &Path) -> Result<PolicyFile, LoadError> {
    match load(path)? {
        Stored::Policy(file) => Ok(*file),
        _ => Err(LoadError { path: model_path(path), cause: Cause::NoPolicy }),
    }
}

/// The trainer's own state in a checkpoint of either kind.
pub fn checkpoint_state(path: &Path) -> Result<Option<String>, LoadError> {
    with_file(path, |mut reader, length| {
        if PolicyFile::is_in(&mut reader, length)? {
            return Ok(PolicyFile::read(reader, length)?.resume.map(|resume| resume.state));
        }
        Ok(NetworkFile::open(reader)?.state().map(str::to_owned))
    })
}

/// Reads and verifies a whole model file, of any kind.
pub fn load(path: &Path) -> Result<Stored, LoadError> {
    with_file(path, |mut reader, length| {
        if is_exact(&mut reader)? {
            return Ok(Stored::Exact(ExactTable::read(reader, length)?));
        }
        if PolicyFile::is_in(&mut reader, length)? {
            return Ok(Stored::Policy(Box::new(PolicyFile::read(reader, length)?)));
        }
        let file = NetworkFile::open(reader)?;
        let (training, format) = (file.training.clone(), file.format());
        Ok(match file.into_compact() {
            Ok(network) => Stored::Compact(network, training),
            Err(file) => Stored::Network(Box::new(file.load()?), training, format),
        })
    })
}
