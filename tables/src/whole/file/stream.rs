//! Byte streams with a running CRC-32.
//!
//! A stored checksum covers all bytes before it except earlier checksums. Feeding a CRC its own
//! value would put it in a fixed state, and the later ones would no longer cover the header.

use std::io::{self, Read, Write};

use crc32fast::Hasher;

use crate::TableError;
use crate::error::require;

/// The four-byte words in one read or write.
const BLOCK: usize = 1 << 14;

pub struct Sink<W> {
    writer: W,
    crc: Hasher,
}

impl<W: Write> Sink<W> {
    pub fn new(writer: W) -> Sink<W> {
        Sink { writer, crc: Hasher::new() }
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.crc.update(bytes);
        self.writer.write_all(bytes)
    }

    pub fn words<T: Copy>(&mut self, words: &[T], encode: impl Fn(T) -> [u8; 4]) -> io::Result<()> {
        for block in words.chunks(BLOCK) {
            let encoded: Vec<[u8; 4]> = block.iter().map(|&word| encode(word)).collect();
            self.bytes(encoded.as_flattened())?;
        }
        Ok(())
    }

    pub fn checksum(&mut self) -> io::Result<()> {
        self.writer.write_all(&self.crc.clone().finalize().to_le_bytes())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

pub struct Source<R> {
    reader: io::Take<R>,
    crc: Hasher,
}

impl<R: Read> Source<R> {
    pub fn new(reader: R, length: u64) -> Source<R> {
        Source { reader: reader.take(length), crc: Hasher::new() }
    }

    /// The bytes of the file that have not been read.
    pub fn left(&self) -> u64 {
        self.reader.limit()
    }

    pub fn bytes<const N: usize>(&mut self) -> Result<[u8; N], TableError> {
        let mut bytes = [0; N];
        self.fill(&mut bytes)?;
        self.crc.update(&bytes);
        Ok(bytes)
    }

    /// The caller has checked that `count` words fit in what is left.
    pub fn words<T>(
        &mut self,
        count: usize,
        decode: impl Fn([u8; 4]) -> T,
    ) -> Result<Vec<T>, TableError> {
        let mut words = Vec::with_capacity(count);
        let mut buffer = vec![[0; 4]; count.min(BLOCK)];
        while words.len() < count {
            let block = &mut buffer[..BLOCK.min(count - words.len())];
            self.fill(block.as_flattened_mut())?;
            self.crc.update(block.as_flattened());
            words.extend(block.iter().map(|&word| decode(word)));
        }
        Ok(words)
    }

    pub fn checksum(&mut self) -> Result<(), TableError> {
        let mut stored = [0; 4];
        self.fill(&mut stored)?;
        require(stored == self.crc.clone().finalize().to_le_bytes(), "its checksum does not match")
    }

    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), TableError> {
        self.reader.read_exact(bytes).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => TableError::CutShort,
            _ => TableError::Io(error),
        })
    }
}
