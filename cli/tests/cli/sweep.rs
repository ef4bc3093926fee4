//! `sweep`.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_names, number};

const GRID: &str = "grid = { \"learning.lambda\" = [0.0, 0.5] }";

fn configure(sandbox: &Sandbox, section: &str) {
    let base = sandbox.text("tiny.toml");
    sandbox.write("grid.toml", format!("{base}\n[sweep]\ngames = \"1-50\"\n{section}\n"));
}

fn scores(report: &Value) -> Vec<f64> {
    report["runs"].as_array().unwrap().iter().map(|run| number(&run["score"])).collect()
}

#[test]
fn a_sweep_is_ordinary_runs_ranked_across_seeds() {
    let sandbox = Sandbox::new();
    configure(&sandbox, &format!("seeds = [4, 5]\n{GRID}"));
    let report = sandbox.run("sweep grid.toml --json").json();
    let (last, found) = (&report["runs"][3], scores(&report));
    assert_eq!((&last["settings"], &last["seed"]), (&json!({"learning.lambda": 0.5}), &json!(5)));

    sandbox.run("train grid.toml --out alone --seed 5 --set learning.lambda=0.5").ok();
    let model = format!("{}/model.safetensors", last["dir"].as_str().unwrap());
    assert!(sandbox.bytes(&model) == sandbox.bytes("alone/model.safetensors"));
    let alone = sandbox.run("eval alone --games 1-50 --json").json();
    assert_eq!(last["score"], alone["agents"][0]["score"]["mean"]);

    let pair = if found[0] + found[1] > found[2] + found[3] { &found[..2] } else { &found[2..] };
    let best = &report["ranking"][0]["score"];
    let (mean, half) = ((pair[0] + pair[1]) / 2.0, 12.706 * (pair[0] - pair[1]).abs() / 2.0);
    assert!((number(&best["mean"]) - mean).abs() < 1e-6);
    assert!((number(&best["ci95"][1]) - mean - half).abs() < 1e-6);

    assert_eq!(sandbox.numbers("runs/grid/results.csv", "seed"), [4, 5, 4, 5]);
    assert_names(&sandbox.text("runs/grid/report.html"), &["learning.lambda=0.5", "<polygon"]);
    assert_eq!(scores(&sandbox.run("sweep grid.toml --out serial --jobs 1 --json").json()), found);
}

#[test]
fn faults_are_refused_before_any_run_starts() {
    let cases: [(&str, &[&str]); 9] = [
        ("grid = { \"learning.lamda\" = [0.0] }", &["sweep.grid", "did you mean `lambda`"]),
        ("grid = { \"learning.lambda\" = [0.0, 1.5] }", &["sweep.grid", "0 to 1"]),
        ("grid = { \"learning.lambda\" = 0.5 }", &["learning.lambda", "list its values"]),
        ("grid = { \"learning.lambda\" = [] }", &["learning.lambda", "list its values"]),
        ("grid = { \"learning.lambda\" = [0, 0.0] }", &["twice"]),
        ("grid = { \"run.seed\" = [1] }", &["sweep.seeds"]),
        ("seed = [1]", &["did you mean `seeds`"]),
        ("seeds = []", &["sweep.seeds"]),
        ("seeds = [1, 1]", &["twice"]),
    ];
    let sandbox = Sandbox::new();
    for (section, words) in cases {
        configure(&sandbox, section);
        sandbox.run("sweep grid.toml").refused(&[&["grid.toml, line"], words].concat());
    }
    sandbox.run("sweep tiny.toml").refused(&["`sweep`", "no such section"]);
    configure(&sandbox, GRID);
    sandbox.run("sweep grid.toml --resume").refused(&["no sweep to resume"]);
    assert!(!sandbox.has("runs"));
}

#[test]
fn a_failed_run_is_reported_and_stops_no_other() {
    let sandbox = Sandbox::new();
    configure(&sandbox, "seeds = [1]\ngrid = { \"learning.alpha\" = [1000, 0.5] }");
    let ran = sandbox.run("sweep grid.toml --out '=<script>' --jobs 1 --json");
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    ran.ends(1, &["1 of 2 runs failed"]);
    assert_names(report["runs"][0]["error"].as_str().unwrap(), &["diverged"]);
    assert!(report["runs"][0]["score"].is_null() && number(&report["runs"][1]["score"]) > 0.0);
    assert_names(&sandbox.text("=<script>/results.csv"), &["'=<script>", "diverged"]);
    assert_names(&sandbox.text("=<script>/report.html"), &["=&lt;script&gt;", "diverged"]);
}

#[test]
fn resuming_skips_finished_runs_and_carries_on_the_others() {
    let sandbox = Sandbox::new();
    configure(&sandbox, &format!("seeds = [1]\n{GRID}"));
    sandbox.run("sweep grid.toml --out out").ok();
    sandbox.run("sweep grid.toml --out out").refused(&["--resume"]);
    let finished = sandbox.snapshot("out/learning.lambda=0,seed=1");

    // A run that is halfway, as after an interruption, and one that has not begun.
    let half = "--seed 2 --set learning.lambda=0.5 --episodes 100";
    sandbox.run(&format!("train grid.toml {half} --out out/learning.lambda=0.5,seed=2")).ok();
    configure(&sandbox, &format!("seeds = [1, 2]\n{GRID}"));
    let resumed = sandbox.run("sweep grid.toml --out out --resume --json");
    assert_names(&resumed.stderr, &["4 runs, 2 to do"]);
    assert!(sandbox.snapshot("out/learning.lambda=0,seed=1") == finished);
    let unbroken = sandbox.run("sweep grid.toml --out unbroken --json").json();
    assert_eq!(scores(&resumed.json()), scores(&unbroken));

    for (from, to, key) in [("= 0.5\n", "= 0.4\n", "alpha"), ("= 200\n", "= 50\n", "episodes")] {
        sandbox.write("other.toml", sandbox.text("grid.toml").replace(from, to));
        sandbox.run("sweep other.toml --out out --resume").refused(&[key, "was trained with"]);
    }
}

#[test]
fn a_signal_saves_the_runs_and_a_live_sweep_keeps_its_folder() {
    let sandbox = Sandbox::new();
    configure(&sandbox, "seeds = [1, 2]\ngrid = { \"run.episodes\" = [1e12] }");
    let mut running = sandbox.start("sweep grid.toml --out out --jobs 1");
    let first = "out/run.episodes=1000000000000,seed=1";
    running.wait_until(|| sandbox.has(&format!("{first}/metrics.csv")));
    sandbox.run("sweep grid.toml --out out --resume").refused(&["in use"]);
    running.signal("INT").ends(130, &["--resume"]);
    assert!(sandbox.has(&format!("{first}/checkpoint.safetensors")));
    assert_eq!(sandbox.names("out").len(), 2, "the second run was not started");
}

#[test]
fn a_sweep_for_a_tile_is_ranked_by_its_rate_on_games_of_its_own() {
    let sandbox = Sandbox::new();
    let config = "game.size = '3x3'
        agent.tuples = [[0, 1, 2], [3, 4, 5], [0, 1, 3, 4]]
        run.episodes = 100
        evaluation = { games = 0 }
        sweep = { seeds = [1], grid = { learning.alpha = [0, 0.5], evaluation.stop_at = [16, 128] } }";
    sandbox.write("grid.toml", config);
    let report = sandbox.run("sweep grid.toml --json").json();
    assert_eq!(report["ranked_by"], "goal_rate");
    assert_names(&report["game_range"].to_string(), &["12884901888", "12884902887"]);
    let ranking = report["ranking"].as_array().unwrap();
    let keys = ranking.iter().map(|row| (number(&row["goal_tile"]), number(&row["goal_rate"])));
    assert!(keys.is_sorted_by(|a, b| a >= b), "{ranking:#?}");
    assert_names(&sandbox.text("runs/grid/report.html"), &["ranked by the goal tile", "128 in "]);
}

#[test]
fn a_sweep_that_kept_no_checkpoints_can_be_judged_on_other_games() {
    let sandbox = Sandbox::new();
    configure(&sandbox, "seeds = [1]");
    let config = sandbox.text("grid.toml").replace("[run]", "[run]\nkeep = 'model'");
    sandbox.write("grid.toml", &config);
    sandbox.run("sweep grid.toml --out out").ok();
    assert!(!sandbox.has("out/seed=1/checkpoint.safetensors"));
    sandbox.write("grid.toml", config.replace("1-50", "51-60"));
    let report = sandbox.run("sweep grid.toml --out out --resume --json").json();
    let alone = sandbox.run("eval out/seed=1 --games 51-60 --json").json();
    assert_eq!(report["runs"][0]["score"], alone["agents"][0]["score"]["mean"]);
}

#[test]
fn a_sweep_does_not_train_over_the_model_that_it_starts_from() {
    let sandbox = Sandbox::new();
    configure(&sandbox, "seeds = [1]");
    sandbox.run("sweep grid.toml --out out").ok();
    sandbox.write(
        "grid.toml",
        sandbox.text("grid.toml").replace("[run]", "[run]\ninit = 'out/seed=1'"),
    );
    sandbox.run("sweep grid.toml --out out --resume").refused(&["would replace"]);
}

#[test]
fn a_sweep_of_the_first_version_keeps_its_results_and_grows() {
    let sandbox = Sandbox::new();
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/sweep-v1");
    let copy = Command::new("cp").arg("-R").arg(stored).arg(sandbox.path("out")).status();
    assert!(copy.unwrap().success());
    let before = sandbox.snapshot("out/seed=1");
    let resume = || sandbox.run("sweep out/grid.toml --out out --resume --json");
    let ran = resume().ends(0, &["1 runs, 0 to do"]);
    let result: Value = serde_json::from_slice(&sandbox.bytes("out/seed=1/result.json")).unwrap();
    assert!(
        ran.json()["runs"][0]["score"] == result["score"]
            && sandbox.snapshot("out/seed=1") == before
    );

    sandbox.write("out/grid.toml", sandbox.text("out/grid.toml").replace("= 30", "= 40"));
    resume().ok();
    assert_eq!(sandbox.numbers("out/results.csv", "episodes"), [40]);
}
