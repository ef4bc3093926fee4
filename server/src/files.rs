//! The site's files. They are in memory, so no path can lead to one on disk.

use std::collections::BTreeMap;
use std::io::Read;
use std::ops::Bound;

use flate2::Compression;
use flate2::read::GzEncoder;
use headers::{ContentRange, ETag, HeaderMapExt, IfNoneMatch, IfRange, Range};
use hyper::body::{Bytes, Incoming};
use hyper::header::{
    ACCEPT_ENCODING, ACCEPT_RANGES, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, VARY,
};
use hyper::{HeaderMap, Request, StatusCode};
use sha2::{Digest, Sha256};

use crate::refusal::Refusal;
use crate::reply::{Reply, reply, with};

/// Contents by path, with forward slashes.
pub type Files = BTreeMap<String, Bytes>;

/// The page's kinds of file. All others are models and tables, which are compressed already.
const MEDIA_TYPES: [(&str, &str); 7] = [
    (".html", "text/html"),
    (".css", "text/css"),
    (".js", "text/javascript"),
    (".json", "application/json"),
    (".svg", "image/svg+xml"),
    (".ts", "text/plain"),
    (".wasm", "application/wasm"),
];

pub struct StaticFiles(BTreeMap<String, File>);

impl StaticFiles {
    pub fn new(files: Files) -> StaticFiles {
        let prepared =
            |(name, bytes): (String, Bytes)| (format!("/{name}"), File::new(&name, bytes));
        StaticFiles(files.into_iter().map(prepared).collect())
    }

    pub fn answer(&self, request: &Request<Incoming>) -> Result<Reply, Refusal> {
        let path = match request.uri().path() {
            "/" => "/index.html",
            path => path,
        };
        let file = self.0.get(path).ok_or_else(Refusal::unknown_path)?;
        Refusal::unless_among(request.method(), "GET,HEAD")?;
        file.answer(request.headers())
    }
}

struct File {
    media_type: &'static str,
    plain: Representation,
    /// Made once, since anybody could otherwise keep the processor busy.
    gzipped: Option<Representation>,
}

/// Each encoding has a tag of its own, so that a resumed download never joins parts of two.
struct Representation {
    bytes: Bytes,
    tag: ETag,
}

impl Representation {
    fn new(bytes: Bytes) -> Representation {
        let tag = format!(r#""{:x}""#, Sha256::digest(&bytes));
        Representation { bytes, tag: tag.parse().expect("digits in quotes are a tag") }
    }

    /// The one range that is asked for. With any other `Range`, the whole file is a right answer.
    fn part(&self, request: &HeaderMap) -> Option<(u64, u64)> {
        let condition: Option<IfRange> = request.typed_try_get().ok()?;
        if condition.is_some_and(|condition| condition.is_modified(Some(&self.tag), None)) {
            return None;
        }
        let length = self.bytes.len() as u64;
        let ranges: Vec<_> = request.typed_get::<Range>()?.satisfiable_ranges(length).collect();
        match ranges[..] {
            [(Bound::Included(first), Bound::Unbounded)] => Some((first, length)),
            [(Bound::Included(first), Bound::Included(last))] => {
                Some((first, last.saturating_add(1).min(length)))
            }
            _ => None,
        }
    }

    fn answer(&self, request: &HeaderMap) -> Result<Reply, Refusal> {
        let known = request.typed_get::<IfNoneMatch>();
        if known.is_some_and(|known| !known.precondition_passes(&self.tag)) {
            return Ok(reply(StatusCode::NOT_MODIFIED, ""));
        }
        let length = self.bytes.len() as u64;
        match self.part(request) {
            None => Ok(reply(StatusCode::OK, self.bytes.clone())),
            Some((start, end)) if start >= end => Err(Refusal::outside_file(length)),
            Some((start, end)) => {
                let bytes = self.bytes.slice(start as usize..end as usize);
                let place = ContentRange::bytes(start..end, length).expect("it has both ends");
                let mut part = reply(StatusCode::PARTIAL_CONTENT, bytes);
                part.headers_mut().typed_insert(place);
                Ok(part)
            }
        }
    }
}

impl File {
    fn new(name: &str, plain: Bytes) -> File {
        let known = MEDIA_TYPES.iter().find(|(ending, _)| name.ends_with(ending));
        File {
            media_type: known.map_or("application/octet-stream", |known| known.1),
            gzipped: known.map(|_| Representation::new(gzip(&plain))),
            plain: Representation::new(plain),
        }
    }

    fn answer(&self, request: &HeaderMap) -> Result<Reply, Refusal> {
        let gzipped = self.gzipped.as_ref().filter(|_| accepts_gzip(request));
        let chosen = gzipped.unwrap_or(&self.plain);
        let mut reply = chosen.answer(request)?;
        reply.headers_mut().typed_insert(chosen.tag.clone());
        if reply.status() != StatusCode::NOT_MODIFIED {
            reply = with(reply, [(CONTENT_TYPE, self.media_type), (ACCEPT_RANGES, "bytes")]);
            reply = with(reply, gzipped.map(|_| (CONTENT_ENCODING, "gzip")));
        }
        // A browser keeps the file, and asks each time whether it is still the one: a new release or
        // model then never meets an old script.
        Ok(with(reply, [(CACHE_CONTROL, "no-cache"), (VARY, "accept-encoding")]))
    }
}

fn gzip(plain: &[u8]) -> Bytes {
    let mut gzipped = Vec::new();
    let read = GzEncoder::new(plain, Compression::default()).read_to_end(&mut gzipped);
    read.map(|_| gzipped.into()).expect("reading memory cannot fail")
}

fn accepts_gzip(request: &HeaderMap) -> bool {
    let lines = request.get_all(ACCEPT_ENCODING).into_iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(|line| line.split(',')).map(str::trim).any(|coding| {
        let weight = coding.split_once("q=").and_then(|(_, weight)| weight.parse().ok());
        coding.starts_with("gzip") && weight != Some(0.0)
    })
}
