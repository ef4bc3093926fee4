//! Writes a network in another format.

use std::io::{self, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use g2048_agents::Format;
use g2048_agents::formats::{self, FormatError};
use g2048_agents::ntuple::folded;
use g2048_agents::stored::{self, LoadError, Stored};
use g2048_eval::files::AtomicFile;
use serde::Serialize;

/// An export that did not happen. Whatever was at the destination is still there.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum ExportError {
    #[error("{}: the ending names no format: use .safetensors, .hint or .w, or give --format", .0.display())]
    NoFormat(PathBuf),
    #[error("{}: the export would replace the model that it is made from", .0.display())]
    SameFile(PathBuf),
    #[error("{}: only n-tuple networks can be exported, and this is an exact table", .0.display())]
    NoNetwork(PathBuf),
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Destination(io::Error),
    #[error("{}: {cause}", path.display())]
    Unsupported { path: PathBuf, cause: String },
    #[error(transparent)]
    Write(#[from] FormatError),
}

/// What was written. It serialises to the JSON of `g2048 export`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Exported {
    /// The file.
    pub out: String,
    /// Its format's name.
    pub format: &'static str,
    /// Its size.
    pub bytes: u64,
}

/// Writes the model or run folder at `model` to `out`, with redundant tuples summed into the others.
/// Without a format, the file's ending decides.
pub fn export(model: &Path, out: &Path, format: Option<Format>) -> Result<Exported, ExportError> {
    let ending = out.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let format = match (format, ending.as_str()) {
        (Some(format), _) => format,
        (None, "safetensors") => Format::Safetensors,
        (None, "hint") => Format::Hint,
        (None, "w") => Format::Tdl2048,
        _ => return Err(ExportError::NoFormat(out.to_owned())),
    };
    if out
        .canonicalize()
        .is_ok_and(|out| stored::model_path(model).canonicalize().is_ok_and(|model| model == out))
    {
        return Err(ExportError::SameFile(out.to_owned()));
    }
    let mut file = AtomicFile::create(out).map_err(ExportError::Destination)?;
    // A pipe cannot seek, and would otherwise be found out only after the work.
    file.stream_position().map_err(ExportError::Destination)?;
    let Stored::Network(network, training, _) = stored::load(model)? else {
        return Err(ExportError::NoNetwork(model.to_owned()));
    };
    let network = folded(*network).map_err(FormatError::from)?;
    match formats::write(format, &network, &training, &mut file) {
        Err(FormatError::Unsupported(cause)) => {
            return Err(ExportError::Unsupported { path: model.to_owned(), cause });
        }
        written => written?,
    }
    let bytes = file.seek(SeekFrom::End(0)).map_err(FormatError::from)?;
    file.commit().map_err(FormatError::from)?;
    Ok(Exported { out: out.display().to_string(), format: format.name(), bytes })
}
