//! Names, rankings, conclusions and tables, of agents and of sweeps.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_names, number};

const SWEEP: &str = "[sweep]
    games = '1-50'
    settings = { learner = {}, '=idle' = { learning.alpha = 0 } }
    grid = { learning.lambda = [0, 0.5] }";

fn with_sweep() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("grid.toml", sandbox.text("tiny.toml") + SWEEP);
    sandbox
}

fn names(rows: &Value) -> Vec<&str> {
    rows.as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap()).collect()
}

#[test]
fn agents_are_named_ranked_and_told_apart_or_not() {
    let sandbox = Sandbox::new();
    let line = "eval 'random:name=R & D' corner:name=twin corner --games 1-100";
    let report =
        sandbox.run(&format!("{line} --json --table t.csv --table t.tex --table t.MD")).json();
    let comparison = &report["comparison"];
    assert_eq!(names(&comparison["ranking"]), ["twin", "corner", "R & D"]);
    assert_eq!(comparison["ranking"][2]["behind_best"], report["agents"][1]["difference"]["score"]);
    let conclusion = "twin is ahead of R & D. These games cannot tell twin from corner.";
    assert_eq!(comparison["conclusion"], conclusion);
    assert_names(&sandbox.run(line).ok().stdout, &[conclusion, "cannot tell"]);

    assert_eq!(sandbox.column("t.csv", "agent"), ["twin", "corner", "R & D"]);
    assert_eq!(
        sandbox.column("t.csv", "reach_256_low")[2],
        report["agents"][0]["reach"]["256"]["ci95"][0].to_string()
    );
    assert_names(&sandbox.text("t.tex"), &[r"\begin{tabular}", r"R \& D &", r"$\pm$"]);
    assert_names(&sandbox.text("t.MD"), &["| 0% (0.0 to 3.7) |"]);
    sandbox.run("eval corner --table t.pdf").refused(&["t.pdf", ".tex"]);
    sandbox.run("eval corner --csv t.csv --table ./t.csv").refused(&["would replace"]);
    sandbox.run("eval corner:name=").refused(&["name is empty"]);
}

#[test]
fn games_that_stop_at_a_tile_are_ranked_by_its_rate() {
    let report = Sandbox::new().run("eval random corner --stop-at 256 --games 1-100 --json").json();
    let rate = |agent: usize| number(&report["agents"][agent]["reach"]["256"]["rate"]);
    let best = &report["comparison"]["ranking"][0];
    assert_eq!(
        (&report["comparison"]["ranked_by"], &best["index"]),
        (&json!("goal_rate"), &json!(1))
    );
    assert!((number(&best["ahead_of_next"]["mean"]) - (rate(1) - rate(0))).abs() < 1e-12);
}

#[test]
fn a_sweep_names_its_settings_and_weighs_each_factor() {
    let sandbox = with_sweep();
    let report = sandbox.run("sweep grid.toml --json --table t.csv").json();
    let [settings, lambda] = [0, 1].map(|factor| &report["factors"][factor]);
    assert_eq!(names(&settings["ranking"]), ["learner", "=idle"]);
    assert_eq!(settings["comparison"]["conclusion"], "learner is ahead of =idle.");
    assert_eq!(lambda["key"], "learning.lambda");
    assert_eq!(sandbox.column("t.csv", "name")[4..6], ["learner", "'=idle"]);
    let printed = sandbox.run("sweep grid.toml --resume --markdown").ok().stdout;
    assert_names(
        &printed,
        &["| setting by learning.lambda | 0 | 0.5 |", "### The effect of setting"],
    );

    let lone = sandbox.run("sweep grid.toml --out lone --set sweep.seeds=[1]").ok().stdout;
    assert_names(&lone, &["cannot tell", "One seed gives no interval"]);
    assert!(!lone.contains("is ahead"));
}

#[test]
fn a_dry_run_applies_overrides_and_writes_nothing() {
    let sandbox = with_sweep();
    let line = "sweep grid.toml --dry-run --set run.moves=7";
    let plan = sandbox.run(&format!("{line} --set sweep.grid.learning.lambda=[1] --json")).json();
    assert_eq!(
        names(&plan["runs"])[2..4],
        ["learner learning.lambda=1", "=idle learning.lambda=1"]
    );
    assert_names(
        plan["runs"][5]["config"].as_str().unwrap(),
        &["moves = 7", "alpha = 0.0", "seed = 3"],
    );
    assert_names(&sandbox.run(line).ok().stdout, &["12 runs in runs/grid"]);
    let cases: [(&str, &[&str]); 6] = [
        ("learning.lambda=1", &["`learning.lambda` is swept"]),
        ("run.seed=4", &["sweep.seeds"]),
        ("run.episdes=4", &["as overridden", "did you mean `episodes`"]),
        ("sweep.settings.odd=1", &["`odd`", "as a table"]),
        ("sweep.settings.odd={learning.lambda=1}", &["also in the grid"]),
        ("sweep.settings.odd={learning.alpa=1}", &["sweep.settings", "did you mean `alpha`"]),
    ];
    for (set, words) in cases {
        sandbox.run(&format!("sweep grid.toml --set {set}")).refused(words);
    }
    assert!(!sandbox.has("runs"));
}

#[test]
fn eval_opens_a_sweep_folder_wherever_it_has_gone() {
    let sandbox = with_sweep();
    let swept = sandbox.run("sweep grid.toml --json").json();
    std::fs::rename(sandbox.path("runs/grid"), sandbox.path("moved")).unwrap();
    let again = sandbox.run("eval moved --games 1-50 --json").json();
    assert_eq!((&again["ranking"], &again["factors"]), (&swept["ranking"], &swept["factors"]));

    let line =
        "eval moved moved:depth=2 random --games 1-50 --json --csv games.csv --html page.html";
    let report = sandbox.run(line).json();
    assert_eq!(names(&report["factors"][2]["ranking"]), ["depth=2", "depth=1"]);
    let last = &report["ranking"][8];
    let alone = sandbox.run("eval random --size 3x3 --games 1-50 --json").json();
    assert_eq!(
        (&last["seeds"], &last["score"]["ci95"]),
        (&json!(0), &alone["agents"][0]["score"]["ci95"])
    );
    assert_eq!(sandbox.column("games.csv", "game").len(), 25 * 50);

    sandbox.run("eval moved --table moved/results.csv").refused(&["would replace"]);
    sandbox.run("eval moved moved:depth=1").refused(&["twice"]);
    sandbox.run("eval moved --size 4x4").refused(&["3x3", "4x4"]);
    std::fs::remove_file(sandbox.path("moved/results.csv")).unwrap();
    sandbox.run("eval moved").refused(&["has not finished", "--resume"]);
}

#[test]
fn eval_opens_a_sweep_of_the_first_version() {
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/sweep-v1");
    let report = Sandbox::new().run(&format!("eval '{stored}' --games 1-5 --json")).json();
    assert_eq!(report["ranking"][0]["seeds"], 1);
}
