//! `.hint`: a network pruned, quantised and compressed for download.
//!
//! ```text
//! magic, u32 version, u32 header length, u64 payload length, header (JSON), payload (zstd), u32 CRC-32
//! ```
//!
//! The payload may end with the whole file of a row network.

mod first_version;
#[cfg(not(target_family = "wasm"))]
pub mod paths;
mod payload;
#[cfg(not(target_family = "wasm"))]
pub mod shrink;
mod varints;

use std::io::Read;

use self::varints::Varints;
use super::description::{Fields, HEADER_LIMIT, check_version, field, field_or, interpret};
use super::numbers::bytes;
use super::{FormatError, Training, damaged};
use crate::compact::CompactNetwork;
use crate::ntuple::{Design, PlainTable};

pub const MAGIC: &[u8; 8] = b"g2048hnt";
const VERSION: u32 = 3;
/// The most bytes that the tables may unpack to, and that the file may take.
const UNPACKED_LIMIT: u64 = 1 << 30;
/// What a kept weight counts towards that limit.
const BYTES_PER_WEIGHT: u64 = 4;

fn check_limit(what: &'static str, declared: u64, limit: u64) -> Result<(), FormatError> {
    if declared > limit { Err(FormatError::TooLarge { what, declared, limit }) } else { Ok(()) }
}

/// Writes a `.hint` file, and returns its length. Local paths are left out of the config.
#[cfg(not(target_family = "wasm"))]
pub fn write_hint(
    network: &CompactNetwork,
    training: &Training,
    out: impl std::io::Write,
) -> Result<u64, FormatError> {
    use serde_json::json;

    if BYTES_PER_WEIGHT * network.kept() > UNPACKED_LIMIT {
        return Err(FormatError::Unsupported(format!(
            "a .hint holds at most {} weights, and this network has {}: give the setting `max_size`",
            UNPACKED_LIMIT / BYTES_PER_WEIGHT,
            network.kept()
        )));
    }
    let payload = payload::pack(&network.levels)?;
    let mut fields = super::description::describe(network.design(), training);
    let own = [
        ("step", json!(network.step)),
        ("kept", json!(network.kept())),
        ("nodes", json!(network.nodes())),
    ];
    fields.extend(own.map(|(key, value)| (key.to_owned(), value.to_string())));
    let calibration = network.calibration().map(|fitted| serde_json::to_string(&**fitted));
    fields
        .extend(calibration.transpose().map_err(damaged)?.map(|text| ("calibration".into(), text)));
    fields.insert("config".to_owned(), paths::config_without_paths(&training.config));
    let mut parts = Parts { version: VERSION, fields, payload };
    if let Some(rows) = network.rows_file() {
        parts.put_rows(rows)?;
    }
    parts.write(out)
}

/// A whole file whose checksum is right.
struct Parts {
    version: u32,
    fields: Fields,
    payload: Vec<u8>,
}

#[cfg(not(target_family = "wasm"))]
impl Parts {
    fn put_rows(&mut self, file: &[u8]) -> Result<(), FormatError> {
        let rows = paths::hint_without_paths(file)?;
        self.fields.insert("rows".to_owned(), rows.len().to_string());
        self.payload.extend(rows);
        Ok(())
    }

    fn write(&self, mut out: impl std::io::Write) -> Result<u64, FormatError> {
        let Parts { version, fields, payload } = self;
        let header = serde_json::json!(fields).to_string();
        let lengths =
            [&(header.len() as u32).to_le_bytes()[..], &(payload.len() as u64).to_le_bytes()]
                .concat();
        let (mut checksum, mut length) = (crc32fast::Hasher::new(), 4);
        for part in [&MAGIC[..], &version.to_le_bytes(), &lengths, header.as_bytes(), payload] {
            checksum.update(part);
            out.write_all(part)?;
            length += part.len() as u64;
        }
        out.write_all(&checksum.finalize().to_le_bytes())?;
        Ok(length)
    }
}

impl Parts {
    fn read(reader: &mut impl Read, length: u64) -> Result<Parts, FormatError> {
        let prefix: [u8; 24] = bytes(reader)?;
        let mut numbers = &prefix[MAGIC.len()..];
        let version = u32::from_le_bytes(bytes(&mut numbers)?);
        check_version("format", version, VERSION)?;
        let header_length = u64::from(u32::from_le_bytes(bytes(&mut numbers)?));
        let payload_length = u64::from_le_bytes(bytes(&mut numbers)?);
        check_limit("header", header_length, HEADER_LIMIT)?;
        check_limit("compressed tables", payload_length, UNPACKED_LIMIT)?;
        let total = prefix.len() as u64 + header_length + payload_length + 4;
        if length != total {
            return Err(if length < total {
                FormatError::CutShort
            } else {
                damaged("it goes on past its checksum")
            });
        }

        let mut checksum = crc32fast::Hasher::new();
        checksum.update(&prefix);
        let [mut header, mut payload] =
            [header_length, payload_length].map(|length| vec![0; length as usize]);
        for part in [&mut header, &mut payload] {
            reader.read_exact(part)?;
            checksum.update(part);
        }
        if checksum.finalize() != u32::from_le_bytes(bytes(reader)?) {
            return Err(FormatError::Checksum);
        }
        Ok(Parts { version, fields: serde_json::from_slice(&header).map_err(damaged)?, payload })
    }

    /// Takes the file of the row network, if there is one, off the payload.
    fn take_rows(&mut self) -> Result<Option<Vec<u8>>, FormatError> {
        if !self.fields.contains_key("rows") {
            return Ok(None);
        }
        let start = self.payload.len().checked_sub(field(&self.fields, "rows")?);
        Ok(Some(self.payload.split_off(start.ok_or(FormatError::CutShort)?)))
    }

    fn compact(mut self, design: Design) -> Result<CompactNetwork, FormatError> {
        super::Format::Hint.admit(&design)?;
        let (kept, step): (u64, f32) = (field(&self.fields, "kept")?, field(&self.fields, "step")?);
        check_limit("tables", kept.saturating_mul(BYTES_PER_WEIGHT), UNPACKED_LIMIT)?;
        if !(step * i32::MAX as f32).is_finite() {
            return Err(damaged("its weights are not finite"));
        }
        let rows = self.take_rows()?;
        let levels = payload::unpack(Varints::new(self.payload)?, design.weights(), kept)?;
        let network = CompactNetwork::new(design, levels, step, field(&self.fields, "nodes")?);
        let network = network.with_calibration(field_or(&self.fields, "calibration", None)?);
        rows.into_iter().try_fold(network, CompactNetwork::with_rows)
    }
}

impl CompactNetwork {
    /// The same with a [row network](CompactNetwork::rows), from a `.hint` file that has none itself.
    pub fn with_rows(mut self, file: Vec<u8>) -> Result<CompactNetwork, FormatError> {
        let refuse =
            |cause: &str| Err(FormatError::Unsupported(format!("the row network {cause}")));
        let mut source = &file[..];
        let parts = Parts::read(&mut source, file.len() as u64);
        if parts.is_ok_and(|parts| parts.fields.contains_key("rows")) {
            return refuse("has a row network of its own");
        }
        let rows = CompactNetwork::read(&file)?;
        let game = |network: &CompactNetwork| (network.design().rules, network.design().goal);
        if game(&rows) != game(&self) {
            return refuse("is for another board, other new tiles or another goal");
        }
        self.rows = Some((rows.into(), file));
        Ok(self)
    }

    /// Reads a `.hint` file of the current version, without the code for any other format.
    pub fn read(file: &[u8]) -> Result<CompactNetwork, FormatError> {
        CompactNetwork::read_with_training(file).map(|(network, _)| network)
    }

    pub(crate) fn read_with_training(
        mut file: &[u8],
    ) -> Result<(CompactNetwork, Training), FormatError> {
        if file.is_empty() {
            return Err(FormatError::Empty);
        }
        if file.iter().zip(MAGIC).any(|(found, expected)| found != expected) {
            return Err(FormatError::Unknown);
        }
        let length = file.len() as u64;
        let parts = Parts::read(&mut file, length)?;
        if parts.version == 1 {
            return Err(FormatError::Unsupported(format!(
                "the file has the older format version {}: convert it with `g2048 export OLD --out NEW.hint`",
                parts.version
            )));
        }
        let (design, training) = interpret(&parts.fields)?;
        Ok((parts.compact(design)?, training))
    }
}

pub enum Body {
    First(first_version::Tables),
    /// The network, and the place where its next table starts.
    Current(Box<CompactNetwork>, usize),
}

pub fn open(
    reader: &mut impl Read,
    length: u64,
) -> Result<(Design, Training, super::Body), FormatError> {
    let parts = Parts::read(reader, length)?;
    let (design, training) = interpret(&parts.fields)?;
    let body = if parts.version == 1 {
        check_limit("tables", BYTES_PER_WEIGHT * design.weights(), UNPACKED_LIMIT)?;
        let step = field(&parts.fields, "step")?;
        Body::First(first_version::Tables { step, numbers: Varints::new(parts.payload)? })
    } else {
        Body::Current(Box::new(parts.compact(design.clone())?), 0)
    };
    Ok((design, training, super::Body::Hint(body)))
}

impl Body {
    /// Unpacks the next table. `in_use` says that it does not hold zeros yet.
    pub fn read(&mut self, table: &PlainTable<1>, in_use: bool) -> Result<(), FormatError> {
        match self {
            Body::First(tables) => tables.read(table, in_use),
            Body::Current(network, start) => {
                table.fill_by_index(|place| {
                    [network.levels.get(*start + place) as f32 * network.step]
                });
                *start += table.len();
                Ok(())
            }
        }
    }

    pub fn finish(self) -> Result<(), FormatError> {
        match self {
            Body::First(tables) => tables.numbers.finish(),
            Body::Current(..) => Ok(()),
        }
    }
}
