//! Bytes as text: UTF-8, or UTF-16 after a byte-order mark.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// The same stream in UTF-8, without a byte-order mark, and with U+FFFD for bytes that are no text.
pub fn decoded(source: impl Read) -> impl Read {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(source)
}

/// All of a [`decoded`] stream, which is refused from 1 MiB up.
pub fn short_text(source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    match decoded(source).take(1 << 20).read_to_end(&mut bytes)? >> 20 {
        0 => String::from_utf8(bytes).map_err(io::Error::other),
        _ => Err(io::Error::other("it must take less than 1 MiB")),
    }
}
