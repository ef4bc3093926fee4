//! Models and resume checkpoints as safetensors.
//!
//! The `safetensors` crate wants every tensor as one slice in file order, which would double the
//! memory, so the format is streamed here. Tests open these files with that crate.

use std::io::{Read, Seek, SeekFrom, Write};

use crc32fast::Hasher;
use serde_json::{Map, Value, json};

use super::description::{Fields, HEADER_LIMIT, check_version, describe, field, interpret};
use super::numbers::{bytes, read_table, write_table};
use super::{FormatError, Training, damaged, stored_tables};
use crate::ntuple::{Coherence, Design, Network, PlainTable};

const FORMAT: &str = "g2048-ntuple";
const VERSION: u32 = 1;
/// Eight hex digits follow: the CRC-32 of the whole file, with those digits read as zeros.
const CHECKSUM_FIELD: &[u8] = b"\"checksum\":\"crc32:";

/// The tensors of a file, and their total bytes.
fn tensors(design: &Design, stages: usize, with_counters: bool) -> (Map<String, Value>, u64) {
    let lengths: Vec<u64> = design.tuples.table_lengths().collect();
    let (mut tensors, mut end) = (Map::new(), 0);
    let mut add = |name: String, shape: &[u64]| {
        let start = end;
        end += 4 * shape.iter().product::<u64>();
        tensors.insert(name, json!({"dtype": "F32", "shape": shape, "data_offsets": [start, end]}));
    };
    for (stage, tuple) in stored_tables(design, stages) {
        add(format!("stage{stage}.tuple{tuple}"), &[lengths[tuple]]);
        if with_counters {
            add(format!("stage{stage}.tuple{tuple}.coherence"), &[lengths[tuple], 2]);
        }
    }
    (tensors, end)
}

fn checksum_digits(header: &[u8]) -> Option<std::ops::Range<usize>> {
    let start = header.windows(CHECKSUM_FIELD.len()).position(|window| window == CHECKSUM_FIELD)?;
    Some(start + CHECKSUM_FIELD.len()..start + CHECKSUM_FIELD.len() + 8)
        .filter(|digits| digits.end <= header.len())
}

#[cfg(not(target_family = "wasm"))]
pub fn write(
    network: &Network,
    training: &Training,
    out: impl Write + Seek,
) -> Result<(), FormatError> {
    write_all(network, None, describe(&network.open_design(), training), out)
}

/// Writes a model with the counters and the trainer's state, so that one rename commits them all.
pub fn write_checkpoint(
    network: &Network,
    coherence: Option<&Coherence>,
    training: &Training,
    state: String,
    out: impl Write + Seek,
) -> Result<(), FormatError> {
    let mut fields = describe(&network.open_design(), training);
    fields.insert("state".to_owned(), state);
    write_all(network, coherence, fields, out)
}

fn write_all(
    network: &Network,
    coherence: Option<&Coherence>,
    mut fields: Fields,
    mut out: impl Write + Seek,
) -> Result<(), FormatError> {
    let own =
        [("format", FORMAT), ("version", &VERSION.to_string()), ("checksum", "crc32:00000000")];
    fields.extend(own.map(|(key, value)| (key.to_owned(), value.to_owned())));
    let (mut object, _) = tensors(network.design(), network.open_stages(), coherence.is_some());
    object.insert("__metadata__".to_owned(), json!(fields));
    let mut text = Value::Object(object).to_string().into_bytes();
    text.resize(text.len().next_multiple_of(8), b' ');
    let header = [&(text.len() as u64).to_le_bytes()[..], &text].concat();

    let mut checksum = Hasher::new();
    checksum.update(&header);
    out.write_all(&header)?;
    for (stage, tuple) in stored_tables(network.design(), network.open_stages()) {
        write_table(&network.table(stage, tuple), &mut out, |chunk| checksum.update(chunk))?;
        if let Some(coherence) = coherence {
            write_table(&coherence.table(network, stage, tuple), &mut out, |chunk| {
                checksum.update(chunk)
            })?;
        }
    }
    let digits = checksum_digits(&header).expect("the field was just written");
    out.seek(SeekFrom::Start(digits.start as u64))?;
    Ok(write!(out, "{:08x}", checksum.finalize())?)
}

pub struct Body {
    pub state: Option<String>,
    has_counters: bool,
    stored: Vec<u8>,
    checksum: Hasher,
    finite: bool,
}

pub fn open(
    reader: &mut impl Read,
    length: u64,
) -> Result<(Design, Training, super::Body), FormatError> {
    let prefix = bytes(reader)?;
    let declared = u64::from_le_bytes(prefix);
    if declared > HEADER_LIMIT {
        return Err(FormatError::TooLarge { what: "header", declared, limit: HEADER_LIMIT });
    }
    let data = length.checked_sub(8 + declared).ok_or(FormatError::CutShort)?;
    let mut header = prefix.to_vec();
    header.resize(8 + declared as usize, 0);
    reader.read_exact(&mut header[8..])?;

    let mut object: Map<String, Value> = serde_json::from_slice(&header[8..]).map_err(damaged)?;
    let metadata = object.remove("__metadata__").ok_or(FormatError::Unknown)?;
    let mut fields: Fields = serde_json::from_value(metadata).map_err(damaged)?;
    if fields.get("format").is_none_or(|format| format != FORMAT) {
        return Err(FormatError::Unknown);
    }
    check_version("format", field(&fields, "version")?, VERSION)?;
    let (design, training) = interpret(&fields)?;
    let has_counters = object.contains_key("stage0.tuple0.coherence");
    let (expected, total) = tensors(&design, design.stages.len() + 1, has_counters);
    if object != expected {
        return Err(damaged("its tensors do not match its tuples"));
    }
    if data != total {
        return Err(if data < total {
            FormatError::CutShort
        } else {
            damaged("it goes on past its last table")
        });
    }

    let digits = checksum_digits(&header).ok_or_else(|| damaged("its checksum is missing"))?;
    let stored = header[digits.clone()].to_vec();
    header[digits].fill(b'0');
    let mut checksum = Hasher::new();
    checksum.update(&header);
    let body = Body { state: fields.remove("state"), has_counters, stored, checksum, finite: true };
    Ok((design, training, super::Body::Safetensors(body)))
}

impl Body {
    pub fn read(
        &mut self,
        reader: &mut impl Read,
        table: &PlainTable<1>,
        counters: Option<&PlainTable<2>>,
    ) -> Result<(), FormatError> {
        self.finite &=
            read_table(Some(table), table.len(), reader, |chunk| self.checksum.update(chunk))?;
        if self.has_counters {
            self.finite &=
                read_table(counters, table.len(), reader, |chunk| self.checksum.update(chunk))?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), FormatError> {
        if format!("{:08x}", self.checksum.finalize()).as_bytes() != self.stored {
            return Err(FormatError::Checksum);
        }
        self.finite.then_some(()).ok_or_else(|| damaged("some weights are not finite"))
    }
}
