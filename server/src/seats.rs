//! The open connections. When there is no room for a new one, the one that has gone longest without a
//! request gives way, so that idle sockets cannot shut anybody out. Downloads are spared, as long as
//! they hold no more than half of the seats.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use tokio::sync::Notify;

use crate::address::Client;

/// One client takes at most this part of the seats, and so cannot unseat the others.
const SHARES: usize = 8;
/// A longer reply is a download.
const SHORT_REPLY: u64 = 64 << 10;

/// One connection's place, which is free again once it is dropped.
pub struct Seat {
    clock: Arc<AtomicU64>,
    /// When it last made a request, or else was opened.
    last_request: AtomicU64,
    has_asked: AtomicBool,
    /// Until the next reply, since nothing tells when a client has taken the last byte.
    is_downloading: AtomicBool,
    pub taken_away: Notify,
}

impl Seat {
    pub fn note_request(&self) {
        self.last_request.store(self.clock.fetch_add(1, Relaxed), Relaxed);
        self.has_asked.store(true, Relaxed);
    }

    pub fn note_reply(&self, bytes: u64) {
        self.is_downloading.store(bytes > SHORT_REPLY, Relaxed);
    }

    pub fn is_downloading(&self) -> bool {
        self.is_downloading.load(Relaxed)
    }

    pub fn has_asked(&self) -> bool {
        self.has_asked.load(Relaxed)
    }
}

pub struct Seats {
    limit: usize,
    /// Counts requests, which orders them.
    clock: Arc<AtomicU64>,
    taken: Vec<(Option<Client>, Weak<Seat>)>,
}

impl Seats {
    pub fn new(limit: usize) -> Seats {
        Seats { limit, clock: Arc::default(), taken: Vec::new() }
    }

    /// A seat for a client, or for a proxy.
    pub fn take(&mut self, client: Option<Client>) -> Arc<Seat> {
        self.taken.retain(|(_, seat)| seat.strong_count() > 0);
        let own = self.taken.iter().filter(|(other, _)| *other == client).count();
        if client.is_some() && own >= self.limit.div_ceil(SHARES) {
            self.unseat_quietest(|other| other == client);
        } else if self.taken.len() >= self.limit {
            self.unseat_quietest(|_| true);
        }
        let seat = Arc::new(Seat {
            clock: self.clock.clone(),
            last_request: self.clock.fetch_add(1, Relaxed).into(),
            has_asked: false.into(),
            is_downloading: false.into(),
            taken_away: Notify::new(),
        });
        self.taken.push((client, Arc::downgrade(&seat)));
        seat
    }

    fn unseat_quietest(&mut self, may_go: impl Fn(Option<Client>) -> bool) {
        let places = self.taken.iter().enumerate().filter(|(_, (client, _))| may_go(*client));
        let seats = places.filter_map(|(place, (_, seat))| Some((place, seat.upgrade()?)));
        let seats: Vec<_> = seats.collect();
        let downloads = seats.iter().filter(|(_, seat)| seat.is_downloading()).count();
        let are_spared = 2 * downloads <= seats.len();
        let claim =
            |seat: &Seat| (are_spared && seat.is_downloading(), seat.last_request.load(Relaxed));
        if let Some((place, seat)) = seats.into_iter().min_by_key(|(_, seat)| claim(seat)) {
            seat.taken_away.notify_one();
            self.taken.swap_remove(place);
        }
    }
}
