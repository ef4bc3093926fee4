//! `g2048 serve`.

use std::net::Ipv4Addr;
use std::time::Duration;

use axum::Router;
use axum::http::HeaderValue;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::routing::get;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::time::sleep;
use tower_http::set_header::SetResponseHeaderLayer;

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
    let routes = routes(Site::gather(&models)?.files);
    let url = format!("http://{}/", listener.local_addr().map_err(Failure::job)?);
    if json {
        say_json(&json!({"url": url}))?;
    } else {
        say(format!("Play at {url} (Ctrl-C stops the server)"))?;
    }
    // No graceful shutdown: it would wait for every download, and nothing here is stored.
    tokio::spawn(axum::serve(listener, routes).into_future());
    while !interrupt.is_set() {
        sleep(POLL).await;
    }
    Err(Failure::Interrupted)
}

/// One route a file. They are in memory, so no path can lead to one on disk.
fn routes(files: Files) -> Router {
    let mut routes = Router::new();
    for (name, contents) in files {
        let media_type = mime_guess::from_path(&name).first_or_octet_stream().to_string();
        let file = get(([(CONTENT_TYPE, media_type)], contents));
        if name == "index.html" {
            routes = routes.route("/", file.clone());
        }
        routes = routes.route(&format!("/{name}"), file);
    }
    // The next server on this port may have other models.
    let no_cache = HeaderValue::from_static("no-cache");
    routes.layer(SetResponseHeaderLayer::overriding(CACHE_CONTROL, no_cache))
}
