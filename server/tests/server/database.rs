use std::fs;
use std::path::Path;

use g2048_server::{Archive, Files, Server, Settings};
use rusqlite::Connection;
use serde_json::json;

use crate::{DAY, Running, result, start_event, with};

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
    let stored = Archive::open(&path).unwrap().snapshot().unwrap();
    assert_eq!(left_at(2 * DAY - 1), [true; 4]);
    assert_eq!(left_at(2 * DAY), [false, true, true, true]);
    assert_eq!(left_at(30 * DAY - 1), [false, true, true, true]);
    assert_eq!(left_at(30 * DAY), [false, false, true, true]);
    assert_eq!(left_at(60 * DAY - 1), [false, false, true, true]);
    assert_eq!(server.players(), 1);
    assert_eq!(left_at(60 * DAY), [false; 4]);
    server.client().get("/api/daily/2027-01-01").refused(404, "60 days");
    assert!(!holds(folder.path(), "safari"));

    fs::write(folder.path().join("earlier"), stored).unwrap();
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
    fs::write(&path, include_bytes!("../data/site-v1.db")).unwrap();
    let server = Running::on(&path);
    let again = server.send(&with(result(1), "id", "first")).json();
    assert_eq!((&again["players"], &again["top_percent"]), (&json!(2), &json!(50.0)));
    assert!(again["score"].as_u64().unwrap() > 100);
    assert_eq!(Archive::open(&path).unwrap().events().unwrap().len(), 5);
}

#[test]
fn other_files_are_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("text"), "not a database, but long enough for its header\n".repeat(9)).unwrap();
    Connection::open(path("foreign")).unwrap().execute_batch("CREATE TABLE mine (a)").unwrap();
    drop(Running::on(&path("newer")));
    fs::write(path("cut"), &fs::read(path("newer")).unwrap()[..6000]).unwrap();
    Connection::open(path("newer")).unwrap().pragma_update(None, "user_version", 2).unwrap();
    for (name, cause) in [
        ("text", "not a database"),
        ("foreign", "not a database of"),
        ("newer", "version 2"),
        ("cut", "malformed"),
    ] {
        let before = fs::read(path(name)).unwrap();
        let settings = Settings { database: Some(path(name)), ..Settings::default() };
        for error in [Server::new(Files::new(), settings).err(), Archive::open(&path(name)).err()] {
            let message = error.unwrap().to_string();
            assert!(message.contains(name) && message.contains(cause), "{message}");
        }
        assert!(fs::read(path(name)).unwrap() == before);
    }
}
