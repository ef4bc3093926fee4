//! The one loader: from a path or from bytes to a network, a policy or a table.
//!
//! ```
//! use g2048_agents::stored::{self, Stored};
//!
//! let (_, file) = g2048_models::HINTS[0];
//! let Stored::Compact(network, _) = stored::from_bytes(file)? else { panic!("it is a hint model") };
//! assert_eq!(network.design().rules.size().to_string(), "3x3");
//! # Ok::<(), g2048_agents::LoadError>(())
//! ```

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::{Path, PathBuf};

use g2048_tables::{Endgames, ExactTable, PatternTable, TableError};

use crate::compact::CompactNetwork;
use crate::formats::{Format, FormatError, NetworkFile, PolicyFile, Source, Training};
use crate::ntuple::Network;

/// The model file that a folder stands for.
pub const RUN_MODEL: &str = "model.safetensors";

/// A model file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.as_deref().unwrap_or(Path::new("the model's bytes")).display())]
pub struct LoadError {
    path: Option<PathBuf>,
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
    pub fn new(path: &Path, cause: FormatError) -> LoadError {
        LoadError { path: Some(path.to_owned()), cause: cause.into() }
    }
}

/// What a model file holds.
#[non_exhaustive]
pub enum Stored {
    /// An n-tuple network, how it was made, and the format that it was in.
    Network(Box<Network>, Training, Format),
    /// A hint model, and how it was made.
    Compact(Box<CompactNetwork>, Training),
    /// A neural policy.
    Policy(Box<PolicyFile>),
    /// A solved board.
    Exact(ExactTable),
    /// One solved endgame, or several that were distilled. See [`Endgames::verify`].
    Endgames(Endgames),
}

/// The file that a path to a model or to its folder means.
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
    result.map_err(|cause| LoadError { path: Some(path), cause })
}

fn starts_with(reader: &mut impl BufRead, magic: &[u8]) -> Result<bool, FormatError> {
    Ok(reader.fill_buf()?.starts_with(magic))
}

/// Reads a network file's header.
pub fn open_network(path: &Path) -> Result<NetworkFile<Box<dyn Source>>, LoadError> {
    with_file(path, |mut reader, _| {
        for magic in [&g2048_tables::MAGIC[..], PatternTable::MAGIC, Endgames::MAGIC] {
            if starts_with(&mut reader, magic)? {
                return Err(Cause::NoNetwork);
            }
        }
        Ok(NetworkFile::open(Box::new(reader) as Box<dyn Source>)?)
    })
}

/// Reads and verifies a neural policy.
pub fn load_policy(path: &Path) -> Result<PolicyFile, LoadError> {
    match load(path)? {
        Stored::Policy(file) => Ok(*file),
        _ => Err(LoadError { path: Some(model_path(path)), cause: Cause::NoPolicy }),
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

/// Reads and verifies a model file of any kind. A pattern table is only mapped into memory.
pub fn load(path: &Path) -> Result<Stored, LoadError> {
    with_file(path, |mut reader, length| {
        #[cfg(not(target_family = "wasm"))]
        if starts_with(&mut reader, PatternTable::MAGIC)? {
            let table = PatternTable::open(&model_path(path))?;
            return Ok(Stored::Endgames(Endgames::of(table, &path.display().to_string())));
        }
        Ok(match read(&mut reader, length)? {
            Stored::Endgames(tables) => Stored::Endgames(tables.named(&path.display().to_string())),
            model => model,
        })
    })
}

/// The same for a file's contents.
pub fn from_bytes(file: &[u8]) -> Result<Stored, LoadError> {
    read(Cursor::new(file), file.len() as u64).map_err(|cause| LoadError { path: None, cause })
}

fn read(mut reader: impl BufRead + Seek, length: u64) -> Result<Stored, Cause> {
    if starts_with(&mut reader, g2048_tables::MAGIC)? {
        return Ok(Stored::Exact(ExactTable::read(reader, length)?));
    }
    let is_pattern = starts_with(&mut reader, PatternTable::MAGIC)?;
    if is_pattern || starts_with(&mut reader, Endgames::MAGIC)? {
        let mut file = Vec::new();
        reader.read_to_end(&mut file).map_err(TableError::Io)?;
        return Ok(Stored::Endgames(match is_pattern {
            true => Endgames::of(PatternTable::from_bytes(file)?, "the table's bytes"),
            false => Endgames::read(&file)?,
        }));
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
}
