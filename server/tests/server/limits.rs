use std::io::BufRead;
use std::num::NonZeroU32;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use g2048_server::Settings;

use crate::client::Client;
use crate::{Running, result};

fn one_a_minute(proxies: &[&str]) -> Running {
    let trusted_proxies = proxies.iter().map(|range| range.parse().unwrap()).collect();
    Running::with(Settings {
        rate_limit: NonZeroU32::new(1),
        trusted_proxies,
        ..Settings::default()
    })
}

fn statuses<const N: usize>(server: &Running, forwarded: [&str; N]) -> [u16; N] {
    let ask =
        |hops| server.client().ask("GET /api/health", &[&format!("X-Forwarded-For: {hops}")], "");
    forwarded.map(|hops| ask(hops).unwrap().status)
}

#[test]
fn an_address_has_a_rate_which_no_header_of_its_own_lifts() {
    let server = one_a_minute(&[]);
    assert_eq!(statuses(&server, ["192.0.2.1", "192.0.2.2"]), [200, 429]);
    let refusal = server.send(&result(9));
    refusal.refused(429, "too many requests");
    assert!((1..=61).contains(&refusal.header("retry-after").unwrap().parse().unwrap()));
    assert_eq!(server.client().get("/page/main.js").status, 200);
}

#[test]
fn a_trusted_proxy_names_the_client() {
    let server = one_a_minute(&["127.0.0.1/32", "10.0.0.0/8"]);
    assert_eq!(statuses(&server, ["192.0.2.1", "192.0.2.2, 10.1.1.1"]), [200; 2]);
    let disguises = ["192.0.2.9, 192.0.2.1", "é, 192.0.2.1:4711", "::ffff:192.0.2.2"];
    assert_eq!(statuses(&server, disguises), [429; 3]);
    assert_eq!(
        statuses(&server, ["2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"]),
        [200, 429, 200]
    );
}

#[test]
fn long_requests_are_refused_before_they_have_come() {
    let server = Running::new();
    let mut declared = server.client();
    declared.write("POST /api/daily HTTP/1.1\r\ncontent-length: 9999999999\r\n\r\n").unwrap();
    declared.reply().unwrap().refused(413, "at most 101000 bytes");

    let mut chunked = server.client();
    chunked
        .write("POST /api/events HTTP/1.1\r\ntransfer-encoding: chunked\r\n\r\nffffff\r\n")
        .unwrap();
    chunked.write(&" ".repeat(101_001)).unwrap();
    chunked.reply().unwrap().refused(413, "at most 101000 bytes");

    let mut wordy = server.client();
    wordy.write(&format!("GET / HTTP/1.1\r\ncookie: {}", "a".repeat(33_000))).unwrap();
    assert_eq!(wordy.reply().unwrap().status, 431);
}

#[test]
fn slow_requests_are_refused_and_slow_downloads_finish() {
    let patience = Duration::from_millis(300);
    let server = Running::with(Settings { patience, ..Settings::default() });
    let begun = |text| {
        let mut client = server.client();
        client.write(text).unwrap();
        client
    };
    let mut slow = begun("GET /models/4x4.hint HTTP/1.1\r\n\r\n");
    for start in ["", "GET / HT", "POST /api/daily HTTP/1.1\r\ncontent-length: 9\r\n\r\n{"] {
        begun(start).reply().unwrap().refused(408, "in time");
    }
    std::thread::sleep(5 * patience);
    assert_eq!(slow.reply().unwrap().body.len(), 32 << 20);
    // The connection is idle from here on, and gets no further reply.
    assert!(slow.0.fill_buf().unwrap().is_empty());
}

#[test]
fn a_download_keeps_its_seat_unless_downloads_take_most() {
    let patience = Duration::from_secs(3600);
    let server = Running::with(Settings {
        rate_limit: None,
        connections: 4,
        patience,
        ..Settings::default()
    });
    let download = || {
        let mut client = server.client();
        client.write("GET /models/4x4.hint HTTP/1.1\r\n\r\n").unwrap();
        client.0.fill_buf().unwrap();
        client
    };
    let mut first = download();
    let _idle: Vec<Client> = (0..10).map(|_| server.client()).collect();
    server.client().get("/api/health").json();
    assert_eq!(first.reply().unwrap().body.len(), 32 << 20);

    let mut stalled: Vec<Client> = (0..10).map(|_| download()).collect();
    server.client().get("/api/health").json();
    assert!(stalled[0].reply().is_err());
}

#[test]
fn idle_sockets_shut_nobody_out() {
    for rate_limit in [NonZeroU32::new(300), None] {
        let patience = Duration::from_secs(3600);
        let server = Running::with(Settings { rate_limit, patience, ..Settings::default() });
        rlimit::increase_nofile_limit(u64::MAX).unwrap();
        let mut idle: Vec<Client> = (0..1050).map(|_| server.client()).collect();
        assert_eq!(server.send(&result(9)).json()["players"], 1);
        idle[0].reply().unwrap().refused(429, "too many connections");
        if rate_limit.is_some() {
            idle[900].reply().unwrap().refused(429, "too many connections");
        } else {
            idle[900].get("/api/health").json();
        }
    }
}

#[test]
fn a_stop_answers_the_request_under_way() {
    let server = Running::new();
    let (mut client, mut idle, body) = (server.client(), server.client(), result(9).to_string());
    idle.get("/api/health").json();
    let head = format!("expect: 100-continue\r\ncontent-length: {}", body.len());
    client.write(&format!("POST /api/daily HTTP/1.1\r\n{head}\r\n\r\n")).unwrap();
    assert_eq!(client.reply().unwrap().status, 100);
    server.stopped.store(true, SeqCst);
    assert!(idle.reply().is_err());
    client.write(&body).unwrap();
    assert_eq!(client.reply().unwrap().json()["players"], 1);
}
