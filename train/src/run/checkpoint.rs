//! A method's files. Each holds the run's own state too, so that one rename commits both.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use g2048_agents::formats::{self, Training};
use g2048_agents::ntuple::{Coherence, Network};
use g2048_agents::stored::{checkpoint_state, model_path, open_network};
use g2048_agents::{FormatError, LoadError};
use g2048_files::AtomicFile;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Amount, encoding};

/// A file of this format has one tensor of bytes. That and the run's state are both called `state`.
const FORMAT: &str = "g2048-state";
const STATE: &str = "state";

/// A file that a [`Method`](crate::Method) is to write, in one of two ways. States are stored with
/// `bincode`, so their types keep their fields and skip none.
pub struct Saving<'a> {
    pub(crate) file: &'a mut AtomicFile,
    pub(crate) training: Training,
    pub(super) done: Amount,
}

impl Saving<'_> {
    /// Writes any state, of up to 2 GiB.
    pub fn state(self, state: &impl Serialize) -> Result<(), FormatError> {
        let (bytes, header) = (encoding::to_bytes(state)?, self.header(&())?);
        let checksum = checksum(&header, &bytes);
        let fields = [("format", FORMAT.to_owned()), ("checksum", checksum), (STATE, header)];
        let fields = fields.map(|(key, value)| (key.to_owned(), value));
        let file = TensorView::new(Dtype::U8, vec![bytes.len()], &bytes)
            .and_then(|tensor| safetensors::serialize([(STATE, tensor)], Some(fields.into())));
        Ok(self.file.write_all(&file.map_err(std::io::Error::other)?)?)
    }

    /// Writes an n-tuple network, which every command then opens as a model, with its coherence
    /// counters if it has any and a state of up to a few MB, or `&()`.
    pub fn network(
        self,
        network: &Network,
        coherence: Option<&Coherence>,
        state: &impl Serialize,
    ) -> Result<(), FormatError> {
        let header = self.header(state)?;
        formats::write_checkpoint(network, coherence, &self.training, header, self.file)
    }

    /// The run's state and the method's, for the metadata `state`.
    pub(crate) fn header(&self, state: &impl Serialize) -> Result<String, FormatError> {
        encoding::to_text(self.done, state)
    }
}

/// A file that was written through [`Saving`]. Reading it also gives how far its run was.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    pub(crate) path: PathBuf,
}

impl Checkpoint {
    /// The file at a path, or the last model of a run folder.
    pub fn at(path: &Path) -> Checkpoint {
        Checkpoint { path: model_path(path) }
    }

    /// Reads what [`Saving::state`] wrote.
    pub fn state(&self, state: &mut impl DeserializeOwned) -> Result<Amount, LoadError> {
        let mut read = || {
            let file = std::fs::read(&self.path)?;
            let (header, bytes) = verified(&file)?;
            *state = encoding::from_bytes(bytes)?;
            Ok(header)
        };
        let header = read().map_err(|error| self.fault(error))?;
        self.header(Some(&header), &mut ())
    }

    /// Reads what [`Saving::network`] wrote, into a new network of the same design.
    pub fn network(
        &self,
        network: &Network,
        coherence: Option<&Coherence>,
        state: &mut impl DeserializeOwned,
    ) -> Result<Amount, LoadError> {
        let file = open_network(&self.path)?;
        let done = self.header(file.state(), state)?;
        file.load_into(network, coherence).map_err(|error| self.fault(error))?;
        Ok(done)
    }

    /// How far the run of an n-tuple network or a policy was.
    pub(crate) fn amount(&self) -> Result<Amount, LoadError> {
        self.header(checkpoint_state(&self.path)?.as_deref(), &mut ())
    }

    /// Reads what [`Saving::header`] made.
    pub(crate) fn header(
        &self,
        text: Option<&str>,
        state: &mut impl DeserializeOwned,
    ) -> Result<Amount, LoadError> {
        let done;
        (done, *state) = encoding::from_text(text).map_err(|error| self.fault(error))?;
        Ok(done)
    }

    pub(crate) fn fault(&self, cause: FormatError) -> LoadError {
        LoadError::new(&self.path, cause)
    }
}

fn checksum(header: &str, bytes: &[u8]) -> String {
    format!("crc32c:{:08x}", crc32c::crc32c_append(crc32c::crc32c(header.as_bytes()), bytes))
}

/// The run's state and the method's, in a file of [`FORMAT`].
fn verified(file: &[u8]) -> Result<(String, &[u8]), FormatError> {
    let (_, header) = SafeTensors::read_metadata(file).map_err(encoding::damaged)?;
    let mut fields: HashMap<String, String> = header.metadata().clone().unwrap_or_default();
    let mut field = |key: &str| fields.remove(key).unwrap_or_default();
    if field("format") != FORMAT {
        return Err(FormatError::Unsupported("it was saved by another method".to_owned()));
    }
    let tensor = SafeTensors::deserialize(file).and_then(|tensors| tensors.tensor(STATE));
    let (header, bytes) = (field(STATE), tensor.map_err(encoding::damaged)?.data());
    let is_whole = field("checksum") == checksum(&header, bytes);
    is_whole.then_some((header, bytes)).ok_or(FormatError::Checksum)
}
