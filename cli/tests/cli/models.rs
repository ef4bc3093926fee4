//! `export` and `inspect`, and model files with faults.

use serde_json::json;

use crate::support::{Sandbox, assert_names, number};

/// Every command that opens a model refuses it, with these words.
fn assert_refused_everywhere(sandbox: &Sandbox, file: &str, cause: &str) {
    let lines = [
        "inspect {}",
        "eval {}",
        "hint --agent {} '2 0 0/0 0 0/0 0 2'",
        "replay --game 1 --agent {}",
        "export {} --out out.hint",
        "train tiny.toml --init {}",
        "bench --model {}",
    ];
    for line in lines {
        sandbox.run(&line.replace("{}", file)).refused(&[file, cause]);
    }
    assert!(!sandbox.has("out.hint"));
    sandbox.assert_nothing_half_written(".");
}

#[test]
fn each_fault_in_a_model_has_its_own_cause() {
    let sandbox = Sandbox::trained();
    sandbox.run("export run --out good.hint").ok();
    let version = b"\"version\":\"2\"";
    let model = sandbox.bytes("run/model.safetensors");
    let digit = model.windows(version.len()).position(|window| window == version).unwrap() + 11;
    for (good, version_byte) in [(model, digit), (sandbox.bytes("good.hint"), 8)] {
        let changed = |place: usize, byte: u8| {
            let mut bytes = good.clone();
            bytes[place] = byte;
            bytes
        };
        let faults = [
            (Vec::new(), "empty"),
            (good[..good.len() - 1].to_vec(), "cut short"),
            (changed(good.len() - 100, good[good.len() - 100] ^ 2), "checksum"),
            (changed(version_byte, good[version_byte] + 2), ", newer"),
            (b"<!DOCTYPE html><title>404</title>".to_vec(), "not a g2048 model"),
        ];
        for (bytes, cause) in faults {
            sandbox.write("bad.model", bytes);
            assert_refused_everywhere(&sandbox, "bad.model", cause);
        }
    }
    assert_refused_everywhere(&sandbox, "absent.safetensors", "no such file");
    assert_refused_everywhere(&sandbox, "/dev/zero", "not a regular file");
}

#[test]
fn a_small_file_that_declares_a_huge_one_is_refused_with_the_limit() {
    let sandbox = Sandbox::new();
    sandbox.write("huge.safetensors", [&(1u64 << 39).to_le_bytes()[..], b"{}"].concat());
    assert_refused_everywhere(&sandbox, "huge.safetensors", "limit of 16777216");
}

#[test]
fn a_model_for_another_size_is_refused() {
    let sandbox = Sandbox::trained();
    for line in ["eval run --size 4", "replay --game 1 --size 4 --agent run", "hint --agent run"] {
        let board = "2 0 0 0/0 0 0 0/0 0 0 0/0 0 0 2";
        sandbox.pipe(board, line).refused(&["run", "for a 3x3 board, not 4x4"]);
    }
}

#[test]
fn exports_keep_the_values_and_inspect_describes_them() {
    let sandbox = Sandbox::new();
    let network = "--set game.size=4 --set agent.tuples=5x4 --set agent.redundant=[[0,1]]";
    sandbox.run(&format!("train tiny.toml --out run --episodes 50 {network}")).ok();
    let value = |agent: &str| {
        let line = format!("hint --json --agent {agent} '2 0 0 0/4 2 0 0/8 0 0 0/32 16 4 2'");
        number(&sandbox.run(&line).json()["moves"]["right"]["value"])
    };
    let expected = value("run");
    assert!(expected > 100.0);
    let cases = [
        ("a.safetensors", "", "safetensors", 1e-5),
        ("a.HINT", "", "hint", 1e-2),
        ("a.w", "", "tdl2048", 1e-5),
        ("a.bin", "--format tdl2048", "tdl2048", 1e-5),
    ];
    for (out, flag, format, tolerance) in cases {
        let exported = sandbox.run(&format!("export run --out {out} {flag} --json")).json();
        assert_eq!(
            exported,
            json!({"out": out, "format": format, "bytes": sandbox.bytes(out).len()})
        );
        assert!((value(out) / expected - 1.0).abs() < tolerance, "{out}");
        let facts = sandbox.run(&format!("inspect {out} --json")).json();
        let found = ["format", "size", "weights"].map(|key| facts[key].clone());
        assert_eq!(found, [json!(format), json!("4x4"), json!(5 << 16)]);
    }
    assert_names(&sandbox.run("inspect a.HINT").ok().stdout, &["episodes", "50", "[learning]"]);
}

#[test]
fn an_export_that_cannot_be_made_harms_nothing() {
    let sandbox = Sandbox::trained();
    sandbox.write("old.w", "old");
    sandbox.write("old.safetensors", "old");
    let export = |out: &str| sandbox.run(&format!("export run --out {out}"));
    export("a.zip").refused(&["a.zip", "--format"]);
    export("old.w").refused(&[".w", "4x4"]);
    std::fs::hard_link(sandbox.path("run/model.safetensors"), sandbox.path("link.hint")).unwrap();
    for input in ["run/model.safetensors", "link.hint", "run/../run/checkpoint.safetensors"] {
        export(input).refused(&["would replace"]);
    }
    export("absent/a.hint").refused(&["absent/a.hint"]);
    sandbox.run_limited("-f 8", "export run --out old.safetensors").ends(1, &["old.safetensors"]);
    assert_eq!([sandbox.text("old.w"), sandbox.text("old.safetensors")], ["old", "old"]);
    sandbox.assert_nothing_half_written(".");
}

#[test]
fn a_size_limit_is_kept_and_the_reported_strength_is_the_files_own() {
    let sandbox = Sandbox::trained();
    let line = "export run --out small.hint --max-size 3kB --games 1-50 --nodes 123";
    let exported = sandbox.run(&format!("{line} --json")).json();
    // Room is left for the longest calibration that a fit could give.
    assert!(sandbox.bytes("small.hint").len() <= 3000);
    sandbox.run("export run --out bare.hint --max-size 3kB --games 1 --drop chances").ok();
    assert!((2700..=3000).contains(&sandbox.bytes("bare.hint").len()));
    let measured = sandbox.run("eval run small.hint --games 1-50 --json").json();
    for agent in 0..2 {
        let reported = &exported["strength"]["agents"][agent];
        assert_eq!(reported["score"], measured["agents"][agent]["score"]);
    }
    assert_ne!(measured["agents"][0]["score"], measured["agents"][1]["score"]);
    assert_names(&sandbox.run(line).ok().stdout, &["original", "exported", "games 1-50"]);

    sandbox.run("export small.hint --out again.hint").ok();
    assert_eq!(sandbox.run("inspect again.hint --json").json()["nodes"], 123);
    sandbox.run("train tiny.toml --init small.hint --out further").ok();
}

#[test]
fn a_limit_that_cannot_be_kept_is_refused() {
    let sandbox = Sandbox::trained();
    sandbox.write("old.hint", "old");
    let export = |flags: &str| sandbox.run(&format!("export run {flags}"));
    export("--out old.hint --max-size 100").refused(&["100 bytes", "every weight pruned"]);
    export("--out old.hint --max-size lots").refused(&["--max-size", "4MB"]);
    export("--out a.safetensors --max-size 1MB").refused(&["size limit", "hint format"]);
    assert_eq!(sandbox.text("old.hint"), "old");
    sandbox.assert_nothing_half_written(".");
}

#[test]
fn export_converts_a_hint_model_of_the_first_version() {
    let sandbox = Sandbox::new();
    sandbox.write("old.hint", include_bytes!("../../../agents/tests/data/4x4-v1.hint"));
    sandbox.run("export old.hint --out new.hint").ok();
    assert!(g2048_agents::compact::CompactNetwork::read(&sandbox.bytes("new.hint")).is_ok());
    let replay = |file| sandbox.run(&format!("replay --game 1 --json --agent {file}")).json();
    assert_eq!(replay("old.hint"), replay("new.hint"));
}
