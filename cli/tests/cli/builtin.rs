//! The models that the binary carries.

use g2048_env::Rules;
use serde_json::Value;

use crate::support::{Sandbox, assert_names, number};

const LIMITS: [(&str, u64); 8] = [
    ("3x3", 1),
    ("3x4", 3),
    ("4x4", 10),
    ("4x5", 1),
    ("5x5", 2),
    ("6x6", 1),
    ("7x7", 1),
    ("8x8", 1),
];

#[test]
fn each_model_is_for_its_size_and_within_its_limit() {
    let sandbox = Sandbox::new();
    assert_eq!(g2048_agents::builtin::files().count(), LIMITS.len());
    for ((size, file), (name, megabytes)) in g2048_agents::builtin::files().zip(LIMITS) {
        assert_eq!(size.to_string(), name);
        let tables = g2048_agents::builtin::endgames_file(Rules::new(size)).unwrap_or_default();
        assert!((file.len() + tables.len()) as u64 <= megabytes * 1_000_000, "{name}");
        sandbox.write("model.hint", file);
        let facts = sandbox.run("inspect model.hint --json").json();
        assert_eq!(facts["size"], name);
        assert_names(facts["config"].as_str().unwrap(), &[name, "[learning]"]);

        let replay = |agent: &str| {
            let line =
                format!("replay --json --game 1 --size {name} --max-moves 50 --agent {agent}");
            sandbox.run(&line).json()
        };
        assert_eq!(
            replay("builtin"),
            replay(&format!("model.hint:nodes={},tables=builtin", facts["nodes"]))
        );
    }
}

#[test]
fn even_without_search_the_models_are_strong() {
    let sandbox = Sandbox::new();
    for (size, tile) in [
        ("3x3", 256),
        ("3x4", 1024),
        ("4x3", 1024),
        ("4x4", 8192),
        ("4x5", 8192),
        ("5x5", 8192),
        ("7x7", 8192),
    ] {
        let line =
            format!("eval builtin:depth=1 --size {size} --stop-at {tile} --games 1-40 --json");
        let ran = sandbox.run(&line);
        assert!(!ran.stderr.contains("note"), "{}", ran.stderr);
        let rate = number(&ran.json()["agents"][0]["reach"][tile.to_string()]["rate"]);
        assert!(rate >= 0.6, "{size}: {rate}");
    }
}

#[test]
fn the_distilled_tables_bound_the_chances_in_the_usual_game_only() {
    let sandbox = Sandbox::new();
    let hint = |flags: &str| {
        let board = "'16384 8192 4096 2/2048 1024 512 4/2 8 4 0/0 0 2 0'";
        sandbox.run(&format!("hint {board} --json {flags}")).json()
    };
    let joined = hint("");
    assert!(joined["goal"] == 1024 && joined["at_least"] == true, "{joined}");
    let chance = number(&joined["moves"][joined["move"].as_str().unwrap()]["value"]);
    assert!((0.5..0.9).contains(&chance), "{chance}");
    for flags in ["--agent builtin:tables=off", "--four-probability 0.2"] {
        assert_ne!(hint(flags)["unit"], "chance");
    }
    // Under other new tiles they still rank the moves.
    let values =
        |hint: Value| ["right", "down", "left"].map(|way| number(&hint["moves"][way]["value"]));
    assert_eq!(values(hint("--four-probability 0.11")), values(joined));
}

#[test]
fn a_model_plays_its_transposed_size() {
    let sandbox = Sandbox::new();
    sandbox.run("train tiny.toml --out wide --set game.size=2x3").ok();
    sandbox.run("export wide --out wide.hint").ok();
    let small = ["8 4 2/0 0 2", "8 0/4 0/2 2"];
    let downgraded = [
        "8192 4096 64 2 0/0 8 4 0 0/0 0 0 0 0/2 0 0 0 0",
        "8192 0 0 2/4096 8 0 0/64 4 0 0/2 0 0 0/0 0 0 0",
    ];
    for (agent, boards) in [("wide", small), ("wide.hint:depth=2", small), ("builtin", downgraded)]
    {
        let [own, turned] = boards
            .map(|board| sandbox.run(&format!("hint '{board}' --agent {agent} --json")).json());
        for (way, image) in [("up", "left"), ("left", "up"), ("right", "down"), ("down", "right")] {
            assert_eq!(own["moves"][way]["value"], turned["moves"][image]["value"], "{agent}");
            assert_eq!(own["move"] == way, turned["move"] == image);
        }
        assert_eq!(own["downgraded"][0][1], turned["downgraded"][1][0]);
        assert_eq!(own["downgraded"].is_array(), agent == "builtin");
    }
    sandbox.run("eval wide --size 2x4").refused(&["2x3", "2x4"]);
}

#[test]
fn on_3x3_the_tables_give_the_chance_of_512() {
    let hint = Sandbox::new().run("hint '256 64 2/128 32 0/2 0 4' --json").json();
    let chance = number(&hint["moves"][hint["move"].as_str().unwrap()]["value"]);
    // Perfect play has 0.6026.
    assert!(hint["goal"] == 512 && (0.59..0.604).contains(&chance), "{hint}");
}

#[test]
fn other_sizes_fall_back_to_the_heuristic_and_say_so() {
    let sandbox = Sandbox::new();
    let board = "'2 4 0 0 0/0 0 8 0 2'";
    let fallback = sandbox.run(&format!("hint --json {board}"));
    assert_names(&fallback.stderr, &["2x5", "expectimax"]);
    assert_eq!(
        fallback.json(),
        sandbox.run(&format!("hint --json --agent expectimax {board}")).json()
    );
    let unusual = sandbox.run("hint '2 4 0/0 8 0' --spawns 2:0.8,4:0.15,8:0.05").ok();
    assert_names(&unusual.stderr, &["no model is built in for 2x3"]);
    for line in
        ["eval builtin --size 2x5 --games 1-2", "replay --game 1 --size 2x5 --agent builtin"]
    {
        assert_names(&sandbox.run(line).ok().stderr, &["no model is built in for 2x5"]);
    }
}

#[test]
fn a_row_of_large_tiles_is_played_as_well_as_a_block() {
    let sandbox = Sandbox::new();
    let board = "'8 4 1024 2048/0 4 512 4096/0 4 256 8192/0 4 4 16384'";
    assert_eq!(sandbox.run(&format!("hint {board} --json")).json()["move"], "right");
    let line = format!("eval builtin:depth=2 --board {board} --stop-at 32768 --games 1-40 --json");
    let rate = number(&sandbox.run(&line).json()["agents"][0]["reach"]["32768"]["rate"]);
    assert!(rate > 0.25, "{rate}");
}

#[test]
fn a_single_question_looks_further_unless_it_has_a_budget() {
    let sandbox = Sandbox::new();
    let board = "2 4 8/16 32 0/2 0 0";
    let depth = |ran: crate::support::Ran| ran.json()["depth"].as_u64();
    let single = |agent: &str| depth(sandbox.pipe(board, &format!("hint --json --agent {agent}")));
    assert_eq!(depth(sandbox.pipe(board, "hint --batch --json")), single("builtin:nodes=8000"));
    assert_eq!(
        ["builtin:depth=3", "minimax:depth=2", "corner"].map(single),
        [Some(3), Some(2), None]
    );
    assert!(single("builtin") > single("builtin:nodes=8000"));
}

#[test]
fn a_row_network_is_packed_into_a_hint_model_and_takes_only_rows() {
    let sandbox = Sandbox::trained();
    sandbox.write("builtin.hint", g2048_agents::builtin::files().next().unwrap().1);
    for export in [
        "run --out rows.hint",
        "builtin.hint --out usual.hint",
        "usual.hint --rows rows.hint --out both.hint",
        "both.hint --out again.hint",
    ] {
        sandbox.run(&format!("export {export} --drop chances")).ok();
    }
    assert_eq!(sandbox.bytes("again.hint"), sandbox.bytes("both.hint"));
    for (board, model) in
        [("256 512 256/2 4 0/0 0 0", "rows"), ("256 512 128/2 4 0/0 0 0", "usual")]
    {
        let hint = |model: &str| {
            sandbox.run(&format!("hint '{board}' --json --agent {model}.hint:depth=2")).json()
        };
        assert_eq!(hint("both"), hint(model));
        assert_ne!(hint("rows"), hint("usual"));
    }
    sandbox
        .run("export usual.hint --rows both.hint --out x.hint")
        .refused(&["both.hint", "of its own"]);
    sandbox.run("export usual.hint --rows run --out x.hint").refused(&["as .hint first"]);
    sandbox
        .run("export usual.hint --rows rows.hint --out rows.hint")
        .refused(&["replace the row network"]);
}

#[test]
fn an_export_keeps_every_part_of_a_model_unless_it_is_asked_to_drop_one() {
    let sandbox = Sandbox::trained();
    sandbox.run("export run --out rows.hint --max-size 3kB --games 1").ok();
    sandbox.run("export run --rows rows.hint --out both.hint").ok();
    let rows_kept =
        |file: &str| sandbox.run(&format!("inspect {file} --json")).json()["rows_kept"].take();
    sandbox.run("export both.hint --out small.hint --max-size 6kB --games 1").ok();
    assert!(sandbox.bytes("small.hint").len() <= 6000 && sandbox.bytes("both.hint").len() > 6000);
    assert!(rows_kept("small.hint").is_u64() && rows_kept("small.hint") == rows_kept("both.hint"));
    for flags in ["--out x.hint --max-size 3kB", "--out x.safetensors"] {
        sandbox.run(&format!("export both.hint {flags}")).refused(&["row network", "--drop rows"]);
        sandbox.run(&format!("export both.hint {flags} --drop rows")).ok();
    }
    assert!(rows_kept("x.hint").is_null());

    let flags = "--set game.size=4x4 --set learning.downgrade=64 --episodes 1";
    sandbox.run(&format!("train tiny.toml --out lowered {flags}")).ok();
    sandbox.run("export lowered --out x.w").refused(&["--drop downgrading"]);
    assert!(!sandbox.has("x.w"));
    sandbox.run("export lowered --out x.w --drop downgrading").ok();
}
