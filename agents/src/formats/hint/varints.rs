//! LEB128 numbers in a zstd stream. Signed ones are zigzag: 0, -1, 1, -2...

use std::io::{BufRead, BufReader, Cursor};

use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use crate::formats::{FormatError, damaged};

pub struct Varints(Box<BufReader<StreamingDecoder<Cursor<Vec<u8>>, FrameDecoder>>>);

impl Varints {
    pub fn new(compressed: Vec<u8>) -> Result<Varints, FormatError> {
        let decoder = StreamingDecoder::new(Cursor::new(compressed)).map_err(damaged)?;
        Ok(Varints(Box::new(BufReader::new(decoder))))
    }

    #[inline(always)]
    pub fn unsigned(&mut self) -> Result<u32, FormatError> {
        let number = leb128::read::unsigned(&mut *self.0).ok().and_then(|it| it.try_into().ok());
        number.ok_or_else(|| damaged("its tables do not unpack"))
    }

    #[inline(always)]
    pub fn signed(&mut self) -> Result<i32, FormatError> {
        self.unsigned().map(|number| (number >> 1) as i32 ^ -((number & 1) as i32))
    }

    /// Checks that no number is left.
    pub fn finish(mut self) -> Result<(), FormatError> {
        match self.0.fill_buf() {
            Ok([]) => Ok(()),
            _ => Err(damaged("it unpacks to more than its tables hold")),
        }
    }
}
