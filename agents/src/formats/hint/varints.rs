//! LEB128 numbers in a zstd stream. Signed ones are zigzag: 0, -1, 1, -2...

use std::io::{BufRead, BufReader, Cursor};

use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use crate::formats::{FormatError, damaged};

#[cfg(not(target_family = "wasm"))]
pub fn push(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

#[cfg(not(target_family = "wasm"))]
pub fn push_signed(bytes: &mut Vec<u8>, number: i32) {
    push(bytes, (number << 1 ^ number >> 31) as u32);
}

pub struct Varints(Box<BufReader<StreamingDecoder<Cursor<Vec<u8>>, FrameDecoder>>>);

impl Varints {
    pub fn new(compressed: Vec<u8>) -> Result<Varints, FormatError> {
        let decoder = StreamingDecoder::new(Cursor::new(compressed)).map_err(damaged)?;
        Ok(Varints(Box::new(BufReader::new(decoder))))
    }

    #[inline]
    pub fn unsigned(&mut self) -> Result<u32, FormatError> {
        let mut number = 0;
        for shift in [0, 7, 14, 21, 28] {
            let Ok(&[byte, ..]) = self.0.fill_buf() else {
                return Err(damaged("its tables do not unpack"));
            };
            self.0.consume(1);
            number |= u32::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(damaged("a number in its tables is too long"))
    }

    #[inline]
    pub fn signed(&mut self) -> Result<i32, FormatError> {
        self.unsigned().map(|zigzag| (zigzag >> 1) as i32 ^ -((zigzag & 1) as i32))
    }

    /// Checks that no number is left.
    pub fn finish(mut self) -> Result<(), FormatError> {
        match self.0.fill_buf() {
            Ok([]) => Ok(()),
            _ => Err(damaged("it unpacks to more than its tables hold")),
        }
    }
}
