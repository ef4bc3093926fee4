//! Puts the files, the API and the database together.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::StatusCode;
use axum::middleware::map_response;
use axum::response::{IntoResponse, Response};
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::Runtime;
use tokio::time::sleep;

use crate::address::Addresses;
use crate::api::Api;
use crate::refusal::Refusal;
use crate::store::{Keeper, Store};
use crate::{Files, Settings, StoreError, api, connections, files};

/// How soon a stop is noticed.
const POLL: Duration = Duration::from_millis(50);
const FORGET_EVERY: Duration = Duration::from_secs(5);
/// Connections that wait to be accepted.
const BACKLOG: u32 = 4096;

/// Framing is allowed, since articles embed the page.
const SECURITY: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'; object-src 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("permissions-policy", "camera=(), microphone=(), geolocation=()"),
];

/// A port that is held, and not yet served.
pub struct Port {
    listener: TcpListener,
    runtime: Runtime,
}

impl Port {
    /// Takes an address; port 0 is any free one.
    pub fn bind(address: SocketAddr) -> io::Result<Port> {
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        let listener = runtime.block_on(async {
            let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
            // Elsewhere, this would let two servers share a port.
            socket.set_reuseaddr(cfg!(unix))?;
            socket.bind(address)?;
            socket.listen(BACKLOG)
        })?;
        Ok(Port { listener, runtime })
    }

    /// The address that it got.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }
}

/// A site with its database open.
pub struct Server {
    routes: Router,
    api: Arc<Api>,
    keeper: Keeper,
    settings: Settings,
}

impl Server {
    /// Opens the database, or makes it.
    pub fn new(files: Files, settings: Settings) -> Result<Server, StoreError> {
        let (store, keeper) = Store::open(settings.database.as_deref(), settings.clock.clone())?;
        let addresses = Addresses::new(settings.trusted_proxies.clone(), settings.rate_limit);
        let (clock, patience) = (settings.clock.clone(), settings.patience);
        let api = Arc::new(Api { store, addresses, clock, patience });
        let routes = files::routes(files)
            .merge(api::routes(api.clone()))
            .fallback(async || {
                Refusal::new(StatusCode::NOT_FOUND, "there is no such file or route")
            })
            .method_not_allowed_fallback(async || {
                Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "this route takes another method")
            })
            .layer(map_response(async |response: Response| (SECURITY, response).into_response()));
        Ok(Server { routes, api, keeper, settings })
    }

    /// Serves until `is_stopped`. Then it answers the requests under way, and closes the database.
    pub fn run(self, Port { listener, runtime }: Port, is_stopped: impl Fn() -> bool) {
        let Server { routes, api, keeper, settings } = self;
        let shared = api.clone();
        runtime.spawn(async move {
            loop {
                sleep(FORGET_EVERY).await;
                shared.addresses.forget_quiet();
            }
        });
        let stop = async {
            while !is_stopped() {
                sleep(POLL).await;
            }
        };
        runtime.block_on(connections::serve(listener, routes, &api.addresses, &settings, stop));
        // These hold every handle of the store.
        drop((runtime, api));
        keeper.finish();
    }
}
