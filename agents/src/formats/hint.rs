//! `.hint`: a network quantised and compressed for download.
//!
//! ```text
//! magic, u32 version, u32 header length, u64 payload length, header (JSON), payload (zstd), u32 CRC-32
//! ```
//!
//! The payload lists each table's non-zero weights as pairs of LEB128 numbers: the distance from the
//! last plain index (the first counts from -1), then the zigzag multiple of the header's `step`. A
//! distance of 0 ends the table.

use std::io::{BufReader, Cursor, Read, Write};

use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use super::description::{Fields, HEADER_LIMIT, check_version, field, interpret};
use super::numbers::bytes;
use super::{FormatError, Training, damaged};
use crate::ntuple::{Design, Network, PlainTable};

pub const MAGIC: &[u8; 8] = b"g2048hnt";
const VERSION: u32 = 1;
/// The most bytes that the tables may unpack to, and that the file may take.
const UNPACKED_LIMIT: u64 = 1 << 30;

fn check_limit(what: &'static str, declared: u64, limit: u64) -> Result<(), FormatError> {
    if declared > limit { Err(FormatError::TooLarge { what, declared, limit }) } else { Ok(()) }
}

#[cfg(not(target_family = "wasm"))]
pub fn write(
    network: &Network,
    training: &Training,
    mut out: impl Write,
) -> Result<(), FormatError> {
    /// Levels on each side of zero. On a trained 4x6 network a step is a few dozen points.
    const LEVELS: f32 = 2048.0;

    fn push_number(bytes: &mut Vec<u8>, mut number: u32) {
        while number >= 0x80 {
            bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        bytes.push(number as u8);
    }

    let unpacked =
        4 * network.design().tuples.table_lengths().sum::<u64>() * network.open_stages() as u64;
    if unpacked > UNPACKED_LIMIT {
        let cause = format!(
            "a .hint holds at most {UNPACKED_LIMIT} bytes of tables, and these are {unpacked}"
        );
        return Err(FormatError::Unsupported(cause));
    }
    let tables = || {
        super::stored_tables(network.design(), network.open_stages())
            .map(|(stage, tuple)| network.table(stage, tuple))
    };
    let largest_in = |table: PlainTable<1>| {
        (0..table.len()).map(|plain| table.get(plain)[0].abs()).fold(0.0, f32::max)
    };
    let step = (tables().map(largest_in).fold(0.0, f32::max) / LEVELS).max(f32::MIN_POSITIVE);

    let mut encoder = zstd::Encoder::new(Vec::new(), 9)?;
    let mut pending = Vec::new();
    for table in tables() {
        let mut next = 0;
        for plain in 0..table.len() {
            let level = (table.get(plain)[0] / step).round() as i32;
            if level != 0 {
                push_number(&mut pending, (plain + 1 - next) as u32);
                push_number(&mut pending, (level << 1 ^ level >> 31) as u32);
                next = plain + 1;
            }
            if pending.len() >= 1 << 16 {
                encoder.write_all(&pending)?;
                pending.clear();
            }
        }
        pending.push(0);
    }
    encoder.write_all(&pending)?;
    let payload = encoder.finish()?;

    let mut fields = super::description::describe(network, training);
    fields.insert("step".to_owned(), serde_json::json!(step).to_string());
    let header = serde_json::json!(fields).to_string();
    let lengths =
        [&(header.len() as u32).to_le_bytes()[..], &(payload.len() as u64).to_le_bytes()].concat();
    let mut checksum = crc32fast::Hasher::new();
    for part in [&MAGIC[..], &VERSION.to_le_bytes(), &lengths, header.as_bytes(), &payload] {
        checksum.update(part);
        out.write_all(part)?;
    }
    Ok(out.write_all(&checksum.finalize().to_le_bytes())?)
}

#[cfg(target_family = "wasm")]
pub fn write(_: &Network, _: &Training, _: impl Write) -> Result<(), FormatError> {
    Err(FormatError::Unsupported(
        "a WebAssembly build reads .hint files and does not write them".to_owned(),
    ))
}

pub struct Body {
    step: f32,
    payload: Box<BufReader<StreamingDecoder<Cursor<Vec<u8>>, FrameDecoder>>>,
}

pub fn open(
    reader: &mut impl Read,
    length: u64,
) -> Result<(Design, Training, super::Body), FormatError> {
    let prefix: [u8; 24] = bytes(reader)?;
    let mut numbers = &prefix[MAGIC.len()..];
    check_version("format", u32::from_le_bytes(bytes(&mut numbers)?), VERSION)?;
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

    let fields: Fields = serde_json::from_slice(&header).map_err(damaged)?;
    let (design, training) = interpret(&fields)?;
    check_limit("tables", 4 * design.weights(), UNPACKED_LIMIT)?;
    let payload =
        Box::new(BufReader::new(StreamingDecoder::new(Cursor::new(payload)).map_err(damaged)?));
    Ok((design, training, super::Body::Hint(Body { step: field(&fields, "step")?, payload })))
}

impl Body {
    fn number(&mut self) -> Result<u32, FormatError> {
        let mut number = 0;
        for shift in [0, 7, 14, 21, 28] {
            let [byte] =
                bytes(&mut self.payload).map_err(|_| damaged("its tables do not unpack"))?;
            number |= u32::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(damaged("a number in its tables is too long"))
    }

    /// Reads one table. `in_use` says that it does not hold zeros yet.
    pub fn read(&mut self, table: &PlainTable<1>, in_use: bool) -> Result<(), FormatError> {
        if in_use {
            (0..table.len()).for_each(|plain| table.set(plain, [0.0]));
        }
        let mut next = 0u64;
        while let distance @ 1.. = self.number()? {
            next += u64::from(distance);
            let zigzag = self.number()?;
            let weight = ((zigzag >> 1) as i32 ^ -((zigzag & 1) as i32)) as f32 * self.step;
            if next > table.len() as u64 || !weight.is_finite() {
                return Err(damaged("a weight is outside its table, or not finite"));
            }
            table.set(next as usize - 1, [weight]);
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<(), FormatError> {
        match self.payload.read(&mut [0]) {
            Ok(0) => Ok(()),
            _ => Err(damaged("it unpacks to more than its tables hold")),
        }
    }
}
