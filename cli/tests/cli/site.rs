//! `g2048 site` and `g2048 serve`. The tests under web/ open their pages in a browser.

use std::fs;
use std::net::TcpStream;

use g2048_agents::compact::CompactNetwork;
use serde_json::{Value, json};

use crate::server::Server;
use crate::support::{Sandbox, assert_names};

const OLD_HINT: &[u8] = include_bytes!("../../../agents/tests/data/4x4-v1.hint");

#[test]
fn a_site_holds_page_engine_and_the_built_in_models() {
    let sandbox = Sandbox::new();
    let report = sandbox.run("site --out new/www --json").json();
    assert_eq!(report["sizes"], json!(["3x3", "3x4", "4x4", "4x5", "5x5", "6x6", "7x7", "8x8"]));
    for (size, file) in g2048_agents::builtin::files() {
        assert!(sandbox.bytes(&format!("new/www/models/{size}.hint")) == file);
    }
    assert!(sandbox.has("new/www/models/4x4.endgames"));
    assert_names(&sandbox.text("new/www/index.html"), &["page/main.js"]);
    assert!(sandbox.bytes("new/www/engine/g2048.wasm").starts_with(b"\0asm"));
    sandbox.assert_nothing_half_written("new/www/models");
}

#[test]
fn own_models_replace_or_join_the_built_in_ones() {
    let sandbox = Sandbox::trained();
    sandbox.write("old.hint", OLD_HINT);
    sandbox.run("train tiny.toml --out wide --set game.size=2x3").ok();
    sandbox.run("export wide --out wide.hint --nodes 77").ok();
    sandbox.run("export run --out run.hint").ok();
    sandbox.run("site --out www").ok();
    sandbox.run("site --out www --model run --model old.hint --model wide.hint").ok();

    assert!(sandbox.bytes("www/models/3x3.hint") == sandbox.bytes("run.hint"));
    assert!(sandbox.bytes("www/models/2x3.hint") == sandbox.bytes("wide.hint"));
    assert!(CompactNetwork::read(OLD_HINT).is_err());
    assert!(CompactNetwork::read(&sandbox.bytes("www/models/4x4.hint")).is_ok());
    let catalogue: Value = serde_json::from_str(&sandbox.text("www/models/index.json")).unwrap();
    assert_eq!(catalogue["endgames"], json!([]));
    assert_eq!(
        catalogue["sizes"],
        json!(["2x3", "3x3", "3x4", "4x4", "4x5", "5x5", "6x6", "7x7", "8x8"])
    );
}

#[test]
fn bad_models_are_refused_before_anything_is_written() {
    let sandbox = Sandbox::trained();
    sandbox.run("export run --out run.hint").ok();
    let mut damaged = sandbox.bytes("run.hint");
    *damaged.last_mut().unwrap() ^= 1;
    sandbox.write("damaged.hint", damaged);
    sandbox.run("solve --size 2x2 --goal score --out tiny.exact").ok();
    for command in ["site --out www", "serve --port 0"] {
        let run = |models: &str| sandbox.run(&format!("{command} {models}"));
        run("--model absent.hint").refused(&["absent.hint", "no such file"]);
        run("--model damaged.hint").refused(&["damaged.hint", "the file is damaged"]);
        run("--model tiny.exact").refused(&["tiny.exact", "exact table"]);
        run("--endgames run.hint").refused(&["run.hint", "tables distil"]);
        run("--model run --model run.hint").refused(&["run and run.hint", "3x3"]);
    }
    assert!(!sandbox.has("www"));
}

#[test]
fn the_users_own_files_are_never_lost() {
    let sandbox = Sandbox::trained();
    fs::create_dir(sandbox.path("www")).unwrap();
    sandbox.write("www/index.html", "mine");
    sandbox.run("site --out www").refused(&["www/index.html", "would be lost"]);
    assert_eq!(sandbox.snapshot("www"), [("index.html".to_owned(), b"mine".to_vec())]);

    fs::rename(sandbox.path("www/index.html"), sandbox.path("www/mine.html")).unwrap();
    sandbox.run("site --out www").ok();
    sandbox.run("site --out www").ok();
    assert_eq!(sandbox.text("www/mine.html"), "mine");

    let models = sandbox.snapshot("www/models");
    sandbox.write("www/page/board.css", "edited");
    sandbox.run("site --out www --model run").refused(&["www/page/board.css"]);
    assert_eq!(sandbox.text("www/page/board.css"), "edited");
    assert!(sandbox.snapshot("www/models") == models);

    sandbox.run("site --out tiny.toml").refused(&["tiny.toml"]);
}

#[test]
fn a_site_never_writes_over_a_model_that_it_reads() {
    let sandbox = Sandbox::new();
    sandbox.run("site --out www").ok();
    sandbox.run("site --out www --model www/models/3x3.hint").ok();

    // As an older release left it: the model is the site's own, and due to be converted.
    let mut receipt: serde_json::Value =
        serde_json::from_slice(&sandbox.bytes("www/.g2048-site.json")).unwrap();
    receipt["models/4x4.hint"] = json!(crc32fast::hash(OLD_HINT));
    sandbox.write("www/.g2048-site.json", receipt.to_string());
    sandbox.write("www/models/4x4.hint", OLD_HINT);
    fs::hard_link(sandbox.path("www/models/4x4.hint"), sandbox.path("linked.hint")).unwrap();
    for model in ["www/page/../models/4x4.hint", "linked.hint"] {
        let run = sandbox.run(&format!("site --out www --model {model}"));
        run.refused(&["--out would replace the model", model]);
        assert!(sandbox.bytes("www/models/4x4.hint") == OLD_HINT);
    }
}

#[test]
fn the_server_gives_the_sites_files_and_no_others() {
    let sandbox = Sandbox::trained();
    sandbox.run("site --out www --model run").ok();
    let server = Server::start(&sandbox, "--model run");
    assert!(server.address.starts_with("127.0.0.1:"));
    // Browsers open connections ahead of need; one that stays silent holds up no other.
    let _idle = TcpStream::connect(&server.address).unwrap();

    for (path, file, media_type) in [
        ("/?size=3x3", "index.html", "text/html"),
        ("/engine/index.js", "engine/index.js", "text/javascript"),
        ("/engine/g2048.wasm", "engine/g2048.wasm", "application/wasm"),
        ("/page/board.css", "page/board.css", "text/css"),
        ("/models/3x3.hint", "models/3x3.hint", "application/octet-stream"),
    ] {
        let (head, body) = server.ask(&format!("GET {path}"));
        assert_names(&head, &["200 OK", media_type, "cache-control: no-cache"]);
        assert!(body == sandbox.bytes(&format!("www/{file}")), "{file}");
    }
    for path in ["/tiny.toml", "/../tiny.toml", "/models/", "/models/2x2.hint"] {
        assert_names(&server.ask(&format!("GET {path}")).0, &["404"]);
    }
    assert_names(&server.ask("DELETE /index.html").0, &["405"]);
    assert!(server.ask("HEAD /").1.is_empty());

    let port = server.address.rsplit(':').next().unwrap();
    sandbox.run(&format!("serve --port {port}")).refused(&[port, "--port"]);
    server.process.signal("INT").ends(130, &[]);
}

#[test]
fn a_site_takes_its_sizes_title_and_strings() {
    let sandbox = Sandbox::trained();
    let report = sandbox
        .run("site --out www --sizes 5x5,3X3,2x2 --title '<b>{{title}}' --strings ja --json");
    assert_eq!(report.json()["sizes"], json!(["3x3", "5x5"]));
    assert_names(
        &sandbox.text("www/index.html"),
        &[r#"lang="ja""#, "<title>&lt;b>{{title}}</title>", "ヒント"],
    );
    assert_names(
        &sandbox.text("www/page/settings.js"),
        &[r#"["5x5","3x3","2x2"]"#, "HAS_SERVER = false"],
    );

    sandbox.write("de.json", "\u{feff}{\r\n\"language\": \"de\", \"button.hint\": \"Tipp\"}");
    sandbox.run("site --out www --strings de.json").ends(0, &["in English"]);
    assert_names(&sandbox.text("www/index.html"), &["Tipp", "Autoplay"]);

    for (text, causes) in [
        (r#"{"button.hnit": "Tipp"}"#, ["bad.json", "did you mean `button.hint`"]),
        (r#"{"advice.goal": "{goal}"}"#, ["no value {goal}", "{tile}"]),
        (r#"{"language": "de_DE"}"#, ["`language`", "pt-BR"]),
        ("{\n\"title\": 2048}", ["bad.json", "line 2"]),
    ] {
        sandbox.write("bad.json", text);
        sandbox.run("site --out other --strings bad.json").refused(&causes);
    }
    sandbox.run("site --out other --strings fr").refused(&["fr", "en and ja"]);
    sandbox.run("site --out other --sizes 4x4,4x4").refused(&["4x4 twice"]);
    sandbox.run("site --out other --sizes 4x4 --model run").refused(&["3x3", "--sizes"]);
    assert!(!sandbox.has("other"));
}

#[test]
fn a_sites_hints_are_measured_on_each_of_its_sizes() {
    let sandbox = Sandbox::new();
    sandbox.run("site --out www --sizes 3x3,2x2").ok();
    let site = sandbox.run("eval --site www --games 1-6 --json --csv games.csv").json();
    let builtin = sandbox.run("eval builtin --size 3x3 --games 1-6 --json").json();
    let [small, usual] = [0, 1].map(|place| &site["evaluations"][place]["agents"][0]);
    assert_eq!(small["agent"], "hint, no model");
    assert_eq!(usual["score"], builtin["agents"][0]["score"]);
    let first = &usual["first_goal"];
    assert!(
        (200.0..first["moves"].as_f64().unwrap())
            .contains(&first["fewest_moves"].as_f64().unwrap())
    );

    let table =
        sandbox.run("eval corner --site www/models --size 3x3 --games 1-2 --markdown").ok().stdout;
    assert_names(&table, &["| 3x3 hint |", "| 3x3 corner |", "fewest", "seconds a game"]);
    sandbox.run("eval --site www --csv www/models/3x3.hint").refused(&["would replace"]);
    sandbox.run("eval --site .").refused(&["models/index.json"]);
    sandbox.write("www/models/3x3.hint", "damaged");
    sandbox.run("eval --site www").refused(&["3x3.hint"]);
}
