//! `solve`, and its tables as agents and as the measure of other agents.

use crate::support::{Sandbox, assert_names, number};

const PERFECT: f64 = 480.2583;

fn solved() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("solve --size 2x3 --goal score --out 2x3.exact").ok();
    sandbox
}

#[test]
fn solve_gives_the_known_figures() {
    let sandbox = Sandbox::new();
    for (flags, counts, value) in [
        ("--size 2 --goal score", [110, 67], 66.96415),
        ("--size 2x3 --goal score", [21752, 14883], PERFECT),
        ("--size 2x3 --goal 128", [21752, 14883], 0.05699216),
    ] {
        let solved = sandbox.run(&format!("solve {flags} --out table --json")).json();
        for facts in [solved, sandbox.run("inspect table --json").json()] {
            assert_eq!([&facts["states"], &facts["afterstates"]], [&counts[0], &counts[1]]);
            assert!((number(&facts["value"]) / value - 1.0).abs() < 2e-7, "{facts}");
        }
    }
}

#[test]
fn solve_refuses_at_once_what_it_cannot_do() {
    let sandbox = Sandbox::new();
    sandbox.run("solve --size 4x4 --out table").refused(&["4x4"]);
    sandbox.run("solve --size 2x2 --goal 100").refused(&["100", "power of two"]);
    sandbox.run("solve --size 3x3 --out absent/table").refused(&["absent/table"]);
    assert_eq!(sandbox.names("."), ["tiny.toml"]);
}

#[test]
fn an_interrupted_solve_leaves_no_file() {
    let sandbox = Sandbox::new();
    let mut solve = sandbox.start("solve --size 3x3 --threads 1 --out table");
    solve.wait_until(|| sandbox.names(".").len() > 1);
    solve.signal("TERM").ends(130, &[]);
    assert_eq!(sandbox.names("."), ["tiny.toml"]);
}

#[test]
fn a_perfect_player_loses_nothing_and_another_loses_its_shortfall() {
    let sandbox = solved();
    let report = sandbox.run("eval 2x3.exact corner --games 1-5000 --json").json();
    assert!(number(&report["agents"][0]["loss"]["mean"]).abs() < 1e-3);
    for agent in report["agents"].as_array().unwrap() {
        let sum = |key: &str| {
            ["score", "loss"]
                .map(|part| number(agent[part].pointer(key).unwrap()))
                .iter()
                .sum::<f64>()
        };
        assert!((sum("/ci95/0")..sum("/ci95/1")).contains(&PERFECT), "{agent}");
    }
    let alone = sandbox.run("eval corner --exact 2x3.exact --games 1-5000 --json").json();
    assert_eq!(alone["size"], "2x3");
    assert_eq!(alone["agents"][0]["loss"], report["agents"][1]["loss"]);
    assert_names(&sandbox.run("eval corner --exact 2x3.exact").ok().stdout, &["perfect 480"]);
}

#[test]
fn a_table_hints_on_the_boards_that_games_reach() {
    let sandbox = solved();
    let hint = |board: &str| sandbox.run(&format!("hint '{board}' --agent 2x3.exact --json"));
    let opening = hint("2 0 0 0 0 2").json();
    let value = number(&opening["moves"][opening["move"].as_str().unwrap()]["value"]);
    assert!((value - PERFECT).abs() < 5.0, "{opening}");
    assert!(hint("2 4 2/4 2 4").json()["move"].is_null());
    hint("2048 0 0/0 0 2").refused(&["no game reaches"]);
    hint("2 0/0 0/0 2").refused(&["2x3", "3x2"]);
}

#[test]
fn a_table_is_refused_where_it_does_not_fit() {
    let sandbox = solved();
    sandbox.run("train tiny.toml --out run").ok();
    sandbox.run("eval corner --exact 2x3.exact --size 4").refused(&["another board"]);
    sandbox
        .run("eval corner --exact 2x3.exact --four-probability 0.5")
        .refused(&["other new tiles"]);
    sandbox.run("eval corner --exact run").refused(&["not a table"]);
    for line in ["export 2x3.exact --out a.hint", "train tiny.toml --init 2x3.exact"] {
        sandbox.run(line).refused(&["2x3.exact", "exact table"]);
    }
    sandbox.write("cut.exact", &sandbox.bytes("2x3.exact")[..1000]);
    sandbox.run("eval cut.exact").refused(&["cut.exact", "cut short"]);
}
