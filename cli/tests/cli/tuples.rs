//! `tuples`.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_names, number};

const SEARCH: &str = "tuples tiny.toml --set agent.tuples=[[0,1]] --out s --jobs 1 --minutes 0.1";

fn results(sandbox: &Sandbox) -> Vec<Value> {
    let journal: Value = serde_json::from_str(&sandbox.text("s/search.json")).unwrap_or_default();
    journal["results"].as_array().cloned().unwrap_or_default()
}

#[test]
fn a_search_that_is_stopped_carries_on_and_writes_a_config_that_fits_and_learns_more() {
    let sandbox = Sandbox::new();
    let mut run = sandbox.start(&format!("{SEARCH} --memory 3MB"));
    run.wait_until(|| results(&sandbox).len() >= 3);
    run.signal("INT").ends(130, &["--resume"]);
    let before = results(&sandbox);
    sandbox.run(SEARCH).refused(&["already holds a search", "--resume"]);
    sandbox.run(&format!("{SEARCH} --resume --memory 4MB")).refused(&["other budgets"]);

    let found = sandbox.run(&format!("{SEARCH} --resume --json")).json();
    assert!(results(&sandbox).starts_with(&before));
    assert!(number(&found["found"]["mean"]) > number(&found["given"]["mean"]), "{found}");
    let plan = sandbox.run("train s/tuples.toml --dry-run --json").json();
    assert!(number(&plan["memory_bytes"]) <= 3e6, "{plan}");
    sandbox.run("train s/tuples.toml --out run").ok();
    assert_eq!(sandbox.run("inspect run --json").json()["tuples"], found["tuples"]);
    assert_eq!(sandbox.run(&format!("{SEARCH} --resume --json")).json(), found);
}

#[test]
fn a_search_of_the_first_version_is_finished_from_its_results() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("s")).unwrap();
    sandbox.write("s/search.json", include_str!("../data/tuple-search-v1.json"));
    let before = results(&sandbox);
    sandbox.run("tuples tiny.toml --set agent.tuples=[[0,1]] --out s --resume").ok();
    assert!(!before.is_empty() && results(&sandbox).starts_with(&before));
}

#[test]
fn a_search_that_cannot_be_done_is_refused_and_harms_nothing() {
    let sandbox = Sandbox::trained();
    let search = |flags: &str| sandbox.run(&format!("tuples tiny.toml --out s {flags}"));
    search("--minutes -1").refused(&["--minutes", "above 0"]);
    search("--memory 1kB").refused(&["--memory", "own tuples"]);
    search("--memory 1000GB --jobs 100").refused(&["--memory", "--jobs"]);
    search("--set run.init=run").refused(&["starts from no model"]);
    search("--resume").refused(&["no search to resume"]);
    assert!(!sandbox.has("s"));

    std::fs::create_dir(sandbox.path("s")).unwrap();
    sandbox.write("s/tuples.toml", "mine");
    search("").refused(&["already holds a tuples.toml"]);
    for (journal, cause) in
        [("{".to_owned(), "damaged"), (json!({"version": 2}).to_string(), "version 2")]
    {
        sandbox.write("s/search.json", &journal);
        search("--resume").refused(&["search.json", cause]);
        assert_eq!(
            [sandbox.text("s/search.json"), sandbox.text("s/tuples.toml")],
            [journal, "mine".into()]
        );
    }
}

#[test]
fn a_tuple_that_repeats_under_symmetry_is_named() {
    let sandbox = Sandbox::new();
    let train = |flags: &str| sandbox.run(&format!("train tiny.toml {flags}")).ok().stderr;
    assert_names(
        &train("--out a --set agent.tuples=[[0,1,2],[2,5,8]]"),
        &["[2, 5, 8] repeats [0, 1, 2]"],
    );
    assert!(!train("--out b").contains("repeats"));
    assert!(!train("--out c --set agent.symmetry=false").contains("repeats"));
}

#[test]
fn a_search_with_nothing_to_gain_says_so_and_keeps_the_config() {
    let sandbox = Sandbox::new();
    let search =
        |flags: &str| sandbox.run(&format!("tuples tiny.toml --minutes 0.005 --jobs 1 {flags}"));
    search("--out a --set evaluation.stop_at=8").refused(&["evaluation.stop_at", "every game"]);
    let whole = "--set game.size=2 --set agent.tuples=[[0,1,2,3]] --set agent.redundant=[[0,1]]";
    let text = search(&format!("--out b {whole}")).ok().stdout;
    assert!(text.contains("keeps its own tuples") && !text.contains("NaN"), "{text}");
    assert_names(&sandbox.text("b/tuples.toml"), &["redundant = [[0, 1]]"]);
}
