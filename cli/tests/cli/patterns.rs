//! `solve --pattern`, and its table as an agent.

use serde_json::json;

use crate::support::{Sandbox, assert_names, number};

const ROWS: &str = "--pattern 'X X X X/X X X X/X X . ./. . . .' --goal 32";
const BOARD: &str = "'256 512 256 512/512 256 512 256/64 128 8 2/16 4 0 2'";
const UPSIDE_DOWN: &str = "'16 4 0 2/64 128 8 2/512 256 512 256/256 512 256 512'";

fn solved() -> Sandbox {
    let sandbox = Sandbox::new();
    let ran = sandbox.run(&format!("solve {ROWS} --out rows.table --json"));
    assert_names(&ran.stderr, &["memory", "disk"]);
    assert_eq!(ran.json()["bytes"], sandbox.bytes("rows.table").len());
    sandbox
}

#[test]
fn a_table_gives_each_move_its_chance_in_any_symmetry() {
    let sandbox = solved();
    let hint = |board| sandbox.run(&format!("hint {board} --agent rows.table --json")).json();
    let (upright, turned) = (hint(BOARD), hint(UPSIDE_DOWN));
    assert_eq!((&upright["unit"], &upright["goal"]), (&json!("chance"), &json!(32)));
    assert!((0.01..1.0).contains(&number(&upright["moves"]["left"]["value"])), "{upright}");
    assert_eq!(upright["moves"]["down"]["value"], 0.0);
    for (way, image) in [("left", "left"), ("right", "right"), ("down", "up")] {
        assert_eq!(upright["moves"][way]["value"], turned["moves"][image]["value"]);
    }
    assert_names(
        &sandbox.run(&format!("hint {BOARD} --agent rows.table")).stdout,
        &["chance of 32"],
    );
    assert_eq!(sandbox.run("inspect rows.table --json").json()["tables"][0]["goal"], "32");
}

#[test]
fn what_a_table_cannot_do_is_named() {
    let sandbox = solved();
    let outside = "hint '2 0 0 0/0 4 0 0/0 0 0 0/0 0 0 0' --agent rows.table";
    sandbox.run(outside).refused(&["rows.table", "outside", "X X X X/X X X X/X X . ./. . . ."]);
    for line in ["eval rows.table", "replay --game 1 --agent rows.table"] {
        sandbox.run(line).refused(&["endgames only", "builtin:tables=rows.table"]);
    }
    sandbox.run("export rows.table --out a.hint").refused(&["rows.table"]);
    sandbox.run("eval corner:tables=rows.table").refused(&["joined to tables"]);
    sandbox.run("eval builtin:tables=rows.table --spawns 4:1").refused(&["new tiles", "4:1"]);
    sandbox.run("eval builtin:tables=rows.table --size 3x3").refused(&["4x4", "3x3"]);
}

#[test]
fn a_search_is_overruled_only_inside_the_table() {
    let sandbox = solved();
    std::fs::create_dir(sandbox.path("a:b")).unwrap();
    sandbox.write("a:b/rows.table", sandbox.bytes("rows.table"));
    let hint = |board: &str, agent: &str| {
        sandbox.run(&format!("hint {board} --agent {agent} --json")).json()
    };
    let (joined, open) =
        ("expectimax:depth=2,tables=a:b/rows.table", "'2 0 0 0/0 4 0 0/0 0 0 0/0 0 0 0'");
    let winning = "'4096 2048 1024 512/32 64 128 256/8192 16384 8 8/16 0 0 2'";
    assert_eq!(hint(winning, joined)["moves"], hint(winning, "rows.table")["moves"]);
    assert_eq!(hint(open, joined), hint(open, "expectimax:depth=2"));
}

#[test]
fn damage_is_reported_and_never_played_from() {
    let sandbox = solved();
    let sound = sandbox.bytes("rows.table");
    let mut damaged = sound.clone();
    damaged[200..sound.len() - 1000].iter_mut().for_each(|byte| *byte ^= 1);
    sandbox.write("rows.table", damaged);
    let hint = format!("hint {BOARD} --agent rows.table");
    for line in [&hint[..], "inspect rows.table", "eval builtin:depth=1,tables=rows.table"] {
        sandbox.run(line).refused(&["rows.table", "damaged", "solve it again"]);
    }
}

#[test]
fn bad_patterns_and_tables_that_cannot_fit_are_refused_at_once() {
    let sandbox = Sandbox::new();
    for (flags, cause) in [
        ("--pattern 'X X ./X ? ./. . .' --goal 16", "'?'"),
        ("--pattern 'X X ./X . ./. . .' --goal score", "is a tile"),
        ("--pattern 'X X ./X . ./. . .' --goal 16 --size 4x4", "3x3"),
        ("--pattern 'X . . ./. . . ./. . . ./. . . .' --goal 2048", "is free"),
    ] {
        sandbox.run(&format!("solve {flags} --out t.table")).refused(&[cause]);
    }
    assert_eq!(sandbox.names("."), ["tiny.toml"]);
}

#[test]
fn solved_patterns_are_distilled_together() {
    let sandbox = solved();
    for (pattern, goal) in [("X T .", 32), ("X . .", 16)] {
        let rest = "X . ./X . .";
        sandbox
            .run(&format!("solve --pattern '{pattern}/{rest}' --goal {goal} --out {goal}.table"))
            .ok();
    }
    let distil = |tables| {
        sandbox.run(&format!(
            "tables distil {tables} --agent builtin:depth=1 --games 1-50 --out own.endgames"
        ))
    };
    distil("16.table rows.table").refused(&["rows.table", "another game"]);
    distil("16.table 32.table").ok();
    let facts = sandbox.run("inspect own.endgames --json").json();
    assert_eq!([&facts["tables"][0]["goal"], &facts["tables"][1]["goal"]], ["16", "32"]);
    sandbox.run("tables distil 16.table --out 16.table").refused(&["would replace the table"]);
}

#[test]
fn a_table_of_another_endgame_is_not_built_over_whether_or_not_it_is_finished() {
    let sandbox = solved();
    let (whole, other) = (sandbox.bytes("rows.table"), format!("solve {ROWS} --slack 4 --out"));
    sandbox.run(&format!("{other} rows.table")).refused(&["rows.table holds the table of"]);
    sandbox.run(&format!("{other} tiny.toml")).refused(&["tiny.toml holds something else"]);
    assert!(sandbox.bytes("rows.table") == whole);

    let half = &whole[..whole.len() / 2];
    sandbox.write("next.table.building", half);
    sandbox
        .run(&format!("{other} next.table"))
        .refused(&["next.table.building", "unfinished table"]);
    assert!(sandbox.bytes("next.table.building") == half);
    sandbox.run(&format!("solve {ROWS} --out next.table")).ends(0, &["Carrying on"]);
    assert!(sandbox.bytes("next.table") == whole);
}

#[test]
#[cfg(target_os = "linux")]
fn a_table_that_is_cut_short_while_in_use_is_named() {
    let sandbox = solved();
    let board = "'4096 2048 1024 512/32 64 128 256/8192 16384 8 2/16 0 0 2'";
    let agent = "expectimax:depth=1,tables=rows.table";
    let whole = sandbox.bytes("rows.table");
    // The threads fault at once, and race to end the process.
    for round in 0..40 {
        let csv = format!("{round}.csv");
        sandbox.write("rows.table", &whole);
        let flags = format!("--board {board} --games 1e12 --threads 8 --csv {csv}");
        let mut run = sandbox.start(&format!("eval {agent} {flags}"));
        run.wait_until(|| sandbox.partial(".", &csv).is_some());
        sandbox.write("rows.table", "");
        let ran = run.finish();
        assert_eq!(ran.stderr.matches("error: rows.table").count(), 1, "{ran:?}");
        ran.ends(1, &["cut short"]);
    }
}

#[test]
fn a_chained_table_plays_together_with_the_one_that_it_leads_into() {
    let sandbox = Sandbox::new();
    let solve = |rest: &str| sandbox.run(&format!("solve --pattern 'XXXX/XXXX/{rest}"));
    solve("XXT./....' --goal 32 --out next.table").ok();
    solve("XX../....' --goal 16 --then next.table --out first.table").ok();
    solve("X.../....' --goal 16 --then next.table --out x.table").refused(&["no win", "X X T ."]);
    solve("XX../....' --goal 16 --then next.table --out next.table").refused(&["would replace"]);

    let hint = "hint '4096 2048 1024 512/32768 64 128 256/8192 16384 8 8/0 0 0 2' --json --agent";
    let both = sandbox.run(&format!("{hint} expectimax:tables=first.table+next.table")).json();
    assert_eq!((&both["goal"], &both["move"]), (&json!(32), &json!("left")));
    assert!((0.2..1.0).contains(&number(&both["moves"]["left"]["value"])), "{both}");
    for line in [&format!("{hint} first.table")[..], "eval builtin:tables=first.table"] {
        sandbox.run(line).refused(&["first.table", "leads into", "tables=A+B"]);
    }
}

#[test]
fn a_pruned_table_overrules_a_weak_search_and_no_move_is_rated_above_its_own() {
    let sandbox = Sandbox::new();
    let solve = "solve --pattern 'X../.../...' --goal 128 --slack 32";
    sandbox.run(&format!("{solve} --keep 0 --out draft.table")).refused(&["--keep"]);
    sandbox.run(&format!("{solve} --keep 1000 --out draft.table")).ok();
    let facts =
        sandbox.run(&format!("{solve} --keep 5000 --follow draft.table --out fine.table --json"));
    assert_eq!(facts.json()["keep"], 5000);

    let start = "'128 4 2/2 4 8/0 2 0'";
    let rate = |agent: &str| {
        let line = format!("eval {agent} --board {start} --stop-at 256 --games 1-100 --json");
        number(&sandbox.run(&line).json()["agents"][0]["reach"]["256"]["rate"])
    };
    let (alone, joined) = ("expectimax:depth=1", "expectimax:depth=1,tables=fine.table");
    assert!(rate(joined) > rate(alone) + 0.2, "{} against {}", rate(joined), rate(alone));

    let hint = |agent: &str| sandbox.run(&format!("hint {start} --agent {agent} --json")).json();
    let (own, advised) = (hint("fine.table"), hint(joined));
    assert!(own["unit"] == "heuristic" && own["move"] == advised["move"], "{own} {advised}");
    let values =
        advised["moves"].as_object().unwrap().values().filter_map(|it| it["value"].as_f64());
    let best = &advised["moves"][advised["move"].as_str().unwrap()]["value"];
    assert_eq!(values.reduce(f64::max), best.as_f64());
}
