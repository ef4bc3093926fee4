//! What an operator, or a test, chooses.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use ipnet::IpNet;

use crate::Clock;

/// A server's settings.
#[derive(Clone)]
pub struct Settings {
    /// The SQLite file. Without one, everything is kept in memory.
    pub database: Option<PathBuf>,
    /// The proxies whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<IpNet>,
    /// The requests to `/api` that one address may make in a minute. Without a limit, an address
    /// may also hold any share of the connections.
    pub rate_limit: Option<NonZeroU32>,
    /// How long a client has for a request's head, and for its body.
    pub patience: Duration,
    /// The connections that may be open at once.
    pub connections: usize,
    /// The time, which decides the day.
    pub clock: Clock,
}

impl Settings {
    /// Enough for a classroom behind one address.
    pub const RATE_LIMIT: u32 = 300;
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            database: None,
            trusted_proxies: Vec::new(),
            rate_limit: NonZeroU32::new(Settings::RATE_LIMIT),
            patience: Duration::from_secs(10),
            connections: 1000,
            clock: Arc::new(SystemTime::now),
        }
    }
}
