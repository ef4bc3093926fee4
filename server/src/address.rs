//! Who is asking, and how often. Addresses go no further than this module and `seats`.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZeroU32;
use std::time::Duration;

use axum::http::HeaderMap;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use ipnet::IpNet;

/// One subscriber: an IPv4 address, or the /64 of an IPv6 one, which is what a home is given.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Client(IpAddr);

impl Client {
    fn new(address: IpAddr) -> Client {
        Client(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        })
    }
}

pub struct Addresses {
    trusted_proxies: Vec<IpNet>,
    rates: Option<DefaultKeyedRateLimiter<Client>>,
}

impl Addresses {
    pub fn new(trusted_proxies: Vec<IpNet>, a_minute: Option<NonZeroU32>) -> Addresses {
        let rates = a_minute.map(|requests| RateLimiter::keyed(Quota::per_minute(requests)));
        Addresses { trusted_proxies, rates }
    }

    fn is_trusted(&self, address: IpAddr) -> bool {
        self.trusted_proxies.iter().any(|proxies| proxies.contains(&address.to_canonical()))
    }

    /// The client at the other end of a connection; `None` for a proxy, which has many, or if
    /// clients have no limits.
    pub fn direct(&self, peer: IpAddr) -> Option<Client> {
        (self.rates.is_some() && !self.is_trusted(peer)).then(|| Client::new(peer))
    }

    /// Each proxy adds its own peer at the end of the list. What stands before the last address that
    /// a trusted proxy added is the client's own invention.
    fn behind(&self, mut peer: IpAddr, headers: &HeaderMap) -> Client {
        let lines = headers.get_all("x-forwarded-for").into_iter();
        let hops = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b','));
        for hop in hops.rev() {
            let hop = str::from_utf8(hop).unwrap_or_default().trim();
            match hop.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip())) {
                Ok(address) if self.is_trusted(peer) => peer = address,
                _ => break,
            }
        }
        Client::new(peer)
    }

    /// Counts a request, or says how long its client has to wait.
    pub fn admit(&self, peer: IpAddr, headers: &HeaderMap) -> Result<(), Duration> {
        let Some(rates) = &self.rates else { return Ok(()) };
        let verdict = rates.check_key(&self.behind(peer, headers));
        verdict.map_err(|early| early.wait_time_from(rates.clock().now()))
    }

    /// Forgets the clients that have their whole allowance again.
    pub fn forget_quiet(&self) {
        if let Some(rates) = &self.rates {
            rates.retain_recent();
            rates.shrink_to_fit();
        }
    }
}
