//! `analyse`.

use crate::support::{Sandbox, assert_names, number};

#[test]
fn a_tile_that_ends_a_sound_game_is_bad_luck_and_a_needless_risk_is_not() {
    let sandbox = Sandbox::new();
    sandbox.run("solve --size 2x2 --goal 32 --out 2x2.exact").ok();
    let review = |boards: &str| sandbox.pipe(boards, "analyse - --agent 2x2.exact --json").json();
    // Either move needs a 2 beside the 2, or a 4 beside the 4.
    let unlucky = review("16 8/4 0\n16 8/2 4");
    assert_eq!((&unlucky["unit"], &unlucky["accuracy"]), (&"chance".into(), &1.0.into()));
    assert_eq!(unlucky["turning_point"], serde_json::json!({"number": 1, "cause": "luck"}));
    let careless = review("16 8/4 4\n16 8/8 2");
    assert_eq!(careless["turning_point"], serde_json::json!({"number": 1, "cause": "move"}));
    assert_eq!(
        (&careless["moves"][0]["best"], &careless["moves"][0]["grade"]),
        (&"right".into(), &"blunder".into())
    );
}

#[test]
fn every_size_is_reviewed_and_an_agent_finds_its_own_moves_best() {
    let sandbox = Sandbox::new();
    for size in ["2x3", "3x4", "4x4", "7x7", "8x8"] {
        let game = |agent: &str| {
            sandbox
                .run(&format!(
                    "replay --size {size} --game 1 --max-moves 60 --json --agent {agent}"
                ))
                .stdout
        };
        let own = sandbox.pipe(game("builtin"), "analyse - --json").json();
        assert!(own["accuracy"] == 1.0 && own["worst"] == serde_json::json!([]), "{size}");
        let random = sandbox.pipe(game("random"), "analyze - --json --last 50").json();
        assert!((0.0..1.0).contains(&number(&random["accuracy"])), "{size}");
    }
}

#[test]
fn the_report_is_one_file_in_which_names_stay_text() {
    let sandbox = Sandbox::trained();
    sandbox.run("export run --out '<script>.hint'").ok();
    let ran = sandbox
        .run("analyse --size 3x3 --game 1 --moves RLRL --agent '<script>.hint' --html r.html");
    assert_names(&ran.ok().stdout, &["3x3", "blunder", "Accuracy"]);
    let page = sandbox.text("r.html");
    assert_eq!(page.matches("<script").count(), 1);
    assert!(page.contains("&lt;script&gt;.hint") && !page.contains("\nimport "));
}

#[test]
fn what_cannot_be_reviewed_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("game.json", r#"{"game": "1", "moves": "LD"}"#);
    sandbox.run("analyse game.json --html ./game.json").refused(&["replace the record"]);
    sandbox.run("analyse game.json --agent corner").refused(&["no values", "move 1"]);
    sandbox.run("analyse game.json --at 9").refused(&["--at 9"]);
    sandbox.run("analyse gone.json").refused(&["gone.json", "no such file"]);
    sandbox.run("analyse ?game=1").refused(&["no moves"]);
    sandbox.run("analyse /dev/zero").refused(&["64 MiB"]);
    sandbox.pipe("4x4-1_00000g000", "analyse -").refused(&["standard input", "move 1, up"]);
}

#[test]
fn a_game_in_rows_is_judged_by_the_row_network_alone() {
    let sandbox = Sandbox::new();
    let file = g2048_agents::builtin::files().find(|file| file.0 == Default::default()).unwrap().1;
    let model = g2048_agents::compact::CompactNetwork::read(file).unwrap();
    sandbox.write("rows.hint", model.rows_file().unwrap());
    let agent = format!("--agent rows.hint:nodes={},tables=builtin", model.nodes());
    let start = "--board '2048 1024 512 64/0 2 4 8/0 0 0 0/0 0 0 0'";
    let game = sandbox.run(&format!("replay {start} {agent} --max-moves 60 --json")).stdout;
    assert_eq!(sandbox.pipe(game, "analyse - --json").json()["accuracy"], 1.0);
}
