//! `g2048 tables`, and the agent `master`.

use std::fs;

use serde_json::json;

use crate::support::{Sandbox, assert_names, number};

/// On the way to the 64 of a block, which is the smallest table's goal.
const BOARD: &str = "'4096 2048 1024 2/512 256 32 4/2 8 4 0/0 0 2 0'";

#[test]
fn without_tables_master_names_the_command_that_builds_them() {
    let sandbox = Sandbox::new();
    let hint = format!("hint {BOARD} --agent master");
    for line in ["eval master", &hint, "replay --game 1 --agent master", "tables verify"] {
        sandbox.run(line).refused(&["no endgame tables", "`g2048 tables build`"]);
    }
    sandbox.run("tables verify --dir other").refused(&["g2048 tables build --dir 'other'"]);
    sandbox.run("tables build huge").refused(&["small, default and large", "snake and row"]);
    sandbox.run("tables remove small").refused(&["no small set"]);
    let listed = sandbox.run("tables list --json").json();
    assert_eq!((&listed["sets"], &listed["tables"][0]["state"]), (&json!([]), &json!("missing")));
}

#[test]
fn a_run_that_is_named_master_opens_by_its_path() {
    let sandbox = Sandbox::new();
    sandbox.run("train tiny.toml --out master").ok();
    assert_eq!(sandbox.run("eval ./master --games 1-2 --json").json()["size"], "3x3");
    sandbox.run("eval master").refused(&["g2048 tables build"]);
}

#[test]
fn a_set_is_built_played_distilled_mended_and_removed() {
    let sandbox = Sandbox::new();
    let mut building = sandbox.start("tables build sample");
    let half_built = sandbox.path("tables/block-64.table.building");
    building.wait_until(|| half_built.metadata().is_ok_and(|file| file.len() > 100_000));
    building.signal("KILL");
    sandbox.run("eval master").refused(&["block-64", "half built", "g2048 tables build sample"]);
    sandbox.run("tables build sample").ends(0, &["Carrying on"]);
    sandbox.run("tables verify").ok();

    let hint = format!("hint {BOARD} --agent master --json");
    let exact = sandbox.run(&hint).json();
    assert_eq!((&exact["unit"], &exact["goal"]), (&json!("chance"), &json!(64)));
    let best = exact["move"].as_str().unwrap();
    assert!(number(&exact["moves"][best]["value"]) > 0.99 && exact["at_least"].is_null());
    let played = sandbox.run("eval master:depth=2 --games 1-8 --stop-at 16384 --json").json();
    assert!(number(&played["agents"][0]["reach"]["16384"]["rate"]) >= 0.5);

    // A table of one's own plays from the folder too.
    sandbox.run("solve --pattern 'XXXX/XXXX/XX../....' --goal 32 --out tables/own.table").ok();
    let own =
        "hint '4096 2048 1024 512/32 64 128 256/8192 16384 8 8/16 0 0 2' --agent master --json";
    assert_eq!(sandbox.run(own).json()["goal"], 32);
    assert_names(&sandbox.run("tables list").ok().stdout, &["own.table"]);
    sandbox.write("tables/own.table", "");
    sandbox.run(&hint).refused(&["own.table", "solve it again"]);
    fs::remove_file(sandbox.path("tables/own.table")).unwrap();

    sandbox.run("tables distil --out own.endgames --max-size 50kB --games 1-2").ok();
    assert!(sandbox.bytes("own.endgames").len() <= 50_000);
    sandbox.run("site --out www --endgames own.endgames").ok();
    assert!(sandbox.bytes("www/models/4x4.endgames") == sandbox.bytes("own.endgames"));
    sandbox.run("tables distil --out tables/block-64.table").refused(&["block-64.table"]);

    let (file, sound) = ("tables/block-64.table", sandbox.bytes("tables/block-64.table"));
    let mut damaged = sound.clone();
    damaged[sound.len() / 2] ^= 1;
    sandbox.write(file, damaged);
    sandbox.run("eval master").refused(&[file, "damaged", "g2048 tables build sample"]);
    let verified = sandbox.run("tables verify").ends(1, &[file, "g2048 tables build sample"]);
    assert_names(&verified.stdout, &["damaged"]);
    sandbox.run("tables build sample").ends(0, &["building it again"]);
    assert!(sandbox.bytes(file) == sound);

    fs::remove_file(sandbox.path(file)).unwrap();
    sandbox.run(&hint).refused(&[file, "missing", "g2048 tables build sample"]);
    sandbox.write("tables/mine.txt", "kept");
    sandbox.run("tables remove sample").ok();
    assert_eq!(sandbox.names("tables"), ["mine.txt"]);
}

#[test]
fn a_table_of_ones_own_under_the_name_of_a_sets_plays_and_is_not_built_over() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("tables")).unwrap();
    let file = "tables/snake-512.table";
    sandbox.run(&format!("solve --pattern 'XXXX/XXXX/XX../....' --goal 32 --out {file}")).ok();
    sandbox.run("tables build snake").refused(&["snake-512.table holds the table of"]);
    sandbox.run("tables remove snake").refused(&["no snake set"]);
    let board = "'4096 2048 1024 512/32 64 128 256/8192 16384 8 8/16 0 0 2'";
    assert_eq!(sandbox.run(&format!("hint {board} --agent master --json")).json()["goal"], 32);
}
