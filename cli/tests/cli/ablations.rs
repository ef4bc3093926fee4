//! The ablation keys, from a config to a model that plays.

use serde_json::json;

use crate::support::{Sandbox, number};

const ALL: &str = "--set agent.symmetry=false --set agent.values=Q --set agent.reward=merges \
                   --set agent.death_penalty=5 --set learning.epsilon=0.1 --set agent.features=[\"empty\"]";

#[test]
fn an_ablated_run_resumes_plays_and_is_refused_as_a_hint_model() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train tiny.toml --out whole {ALL}")).ok();
    sandbox.run(&format!("train tiny.toml --out parts --episodes 70 {ALL}")).ok();
    sandbox.run("train parts --resume --episodes 200").ok();
    assert!(sandbox.bytes("whole/model.safetensors") == sandbox.bytes("parts/model.safetensors"));

    let facts = sandbox.run("inspect whole --json").json();
    let keys =
        ["symmetry", "values", "reward", "death_penalty", "features"].map(|key| facts[key].clone());
    assert_eq!(json!(keys), json!([false, "action", "merges", 5.0, ["empty"]]));
    assert_eq!(
        sandbox.run("hint '2 2 0/4 0 0/0 0 0' --agent whole --json").json()["unit"],
        "heuristic"
    );
    let report = sandbox.run("eval whole whole:depth=3 --games 1-100 --json").json();
    assert!(number(&report["agents"][1]["difference"]["score"]["ci95"][0]) > 0.0);

    for out in ["a.hint", "a.hint --max-size 1MB", "a.w"] {
        sandbox
            .run(&format!("export whole --out {out}"))
            .refused(&["`symmetry`", "safetensors does"]);
    }
    sandbox.run("train whole --resume --set agent.reward=score").refused(&["agent.reward"]);
    sandbox.run("train tiny.toml --out other --init whole").refused(&["another network"]);
}

#[test]
fn an_ablated_model_of_version_two_keeps_its_values() {
    let model = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/ablated-v2.safetensors");
    let hint = Sandbox::new().run(&format!("hint '2 2 0/4 0 0' --agent '{model}' --json")).json();
    assert_eq!(hint["moves"]["left"]["value"], 22.425785064697266);
}

#[test]
fn every_spelling_of_some_tuples_is_one_network() {
    let sandbox = Sandbox::new();
    for tuples in ["'0123 4567'", "['0123', '4567']", "'2x4patt'", "[[0, 1, 2, 3], [4, 5, 6, 7]]"] {
        sandbox.write(
            "a.toml",
            format!("agent.tuples = {tuples}\nrun.episodes = 1\nevaluation.games = 0"),
        );
        let resume = if sandbox.has("runs") { "--resume" } else { "" };
        sandbox.run(&format!("train a.toml {resume}")).ok();
    }
    assert_eq!(
        sandbox.run("inspect runs/a --json").json()["tuples"],
        json!([[0, 1, 2, 3], [4, 5, 6, 7]])
    );
    assert_eq!(
        sandbox.run("train quick --set agent.tuples=4567 --dry-run --json").json()["weights"],
        1 << 16
    );
}
