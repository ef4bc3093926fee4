//! The chance of the next tile in hints, `calibrate`, and what `export` fits.

use serde_json::Value;

use crate::support::{Sandbox, assert_names, number};

fn chances(hint: &Value) -> Vec<f64> {
    let legal = hint["moves"].as_object().unwrap().values().filter(|it| !it.is_null());
    legal.map(|it| number(&it["chance"])).collect()
}

#[test]
fn on_every_size_the_best_move_has_the_best_estimate_and_symmetry_changes_nothing() {
    let sandbox = Sandbox::new();
    for size in ["3x3", "4x3", "4x4", "5x4", "5x5", "6x6", "7x7", "8x8"] {
        let flags = format!("--size {size} --games 3 --max-moves 5000 --sample 30");
        sandbox.run(&format!("positions random {flags} --out {size}.txt")).ok();
        let boards = sandbox.text(&format!("{size}.txt"));
        let hints = |boards: String| -> Vec<Value> {
            let lines = sandbox.pipe(boards, "hint --batch --json").ok().stdout;
            lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
        };
        let upturned =
            boards.lines().map(|line| line.rsplit('/').collect::<Vec<_>>().join("/") + "\n");
        let upturned = hints(upturned.collect());
        for (hint, twin) in hints(boards).iter().zip(upturned) {
            let best =
                |hint: &Value| number(&hint["moves"][hint["move"].as_str().unwrap()]["chance"]);
            assert!((best(hint) - best(&twin)).abs() < 0.01, "{hint} {twin}");
            for one in hint["moves"].as_object().unwrap().values().filter(|it| !it.is_null()) {
                let (chance, is_exact) = (number(&one["chance"]), one["exact"] == true);
                assert!(is_exact == [0.0, 1.0].contains(&chance), "{hint}");
                assert!(is_exact || chance <= best(hint), "{hint}");
            }
        }
    }
}

#[test]
fn a_loose_bound_is_neither_shown_nor_held_against_a_move() {
    let board = "16384 8192 4096 2/2048 1024 512 4/2 8 4 0/0 0 2 0";
    let sandbox = Sandbox::new();
    let [quick, thorough] =
        ["hint --batch --json", "hint --json"].map(|line| sandbox.pipe(board, line).json());
    assert!(quick["moves"]["left"]["value"].is_null() && quick["next_tile"] == 32768, "{quick}");
    // Perfect play in the frozen block makes 32768 in 82.5% of games after either.
    for way in ["left", "right"] {
        assert!((0.81..0.826).contains(&number(&thorough["moves"][way]["value"])), "{thorough}");
        for one in [&quick["moves"][way], &thorough["moves"][way]] {
            assert!((0.8..0.9).contains(&number(&one["chance"])) && one["exact"] == false, "{one}");
        }
    }
}

#[test]
fn people_see_the_chance_first_and_no_points_that_are_none() {
    let sandbox = Sandbox::new();
    let text = sandbox.run("hint '2 2 0 0/0 0 0 0/0 4 0 0/0 0 0 0'").ok().stdout;
    assert_names(&text, &["move", "chance of 2048", "fails 1 in", "unit: rating"]);
    assert!(!text.contains("points"), "{text}");
    let certain = sandbox.run("hint '1024 1024 0 0/0 0 0 0/0 4 0 0/0 0 0 0'").ok().stdout;
    assert_names(&certain, &["100% (exact)"]);
    for flags in ["--agent expectimax", "--four-probability 0.5"] {
        let hint = sandbox.run(&format!("hint '2 2 0/0 0 0/0 4 0' --json {flags}")).json();
        assert!(hint["moves"]["left"]["chance"].is_null(), "{hint}");
    }
}

#[test]
fn export_fits_chances_that_hold_in_play() {
    let sandbox = Sandbox::new();
    sandbox.run("train tiny.toml --out run --episodes 5000").ok();
    sandbox.run("export run --out quick.hint --nodes 100").ok();
    sandbox.run("export run --out bare.hint --drop chances").ok();
    let hint = |file: &str| {
        sandbox.run(&format!("hint '64 32 16/2 4 8/0 0 2' --json --agent {file}")).json()
    };
    assert!(chances(&hint("quick.hint")).iter().all(|chance| (0.0..0.5).contains(chance)));
    assert!(hint("bare.hint")["moves"]["left"]["chance"].is_null());
    sandbox.run("calibrate bare.hint").refused(&["states no chances", "export"]);

    let fit = |out: &str| {
        sandbox.run(&format!("calibrate bare.hint:nodes=100 --moves 1e5 --out {out}")).ok()
    };
    let _ = (fit("one.json"), fit("two.json"));
    assert_eq!(sandbox.text("one.json"), sandbox.text("two.json"));
    sandbox.run("export bare.hint --calibration one.json --nodes 100 --out fitted.hint").ok();
    sandbox.run("export fitted.hint --out copy.hint").ok();
    assert!(sandbox.bytes("copy.hint") == sandbox.bytes("fitted.hint"));
    sandbox.run("export fitted.hint --nodes 1e12 --out deep.hint").ok();
    assert_ne!(chances(&hint("deep.hint")), chances(&hint("fitted.hint")));
    let check = "calibrate fitted.hint:nodes=100 --boards 1000 --rollouts 4 --chart c.svg --json";
    let tenths = sandbox.run(check).json()["tenths"].as_array().unwrap().clone();
    assert!(tenths[0]["boards"] == 100 && sandbox.text("c.svg").contains("as stated"));
    for tenth in tenths.iter().filter(|tenth| tenth["boards"] == 100) {
        assert!((number(&tenth["stated"]) - number(&tenth["achieved"])).abs() < 0.1, "{tenth}");
    }
}

#[test]
fn what_cannot_be_calibrated_is_refused_and_nothing_is_overwritten() {
    let sandbox = Sandbox::trained();
    sandbox.write("set.svg", "2 0 0/0 0 0/0 0 2");
    sandbox.run("calibrate corner --out c.json").refused(&["corner", "no learned values"]);
    sandbox.run("calibrate run --out run/model.safetensors").refused(&["would replace"]);
    sandbox.run("calibrate --starts set.svg --chart set.svg").refused(&["would replace"]);
    sandbox.run("calibrate --chart c.gif").refused(&["c.gif", ".svg or .png"]);
    sandbox.run("calibrate run --size 4x4 --out c.json").refused(&["3x3", "4x4"]);
    sandbox
        .run("export run --out x.hint --calibration tiny.toml")
        .refused(&["tiny.toml", "no calibration"]);
    sandbox
        .run("export run --out x.w --calibration tiny.toml")
        .refused(&["only to the hint format"]);
    assert!(!sandbox.has("c.json") && !sandbox.has("x.hint"));
}
