//! `g2048 serve`.

use std::convert::Infallible;
use std::future::ready;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{ALLOW, CACHE_CONTROL, CONTENT_TYPE};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};

use super::site::{Files, ModelFlags, Site};
use crate::failure::{Failure, Outcome};
use crate::interrupt::Interrupt;
use crate::output::{say, say_json};

/// How soon a signal is noticed.
const POLL: Duration = Duration::from_millis(100);

/// Show the play page on 127.0.0.1
#[derive(clap::Args)]
pub struct Arguments {
    /// The port; 0 for any free one
    #[arg(long, value_name = "N", default_value_t = 2048)]
    port: u16,
    #[command(flatten)]
    models: ModelFlags,
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(Failure::job)?.block_on(serve(arguments, json))
}

async fn serve(Arguments { port, models }: Arguments, json: bool) -> Outcome {
    let interrupt = Interrupt::catch()?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(|error| {
        Failure::input(format!("port {port}: {error}; choose another with --port"))
    })?;
    let files = Arc::new(Site::gather(&models.paths)?.files);
    let url = format!("http://{}/", listener.local_addr().map_err(Failure::job)?);
    if json {
        say_json(&json!({"url": url}))?;
    } else {
        say(format!("Play at {url} (Ctrl-C stops the server)"))?;
    }
    while !interrupt.is_set() {
        match timeout(POLL, listener.accept()).await {
            Ok(Ok((stream, _))) => {
                let files = files.clone();
                let service = service_fn(move |request| {
                    ready(Ok::<_, Infallible>(respond(&files, &request)))
                });
                tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
            }
            // A connection that was reset, or too many open ones: both pass.
            Ok(Err(_)) => sleep(POLL).await,
            Err(_elapsed) => {}
        }
    }
    Err(Failure::Interrupted)
}

/// The files are in memory, so no path can lead to one on disk.
fn respond(files: &Files, request: &Request<Incoming>) -> Response<Full<Bytes>> {
    let name = match request.uri().path().trim_start_matches('/') {
        "" => "index.html",
        name => name,
    };
    let reads = matches!(*request.method(), Method::GET | Method::HEAD);
    let (status, media_type, body) = match files.get(name) {
        _ if !reads => (StatusCode::METHOD_NOT_ALLOWED, "text/plain", "Only GET and HEAD\n".into()),
        Some(contents) => (StatusCode::OK, media_type(name), contents.clone()),
        None => (StatusCode::NOT_FOUND, "text/plain", "No such file\n".into()),
    };
    Response::builder()
        .status(status)
        .header(ALLOW, "GET, HEAD")
        .header(CONTENT_TYPE, media_type)
        // The next server on this port may have other models.
        .header(CACHE_CONTROL, "no-cache")
        .body(Full::new(body))
        .expect("the headers are valid")
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    }
}
