//! `g2048 site` and `g2048 serve`. The tests under web/ open their pages in a browser.

use std::fs;
use std::net::TcpStream;

use g2048_agents::compact::CompactNetwork;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::server::Server;
use crate::support::{Sandbox, assert_names};

const OLD_HINT: &[u8] = include_bytes!("../../../agents/tests/data/4x4-v1.hint");
const MANIFEST: &str = "www/.g2048-site.json";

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
fn a_model_that_the_user_puts_in_the_site_stays() {
    let sandbox = Sandbox::trained();
    sandbox.run("site --out www --sizes 3x3").ok();
    sandbox.run("export run --out www/models/3x3.hint").ok();
    let own = sandbox.bytes("www/models/3x3.hint");
    sandbox.run("site --out www --sizes 3x3").refused(&["3x3.hint", "would be lost"]);
    sandbox.run("site --out www --sizes 3x3 --model www/models/3x3.hint").ok();
    sandbox.run("site --out www --sizes 3x3").refused(&["3x3.hint", "would be lost"]);
    assert!(sandbox.bytes("www/models/3x3.hint") == own);

    sandbox.write(MANIFEST, r#"{"version": 3}"#);
    sandbox.run("site --out www").refused(&[MANIFEST, "version 3"]);
}

#[test]
fn a_manifest_of_version_1_opens_and_vouches_for_no_model() {
    let sandbox = Sandbox::trained();
    fs::create_dir_all(sandbox.path("www/models")).unwrap();
    sandbox.write(MANIFEST, include_str!("../data/site-manifest-v1.json"));
    let catalogue = r#"{"version":1,"sizes":["3x3"],"endgames":["3x3"],"offered":["3x3"]}"#;
    sandbox.write("www/models/index.json", format!("{catalogue}\n"));
    sandbox.run("export run --out www/models/3x3.hint").ok();
    let listed: Value = serde_json::from_str(&sandbox.text(MANIFEST)).unwrap();
    assert_eq!(listed["models/3x3.hint"], crc32fast::hash(&sandbox.bytes("www/models/3x3.hint")));
    sandbox.run("site --out www --sizes 3x3").refused(&["3x3.hint", "would be lost"]);

    sandbox.run("site --out www --sizes 2x2").ok();
    assert_names(&sandbox.text("www/models/index.json"), &["2x2"]);
    assert_names(&sandbox.text(MANIFEST), &[r#""version": 2"#]);
    sandbox.run("site --out www --sizes 3x3").refused(&["3x3.hint", "would be lost"]);
}

#[test]
fn a_site_that_was_cut_short_knows_its_own_files() {
    let sandbox = Sandbox::new();
    sandbox.run("site --out www --sizes 2x2 --title First").ok();
    sandbox.run_limited("-f 200", "site --out www --sizes 3x3 --title Second").ends(1, &["3x3"]);
    assert_names(&sandbox.text("www/index.html"), &["Second"]);
    let page = sandbox.bytes("www/index.html");
    sandbox.run("site --out www --sizes 2x2 --title Third").ok();

    // Once replaced, an older page is the user's to put back.
    sandbox.write("www/index.html", page);
    sandbox.run("site --out www --sizes 2x2").refused(&["index.html", "would be lost"]);
}

#[test]
fn no_published_model_names_a_local_path() {
    let sandbox = Sandbox::trained();
    fs::rename(sandbox.path("run"), sandbox.path("private-project")).unwrap();
    let first = sandbox.path("private-project");
    sandbox.run(&format!("train tiny.toml --out run --init '{}'", first.display())).ok();
    let names_it = |file: &str| String::from_utf8_lossy(&sandbox.bytes(file)).contains("private-");
    assert!(names_it("run/model.safetensors"));
    sandbox.run("export run --out run.hint").ok();
    sandbox.run("site --out www --sizes 3x3 --model run").ok();
    assert!(!names_it("run.hint") && !names_it("www/models/3x3.hint"));

    // An earlier release wrote the path into the model, and into its row network.
    sandbox.write("old.hint", include_bytes!("../data/init-path-v3.hint"));
    assert!(names_it("old.hint"));
    sandbox.run("site --out www --sizes 2x2 --model old.hint").ok();
    assert!(!names_it("www/models/2x2.hint"));
    let published = CompactNetwork::read(&sandbox.bytes("www/models/2x2.hint")).unwrap();
    assert!(published.rows().is_some());
    let hint = |model: &str| sandbox.run(&format!("hint '2 4/0 8' --agent {model} --json")).json();
    assert_eq!(hint("www/models/2x2.hint")["moves"], hint("old.hint")["moves"]);
}

#[test]
fn a_changed_model_has_another_tag() {
    let sandbox = Sandbox::trained();
    let tags = [77, 78].map(|nodes| {
        sandbox.run(&format!("export run --out run.hint --nodes {nodes}")).ok();
        let server = Server::start(&sandbox, "--sizes 3x3 --model run.hint");
        let head = server.ask("GET /models/3x3.hint").0;
        head.lines().find(|line| line.starts_with("etag")).unwrap().to_owned()
    });
    assert_ne!(tags[0], tags[1]);
}

#[test]
fn a_site_never_writes_over_a_model_that_it_reads() {
    let sandbox = Sandbox::new();
    sandbox.run("site --out www").ok();
    sandbox.run("site --out www --model www/models/3x3.hint").ok();

    // As an older release left it: the model is the site's own, and due to be converted.
    let mut manifest: Value = serde_json::from_str(&sandbox.text(MANIFEST)).unwrap();
    manifest["files"]["models/4x4.hint"] = json!([format!("{:x}", Sha256::digest(OLD_HINT))]);
    sandbox.write(MANIFEST, manifest.to_string());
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
    for name in ["page", "engine"].iter().flat_map(|folder| {
        sandbox
            .names(&format!("www/{folder}"))
            .into_iter()
            .map(move |name| format!("{folder}/{name}"))
    }) {
        assert!(!server.ask(&format!("HEAD /{name}")).0.contains("octet-stream"), "{name}");
    }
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
    sandbox.write("old.json", r#"{"advice.depth": "Tiefe {depth}.", "button.hint": "Rat"}"#);
    sandbox.run("site --out www --strings old.json").ends(0, &["no longer shows `advice.depth`"]);
    assert_names(&sandbox.text("www/index.html"), &["Rat"]);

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
