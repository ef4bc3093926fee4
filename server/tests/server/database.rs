use std::fs;
use std::path::Path;

use g2048_server::{Files, Server, Settings, Snapshot};
use rusqlite::Connection;
use serde_json::json;

use crate::{DAY, Running, result, start_event, today, with};

const V1: &[u8] = include_bytes!("../data/site-v1.db");

/// Everything that SQLite has written for a database.
fn holds(folder: &Path, text: &str) -> bool {
    let mut files =
        fs::read_dir(folder).unwrap().map(|entry| fs::read(entry.unwrap().path()).unwrap());
    files.any(|file| file.windows(text.len()).any(|bytes| bytes == text.as_bytes()))
}

#[test]
fn no_address_id_or_move_is_stored_and_the_rest_expires() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("site.db");
    let trusted_proxies = vec!["127.0.0.0/8".parse().unwrap()];
    let server = Running::with(Settings {
        database: Some(path.clone()),
        trusted_proxies,
        ..Settings::default()
    });
    let game = with(result(300), "id", "a-browsers-id");
    for (request, body) in
        [("POST /api/daily", &game), ("POST /api/events", &json!({"events": [start_event()]}))]
    {
        let from = ["X-Forwarded-For: 203.0.113.9"];
        server.client().ask(request, &from, &body.to_string()).unwrap().json();
    }
    // Opening the files here would drop this process's locks on them, so that waits for the end.
    let rows = |table: &str| -> u32 {
        let query = format!("SELECT count(*) FROM {table}");
        Connection::open(&path).unwrap().query_row(&query, [], |row| row.get(0)).unwrap()
    };
    let left_at = |seconds| {
        server.set_clock(seconds);
        server.client().get("/api/health").json();
        ["receipts", "events", "days", "scores"].map(|table| rows(table) > 0)
    };
    let stored = Snapshot::take(&path).unwrap();
    assert_eq!(left_at(2 * DAY - 1), [true; 4]);
    assert_eq!(left_at(2 * DAY), [false, true, true, true]);
    assert_eq!(left_at(30 * DAY - 1), [false, true, true, true]);
    assert_eq!(left_at(30 * DAY), [false, false, true, true]);
    assert_eq!(left_at(60 * DAY - 1), [false, false, true, true]);
    assert_eq!(server.players(), 1);
    assert_eq!(left_at(60 * DAY), [false; 4]);
    server.client().get("/api/daily/2027-01-01").refused(404, "60 days");
    assert!(!holds(folder.path(), "safari"));

    stored.back_up(&folder.path().join("earlier"), today()).unwrap();
    assert!(holds(folder.path(), "safari"));
    for secret in
        ["203.0.113", "127.0.0.1", "a-browsers-id", &game["moves"].as_str().unwrap()[..16]]
    {
        assert!(!holds(folder.path(), secret), "{secret}");
    }
}

#[test]
fn two_servers_on_one_file_count_together() {
    let folder = tempfile::tempdir().unwrap();
    let servers = [(); 2].map(|()| Running::on(&folder.path().join("site.db")));
    std::thread::scope(|scope| {
        for server in &servers {
            scope.spawn(|| (1..=20).for_each(|moves| drop(server.send(&result(moves)).json())));
        }
    });
    assert_eq!(servers[0].players(), 20);
}

#[test]
fn a_database_of_version_1_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("site.db");
    fs::write(&path, V1).unwrap();
    let server = Running::on(&path);
    let again = server.send(&with(result(1), "id", "first")).json();
    assert_eq!((&again["players"], &again["top_percent"]), (&json!(2), &json!(50.0)));
    assert!(again["score"].as_u64().unwrap() > 100);
    assert_eq!(Snapshot::take(&path).unwrap().into_archive().unwrap().events.len(), 5);
}

#[test]
fn the_wins_of_version_1_count_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("site.db");
    fs::write(&path, V1).unwrap();
    let end = |result, time| {
        json!({
            "event": "end", "device": "phone", "browser": "safari", "size": "4x4", "mode": "daily",
            "result": result, "moves": "1k-3k", "time": time, "hints": "without",
        })
    };
    for (event, count) in
        [(end("won", "5-20 min"), 2), (end("won", "20+ min"), 3), (end("lost", "20+ min"), 9)]
    {
        let row = "INSERT INTO events VALUES (20270101, ?1, ?2)";
        Connection::open(&path).unwrap().execute(row, (event.to_string(), count)).unwrap();
    }
    let wins = || -> Vec<i64> {
        let events = Snapshot::take(&path).unwrap().into_archive().unwrap().events;
        events.iter().filter(|one| one.event == "win").map(|one| one.count).collect()
    };
    assert_eq!(wins(), [5; 6]);

    let win = with(with(start_event(), "event", "win"), "hints", "without");
    let events = json!({"events": [win, end("won", "20+ min")]});
    Running::on(&path).client().post("/api/events", &events).json();
    drop(Running::on(&path));
    assert_eq!(wins(), [6; 6]);
}

#[test]
fn an_earlier_backup_may_hold_what_has_expired_since() {
    let folder = tempfile::tempdir().unwrap();
    let [database, backup] = ["site.db", "copy.db"].map(|name| folder.path().join(name));
    fs::write(&backup, V1).unwrap();
    drop(Running::on(&database));
    let back_up = |day: &str| Snapshot::take(&database)?.back_up(&backup, day.parse().unwrap());
    assert!(back_up("2027-03-01").unwrap_err().to_string().contains("counts of 2027-01-01"));
    back_up("2027-03-02").unwrap();
    assert!(Snapshot::take(&backup).unwrap().into_archive().unwrap().daily.is_empty());
}

#[test]
fn other_files_are_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("text"), "not a database, but long enough for its header\n".repeat(9)).unwrap();
    Connection::open(path("foreign")).unwrap().execute_batch("CREATE TABLE mine (a)").unwrap();
    drop(Running::on(&path("newer")));
    fs::write(path("cut"), &fs::read(path("newer")).unwrap()[..6000]).unwrap();
    Connection::open(path("newer")).unwrap().pragma_update(None, "user_version", 3).unwrap();
    let mut holed = V1.to_vec();
    holed[4096..8192].fill(0);
    fs::write(path("holed"), holed).unwrap();
    for (name, cause) in [
        ("text", "not a database"),
        ("foreign", "not a database of"),
        ("newer", "version 3"),
        ("holed", "damaged"),
        ("cut", "malformed"),
    ] {
        let before = fs::read(path(name)).unwrap();
        let settings = Settings { database: Some(path(name)), ..Settings::default() };
        for error in [Server::new(Files::new(), settings).err(), Snapshot::take(&path(name)).err()]
        {
            let message = error.unwrap().to_string();
            assert!(message.contains(name) && message.contains(cause), "{message}");
        }
        assert!(fs::read(path(name)).unwrap() == before);
    }
}
