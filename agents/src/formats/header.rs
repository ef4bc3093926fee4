//! The header of a safetensors file, with the checksum that g2048 keeps in it.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use crc32fast::Hasher;
use serde_json::{Map, Value, json};

use super::description::{Fields, HEADER_LIMIT};
use super::numbers::bytes;
use super::{FormatError, damaged};

/// Eight hex digits follow: the CRC-32 of the whole file, with those digits read as zeros.
const CHECKSUM_FIELD: &[u8] = b"\"checksum\":\"crc32:";

/// `f32` tensors, one after another.
#[derive(Default)]
pub struct Layout {
    tensors: Map<String, Value>,
    bytes: u64,
}

impl Layout {
    pub fn add(&mut self, name: String, shape: &[u64]) {
        let offsets = [self.bytes, self.bytes + 4 * shape.iter().product::<u64>()];
        self.tensors.insert(name, json!({"dtype": "F32", "shape": shape, "data_offsets": offsets}));
        self.bytes = offsets[1];
    }
}

/// The checksum of a file so far. The tensors' bytes are added as they pass.
pub struct Checksum {
    hasher: Hasher,
    place: u64,
    stored: Vec<u8>,
}

impl Checksum {
    fn after(mut header: Vec<u8>) -> Option<Checksum> {
        let digits = checksum_digits(&header)?;
        let (place, stored) = (digits.start as u64, header[digits.clone()].to_vec());
        header[digits].fill(b'0');
        let mut hasher = Hasher::new();
        hasher.update(&header);
        Some(Checksum { hasher, place, stored })
    }

    pub fn update(&mut self, bytes: &[u8]) {
        self.hasher.update(bytes);
    }

    /// Goes back to the header, and fills the digits in.
    pub fn store(self, mut out: impl Write + Seek) -> io::Result<()> {
        out.seek(SeekFrom::Start(self.place))?;
        write!(out, "{:08x}", self.hasher.finalize())
    }

    pub fn verify(self) -> Result<(), FormatError> {
        let matches = format!("{:08x}", self.hasher.finalize()).as_bytes() == self.stored;
        matches.then_some(()).ok_or(FormatError::Checksum)
    }
}

fn checksum_digits(header: &[u8]) -> Option<Range<usize>> {
    let start = header.windows(CHECKSUM_FIELD.len()).position(|window| window == CHECKSUM_FIELD)?;
    Some(start + CHECKSUM_FIELD.len()..start + CHECKSUM_FIELD.len() + 8)
        .filter(|digits| digits.end <= header.len())
}

pub fn write(
    (format, version): (&str, u32),
    mut fields: Fields,
    layout: Layout,
    out: &mut impl Write,
) -> io::Result<Checksum> {
    let own =
        [("format", format), ("version", &version.to_string()), ("checksum", "crc32:00000000")];
    fields.extend(own.map(|(key, value)| (key.to_owned(), value.to_owned())));
    let mut object = layout.tensors;
    object.insert("__metadata__".to_owned(), json!(fields));
    let mut text = Value::Object(object).to_string().into_bytes();
    text.resize(text.len().next_multiple_of(8), b' ');
    let header = [&(text.len() as u64).to_le_bytes()[..], &text].concat();
    out.write_all(&header)?;
    Ok(Checksum::after(header).expect("the field was just written"))
}

pub struct Header {
    pub fields: Fields,
    tensors: Map<String, Value>,
    raw: Vec<u8>,
    /// The bytes that follow the header.
    data: u64,
}

impl Header {
    /// Reads the start of a file of `length` bytes.
    pub fn read(reader: &mut impl Read, length: u64) -> Result<Header, FormatError> {
        let prefix = bytes(reader)?;
        let declared = u64::from_le_bytes(prefix);
        if declared > HEADER_LIMIT {
            return Err(FormatError::TooLarge { what: "header", declared, limit: HEADER_LIMIT });
        }
        let data = length.checked_sub(8 + declared).ok_or(FormatError::CutShort)?;
        let mut raw = prefix.to_vec();
        raw.resize(8 + declared as usize, 0);
        reader.read_exact(&mut raw[8..])?;

        let mut tensors: Map<String, Value> = serde_json::from_slice(&raw[8..]).map_err(damaged)?;
        let metadata = tensors.remove("__metadata__").ok_or(FormatError::Unknown)?;
        Ok(Header {
            fields: serde_json::from_value(metadata).map_err(damaged)?,
            tensors,
            raw,
            data,
        })
    }

    pub fn is_format(&self, format: &str) -> bool {
        self.fields.get("format").is_some_and(|stored| stored == format)
    }

    pub fn has_tensor(&self, name: &str) -> bool {
        self.tensors.contains_key(name)
    }

    /// Checks that the file holds just the tensors that its `design` calls for.
    pub fn expect(self, layout: Layout, design: &str) -> Result<Checksum, FormatError> {
        if self.tensors != layout.tensors {
            return Err(damaged(format!("its tensors do not match its {design}")));
        }
        if self.data < layout.bytes {
            return Err(FormatError::CutShort);
        }
        if self.data > layout.bytes {
            return Err(damaged("it goes on past its last table"));
        }
        Checksum::after(self.raw).ok_or_else(|| damaged("its checksum is missing"))
    }
}
