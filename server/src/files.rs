//! The site's files. They are in memory, so no path can lead to one on disk.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::http::header::{
    ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, ETAG, IF_NONE_MATCH, VARY,
};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use flate2::Compression;
use flate2::read::GzEncoder;

/// Contents by path, with forward slashes.
pub type Files = BTreeMap<String, Bytes>;

struct File {
    media_type: String,
    tag: String,
    plain: Bytes,
    /// Made once, since anybody could otherwise keep the processor busy.
    gzipped: Option<Bytes>,
}

impl File {
    fn new(name: &str, plain: Bytes) -> File {
        let media_type = mime_guess::from_path(name).first_or_octet_stream().to_string();
        let is_compressed = name.ends_with(".hint") || name.ends_with(".endgames");
        let gzip = || {
            let mut gzipped = Vec::new();
            let read = GzEncoder::new(&plain[..], Compression::default()).read_to_end(&mut gzipped);
            read.map(|_| gzipped.into()).expect("reading memory cannot fail")
        };
        let tag = format!(r#"W/"{:x}-{:08x}""#, plain.len(), crc32fast::hash(&plain));
        File { media_type, tag, gzipped: (!is_compressed).then(gzip), plain }
    }

    fn reply(&self, request: &HeaderMap) -> Response {
        // A browser keeps the file, and asks each time whether it is still the one: a new release or
        // model then never meets an old script.
        let caching = [(ETAG, &*self.tag), (CACHE_CONTROL, "no-cache"), (VARY, "accept-encoding")];
        if listed(request, IF_NONE_MATCH).any(|tag| tag == self.tag) {
            return (StatusCode::NOT_MODIFIED, caching).into_response();
        }
        let media_type = [(CONTENT_TYPE, &*self.media_type)];
        match self.gzipped.clone().filter(|_| listed(request, ACCEPT_ENCODING).any(allows_gzip)) {
            Some(body) => (caching, media_type, [(CONTENT_ENCODING, "gzip")], body).into_response(),
            None => (caching, media_type, self.plain.clone()).into_response(),
        }
    }
}

fn listed(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lines = headers.get_all(name).into_iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(|line| line.split(',')).map(str::trim)
}

fn allows_gzip(coding: &str) -> bool {
    let weight = coding.split_once("q=").and_then(|(_, weight)| weight.parse().ok());
    coding.starts_with("gzip") && weight != Some(0.0)
}

/// One route a file.
pub fn routes(files: Files) -> Router {
    let mut routes = Router::new();
    for (name, contents) in files {
        let file = Arc::new(File::new(&name, contents));
        let route = get(move |request: HeaderMap| async move { file.reply(&request) });
        if name == "index.html" {
            routes = routes.route("/", route.clone());
        }
        routes = routes.route(&format!("/{name}"), route);
    }
    routes
}
