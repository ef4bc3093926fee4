//! What a hint's values measure, and the spawns that they assume.

use serde_json::json;

use crate::support::{Sandbox, number};

#[test]
fn a_hint_names_its_unit() {
    let sandbox = Sandbox::new();
    sandbox.run("solve --size 2 --goal 16 --out goal.exact").ok();
    sandbox.run("solve --size 2 --goal score --out score.exact").ok();
    let cases = [
        ("'2 2/0 0' --agent score.exact", json!("points"), "unit: points"),
        ("'2 2 0/0 0 0/0 0 0'", json!("points"), "unit: points"),
        ("'2 2/0 0' --agent goal.exact", json!("chance"), "unit: chance of 16"),
        ("'2 2/0 0' --agent expectimax", json!("heuristic"), "unit: heuristic"),
        ("'2 2/0 0' --agent minimax", json!("heuristic"), "unit: heuristic"),
        ("'2 2/0 0' --agent corner", json!(null), ""),
        ("'2 4/4 2' --agent expectimax", json!(null), ""),
    ];
    for (words, unit, line) in cases {
        assert_eq!(sandbox.run(&format!("hint {words} --json")).json().get("unit"), Some(&unit));
        let text = sandbox.run(&format!("hint {words}")).ok().stdout;
        assert_eq!(text.lines().find(|line| line.starts_with("unit")).unwrap_or(""), line);
    }
    for depth in 1..=3 {
        let line = format!("hint '8 8/2 4' --agent goal.exact:depth={depth} --json");
        let hint = sandbox.run(&line).json();
        assert_eq!((number(&hint["moves"]["left"]["value"]), &hint["goal"]), (1.0, &json!(16)));
    }
}

#[test]
fn the_values_of_a_downgraded_board_are_not_called_points() {
    let sandbox = Sandbox::new();
    let line = "hint '32768 32768 4 2/8 4 2 0/0 0 0 0/0 0 0 0'";
    let hint = sandbox.run(&format!("{line} --json")).json();
    assert_eq!(hint["unit"], "heuristic");
    let lower = sandbox.run(&format!("hint '{}' --json", hint["downgraded"])).json();
    assert_eq!(lower["unit"], "points");
    for way in ["right", "down", "left"] {
        assert_eq!(number(&hint["moves"][way]["value"]), number(&lower["moves"][way]["value"]));
    }
    assert!(sandbox.run(line).ok().stdout.contains("downgraded board"));
}

#[test]
fn a_hint_expects_the_spawns_that_it_is_given() {
    let sandbox = Sandbox::new();
    let hint = |agent: &str, flags: &str| {
        sandbox.run(&format!("hint '8 0/4 32' --agent {agent}:depth=2 --json {flags}"))
    };
    for agent in ["expectimax", "minimax"] {
        // After `right`, a 16 is death and an 8 merges.
        let value = |flags| number(&hint(agent, flags).json()["moves"]["right"]["value"]);
        assert!(value("--spawns 16:1") <= -1e9 && value("--spawns 8:1") > -1e6, "{agent}");
        assert_eq!(value("--spawns 2:0.9,4:0.1"), value(""));
    }
    hint("minimax", "--spawns 2:0.5,4:0.4").refused(&["--spawns", "sum to 1"]);
    hint("minimax", "--spawns -2:1").refused(&["--spawns", "power of two"]);
    hint("minimax", "--spawns 4:1 --four-probability 1")
        .refused(&["--spawns", "--four-probability"]);
}
