//! Network files: safetensors, `.hint` and TDL2048's `.w`. All of them stream, and none needs a file
//! system.
//!
//! ```
//! use std::io::Cursor;
//!
//! use g2048_agents::formats::{self, Format, NetworkFile, Training};
//! use g2048_agents::ntuple::{Design, Network, preset};
//!
//! let network = Network::new(Design::new(preset("lines", "3x3".parse()?)?))?;
//! let mut file = Cursor::new(Vec::new());
//! formats::write(Format::Safetensors, &network, &Training::default(), &mut file)?;
//! assert_eq!(NetworkFile::open(file)?.load()?.design(), network.design());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod description;
mod header;
mod hint;
mod numbers;
mod policy;
mod safetensors;
mod tdl2048;

use std::io::{self, Read, Seek, SeekFrom};

pub use description::Training;
use g2048_tables::MemoryError;
#[cfg(not(target_family = "wasm"))]
pub use hint::{
    paths::hint_without_paths,
    shrink::{ShrinkError, shrunk},
    write_hint,
};
pub use policy::{PolicyFile, Resume};
pub use safetensors::write_checkpoint;

use crate::compact::CompactNetwork;
use crate::ntuple::{Coherence, Design, Network};

/// A kind of network file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Exact weights, which NumPy and PyTorch open.
    Safetensors,
    /// Quantised and compressed, for download.
    Hint,
    /// TDL2048's `.w`.
    Tdl2048,
}

impl Format {
    /// `safetensors`, `hint` or `tdl2048`.
    pub fn name(self) -> &'static str {
        match self {
            Format::Safetensors => "safetensors",
            Format::Hint => "hint",
            Format::Tdl2048 => "tdl2048",
        }
    }

    /// Refuses an [ablated](Design::is_ablated) network, unless this format holds one.
    pub fn admit(self, design: &Design) -> Result<(), FormatError> {
        if self == Format::Safetensors || !design.is_ablated() {
            return Ok(());
        }
        Err(FormatError::Unsupported(format!(
            "the {} format holds no network with its own `values`, `reward`, `death_penalty`, \
             `symmetry` or `features`; safetensors does",
            self.name()
        )))
    }
}

impl std::str::FromStr for Format {
    type Err = String;

    fn from_str(text: &str) -> Result<Format, String> {
        let all = [Format::Hint, Format::Safetensors, Format::Tdl2048];
        g2048_env::named(text, &all.map(|format| (format.name(), format)))
    }
}

/// A network file that cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum FormatError {
    #[error("the file is empty")]
    Empty,
    #[error("the file is cut short")]
    CutShort,
    #[error("the file is damaged: its checksum does not match")]
    Checksum,
    #[error("the file is damaged: {0}")]
    Damaged(String),
    #[error("the file is not a g2048 model, or its start is damaged")]
    Unknown,
    #[error(
        "the file has {what} version {found}, newer than the {known} that this release reads; upgrade g2048"
    )]
    Newer { what: &'static str, found: u32, known: u32 },
    #[error("the file declares {declared} bytes of {what}, above the limit of {limit}")]
    TooLarge { what: &'static str, declared: u64, limit: u64 },
    #[error("{0}")]
    Unsupported(String),
    #[error(transparent)]
    Memory(#[from] MemoryError),
    #[error(transparent)]
    Io(io::Error),
}

impl From<io::Error> for FormatError {
    fn from(error: io::Error) -> FormatError {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => FormatError::CutShort,
            _ => FormatError::Io(error),
        }
    }
}

fn damaged(cause: impl ToString) -> FormatError {
    FormatError::Damaged(cause.to_string())
}

enum Body {
    Safetensors(safetensors::Body),
    Hint(hint::Body),
    Tdl2048(tdl2048::Body),
}

/// Where a network file is read from, when that may be a file or memory.
pub trait Source: Read + Seek {}

impl<R: Read + Seek> Source for R {}

/// A network file whose header has been read, and whose tables have not.
pub struct NetworkFile<R> {
    /// The stored network's design.
    pub design: Design,
    /// How it was made.
    pub training: Training,
    reader: R,
    body: Body,
}

impl<R: Read + Seek> NetworkFile<R> {
    /// Tells the format from the contents, and checks the header against the file's length.
    pub fn open(mut reader: R) -> Result<NetworkFile<R>, FormatError> {
        let length = reader.seek(SeekFrom::End(0))?;
        if length == 0 {
            return Err(FormatError::Empty);
        }
        reader.rewind()?;
        let start: [u8; 9] = numbers::bytes(&mut reader)?;
        reader.rewind()?;
        let (design, training, body) = if start.starts_with(hint::MAGIC) {
            hint::open(&mut reader, length)?
        } else if start[8] == b'{' && start[5..8] == [0; 3] {
            safetensors::open(&mut reader, length)?
        } else if start[0] == 0 && start[5] == tdl2048::TABLE_CODE {
            tdl2048::open(&mut reader, length)?
        } else if start.starts_with(b"\xFD7zXZ") {
            // TDL2048's own networks are published like this.
            return Err(FormatError::Unsupported("it is packed with xz: unpack it first".into()));
        } else {
            return Err(FormatError::Unknown);
        };
        Ok(NetworkFile { design, training, reader, body })
    }

    /// The file's format.
    pub fn format(&self) -> Format {
        match self.body {
            Body::Safetensors(_) => Format::Safetensors,
            Body::Hint(_) => Format::Hint,
            Body::Tdl2048(_) => Format::Tdl2048,
        }
    }

    /// The trainer's own state, if this is a checkpoint.
    pub fn state(&self) -> Option<&str> {
        match &self.body {
            Body::Safetensors(body) => body.state.as_deref(),
            _ => None,
        }
    }

    /// The network in its compact form, if the file has one, or else the file again.
    pub fn into_compact(self) -> Result<Box<CompactNetwork>, Box<NetworkFile<R>>> {
        match self.body {
            Body::Hint(hint::Body::Current(network, _)) => Ok(network),
            _ => Err(Box::new(self)),
        }
    }

    /// Reads the tables.
    pub fn load(self) -> Result<Network, FormatError> {
        let network = Network::new(self.design.clone())?;
        self.load_into(&network, None)?;
        Ok(network)
    }

    /// Whether it holds a [row network](CompactNetwork::rows), which [`NetworkFile::load`] leaves out.
    pub fn has_rows(&self) -> bool {
        matches!(&self.body, Body::Hint(hint::Body::Current(network, _)) if network.rows().is_some())
    }

    /// Checks that [`NetworkFile::load_into`] takes a network of this design.
    pub fn check_fit(&self, wanted: &Design) -> Result<(), FormatError> {
        self.places(wanted).map(drop)
    }

    /// Which of the wanted stages each stored one is, and likewise the tables of a stage.
    fn places(&self, wanted: &Design) -> Result<[Vec<usize>; 2], FormatError> {
        let stored = &self.design;
        let refuse = |cause: String| Err(FormatError::Unsupported(cause));
        if stored.rules.size() != wanted.rules.size() {
            return refuse(format!(
                "the model is for a {} board, not {}",
                stored.rules.size(),
                wanted.rules.size()
            ));
        }
        if !wanted.tuples.cells().starts_with(stored.tuples.cells()) {
            return refuse(format!(
                "the model is another network, with the tuples {:?}",
                stored.tuples.cells()
            ));
        }
        if (&stored.ranks, stored.goal) != (&wanted.ranks, wanted.goal) {
            return refuse(
                "the model is another network, with another rank mapping or goal".to_owned(),
            );
        }
        let names = wanted.tuples.table_names();
        let place = |name: &String| names.iter().position(|other| other == name);
        let tables: Option<Vec<usize>> = stored.tuples.table_names().iter().map(place).collect();
        let kind = |design: &Design| (design.value_kind, design.tuples.is_symmetric());
        let Some(tables) = tables.filter(|_| kind(stored) == kind(wanted)) else {
            return refuse(
                "the model is another network, with other `values`, `symmetry` or `features`"
                    .to_owned(),
            );
        };
        let mut stages = vec![0];
        for threshold in &stored.stages {
            match wanted.stages.iter().position(|other| other == threshold) {
                Some(earlier) => stages.push(earlier + 1),
                None => {
                    return refuse(format!(
                        "the model is another network, with a stage at {threshold}"
                    ));
                }
            }
        }
        Ok([stages, tables])
    }

    /// Reads the tables into a new network, which may have further tuples and further stages. A
    /// checkpoint's counters go to `coherence`.
    pub fn load_into(
        mut self,
        network: &Network,
        coherence: Option<&Coherence>,
    ) -> Result<(), FormatError> {
        let [stages, tables] = self.places(network.design())?;
        for (number, stage) in stages.into_iter().enumerate() {
            while network.open_stages() <= stage {
                network.promote();
            }
            for &tuple in &tables {
                let table = network.table(stage, tuple);
                let counters = coherence.map(|coherence| coherence.table(network, stage, tuple));
                match &mut self.body {
                    Body::Safetensors(body) => {
                        body.read(&mut self.reader, &table, counters.as_ref())?
                    }
                    Body::Hint(body) => body.read(&table, number > 0)?,
                    Body::Tdl2048(body) => body.read(&mut self.reader, tuple, &table)?,
                }
            }
        }
        match self.body {
            Body::Safetensors(body) => body.finish(),
            Body::Hint(body) => body.finish(),
            Body::Tdl2048(_) => Ok(()),
        }
    }
}

/// Writes a network's open stages.
#[cfg(not(target_family = "wasm"))]
pub fn write(
    format: Format,
    network: &Network,
    training: &Training,
    out: impl io::Write + Seek,
) -> Result<(), FormatError> {
    format.admit(network.design())?;
    match format {
        Format::Safetensors => safetensors::write(network, training, out),
        Format::Hint => {
            use crate::compact::{USUAL_NODES, quantised};
            write_hint(&quantised(network, USUAL_NODES), training, out).map(drop)
        }
        Format::Tdl2048 => tdl2048::write(network, out),
    }
}

/// The stage and tuple of every table that a file holds, in the order in which it holds them.
fn stored_tables(design: &Design, stages: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
    let tuples = design.tuples.table_lengths().count();
    (0..stages).flat_map(move |stage| (0..tuples).map(move |tuple| (stage, tuple)))
}
