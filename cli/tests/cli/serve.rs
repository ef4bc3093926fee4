//! `g2048 serve` as a process, and `g2048 stats`. The tests of `server/` cover the routes.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::SystemTime;

use g2048_env::{Record, Rules};
use g2048_server::Day;
use serde_json::{Value, json};

use crate::client::Client;
use crate::server::Server;
use crate::support::{Sandbox, assert_names};

pub fn result(id: u64) -> String {
    let day = Day::at(SystemTime::now());
    let first = Record::new(Rules::default(), day.game()).env().legal().iter().next().unwrap();
    json!({"day": day, "moves": first.letter(), "seconds": 30, "id": id.to_string()}).to_string()
}

pub fn players(sandbox: &Sandbox, database: &str) -> u64 {
    let stats = sandbox.run(&format!("stats --database {database} --json")).json();
    stats["daily"].as_array().unwrap().iter().map(|day| day["players"].as_u64().unwrap()).sum()
}

#[test]
fn an_acknowledged_result_survives_a_kill() {
    let sandbox = Sandbox::new();
    let Server { process, address } = Server::start(&sandbox, "--database site.db --rate-limit 0");
    let (sent, acknowledged) = (AtomicU64::new(0), AtomicU64::new(0));
    let keep_sending = |mut client: Client| {
        while let Ok(reply) = client.ask("POST /api/daily", &[], &result(sent.fetch_add(1, SeqCst)))
        {
            assert_eq!(reply.status, 200);
            acknowledged.fetch_add(1, SeqCst);
        }
    };
    std::thread::scope(|scope| {
        let senders = [(); 8]
            .map(|()| Client::new(&address))
            .map(|client| scope.spawn(|| keep_sending(client)));
        while acknowledged.load(SeqCst) < 500 && !senders[0].is_finished() {
            std::thread::yield_now();
        }
        process.signal("KILL");
    });
    let kept = players(&sandbox, "site.db");
    assert!(kept >= 500 && (acknowledged.into_inner()..=sent.into_inner()).contains(&kept));

    let server = Server::start(&sandbox, "--database site.db");
    Client::new(&server.address).ask("POST /api/daily", &[], &result(0)).unwrap().json();
    server.process.signal("TERM").ends(130, &[]);
    assert!(!sandbox.has("site.db-wal"));
    assert_eq!(players(&sandbox, "site.db"), kept);
}

#[test]
fn few_descriptors_are_shared_out() {
    let sandbox = Sandbox::new();
    let limited = r#"sh -c 'ulimit -n 128; exec "$0" "$@"'"#;
    let server =
        Server::ready(sandbox.start_under(limited, "serve --port 0 --json --rate-limit 0"));
    let _idle: Vec<Client> = (0..300).map(|_| Client::new(&server.address)).collect();
    assert_eq!(Client::new(&server.address).get("/api/health").json()["status"], "ok");
}

#[test]
fn a_win_counts_when_it_happens_and_a_rare_one_shows() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "--database site.db");
    let mut client = Client::new(&server.address);
    let mut send = |mut event: Value, times: usize| {
        let usual = json!({"device": "phone", "browser": "edge", "size": "4x4", "mode": "normal"});
        event.as_object_mut().unwrap().extend(usual.as_object().unwrap().clone());
        for batch in vec![event; times].chunks(100) {
            client.post("/api/events", &json!({"events": batch})).json();
        }
    };
    let shown = || sandbox.run("stats --database site.db").ok().stdout;
    let win = json!({"event": "win", "hints": "without"});
    send(json!({"event": "start"}), 2503);
    send(win.clone(), 1);
    assert_names(&shown(), &["2,503", "<0.1%", "won: 1\n"]);

    let end = json!({"event": "end", "result": "won", "moves": "1k-3k", "time": "20+ min", "hints": "without"});
    send(end, 1);
    send(win, 2501);
    assert_names(&shown(), &[">99.9%", "won: 2,502\n"]);
}

#[test]
fn stats_reads_and_copies_a_live_database() {
    let sandbox = Sandbox::new();
    sandbox.run("stats --database site.db").refused(&["site.db", "no such file"]);
    sandbox.run("serve --port 0 --database absent/site.db").refused(&["absent/site.db"]);
    sandbox.run("serve --port 0 --database tiny.toml").refused(&["tiny.toml", "not a database"]);
    let server = Server::start(&sandbox, "--database site.db");
    assert_names(&sandbox.run("stats --database site.db").ok().stdout, &["Nothing"]);

    let mut client = Client::new(&server.address);
    let visit = json!({"event": "load", "device": "phone", "browser": "edge", "loading": "<1 s"});
    client.post("/api/events", &json!({"events": [visit, visit]})).json();
    client.ask("POST /api/daily", &[], &result(1)).unwrap().json();
    let shown =
        sandbox.run("stats --database site.db --html stats.html --backup copy.db").ok().stdout;
    assert_names(&shown, &["ranked", "phone: 2", "<1 s: 2"]);
    assert_names(&sandbox.text("stats.html"), &["Visits by browser", "&lt;1 s", "<svg"]);
    assert_eq!(players(&sandbox, "copy.db"), 1);
    for output in ["--html ./site.db", "--backup site.db-wal"] {
        sandbox
            .run(&format!("stats --database site.db {output}"))
            .refused(&["would replace the database"]);
    }
}
