//! Who is asking, and how often. Addresses go no further than this module and `seats`.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZeroU32;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use hyper::HeaderMap;
use ipnet::IpNet;

/// A client may spend this long's allowance at once.
const MINUTE: Duration = Duration::from_secs(60);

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
    /// The part of a minute's allowance that one request takes.
    cost: Option<Duration>,
    /// When each client has its whole allowance again.
    whole_at: Mutex<HashMap<Client, Instant>>,
}

impl Addresses {
    pub fn new(trusted_proxies: Vec<IpNet>, a_minute: Option<NonZeroU32>) -> Addresses {
        let cost = a_minute.map(|requests| MINUTE / requests.get());
        Addresses { trusted_proxies, cost, whole_at: Mutex::default() }
    }

    fn is_trusted(&self, address: IpAddr) -> bool {
        self.trusted_proxies.iter().any(|proxies| proxies.contains(&address.to_canonical()))
    }

    /// The client at the other end of a connection; `None` for a proxy, which has many, or if
    /// clients have no limits.
    pub fn direct(&self, peer: IpAddr) -> Option<Client> {
        (self.cost.is_some() && !self.is_trusted(peer)).then(|| Client::new(peer))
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
        let Some(cost) = self.cost else { return Ok(()) };
        let (client, now) = (self.behind(peer, headers), Instant::now());
        let mut clients = self.whole_at.lock().expect("no holder panics");
        let whole_at = clients.entry(client).or_insert(now);
        let spent = whole_at.saturating_duration_since(now) + cost;
        if spent > MINUTE {
            return Err(spent - MINUTE);
        }
        *whole_at = now + spent;
        Ok(())
    }

    /// Forgets the clients that have their whole allowance again.
    pub fn forget_quiet(&self) {
        let (mut clients, now) = (self.whole_at.lock().expect("no holder panics"), Instant::now());
        clients.retain(|_, whole_at| *whole_at > now);
        clients.shrink_to_fit();
    }
}

#[test]
fn a_client_has_its_whole_allowance_at_once_and_no_more() {
    let addresses = Addresses::new(Vec::new(), NonZeroU32::new(3));
    let admits = |last: u8| addresses.admit([192, 0, 2, last].into(), &HeaderMap::new()).is_ok();
    assert_eq!([1, 1, 1, 1, 2].map(admits), [true, true, true, false, true]);
    addresses.forget_quiet();
    assert!(!admits(1));
}
