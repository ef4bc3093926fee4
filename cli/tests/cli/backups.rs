//! `g2048 stats --backup` and `--restore`, and a server whose database fails.

use std::fs::{self, File};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt, chown};

use crate::client::Client;
use crate::serve::{players, result};
use crate::server::Server;
use crate::support::{Sandbox, poll};

const PAGE: usize = 4096;
const V1: &[u8] = include_bytes!("../../../server/tests/data/site-v1.db");

/// A server on `site.db` that has been sent these results.
fn serve(sandbox: &Sandbox, ids: &[u64]) -> Server {
    let server = Server::start(sandbox, "--database site.db --sizes 2x2 --rate-limit 0");
    for &id in ids {
        Client::new(&server.address).ask("POST /api/daily", &[], &result(id)).unwrap().json();
    }
    server
}

fn stop(server: Server) {
    server.process.signal("TERM").ends(130, &[]);
}

/// With one result in `site.db`, and in its backup `copy.db`.
fn backed_up() -> Sandbox {
    let sandbox = Sandbox::new();
    stop(serve(&sandbox, &[1]));
    sandbox.run("stats --database site.db --backup copy.db").ok();
    sandbox
}

fn zero_page(sandbox: &Sandbox, page: usize) {
    let file = File::options().write(true).open(sandbox.path("site.db")).unwrap();
    file.write_all_at(&[0; PAGE], (page * PAGE) as u64).unwrap();
}

#[test]
fn a_database_with_any_page_lost_is_refused_and_can_be_restored() {
    let sandbox = backed_up();
    let copy = sandbox.bytes("copy.db");
    for page in 0..copy.len() / PAGE {
        zero_page(&sandbox, page);
        let damaged = sandbox.bytes("site.db");
        sandbox.run("stats --database site.db --backup copy.db").refused(&["site.db"]);
        sandbox.run("serve --port 0 --sizes 2x2 --database site.db").refused(&["site.db"]);
        sandbox.run("stats --database copy.db --restore site.db").refused(&["site.db"]);
        assert!(sandbox.bytes("copy.db") == copy);

        let kept = format!("site.db.replaced-{}", page + 1);
        sandbox.run("stats --database site.db --restore copy.db").ends(0, &[&kept]);
        assert!(sandbox.bytes(&kept) == damaged);
        assert_eq!(players(&sandbox, "site.db"), 1);
    }
}

#[test]
fn a_backup_replaces_only_an_earlier_backup() {
    let sandbox = backed_up();
    let swapped = || sandbox.run("stats --database copy.db --backup site.db");
    swapped().refused(&["site.db", "a server's database"]);
    let server = serve(&sandbox, &[2]);
    swapped().refused(&["site.db", "has it open"]);
    server.process.signal("KILL");
    swapped().refused(&["site.db", "a server's database"]);
    sandbox.run("stats --database site.db --backup tiny.toml").refused(&["not a database"]);

    sandbox.write("older.db", sandbox.bytes("copy.db"));
    sandbox.run("stats --database site.db --backup copy.db").ok();
    sandbox.run("stats --database older.db --backup copy.db").refused(&["copy.db", "lacks"]);
    assert_eq!([players(&sandbox, "site.db"), players(&sandbox, "copy.db")], [2, 2]);
}

#[test]
fn a_backup_is_read_with_no_file_beside_it() {
    let sandbox = backed_up();
    fs::create_dir(sandbox.path("disk")).unwrap();
    sandbox.run("stats --database site.db --backup 'disk/new #1?.db'").ok();
    sandbox.write("disk/old.db", V1);
    let before = sandbox.snapshot("disk");
    let set_mode =
        |mode| fs::set_permissions(sandbox.path("disk"), PermissionsExt::from_mode(mode));
    set_mode(0o555).unwrap();
    assert_eq!([players(&sandbox, "'disk/new #1?.db'"), players(&sandbox, "disk/old.db")], [1, 2]);
    set_mode(0o755).unwrap();
    assert!(sandbox.snapshot("disk") == before);
}

#[test]
fn a_restore_waits_for_the_server_and_keeps_what_it_replaces() {
    let sandbox = backed_up();
    let restore = || sandbox.run("stats --database site.db --restore copy.db");
    let server = serve(&sandbox, &[2, 3]);
    restore().refused(&["site.db", "has it open"]);
    server.process.signal("KILL");
    let log = sandbox.bytes("site.db-wal");
    restore().ends(0, &["site.db.replaced-1"]);
    assert_eq!([players(&sandbox, "site.db"), players(&sandbox, "site.db.replaced-1")], [1, 3]);

    // As after `cp copy.db site.db`.
    sandbox.write("site.db-wal", log);
    sandbox.run("serve --port 0 --sizes 2x2 --database site.db").refused(&["-wal", "restore"]);
    restore().ok();
    stop(serve(&sandbox, &[4]));
    assert_eq!(players(&sandbox, "site.db"), 2);

    sandbox.run("stats --database tiny.toml --restore copy.db").refused(&["not a database"]);
    sandbox.run("stats --database ./copy.db --restore copy.db").refused(&["would replace"]);
}

#[test]
fn a_restored_database_is_the_servers_to_write() {
    let sandbox = backed_up();
    fs::create_dir(sandbox.path("state")).unwrap();
    // Only root can give the folder away, as systemd does. For others it stays their own.
    let _ = chown(sandbox.path("state"), Some(61_234), Some(61_234));
    let facts = |name| sandbox.path(name).metadata().unwrap();
    let restore = || sandbox.run("stats --database state/site.db --restore copy.db").ok();
    restore();
    assert_eq!(facts("state/site.db").uid(), facts("state").uid());
    fs::set_permissions(sandbox.path("state/site.db"), PermissionsExt::from_mode(0o600)).unwrap();
    restore();
    let restored = facts("state/site.db");
    assert_eq!((restored.uid(), restored.mode() & 0o777), (facts("state").uid(), 0o600));
}

#[test]
fn health_shows_damage_that_the_cache_hides() {
    let sandbox = backed_up();
    let server = serve(&sandbox, &[]);
    let mut client = Client::new(&server.address);
    client.get("/api/health").json();
    zero_page(&sandbox, 2);
    poll("health", || client.get("/api/health").status != 200);
    client.ask("POST /api/daily", &[], &result(2)).unwrap().refused(503, "damaged");
    sandbox.run("stats --database site.db --restore copy.db").refused(&["has it open"]);
    server.process.signal("TERM").ends(130, &["site.db", "damaged"]);
}

#[test]
fn health_shows_a_full_disk() {
    let sandbox = Sandbox::new();
    let limited = r#"sh -c 'trap "" XFSZ; ulimit -f 400; exec "$0" "$@"'"#;
    let line = "serve --port 0 --json --database site.db --sizes 2x2";
    let server = Server::ready(sandbox.start_under(limited, line));
    let mut client = Client::new(&server.address);
    client.get("/api/health").json();
    let is_refused = |id| client.ask("POST /api/daily", &[], &result(id)).unwrap().status == 503;
    assert!((0..100).any(is_refused));
    client.get("/api/health").refused(503, "has failed");
}
