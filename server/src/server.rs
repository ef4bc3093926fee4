//! Puts the files, the API and the database together.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::Runtime;
use tokio::time::sleep;

use crate::address::Addresses;
use crate::api::Api;
use crate::files::StaticFiles;
use crate::routes::Routes;
use crate::store::{Keeper, Store};
use crate::{Files, Settings, StoreError, connections};

/// How soon a stop is noticed.
const POLL: Duration = Duration::from_millis(50);
const FORGET_EVERY: Duration = Duration::from_secs(5);
/// Connections that wait to be accepted.
const BACKLOG: u32 = 4096;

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
    routes: Arc<Routes>,
    keeper: Keeper,
    settings: Settings,
}

impl Server {
    /// Opens the database, or makes it.
    pub fn new(files: Files, settings: Settings) -> Result<Server, StoreError> {
        let (store, keeper) = Store::open(settings.database.as_deref(), settings.clock.clone())?;
        let addresses = Addresses::new(settings.trusted_proxies.clone(), settings.rate_limit);
        let (clock, patience) = (settings.clock.clone(), settings.patience);
        let api = Api { store, addresses, clock, patience };
        let routes = Arc::new(Routes { files: StaticFiles::new(files), api });
        Ok(Server { routes, keeper, settings })
    }

    /// Serves until `is_stopped`. Then it answers the requests under way, and closes the database.
    pub fn run(self, Port { listener, runtime }: Port, is_stopped: impl Fn() -> bool) {
        let Server { routes, keeper, settings } = self;
        let shared = routes.clone();
        runtime.spawn(async move {
            loop {
                sleep(FORGET_EVERY).await;
                shared.api.addresses.forget_quiet();
            }
        });
        let stop = async {
            while !is_stopped() {
                sleep(POLL).await;
            }
        };
        runtime.block_on(connections::serve(listener, &routes, &settings, stop));
        // These hold every handle of the store.
        drop((runtime, routes));
        keeper.finish();
    }
}
