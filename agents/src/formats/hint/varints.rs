//! LEB128 numbers in a zstd stream. Signed ones are zigzag: 0, -1, 1, -2...

use std::io::{BufRead, BufReader, Cursor};

use integer_encoding::{VarInt, VarIntReader};
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use crate::formats::{FormatError, damaged};

pub struct Varints(Box<BufReader<StreamingDecoder<Cursor<Vec<u8>>, FrameDecoder>>>);

impl Varints {
    pub fn new(compressed: Vec<u8>) -> Result<Varints, FormatError> {
        let decoder = StreamingDecoder::new(Cursor::new(compressed)).map_err(damaged)?;
        Ok(Varints(Box::new(BufReader::new(decoder))))
    }

    /// The next number, which is zigzag if its type is signed.
    #[inline]
    pub fn next<T: VarInt>(&mut self) -> Result<T, FormatError> {
        self.0.read_varint().map_err(|_| damaged("its tables do not unpack"))
    }

    /// Checks that no number is left.
    pub fn finish(mut self) -> Result<(), FormatError> {
        match self.0.fill_buf() {
            Ok([]) => Ok(()),
            _ => Err(damaged("it unpacks to more than its tables hold")),
        }
    }
}
